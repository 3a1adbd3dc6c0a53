//! Failures
//!
//! Each thread has its own record of its last failure. A call that succeeds does not clear it.

use std::cell::Cell;
use std::ffi::c_char;

use crate::base::{Error, ErrorKind, Place};

/// TERCET_OK, or the kind of failure. A later version may add kinds.
pub type tercet_status = i32;

/// The call succeeded.
pub const TERCET_OK: tercet_status = 0;
/// A NULL pointer, a negative size, a wrong number of columns, or the like.
pub const TERCET_INVALID_ARGUMENT: tercet_status = 1;
/// An unknown option, or a value that it cannot have. The message lists the valid ones.
pub const TERCET_INVALID_OPTION: tercet_status = 2;
/// `capacity` is too small. The message gives the size that is needed.
pub const TERCET_SHORT_BUFFER: tercet_status = 3;
/// The input holds NaN, infinity or a missing value, or the result would overflow.
pub const TERCET_NOT_FINITE: tercet_status = 4;
/// A tensor or matrix is further from symmetric than rounding can explain.
pub const TERCET_NOT_SYMMETRIC: tercet_status = 5;
/// There are too few rows, or too few distinct ones. The message says how many are needed.
pub const TERCET_TOO_FEW_ROWS: tercet_status = 6;
/// The problem is past a stated limit: 2,048 columns, 1,024 components, rank 4,096, 2 GiB for one
/// tensor (1,171 dimensions), 16 GiB of workspace, or one that the message names.
pub const TERCET_LIMIT_EXCEEDED: tercet_status = 7;
/// The system refused memory.
pub const TERCET_OUT_OF_MEMORY: tercet_status = 8;
/// No answer met the tolerance (see tercet_last_error_residual), or the method found none.
pub const TERCET_NOT_CONVERGED: tercet_status = 9;
/// The data cannot determine the answer. The message says why.
pub const TERCET_NOT_IDENTIFIABLE: tercet_status = 10;
/// The progress callback cancelled the call.
pub const TERCET_CANCELLED: tercet_status = 11;
/// The result does not hold what was asked of it.
pub const TERCET_UNAVAILABLE: tercet_status = 12;
/// Bytes are truncated, damaged, of another kind, or from a newer version.
pub const TERCET_BAD_BYTES: tercet_status = 13;
/// The callback of a stream or cluster failed.
pub const TERCET_SOURCE_FAILED: tercet_status = 14;
/// A fault in the library. It was contained, and the library can still be used.
pub const TERCET_INTERNAL: tercet_status = 15;

/// With the closing zero. Longer messages are cut.
const MESSAGE_BYTES: usize = 1024;

/// Has no destructor, so that it can still be read while a thread or the process exits.
struct Failure {
    /// With places counted from 0 and from 1.
    messages: [Cell<[u8; MESSAGE_BYTES]>; 2],
    indices: Cell<[Option<usize>; 3]>,
    residual: Cell<Option<f64>>,
}

thread_local! {
    static LAST: Failure = const {
        Failure {
            messages: [const { Cell::new([0; MESSAGE_BYTES]) }; 2],
            indices: Cell::new([None; 3]),
            residual: Cell::new(None),
        }
    };
}

/// Makes `error` this thread's last failure, and returns its status.
#[cold]
pub(super) fn record(error: &Error) -> tercet_status {
    LAST.with(|last| {
        for (first, message) in last.messages.iter().enumerate() {
            message.set(terminated(&error.message_counting_from(first)));
        }
        last.indices.set(error.place.as_deref().copied().map_or([None; 3], indices));
        last.residual.set(error.residual);
    });
    code(error.kind)
}

fn terminated(message: &str) -> [u8; MESSAGE_BYTES] {
    let end = (0..MESSAGE_BYTES).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0);
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..end].copy_from_slice(&message.as_bytes()[..end]);
    bytes
}

