//! The header before a record and the checksum after it.

use std::fmt;

use postcard::ser_flavors::Size;
use serde::Serialize;

use super::refusal;
use crate::base::{Error, ErrorKind, Result, limits};

/// As in PNG, the first and last bytes do not survive a transfer as text.
const MAGIC: [u8; 8] = *b"\x89TERCET\n";
const VERSION: u32 = 1;
/// The magic, the version, the kind and the record's length.
const HEADER_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tensor = 1,
    Moments = 2,
    Decomposition = 3,
    Mixture = 4,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tensor => "a tensor",
            Self::Moments => "a moment accumulator",
            Self::Decomposition => "a decomposition",
            Self::Mixture => "a mixture",
        })
    }
}

pub fn seal(kind: Kind, record: &impl Serialize) -> Result<Vec<u8>> {
    let failed = |error| Error::new(ErrorKind::Internal, format!("could not encode: {error}"));
    let length = postcard::serialize_with_flavor(record, Size::default()).map_err(failed)?;
    let mut bytes = limits::reserved(HEADER_BYTES + length + CHECKSUM_BYTES)?;
    bytes.extend(MAGIC);
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend((kind as u32).to_le_bytes());
    bytes.extend((length as u64).to_le_bytes());
    postcard::to_io(record, &mut bytes).map_err(failed)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The kind and the record of bytes that are whole and undamaged.
pub fn open(bytes: &[u8]) -> Result<(Kind, &[u8])> {
    let size = bytes.len() as u64;
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(refusal("these bytes were not saved by Tercet, or were altered as text"));
    }
    if bytes.len() < HEADER_BYTES + CHECKSUM_BYTES {
        return Err(refusal(format!("the bytes are truncated: there are only {size}")));
    }
    let version = u32::from_le_bytes(field(bytes, 8));
    if version > VERSION {
        return Err(refusal(format!(
            "these bytes have format version {version}, which needs a newer Tercet; \
            this one reads up to version {VERSION}"
        )));
    }
    let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    let length = u64::from_le_bytes(field(bytes, 16));
    let expected = length.saturating_add((HEADER_BYTES + CHECKSUM_BYTES) as u64);
    if size != expected {
        let fault = if size < expected { "truncated" } else { "too long" };
        let cause = format!("the bytes are {fault}: there are {size}, and should be {expected}");
        return Err(refusal(cause));
    }
    if crc32fast::hash(content).to_le_bytes() != checksum {
        return Err(refusal("the bytes are damaged: their checksum does not match"));
    }
    let code = u32::from_le_bytes(field(bytes, 12));
    let kinds = [Kind::Tensor, Kind::Moments, Kind::Decomposition, Kind::Mixture];
    match kinds.into_iter().find(|&kind| kind as u32 == code) {
        Some(kind) if version > 0 => Ok((kind, &content[HEADER_BYTES..])),
        _ => Err(refusal(format!("format version {version} has no kind {code}"))),
    }
}

fn field<const SIZE: usize>(bytes: &[u8], offset: usize) -> [u8; SIZE] {
    std::array::from_fn(|index| bytes[offset + index])
}
