//! The one guard around every export: no panic unwinds or prints, the floating-point environment
//! is the default inside and the caller's outside, and a failure becomes a status.
//!
//! On success it takes no lock, allocates nothing and touches no thread-local value (in a library
//! that was opened at run time, a thread's first use of one allocates). Frames rely on that.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::environment::Environment;
use super::status::{self, TERCET_OK, tercet_status};
use crate::base::{Error, ErrorKind, Result};

thread_local! {
    static PANIC_SITE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The program that made the running call.
#[derive(Clone, Copy)]
pub struct Caller(Environment);

impl Caller {
    /// Runs one of the caller's callbacks in the caller's floating-point environment.
    pub fn call_back<T>(self, callback: impl FnOnce() -> T) -> T {
        self.0.restore();
        let result = callback();
        Environment::reset();
        result
    }
}

pub fn guard(body: impl FnOnce(Caller) -> Result<()>) -> tercet_status {
    let caller = Caller(Environment::reset());
    let status = contain(body, caller);
    caller.0.restore();
    status
}

/// The guard for an export that returns a value, or else `fallback`.
pub fn guard_value<T>(fallback: T, body: impl FnOnce() -> Result<T>) -> T {
    let mut value = fallback;
    guard(|_| body().map(|found| value = found));
    value
}

/// The guard for an export that returns a size, or else -1.
pub fn guard_size(body: impl FnOnce() -> Result<usize>) -> i64 {
    guard_value(-1, || body().map(|size| size as i64))
}

/// Not inlined, so that no arithmetic can be moved across a change of the environment.
#[inline(never)]
fn contain(body: impl FnOnce(Caller) -> Result<()>, caller: Caller) -> tercet_status {
    silence_panics();
    match panic::catch_unwind(AssertUnwindSafe(|| body(caller))) {
        Ok(Ok(())) => TERCET_OK,
        Ok(Err(error)) => status::record(&error),
        Err(payload) => status::record(&internal_error(&*payload)),
    }
}

/// The hook belongs to the library's own copy of the Rust runtime, not to the host's.
fn silence_panics() {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        panic::set_hook(Box::new(|panic| {
            let _ = PANIC_SITE.try_with(|site| site.set(panic.location().map(ToString::to_string)));
        }));
    });
}

#[cold]
fn internal_error(payload: &(dyn Any + Send)) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let site = PANIC_SITE.try_with(Cell::take).ok().flatten();
    let site = site.as_deref().unwrap_or("an unknown place");
    Error::new(ErrorKind::Internal, format!("a fault in Tercet at {site}: {text}"))
}
