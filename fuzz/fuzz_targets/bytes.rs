//! Loads any bytes as every kind of handle, and uses what loads.
#![no_main]

use tercet::ffi::bytes::*;
use tercet_fuzz::*;

/// Where the envelope holds the record's length; docs/format.md has the layout.
const LENGTH: std::ops::Range<usize> = 16..24;
const CHECKSUM_BYTES: usize = 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    keep_panics_loud();
    load(bytes);
    // With the length and checksum mended, a mutation reaches the record.
    if bytes.len() >= LENGTH.end + CHECKSUM_BYTES {
        let mut mended = bytes[..bytes.len() - CHECKSUM_BYTES].to_vec();
        let length = (mended.len() - LENGTH.end) as u64;
        mended[LENGTH].copy_from_slice(&length.to_le_bytes());
        mended.extend(crc32fast::hash(&mended).to_le_bytes());
        load(&mended);
    }
});

fn load(bytes: &[u8]) {
    let (data, size) = (bytes.as_ptr().cast(), bytes.len() as i64);
    // SAFETY: the bytes outlive the calls, and each handle is used once.
    unsafe {
        succeeded(tercet_saved_kind(data, size, &mut 0));
        made(|out| tercet_tensor_load(data, size, out)).map(|it| use_tensor(it));
        made(|out| tercet_moments_load(data, size, out)).map(|it| use_moments(it));
        made(|out| tercet_decomposition_load(data, size, out)).map(|it| use_decomposition(it));
        made(|out| tercet_mixture_load(data, size, out)).map(|it| use_mixture(it));
    }
}