fn indices(place: Place) -> [Option<usize>; 3] {
    match place {
        Place::Row(index) | Place::Element(index) => [Some(index), None, None],
        Place::Cell { row, column } => [Some(row), Some(column), None],
        Place::Entry(entry) | Place::Entries(entry, _) => entry.map(Some),
    }
}

fn last_index(axis: usize) -> i64 {
    LAST.with(|last| last.indices.get()[axis].map_or(-1, |index| index as i64))
}

fn code(kind: ErrorKind) -> tercet_status {
    match kind {
        ErrorKind::InvalidArgument => TERCET_INVALID_ARGUMENT,
        ErrorKind::InvalidOption => TERCET_INVALID_OPTION,
        ErrorKind::ShortBuffer => TERCET_SHORT_BUFFER,
        ErrorKind::NotFinite => TERCET_NOT_FINITE,
        ErrorKind::NotSymmetric => TERCET_NOT_SYMMETRIC,
        ErrorKind::TooFewRows => TERCET_TOO_FEW_ROWS,
        ErrorKind::LimitExceeded => TERCET_LIMIT_EXCEEDED,
        ErrorKind::OutOfMemory => TERCET_OUT_OF_MEMORY,
        ErrorKind::NotConverged => TERCET_NOT_CONVERGED,
        ErrorKind::NotIdentifiable => TERCET_NOT_IDENTIFIABLE,
        ErrorKind::Cancelled => TERCET_CANCELLED,
        ErrorKind::Unavailable => TERCET_UNAVAILABLE,
        ErrorKind::BadBytes => TERCET_BAD_BYTES,
        ErrorKind::SourceFailed => TERCET_SOURCE_FAILED,
        ErrorKind::Internal => TERCET_INTERNAL,
    }
}

/// A status as a constant string: "ok", "invalid_argument" and so on, or "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn tercet_status_name(status: tercet_status) -> *const c_char {
    let name = match status {
        TERCET_OK => c"ok",
        TERCET_INVALID_ARGUMENT => c"invalid_argument",
        TERCET_INVALID_OPTION => c"invalid_option",
        TERCET_SHORT_BUFFER => c"short_buffer",
        TERCET_NOT_FINITE => c"not_finite",
        TERCET_NOT_SYMMETRIC => c"not_symmetric",
        TERCET_TOO_FEW_ROWS => c"too_few_rows",
        TERCET_LIMIT_EXCEEDED => c"limit_exceeded",
        TERCET_OUT_OF_MEMORY => c"out_of_memory",
        TERCET_NOT_CONVERGED => c"not_converged",
        TERCET_NOT_IDENTIFIABLE => c"not_identifiable",
        TERCET_CANCELLED => c"cancelled",
        TERCET_UNAVAILABLE => c"unavailable",
        TERCET_BAD_BYTES => c"bad_bytes",
        TERCET_SOURCE_FAILED => c"source_failed",
        TERCET_INTERNAL => c"internal",
        _ => c"unknown",
    };
    name.as_ptr()
}

/// The cause of this thread's last failure, in UTF-8; empty if there was none, and never NULL.
/// The text is valid until the thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error() -> *const c_char {
    tercet_last_error_from(0)
}

/// The same, with places counted from `first_index`: 0, or 1 as in Fortran, R and Julia.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error_from(first_index: i32) -> *const c_char {
    LAST.with(|last| last.messages[usize::from(first_index != 0)].as_ptr().cast_const().cast())
}

/// Where the last failure lies: a row, the element of an array, or the first index of a tensor's
/// entry. It is -1 if the failure has no such place. A stream's rows count on through its blocks.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error_row() -> i64 {
    last_index(0)
}

/// The column of the last failure, or the second index of a tensor's entry, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error_column() -> i64 {
    last_index(1)
}

/// The third index of the tensor's entry at which the last failure lies, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error_slice() -> i64 {
    last_index(2)
}

/// The best relative residual that was reached, if the last failure was to miss a tolerance.
/// Otherwise NaN.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_last_error_residual() -> f64 {
    LAST.with(|last| last.residual.get().unwrap_or(f64::NAN))
}
