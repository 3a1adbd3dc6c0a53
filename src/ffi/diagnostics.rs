//! Diagnostics
//!
//! A decomposition or mixture describes itself by named values. Read one by name, or all at once.
//! A name that the result lacks is TERCET_UNAVAILABLE, and the message lists those that it has;
//! asking for the wrong type is TERCET_INVALID_ARGUMENT. Every pointer that these functions give
//! belongs to the result, and is valid until that is freed.

use std::ffi::{CString, c_char};
use std::ptr;

use super::guard::guard;
use super::handles::{tercet_decomposition, tercet_mixture};
use super::pointers::{give, handle, slot, text};
use super::status::tercet_status;
use crate::base::{Diagnostics, Result, Value};

/// The value is in `integer`, and converted in `real`.
pub const TERCET_VALUE_INT: i32 = 1;
/// The value is in `real`.
pub const TERCET_VALUE_REAL: i32 = 2;
/// The value is in `text`.
pub const TERCET_VALUE_TEXT: i32 = 3;
/// The value is the array `reals`, with `length` elements.
pub const TERCET_VALUE_REALS: i32 = 4;
/// Yes or no: 1 or 0 in `integer` and in `real`.
pub const TERCET_VALUE_FLAG: i32 = 5;

/// One diagnostic. The fields that its type does not use are 0 or NULL.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tercet_diagnostic {
    pub name: *const c_char,
    pub text: *const c_char,
    pub reals: *const f64,
    pub length: i64,
    pub integer: i64,
    pub real: f64,
    /// One of the TERCET_VALUE constants.
    pub r#type: i32,
    pub reserved: i32,
}

/// A result's diagnostics as C sees them. The arrays stay in the result, which must outlive this.
pub struct Table {
    entries: Vec<tercet_diagnostic>,
    _strings: Vec<CString>,
}

impl Table {
    pub fn new(diagnostics: &Diagnostics) -> Self {
        let mut strings = Vec::new();
        let mut keep = |text: &str| {
            strings.push(CString::new(text).unwrap_or_default());
            strings[strings.len() - 1].as_ptr()
        };
        let entry = |(name, value): &(String, Value)| {
            let (text, reals) = (ptr::null(), ptr::null());
            let whole = |r#type, integer| (r#type, text, reals, 0, integer, integer as f64);
            let (r#type, text, reals, length, integer, real) = match value {
                &Value::Int(value) => whole(TERCET_VALUE_INT, value),
                &Value::Flag(value) => whole(TERCET_VALUE_FLAG, value.into()),
                &Value::Real(value) => (TERCET_VALUE_REAL, text, reals, 0, 0, value),
                Value::Text(value) => (TERCET_VALUE_TEXT, keep(value), reals, 0, 0, 0.0),
                Value::Reals(values) => {
                    (TERCET_VALUE_REALS, text, values.as_ptr(), values.len() as i64, 0, 0.0)
                }
            };
            let name = keep(name);
            tercet_diagnostic { name, text, reals, length, integer, real, r#type, reserved: 0 }
        };
        Self { entries: diagnostics.entries().iter().map(entry).collect(), _strings: strings }
    }

    /// `diagnostics` are those that the table was made from.
    fn text(&self, diagnostics: &Diagnostics, name: &str) -> Result<*const c_char> {
        diagnostics.text(name)?;
        let earlier = diagnostics.entries().iter().take_while(|(known, _)| known != name);
        Ok(self.entries[earlier.count()].text)
    }
}

/// A whole export that lends an array.
unsafe fn lend_array<'a, T: 'a>(
    out: *mut *const T,
    length: *mut i64,
    find: impl FnOnce() -> Result<&'a [T]>,
) -> tercet_status {
    guard(|_| {
        let (out, length, values) = (slot(out, "out")?, slot(length, "length")?, find()?);
        out.write(values.as_ptr());
        length.write(values.len() as i64);
        Ok(())
    })
}

/// Gives an integer, or a flag as 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_get_int(
    decomposition: *const tercet_decomposition,
    name: *const c_char,
    out: *mut i64,
) -> tercet_status {
    give(out, |_| handle(decomposition)?.0.diagnostics().int(text(name, "name")?))
}

/// Gives any single number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_get_real(
    decomposition: *const tercet_decomposition,
    name: *const c_char,
    out: *mut f64,
) -> tercet_status {
    give(out, |_| handle(decomposition)?.0.diagnostics().real(text(name, "name")?))
}

/// Gives a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_get_text(
    decomposition: *const tercet_decomposition,
    name: *const c_char,
    out: *mut *const c_char,
) -> tercet_status {
    give(out, |_| {
        let tercet_decomposition(result, table) = handle(decomposition)?;
        table.text(result.diagnostics(), text(name, "name")?)
    })
}

/// Gives an array and its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_get_reals(
    decomposition: *const tercet_decomposition,
    name: *const c_char,
    out: *mut *const f64,
    length: *mut i64,
) -> tercet_status {
    lend_array(out, length, || handle(decomposition)?.0.diagnostics().reals(text(name, "name")?))
}

/// Gives the array of all the diagnostics, and its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_decomposition_diagnostics(
    decomposition: *const tercet_decomposition,
    out: *mut *const tercet_diagnostic,
    length: *mut i64,
) -> tercet_status {
    lend_array(out, length, || Ok(&handle(decomposition)?.1.entries[..]))
}

/// As tercet_decomposition_get_int, for a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_get_int(
    mixture: *const tercet_mixture,
    name: *const c_char,
    out: *mut i64,
) -> tercet_status {
    give(out, |_| handle(mixture)?.0.diagnostics().int(text(name, "name")?))
}

/// As tercet_decomposition_get_real, for a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_get_real(
    mixture: *const tercet_mixture,
    name: *const c_char,
    out: *mut f64,
) -> tercet_status {
    give(out, |_| handle(mixture)?.0.diagnostics().real(text(name, "name")?))
}

/// As tercet_decomposition_get_text, for a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_get_text(
    mixture: *const tercet_mixture,
    name: *const c_char,
    out: *mut *const c_char,
) -> tercet_status {
    give(out, |_| {
        let tercet_mixture(result, table) = handle(mixture)?;
        table.text(result.diagnostics(), text(name, "name")?)
    })
}

/// As tercet_decomposition_get_reals, for a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_get_reals(
    mixture: *const tercet_mixture,
    name: *const c_char,
    out: *mut *const f64,
    length: *mut i64,
) -> tercet_status {
    lend_array(out, length, || handle(mixture)?.0.diagnostics().reals(text(name, "name")?))
}

/// As tercet_decomposition_diagnostics, for a mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercet_mixture_diagnostics(
    mixture: *const tercet_mixture,
    out: *mut *const tercet_diagnostic,
    length: *mut i64,
) -> tercet_status {
    lend_array(out, length, || Ok(&handle(mixture)?.1.entries[..]))
}
