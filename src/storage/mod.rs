//! Results as bytes, the same on every platform. docs/format.md describes them byte for byte.
//!
//! An envelope names the version and the kind and carries a checksum. Inside is one record,
//! encoded by postcard. Whatever is loaded passes the same checks as a value that is built by hand.

mod envelope;
mod fields;
mod records;

use serde::{Deserialize, Serialize};

pub use envelope::Kind;

use crate::base::{Error, ErrorKind, Result};

/// A value with a stored form.
pub trait Stored: Sized {
    const KIND: Kind;
    /// Borrows its arrays from the value or from the bytes, so that they are copied only once.
    type Record<'a>: Serialize + Deserialize<'a>;

    fn to_record(&self) -> Self::Record<'_>;

    fn from_record(record: Self::Record<'_>) -> Result<Self>;
}

pub fn save<T: Stored>(value: &T) -> Result<Vec<u8>> {
    envelope::seal(T::KIND, &value.to_record())
}

pub fn load<T: Stored>(bytes: &[u8]) -> Result<T> {
    let (kind, payload) = envelope::open(bytes)?;
    if kind != T::KIND {
        return Err(refusal(format!("these bytes hold {kind}, not {}", T::KIND)));
    }
    let value = match postcard::take_from_bytes(payload) {
        Ok((record, [])) => T::from_record(record),
        Ok(_) => Err(refusal("more bytes follow its record")),
        Err(_) => Err(refusal("its record is malformed")),
    };
    value.map_err(|mut error| {
        if !matches!(error.kind, ErrorKind::OutOfMemory | ErrorKind::LimitExceeded) {
            error.kind = ErrorKind::BadBytes;
        }
        error.within(&format!("these bytes cannot be loaded as {kind}"))
    })
}

/// What intact bytes hold.
pub fn kind(bytes: &[u8]) -> Result<Kind> {
    Ok(envelope::open(bytes)?.0)
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadBytes, cause)
}
