use std::fmt::Debug;

use tercet::base::{ErrorKind, Matrix};
use tercet::mixture::model::Mixture;
use tercet::storage::{Stored, kind, load, save};
use tercet::tensor::Tensor;

use super::furnished;
use crate::allocations::bytes_requested_by;
use crate::model::random_model;

fn mixture_bytes() -> Vec<u8> {
    save(&furnished(random_model(2, 3, 4.0, 1))).unwrap()
}

/// An envelope made from the documented layout.
fn sealed(version: u32, kind: u32, record: &[u8]) -> Vec<u8> {
    let (version, kind) = (version.to_le_bytes(), kind.to_le_bytes());
    let length = (record.len() as u64).to_le_bytes();
    let content = [&b"\x89TERCET\n"[..], &version, &kind, &length, record].concat();
    [&content[..], &crc32fast::hash(&content).to_le_bytes()].concat()
}

fn record_of(bytes: &[u8]) -> &[u8] {
    &bytes[24..bytes.len() - 4]
}

#[track_caller]
fn assert_refused<T: Stored + Debug>(bytes: &[u8], cause: &str) {
    let error = load::<T>(bytes).unwrap_err();
    assert!(error.kind == ErrorKind::BadBytes && error.to_string().contains(cause), "{error}");
}

#[test]
fn the_documented_example_is_what_is_saved() {
    let tensor = Tensor::from_components(&Matrix::repeat(1, 1, 2.0)).unwrap();
    let example = include_str!("../../../docs/format.md").split("```").nth(1).unwrap();
    let bytes =
        example.split_whitespace().skip(1).map(|byte| u8::from_str_radix(byte, 16).unwrap());
    assert_eq!(save(&tensor).unwrap(), bytes.collect::<Vec<_>>());
}

#[test]
fn every_truncation_is_called_one() {
    let bytes = mixture_bytes();
    (0..bytes.len()).for_each(|length| assert_refused::<Mixture>(&bytes[..length], "truncated"));
    assert_refused::<Mixture>(&[&bytes[..], b"\n"].concat(), "too long");
}

#[test]
fn every_flipped_bit_is_noticed() {
    let bytes = mixture_bytes();
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_refused::<Mixture>(&damaged, if bit / 8 >= 24 { "damaged" } else { "" });
        assert!(kind(&damaged).is_err());
    }
}

#[test]
fn foreign_newer_and_mistaken_bytes_are_named() {
    let bytes = mixture_bytes();
    assert_refused::<Mixture>(b"x,y\n1,2\n", "not saved by Tercet");
    assert_refused::<Mixture>(&[&bytes[..7], b"\r", &bytes[7..]].concat(), "altered as text");
    assert_refused::<Mixture>(&sealed(2, 4, record_of(&bytes)), "version 2, which needs a newer");
    assert_refused::<Mixture>(&sealed(0, 4, record_of(&bytes)), "version 0");
    assert_refused::<Mixture>(&sealed(1, 9, record_of(&bytes)), "no kind 9");
    assert_refused::<Tensor>(&bytes, "hold a mixture, not a tensor");
}

#[test]
fn a_valid_checksum_does_not_excuse_an_inconsistent_record() {
    let tensor = |dim: u8, entry: f64, tail: &[u8]| {
        sealed(1, 1, &[&[dim, 8], &entry.to_le_bytes()[..], tail].concat())
    };
    assert!(load::<Tensor>(&tensor(1, 1.0, &[])).is_ok());
    assert_refused::<Tensor>(&tensor(0, 1.0, &[]), "at least one dimension");
    assert_refused::<Tensor>(&tensor(2, 1.0, &[]), "cannot be a tensor of dimension 2");
    assert_refused::<Tensor>(&tensor(1, f64::NAN, &[]), "NaN");
    assert_refused::<Tensor>(&tensor(1, 1.0, &[0]), "more bytes follow");

    let mixture = |variance: f64, diagnostics: &[u8]| {
        let array = |value: f64| [&[8], &value.to_le_bytes()[..]].concat();
        let arrays = [array(1.0), array(0.0), array(variance)].concat();
        sealed(1, 4, &[&[1, 1], &arrays[..], &[0, 0], diagnostics].concat())
    };
    assert!(load::<Mixture>(&mixture(1.0, &[1, 1, b'a', 4, 1])).is_ok());
    assert_refused::<Mixture>(&mixture(-1.0, &[0]), "semidefinite");
    assert_refused::<Mixture>(&mixture(1.0, &[2, 1, b'a', 4, 1, 1, b'a', 4, 1]), "twice");
    assert_refused::<Mixture>(&mixture(1.0, &[1, 1, 0, 4, 1]), "zero byte");
    let flood = [&[0xff, 0x7f][..], &[0, 4, 1].repeat(0x3fff)].concat();
    assert_refused::<Mixture>(&mixture(1.0, &flood), "malformed");
}

/// Puts extreme bytes, and the longest integers, at every place of a record, and seals it again.
pub fn assert_survives_edits<T: Stored>(bytes: &[u8], use_it: impl Fn(&T)) {
    /// The probe of the workspace asks for 8 MiB that it never touches.
    const MOST_BYTES: usize = 9 << 20;
    let record = record_of(bytes);
    let edits: [&[u8]; 6] =
        [&[0], &[1], &[0x7f], &[0xff], &[0xff, 0x07], &[0xff, 0xff, 0xff, 0xff, 0x0f]];
    for (place, edit) in (0..record.len()).flat_map(|place| edits.map(|edit| (place, edit))) {
        let edited = [&record[..place], edit, &record[place + 1..]].concat();
        let edited = sealed(1, T::KIND as u32, &edited);
        let mut loaded = None;
        assert!(bytes_requested_by(|| loaded = load::<T>(&edited).ok()) < MOST_BYTES);
        loaded.iter().for_each(&use_it);
    }
}
