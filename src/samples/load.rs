//! Reading elements of any type and stride as doubles.

use std::marker::PhantomData;

use pulp::Simd;

use super::{Element, Layout, Samples};
use crate::base::isa::Isa;
use crate::kernels::dispatch::dispatch;
use crate::kernels::lanes::{from_lanes, prefetch, transpose};
use crate::kernels::{LANES, PlanesMut};

/// How far ahead of the reading memory is asked for, along a column and along the rows. The
/// processor's own prefetching stops at each page.
const AHEAD_ROWS: usize = 512;
const AHEAD_BYTES: usize = 8192;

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
        if out.rows() > self.rows() {
            (0..self.columns()).for_each(|column| out.plane(column)[self.rows()..].fill(0.0));
        }
        typed!(self.layout.element, load_as(isa, self, shift, scale, out))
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

/// The address of an element that may lie beyond the layout.
#[inline(always)]
fn ahead<T>(layout: &Layout, row_stride: isize, row: usize, column: usize) -> *const T {
    let index = (row as isize)
        .wrapping_mul(row_stride)
        .wrapping_add(column as isize * layout.column_stride);
    layout.data.cast::<T>().wrapping_offset(index)
}

fn load_as<T: Into<f64>>(
    isa: Isa,
    samples: &Samples,
    shift: &[f64],
    scale: &[f64],
    out: PlanesMut,
) -> bool {
    let loader = Loader::<T> { layout: samples.layout, shift, scale, out, element: PhantomData };
    dispatch!(isa, load_with(loader))
}

/// A valid layout that holds `T`, and where its rows go.
struct Loader<'a, T> {
    layout: Layout,
    shift: &'a [f64],
    scale: &'a [f64],
    out: PlanesMut<'a>,
    element: PhantomData<T>,
}

#[inline(always)]
fn load_with<S: Simd, T: Into<f64>>(simd: S, mut loader: Loader<T>) -> bool {
    let Layout { rows, columns, row_stride, column_stride, .. } = loader.layout;
    // Zero times an element stays zero unless the element is not finite.
    let mut poison = [simd.splat_f64s(0.0); LANES];
    let whole = rows / S::F64_LANES * S::F64_LANES;
    // A stride that the compiler knows turns into vector loads and shuffles.
    match row_stride {
        1 => loader.by_columns(simd, 1, whole, &mut poison),
        2 => loader.by_columns(simd, 2, whole, &mut poison),
        4 => loader.by_columns(simd, 4, whole, &mut poison),
        _ if column_stride == 1 && columns >= S::F64_LANES => {
            loader.by_squares(simd, whole, &mut poison)
        }
        _ => loader.by_columns(simd, row_stride, whole, &mut poison),
    }
    let mut rest = simd.reduce_sum_f64s(poison.into_iter().fold(
        poison[0],
        #[inline(always)]
        |a, b| simd.add_f64s(a, b),
    ));
    for column in 0..columns {
        for row in whole..rows {
            // SAFETY: the row and column lie inside the layout.
            let value = unsafe { read::<T>(&loader.layout, row_stride, row, column) };
            loader.out.plane(column)[row] = (value - loader.shift[column]) * loader.scale[column];
            rest += 0.0 * value;
        }
    }
    rest == 0.0
}

impl<T: Into<f64>> Loader<'_, T> {
    #[inline(always)]
    fn convert<S: Simd>(
        simd: S,
        values: S::f64s,
        shift: f64,
        scale: f64,
        poison: &mut S::f64s,
    ) -> S::f64s {
        *poison = simd.mul_add_e_f64s(values, simd.splat_f64s(0.0), *poison);
        simd.mul_f64s(simd.sub_f64s(values, simd.splat_f64s(shift)), simd.splat_f64s(scale))
    }

    /// Loads the first `rows` rows, a whole number of vectors.
    #[inline(always)]
    fn by_columns<S: Simd>(
        &mut self,
        simd: S,
        row_stride: isize,
        rows: usize,
        poison: &mut [S::f64s; LANES],
    ) {
        let layout = self.layout;
        for column in 0..layout.columns {
            let (shift, scale, mut own) =
                (self.shift[column], self.scale[column], simd.splat_f64s(0.0));
            for (index, out) in
                S::as_mut_simd_f64s(&mut self.out.plane(column)[..rows]).0.iter_mut().enumerate()
            {
                let values = from_lanes(
                    simd,
                    #[inline(always)]
                    |lane| {
                        // SAFETY: the row and column lie inside the layout.
                        unsafe {
                            read::<T>(&layout, row_stride, index * S::F64_LANES + lane, column)
                        }
                    },
                );
                prefetch(ahead::<T>(
                    &layout,
                    row_stride,
                    index * S::F64_LANES + AHEAD_ROWS,
                    column,
                ));
                *out = Self::convert(simd, values, shift, scale, &mut own);
            }
            poison[0] = simd.add_f64s(poison[0], own);
        }
    }

    /// The same for rows that are contiguous and at least a vector long: they are read in order,
    /// and transposed in squares. The last square of a row overlaps the one before.
    #[inline(always)]
    fn by_squares<S: Simd>(&mut self, simd: S, rows: usize, poison: &mut [S::f64s; LANES]) {
        let layout = Layout { column_stride: 1, ..self.layout };
        let lead = (AHEAD_BYTES / (layout.columns * size_of::<T>())).max(S::F64_LANES);
        for row in (0..rows).step_by(S::F64_LANES) {
            for first in (0..layout.columns).step_by(S::F64_LANES) {
                let (first, mut square) = (first.min(layout.columns - S::F64_LANES), *poison);
                for (index, vector) in square[..S::F64_LANES].iter_mut().enumerate() {
                    prefetch(ahead::<T>(&layout, layout.row_stride, row + index + lead, first));
                    *vector = from_lanes(
                        simd,
                        #[inline(always)]
                        |lane| {
                            // SAFETY: the square lies inside the layout.
                            unsafe {
                                read::<T>(&layout, layout.row_stride, row + index, first + lane)
                            }
                        },
                    );
                }
                let (shift, scale) =
                    (&self.shift[first..][..S::F64_LANES], &self.scale[first..][..S::F64_LANES]);
                let square = transpose(simd, square);
                for index in 0..S::F64_LANES {
                    let out = &mut self.out.plane(first + index)[row..][..S::F64_LANES];
                    S::as_mut_simd_f64s(out).0[0] = Self::convert(
                        simd,
                        square[index],
                        shift[index],
                        scale[index],
                        &mut poison[index],
                    );
                }
            }
        }
    }
}
