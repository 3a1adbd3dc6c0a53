//! Equally long runs of numbers at a fixed stride: the form in which kernels see a block of rows.

use std::ops::Range;

use crate::base::{Result, limits};

/// The widest vector of any instruction set, in numbers.
pub const LANES: usize = 8;

/// The length that planes need to hold `rows` rows in whole vectors.
pub const fn padded(rows: usize) -> usize {
    rows.next_multiple_of(LANES)
}

/// `count` planes of `len` numbers. A kernel needs `len` to be a whole number of its vectors.
#[derive(Clone, Copy)]
pub struct Planes<'a> {
    pub(super) data: &'a [f64],
    pub(super) stride: usize,
    count: usize,
    len: usize,
}

#[inline]
fn extent(stride: usize, count: usize, len: usize) -> usize {
    assert!(len <= stride || count <= 1);
    count.checked_sub(1).map_or(0, |gaps| gaps * stride + len)
}

impl<'a> Planes<'a> {
    #[inline]
    pub fn new(data: &'a [f64], stride: usize, count: usize, len: usize) -> Self {
        Self { data: &data[..extent(stride, count, len)], stride, count, len }
    }

    pub fn single(plane: &'a [f64]) -> Self {
        Self::new(plane, plane.len(), 1, plane.len())
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn rows(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn plane(&self, index: usize) -> &'a [f64] {
        &self.data[index * self.stride..][..self.len]
    }

    /// Some of the planes.
    #[inline]
    pub fn select(&self, planes: Range<usize>) -> Self {
        let start = (planes.start * self.stride).min(self.data.len());
        Self::new(&self.data[start..], self.stride, planes.len(), self.len)
    }

    /// Some of the rows of every plane.
    #[inline]
    pub fn slice(&self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.len);
        let start = rows.start.min(self.data.len());
        Self::new(&self.data[start..], self.stride, self.count, rows.len())
    }
}

/// [`Planes`] that can be written.
pub struct PlanesMut<'a> {
    pub(super) data: &'a mut [f64],
    pub(super) stride: usize,
    count: usize,
    len: usize,
}

impl<'a> PlanesMut<'a> {
    #[inline]
    pub fn new(data: &'a mut [f64], stride: usize, count: usize, len: usize) -> Self {
        Self { data: &mut data[..extent(stride, count, len)], stride, count, len }
    }

    pub fn single(plane: &'a mut [f64]) -> Self {
        let len = plane.len();
        Self::new(plane, len, 1, len)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn rows(&self) -> usize {
        self.len
    }

    pub fn as_ref(&self) -> Planes<'_> {
        Planes { data: self.data, stride: self.stride, count: self.count, len: self.len }
    }

    pub fn as_mut(&mut self) -> PlanesMut<'_> {
        PlanesMut { data: self.data, stride: self.stride, count: self.count, len: self.len }
    }

    #[inline]
    pub fn plane(&mut self, index: usize) -> &mut [f64] {
        &mut self.data[index * self.stride..][..self.len]
    }

    pub fn into_plane(self, index: usize) -> &'a mut [f64] {
        &mut self.data[index * self.stride..][..self.len]
    }

    /// The first `count` planes, and the others.
    #[inline]
    pub fn split(self, count: usize) -> (Self, Self) {
        let (first, rest) = self.data.split_at_mut((count * self.stride).min(self.data.len()));
        let part = |data, count| Self::new(data, self.stride, count, self.len);
        (part(first, count), part(rest, self.count - count))
    }

    /// The first `N` planes one by one, and the others.
    #[inline]
    pub fn take<const N: usize>(self) -> ([&'a mut [f64]; N], Self) {
        let (first, rest) = self.split(N);
        let mut planes = first.data.chunks_mut(first.stride.max(1));
        (std::array::from_fn(|_| &mut planes.next().unwrap_or_default()[..first.len]), rest)
    }

    /// Some of the rows of every plane.
    #[inline]
    pub fn slice(self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.len);
        let start = rows.start.min(self.data.len());
        Self::new(&mut self.data[start..], self.stride, self.count, rows.len())
    }
}

/// Owns planes that start on cache lines.
pub struct PlaneBuffer {
    storage: Vec<f64>,
    start: usize,
    stride: usize,
    count: usize,
}

impl PlaneBuffer {
    /// `count` planes of zeros with room for `rows` rows, padded.
    pub fn new(count: usize, rows: usize) -> Result<Self> {
        // An odd number of cache lines keeps the planes from competing for the same cache sets.
        let stride = padded(rows) | LANES;
        let storage: Vec<f64> = limits::zeros(count.saturating_mul(stride).saturating_add(LANES))?;
        let start = storage.as_ptr().align_offset(LANES * size_of::<f64>());
        Ok(Self { storage, start, stride, count })
    }

    /// The first `rows` rows, padded.
    pub fn planes(&self, rows: usize) -> Planes<'_> {
        Planes::new(&self.storage[self.start..], self.stride, self.count, padded(rows))
    }

    pub fn planes_mut(&mut self, rows: usize) -> PlanesMut<'_> {
        PlanesMut::new(&mut self.storage[self.start..], self.stride, self.count, padded(rows))
    }
}
