//! Every use of a pointer or size that comes from C, after the checks that can be made on it.
//!
//! Each unsafe function here needs its pointer to be NULL or valid for the size given, for as long
//! as the result is used.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::slice;

use super::guard::{Caller, guard};
use super::status::tercet_status;
use crate::base::limits::{self, MAX_COLUMNS, MAX_WORKSPACE_BYTES};
use crate::base::{Error, ErrorKind, Matrix, Result};

/// What C holds only by pointer.
pub trait Handle: Sized {
    const NAME: &str;
    /// Tells the kinds apart for languages whose pointers have no types.
    const TAG: u64;
}

/// What a pointer to a handle really points to.
#[repr(C)]
struct Tagged<H> {
    tag: u64,
    value: H,
}

pub fn size(value: i64, name: &str) -> Result<usize> {
    usize::try_from(value)
        .map_err(|_| Error::invalid(format!("`{name}` must be zero or more, not {value}")))
}

pub fn size_at_most(value: i64, limit: usize, name: &str) -> Result<usize> {
    limits::at_most(size(value, name)?, limit, name)
}

pub fn dimension(dim: i64) -> Result<usize> {
    if dim < 1 {
        return Err(Error::invalid(format!("`dim` must be at least 1, not {dim}")));
    }
    size_at_most(dim, MAX_COLUMNS, "dim")
}

/// Refuses a pointer that cannot be the start of `len` elements.
fn check<T>(pointer: *const T, len: usize, name: &str) -> Result<()> {
    let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| isize::try_from(bytes).is_ok());
    let fault = if pointer.is_null() {
        "is NULL"
    } else if !pointer.is_aligned() {
        "is not aligned for its type"
    } else if bytes.and_then(|bytes| pointer.addr().checked_add(bytes)).is_none() {
        "would be larger than memory can be"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("`{name}` {fault}")))
}

pub unsafe fn read<T: Copy>(pointer: *const T, name: &str) -> Result<T> {
    check(pointer, 1, name).map(|()| *pointer)
}

pub unsafe fn array<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(pointer, len, name).map(|()| slice::from_raw_parts(pointer, len))
}

pub unsafe fn byte_array<'a>(pointer: *const c_void, len: i64, name: &str) -> Result<&'a [u8]> {
    let len = size(len, "size")?;
    limits::bytes_at_most(len as f64, MAX_WORKSPACE_BYTES, name)?;
    array(pointer.cast(), len, name)
}

/// A copy of `count` finite vectors of length `dim`.
pub unsafe fn vectors(pointer: *const f64, dim: usize, count: usize, name: &str) -> Result<Matrix> {
    let values = array(pointer, dim.saturating_mul(count), name)?;
    Error::check_finite(values, &format!("`{name}`"))?;
    Ok(Matrix::from_vec(dim, count, limits::copied(values)?))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, 1, name)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| Error::invalid(format!("`{name}` is not UTF-8")))
}

/// The place for one output, which is checked before the work and written after it.
pub unsafe fn slot<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    check(pointer, 1, name).map(|()| &mut *pointer.cast())
}

/// The first `needed` elements of an output array.
pub unsafe fn buffer<'a, T>(
    pointer: *mut T,
    capacity: i64,
    needed: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    let capacity = size(capacity, "capacity")?;
    if capacity < needed {
        let cause = format!("`{name}` has room for {capacity} elements, but {needed} are needed");
        return Err(Error::new(ErrorKind::ShortBuffer, cause));
    }
    if needed == 0 {
        return Ok(&mut []);
    }
    check(pointer, needed, name).map(|()| slice::from_raw_parts_mut(pointer, needed))
}

pub unsafe fn copy_out(values: &[f64], out: *mut f64, capacity: i64) -> Result<()> {
    buffer(out, capacity, values.len(), "out").map(|out| out.copy_from_slice(values))
}

/// Refuses a result, which the message calls `name`, that has overflowed.
pub fn representable<'a>(values: &'a [f64], name: &str) -> Result<&'a [f64]> {
    if values.iter().all(|value| value.is_finite()) {
        return Ok(values);
    }
    Err(Error::new(ErrorKind::NotFinite, format!("{name} would be too large for a double")))
}

unsafe fn tagged<H: Handle>(pointer: *const H) -> Result<*mut Tagged<H>> {
    if read(pointer.cast::<u64>(), H::NAME)? != H::TAG {
        return Err(Error::invalid(format!("the handle is not a tercet_{}", H::NAME)));
    }
    Ok(pointer.cast_mut().cast())
}

pub unsafe fn handle<'a, H: Handle>(pointer: *const H) -> Result<&'a H> {
    tagged(pointer).map(|tagged| &(*tagged).value)
}

/// Also needs that nothing else uses the handle meanwhile.
pub unsafe fn handle_mut<'a, H: Handle>(pointer: *mut H) -> Result<&'a mut H> {
    tagged(pointer).map(|tagged| &mut (*tagged).value)
}

/// Lets `borrower` use `value` as a handle.
pub fn lend<H: Handle, T>(value: H, borrower: impl FnOnce(*mut H) -> T) -> (H, T) {
    let mut tagged = Tagged { tag: H::TAG, value };
    let result = borrower((&raw mut tagged).cast());
    (tagged.value, result)
}

/// A whole export that gives one value.
pub unsafe fn give<T>(out: *mut T, find: impl FnOnce(Caller) -> Result<T>) -> tercet_status {
    guard(|caller| {
        slot(out, "out")?.write(find(caller)?);
        Ok(())
    })
}

/// A whole export that gives a new handle.
pub unsafe fn create<H: Handle + From<T>, T>(
    out: *mut *mut H,
    make: impl FnOnce(Caller) -> Result<T>,
) -> tercet_status {
    give(out, |caller| {
        let value = H::from(make(caller)?);
        Ok(Box::into_raw(Box::new(Tagged { tag: H::TAG, value })).cast())
    })
}

/// A whole export that frees a handle from [`create`].
pub unsafe fn free<H: Handle>(pointer: *mut H) {
    if !pointer.is_null() {
        guard(|_| tagged(pointer).map(|tagged| drop(Box::from_raw(tagged))));
    }
}
