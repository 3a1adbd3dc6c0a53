//! Rows
//!
//! Rows are observations. They are read where they lie, in any layout, and never copied whole.

use std::ffi::c_void;
use std::ptr;

use super::pointers::{read, size};
use crate::base::{Error, Result};
use crate::samples::{Element, Layout, Samples};

/// The elements are `double`.
pub const TERCET_F64: i32 = 1;
/// The elements are `float`.
pub const TERCET_F32: i32 = 2;
/// The elements are `int16_t`.
pub const TERCET_I16: i32 = 3;
/// The elements are `int32_t`.
pub const TERCET_I32: i32 = 4;
/// `data` points to a tercet_stream. See tercet_samples_stream.
pub const TERCET_STREAM: i32 = 5;
/// `data` points to a tercet_cluster. See tercet_samples_cluster.
pub const TERCET_CLUSTER: i32 = 6;

/// A flag for TERCET_I32: INT32_MIN stands for a missing value, as in R, and is treated as NaN.
pub const TERCET_INT32_MIN_IS_MISSING: i32 = 1;

/// A view of rows. Complex samples are two columns, I and Q.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tercet_samples {
    /// Element (i, j) is data[i * row_stride + j * col_stride]. It need not be aligned.
    pub data: *const c_void,
    /// NULL, or one non-negative frequency weight for each row: 2 counts the row twice.
    pub weights: *const f64,
    /// The number of rows.
    pub rows: i64,
    /// The number of columns, at least 1.
    pub cols: i64,
    /// In elements; it may be negative.
    pub row_stride: i64,
    /// In elements; it may be negative.
    pub col_stride: i64,
    /// TERCET_F64, TERCET_F32, TERCET_I16, TERCET_I32, TERCET_STREAM or TERCET_CLUSTER.
    pub r#type: i32,
    /// 0 or TERCET_INT32_MIN_IS_MISSING. Unknown bits are refused.
    pub flags: i32,
}

impl tercet_samples {
    pub(super) fn empty(r#type: i32, cols: i64) -> Self {
        let (data, weights) = (ptr::null(), ptr::null());
        Self { data, weights, rows: 0, cols, row_stride: 0, col_stride: 0, r#type, flags: 0 }
    }

    /// The fields must describe memory that stays readable and unchanged for `'a`.
    pub(super) unsafe fn view<'a>(&self) -> Result<Samples<'a>> {
        let stride = |stride: i64| {
            isize::try_from(stride).map_err(|_| Error::invalid("a stride overflows the memory"))
        };
        Samples::from_raw(Layout {
            element: self.element()?,
            data: self.data,
            weights: self.weights,
            rows: size(self.rows, "rows")?,
            columns: size(self.cols, "cols")?,
            row_stride: stride(self.row_stride)?,
            column_stride: stride(self.col_stride)?,
        })
    }

    fn element(&self) -> Result<Element> {
        let cause = match (self.r#type, self.flags) {
            (TERCET_F64, 0) => return Ok(Element::F64),
            (TERCET_F32, 0) => return Ok(Element::F32),
            (TERCET_I16, 0) => return Ok(Element::I16),
            (TERCET_I32, 0) => return Ok(Element::I32),
            (TERCET_I32, TERCET_INT32_MIN_IS_MISSING) => return Ok(Element::I32OrMissing),
            (TERCET_F64..=TERCET_I32, flags) => format!(
                "the samples have the flags {flags}; the only flag is \
                TERCET_INT32_MIN_IS_MISSING, for TERCET_I32"
            ),
            (TERCET_STREAM | TERCET_CLUSTER, _) => {
                "the samples must be rows in memory here, not a stream or a cluster".into()
            }
            (unknown, _) => format!(
                "the samples have the unknown type {unknown}; the element types are TERCET_F64, \
                TERCET_F32, TERCET_I16 and TERCET_I32"
            ),
        };
        Err(Error::invalid(cause))
    }
}

pub(super) unsafe fn in_memory<'a>(samples: *const tercet_samples) -> Result<Samples<'a>> {
    read(samples, "samples")?.view()
}

/// Describes rows that follow one another: a C array, or interleaved channels. It only fills the
/// struct; the call that gets it checks it.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_samples_row_major(
    data: *const c_void,
    r#type: i32,
    rows: i64,
    cols: i64,
) -> tercet_samples {
    let empty = tercet_samples::empty(r#type, cols);
    tercet_samples { data, rows, row_stride: cols, col_stride: 1, ..empty }
}

/// Describes columns that follow one another: a Fortran, R or Julia matrix, or planar channels.
#[unsafe(no_mangle)]
pub extern "C" fn tercet_samples_column_major(
    data: *const c_void,
    r#type: i32,
    rows: i64,
    cols: i64,
) -> tercet_samples {
    let empty = tercet_samples::empty(r#type, cols);
    tercet_samples { data, rows, row_stride: 1, col_stride: rows, ..empty }
}
