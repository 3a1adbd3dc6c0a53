//! Rows beyond memory, and beyond one machine
//!
//! The cumulant, the accumulator, both fits and the standard errors need the rows only through sums.
//! So their `samples` may also be a stream, which gives the rows block by block, or a cluster, whose
//! workers each hold a share of them. Memory does not grow with the number of rows.

use std::ffi::c_void;

use super::guard::{Caller, guard};
use super::handles::{tercet_bytes, tercet_options, tercet_replies};
use super::options::settings;
use super::pointers::{byte_array, create, handle_mut, lend, read, size};
use super::samples::{TERCET_CLUSTER, TERCET_STREAM, tercet_samples};
use super::status::tercet_status;
use crate::base::{Error, ErrorKind, Options, Result, limits};
use crate::passes::{Source, answer};
use crate::samples::Samples;

/// From a stream's callback: `*out` now describes the block.
pub const TERCET_STREAM_BLOCK: i32 = 1;
/// From a stream's callback: there are no more blocks.
pub const TERCET_STREAM_END: i32 = 0;
/// From a stream's callback: it failed, and the call is to fail with TERCET_SOURCE_FAILED.
pub const TERCET_STREAM_FAILED: i32 = -1;

/// Rows that the caller supplies block by block.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tercet_stream {
    /// Only passed on; it may be NULL.
    pub context: *mut c_void,
    /// Is asked for block 0, 1, 2 and so on, and returns a TERCET_STREAM constant. Block 0 starts a
    /// new pass, and every pass must give the same rows. Blocks may differ in length, type and
    /// layout, and may be sorted or unlike each other. `*out` arrives as zeros. The memory that it
    /// describes must stay as it is until the callback's next call, or the end of the library call.
    pub next: Option<
        unsafe extern "C" fn(context: *mut c_void, block: i64, out: *mut tercet_samples) -> i32,
    >,
}

/// Workers that each hold a share of the rows. The caller brings the transport, such as MPI.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tercet_cluster {
    /// Only passed on; it may be NULL.
    pub context: *mut c_void,
    /// Sends the `size` bytes of the request to every worker, has each run tercet_answer, and gives
    /// each reply to tercet_replies_add, with the workers always in the same order. It returns 0; or
    /// anything else, and the call fails with TERCET_SOURCE_FAILED. `request` and `replies` are
    /// valid until it returns. Only summaries and a bounded sample of rows travel.
    pub ask: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            request: *const c_void,
            size: i64,
            replies: *mut tercet_replies,
        ) -> i32,
    >,
}

impl tercet_stream {
    unsafe fn block<'a>(&self, number: usize, caller: Caller) -> Result<Option<Samples<'a>>> {
        let next = self.next.ok_or_else(|| Error::invalid("the stream's `next` is NULL"))?;
        let mut block = tercet_samples::empty(0, 0);
        match caller.call_back(|| next(self.context, number as i64, &mut block)) {
            TERCET_STREAM_END => Ok(None),
            TERCET_STREAM_BLOCK => {
                block.view().map(Some).map_err(|error| error.within("a block of the stream"))
            }
            code => Err(callback_failed("stream", code)),
        }
    }
}

impl tercet_cluster {
    unsafe fn replies(&self, request: &[u8], caller: Caller) -> Result<Vec<Vec<u8>>> {
        let ask = self.ask.ok_or_else(|| Error::invalid("the cluster's `ask` is NULL"))?;
        let (bytes, size) = (request.as_ptr().cast(), request.len() as i64);
        let (replies, code) = lend(tercet_replies(Ok(Vec::new())), |replies| {
            caller.call_back(|| ask(self.context, bytes, size, replies))
        });
        let replies = replies.0?;
        if code == 0 { Ok(replies) } else { Err(callback_failed("cluster", code)) }
    }
}

fn callback_failed(source: &str, code: i32) -> Error {
    let cause = format!("the {source}'s callback failed, returning {code}");
    Error::new(ErrorKind::SourceFailed, cause)
}

/// Runs `job` on whichever kind of source the samples describe.
pub(super) unsafe fn with_source<T>(
    samples: *const tercet_samples,
    options: *const tercet_options,
    caller: Caller,
    job: impl FnOnce(&mut Source, &Options) -> Result<T>,
) -> Result<T> {
    let (samples, options) = (read(samples, "samples")?, settings(options, caller)?);
    match samples.r#type {
        TERCET_STREAM => {
            let (stream, columns) = indirect::<tercet_stream>(&samples)?;
            job(&mut Source::stream(columns, &mut |number| stream.block(number, caller)), &options)
        }
        TERCET_CLUSTER => {
            let (cluster, columns) = indirect::<tercet_cluster>(&samples)?;
            let mut ask = |request: &[u8]| cluster.replies(request, caller);
            job(&mut Source::cluster(columns, &mut ask), &options)
        }
        _ => job(&mut Source::memory(samples.view()?), &options),
    }
}

/// The struct that `data` points to, and the number of columns.
unsafe fn indirect<T: Copy>(samples: &tercet_samples) -> Result<(T, usize)> {
    if !samples.weights.is_null() || samples.flags != 0 {
        let cause = "a stream or cluster has no weights or flags of its own; its rows carry them";
        return Err(Error::invalid(cause));
    }
    match size(samples.cols, "cols")? {
        0 => Err(Error::invalid("the samples need at least one column")),
        columns => Ok((read(samples.data.cast(), "data")?, columns)),
    }
}

/// Describes a stream with `cols` columns. `stream` must outlive the calls that use it.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_samples_stream(stream: *const tercet_stream, cols: i64) -> tercet_samples {
    tercet_samples { data: stream.cast(), ..tercet_samples::empty(TERCET_STREAM, cols) }
}

/// Describes a cluster with `cols` columns. `cluster` must outlive the calls that use it.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_samples_cluster(
    cluster: *const tercet_cluster,
    cols: i64,
) -> tercet_samples {
    tercet_samples { data: cluster.cast(), ..tercet_samples::empty(TERCET_CLUSTER, cols) }
}

/// A worker's whole part: answers a request of `size` bytes from its own rows, which may be a
/// stream. It keeps nothing between requests. If its rows are at fault (a NaN, say) this call still
/// succeeds: the failure travels inside the reply, and the call that asked reports it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_answer(
    samples: *const tercet_samples,
    request: *const c_void,
    size: i64,
    options: *const tercet_options,
    out: *mut *mut tercet_bytes,
) -> tercet_status {
    create(out, |caller| {
        let request = byte_array(request, size, "request")?;
        with_source(samples, options, caller, |source, options| answer(source, request, options))
    })
}

/// Inside a cluster's callback, takes a copy of the next worker's reply. If this fails, so does
/// the call that asked, whatever the callback returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_replies_add(
    replies: *mut tercet_replies,
    reply: *const c_void,
    size: i64,
) -> tercet_status {
    guard(|_| {
        let replies = &mut handle_mut(replies)?.0;
        let copy = byte_array(reply, size, "reply").and_then(limits::copied);
        let copy = copy.inspect_err(|error| *replies = Err(error.clone()))?;
        replies.as_mut().map(|replies| replies.push(copy)).map_err(|error| error.clone())
    })
}
