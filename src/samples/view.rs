//! A checked view of rows in the caller's memory.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;

use crate::base::{Error, ErrorKind, Place, Result};
use crate::kernels::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F64,
    F32,
    I16,
    I32,
    /// The least integer stands for a missing value, as in R.
    I32OrMissing,
}

impl Element {
    pub fn bytes(self) -> usize {
        match self {
            Self::F64 => 8,
            Self::F32 | Self::I32 | Self::I32OrMissing => 4,
            Self::I16 => 2,
        }
    }
}

/// Element (i, j) is `data[i * row_stride + j * column_stride]`. Nothing needs to be aligned.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub data: *const c_void,
    /// Null, or one frequency weight for each row.
    pub weights: *const f64,
    pub rows: usize,
    pub columns: usize,
    pub row_stride: isize,
    pub column_stride: isize,
    pub element: Element,
}

#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    pub(super) layout: Layout,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: the memory is only read, and nobody writes it while the view lives.
unsafe impl Send for Samples<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Samples<'_> {}

impl<'a> Samples<'a> {
    /// Refuses what can be seen to be wrong, and allocates only then. The limit on the columns is
    /// each job's to check.
    ///
    /// # Safety
    /// Every element and weight of the layout must stay readable and unchanged for `'a`.
    pub unsafe fn from_raw(layout: Layout) -> Result<Self> {
        if layout.columns == 0 {
            return Err(Error::invalid("the samples need at least one column"));
        }
        if layout.data.is_null() && layout.rows > 0 {
            return Err(Error::invalid("the data of the samples is NULL"));
        }
        let reach = |count: usize, stride: isize| count as f64 * stride.unsigned_abs() as f64;
        let span = reach(layout.rows.saturating_sub(1), layout.row_stride)
            + reach(layout.columns - 1, layout.column_stride);
        let bytes = (span * layout.element.bytes() as f64).max(reach(layout.rows, 8));
        if bytes >= ADDRESS_SPACE {
            return Err(Error::invalid("the sizes and strides of the samples overflow the memory"));
        }
        Ok(Self { layout, borrow: PhantomData })
    }

    /// Rows that follow one another, such as the storage of a matrix with one column for each row.
    pub fn row_major(values: &'a [f64], columns: usize) -> Self {
        assert!(columns > 0 && values.len().is_multiple_of(columns));
        let layout = Layout {
            data: values.as_ptr().cast(),
            weights: std::ptr::null(),
            rows: values.len() / columns,
            columns,
            row_stride: columns as isize,
            column_stride: 1,
            element: Element::F64,
        };
        Self { layout, borrow: PhantomData }
    }

    pub fn with_weights(mut self, weights: &'a [f64]) -> Self {
        assert!(weights.len() == self.rows());
        self.layout.weights = weights.as_ptr();
        self
    }

    pub fn rows(&self) -> usize {
        self.layout.rows
    }

    pub fn columns(&self) -> usize {
        self.layout.columns
    }

    pub fn is_weighted(&self) -> bool {
        !self.layout.weights.is_null()
    }

    /// Some of the rows.
    pub fn slice(mut self, rows: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows());
        self.layout.data = self.address(rows.start, 0);
        if self.is_weighted() {
            self.layout.weights = self.layout.weights.wrapping_add(rows.start);
        }
        self.layout.rows = rows.len();
        self
    }

    /// Some of the columns.
    pub fn select(mut self, columns: Range<usize>) -> Self {
        assert!(columns.start < columns.end && columns.end <= self.columns());
        self.layout.data = self.address(0, columns.start);
        self.layout.columns = columns.len();
        self
    }

    fn address(&self, row: usize, column: usize) -> *const c_void {
        let Layout { data, row_stride, column_stride, element, .. } = self.layout;
        let index = (row as isize).wrapping_mul(row_stride) + column as isize * column_stride;
        data.wrapping_byte_offset(index.wrapping_mul(element.bytes() as isize))
    }

    /// The weight of a row as it was given, or 1.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        assert!(row < self.rows());
        if self.is_weighted() {
            // SAFETY: there is one weight for each row.
            unsafe { self.layout.weights.add(row).read_unaligned() }
        } else {
            1.0
        }
    }

    /// The sum of the weights, which are refused unless each is finite and not negative.
    pub fn checked_weight(&self) -> Result<f64> {
        if !self.is_weighted() {
            return Ok(self.rows() as f64);
        }
        // Side by side and without a branch, so that the loop becomes a vector one.
        let (mut sums, mut least) = ([0.0; LANES], [0.0; LANES]);
        let whole = self.rows() / LANES * LANES;
        for first in (0..whole).step_by(LANES) {
            // SAFETY: there is one weight for each row.
            let run =
                unsafe { self.layout.weights.add(first).cast::<[f64; LANES]>().read_unaligned() };
            for ((sum, least), weight) in sums.iter_mut().zip(&mut least).zip(run) {
                (*sum, *least) = (*sum + weight, if weight < *least { weight } else { *least });
            }
        }
        let total = (whole..self.rows()).map(|row| self.weight(row)).chain(sums).sum::<f64>();
        let sound = total.is_finite() && least == [0.0; LANES];
        let is_bad = |&row: &usize| !(0.0..f64::INFINITY).contains(&self.weight(row));
        let bad = (if sound { whole } else { 0 }..self.rows()).find(is_bad);
        bad.map_or(Ok(total), |row| Err(bad_weight(self.weight(row), row)))
    }

    pub fn row_is_finite(&self, row: usize) -> bool {
        (0..self.columns()).all(|column| self.value(row, column).is_finite())
    }

    /// Refuses the first NaN, infinity or missing value.
    pub fn check_finite(&self) -> Result<()> {
        for row in 0..self.rows() {
            for column in 0..self.columns() {
                let found = match self.value(row, column) {
                    value if value.is_finite() => continue,
                    value if value.is_nan() => "a missing value (NaN)",
                    _ => "infinity",
                };
                let cause = format!("the samples must be finite, but hold {found}");
                return Err(Error::new(ErrorKind::NotFinite, cause).at(Place::Cell { row, column }));
            }
        }
        Ok(())
    }
}

/// No processor addresses more bytes than this.
const ADDRESS_SPACE: f64 = (isize::MAX as u64 >> if usize::BITS > 32 { 6 } else { 0 }) as f64;

#[cold]
fn bad_weight(weight: f64, row: usize) -> Error {
    let kind = if weight.is_finite() { ErrorKind::InvalidArgument } else { ErrorKind::NotFinite };
    let cause = format!("a weight must be finite and not negative, but found {weight}");
    Error::new(kind, cause).at(Place::Row(row))
}
