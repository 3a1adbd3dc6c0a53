//! Reading elements of any type and stride as doubles.

use super::{Element, Layout, Samples};
use crate::base::isa::Isa;
use crate::kernels::{LANES, PlanesMut, vectorised};

#[derive(Clone, Copy)]
#[repr(transparent)]
struct OrMissing(i32);

impl From<OrMissing> for f64 {
    #[inline(always)]
    fn from(OrMissing(value): OrMissing) -> f64 {
        if value == i32::MIN { f64::NAN } else { value.into() }
    }
}

/// Calls `$function::<T>` for the type that `$element` names.
macro_rules! typed {
    ($element:expr, $function:ident $arguments:tt) => {
        match $element {
            Element::F64 => $function::<f64> $arguments,
            Element::F32 => $function::<f32> $arguments,
            Element::I16 => $function::<i16> $arguments,
            Element::I32 => $function::<i32> $arguments,
            Element::I32OrMissing => $function::<OrMissing> $arguments,
        }
    };
}

impl Samples<'_> {
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        assert!(row < self.rows() && column < self.columns());
        // SAFETY: the indices lie inside the layout, whose type this is.
        unsafe {
            typed!(self.layout.element, read(&self.layout, self.layout.row_stride, row, column))
        }
    }

    /// Sets plane j of `out` to `(column j - shift[j]) * scale[j]`, with zeros after the last row,
    /// and says whether every element was finite.
    #[must_use]
    pub fn load(&self, isa: Isa, shift: &[f64], scale: &[f64], mut out: PlanesMut) -> bool {
        assert!(out.count() == self.columns() && out.rows() >= self.rows());
        // SAFETY: the layout is valid and holds this type.
        unsafe { typed!(self.layout.element, copy(isa, &self.layout, &mut out)) };
        vectorised(
            isa,
            #[inline(always)]
            || {
                let mut finite = true;
                for column in 0..self.columns() {
                    let (values, padding) = out.plane(column).split_at_mut(self.rows());
                    let (shift, scale) = (shift[column], scale[column]);
                    for value in values {
                        finite &= value.abs() <= f64::MAX;
                        *value = (*value - shift) * scale;
                    }
                    padding.iter_mut().for_each(|value| *value = 0.0);
                }
                finite
            },
        )
    }
}

/// # Safety
/// The layout must be valid, hold `T`, have this row stride, and contain the element.
#[inline(always)]
unsafe fn read<T: Into<f64>>(layout: &Layout, row_stride: isize, row: usize, column: usize) -> f64 {
    let index = row as isize * row_stride + column as isize * layout.column_stride;
    // SAFETY: the caller's promise.
    unsafe { layout.data.cast::<T>().offset(index).read_unaligned().into() }
}

/// # Safety
/// The layout must be valid and hold `T`.
unsafe fn copy<T: Into<f64>>(isa: Isa, layout: &Layout, out: &mut PlanesMut) {
    let layout = &{ *layout };
    // SAFETY: the caller's promise. A stride that the compiler knows turns into vector loads.
    vectorised(
        isa,
        #[inline(always)]
        || unsafe {
            match layout.row_stride {
                1 => copy_columns::<T>(layout, 1, 0, out),
                2 => copy_columns::<T>(layout, 2, 0, out),
                4 => copy_columns::<T>(layout, 4, 0, out),
                _ => copy_blocks::<T>(layout, out),
            }
        },
    );
}

/// Copies the rows from `first` on, one column after another.
///
/// # Safety
/// As for [`read`].
#[inline(always)]
unsafe fn copy_columns<T: Into<f64>>(
    layout: &Layout,
    stride: isize,
    first: usize,
    out: &mut PlanesMut,
) {
    for column in 0..layout.columns {
        for (row, value) in out.plane(column)[first..layout.rows].iter_mut().enumerate() {
            // SAFETY: the row and column lie inside the layout.
            *value = unsafe { read::<T>(layout, stride, first + row, column) };
        }
    }
}

/// Copies a few rows at a time, so that long rows are read once and in order.
///
/// # Safety
/// As for [`copy`].
#[inline(always)]
unsafe fn copy_blocks<T: Into<f64>>(layout: &Layout, out: &mut PlanesMut) {
    let whole = layout.rows / LANES * LANES;
    for first in (0..whole).step_by(LANES) {
        for column in 0..layout.columns {
            for (lane, value) in out.plane(column)[first..][..LANES].iter_mut().enumerate() {
                // SAFETY: the row and column lie inside the layout.
                *value = unsafe { read::<T>(layout, layout.row_stride, first + lane, column) };
            }
        }
    }
    // SAFETY: the caller's promise.
    unsafe { copy_columns::<T>(layout, layout.row_stride, whole, out) };
}
