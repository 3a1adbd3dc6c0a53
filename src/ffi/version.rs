//! Versions
//!
//! Within one major version, functions and constants are only ever added.

use std::ffi::c_char;

use super::guard::guard;
use super::status::tercet_status;
use crate::base::Error;

/// The major version of this header.
pub const TERCET_VERSION_MAJOR: i32 = 0;
/// The minor version of this header.
pub const TERCET_VERSION_MINOR: i32 = 1;
/// The patch level of this header.
pub const TERCET_VERSION_PATCH: i32 = 0;
/// The three as one number: major * 1000000 + minor * 1000 + patch.
pub const TERCET_VERSION_NUMBER: i32 = 1000;

/// The version of the library that is running, as a constant string such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn tercet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The TERCET_VERSION_NUMBER of the library that is running.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_version_number() -> i32 {
    TERCET_VERSION_NUMBER
}

/// Pass TERCET_VERSION_NUMBER. Fails with TERCET_INVALID_ARGUMENT unless the running library has
/// the header's major version and at least its minor version.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_check_version(header_version_number: i32) -> tercet_status {
    guard(|_| {
        let (major, minor) =
            (header_version_number / 1_000_000, header_version_number / 1000 % 1000);
        if header_version_number >= 0
            && major == TERCET_VERSION_MAJOR
            && minor <= TERCET_VERSION_MINOR
        {
            return Ok(());
        }
        let own = env!("CARGO_PKG_VERSION");
        Err(Error::invalid(format!("the program needs Tercet {major}.{minor}, but this is {own}")))
    })
}
