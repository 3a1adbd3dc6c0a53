//! Sums of terms a⊗a⊗a, and contractions with many vectors a at once.

use super::{Tensor, packed_index};
use crate::base::limits::{self, MAX_RANK, zero_matrix};
use crate::base::{Control, Error, Matrix, Result};
use crate::kernels::tensor::{VECTORS_AT_ONCE, contract_twice};
use crate::kernels::threads::for_each_chunk;
use crate::kernels::{PlaneBuffer, combine, padded};

impl Tensor {
    /// The sum of a⊗a⊗a over the columns a of `components`.
    pub fn from_components(components: &Matrix) -> Result<Self> {
        limits::at_most(components.ncols(), MAX_RANK, "the number of components")?;
        let mut tensor = Self::zeros(components.nrows())?;
        Error::check_finite(components.as_slice(), "components")?;
        tensor.add_terms(1.0, components, &Control::default())?;
        tensor.validate().map_err(|error| error.within("the cubes of the components overflow"))?;
        Ok(tensor)
    }

    /// Adds `factor` · a⊗a⊗a for each column a of `components`.
    pub fn add_terms(&mut self, factor: f64, components: &Matrix, control: &Control) -> Result<()> {
        let (dim, count) = components.shape();
        if count == 0 {
            return Ok(());
        }
        let mut terms = PlaneBuffer::new(count, dim)?;
        for (index, term) in components.as_slice().chunks_exact(dim).enumerate() {
            terms.planes_mut(dim).plane(index)[..dim].copy_from_slice(term);
        }
        let (isa, rows) = (control.isa, components.transpose());
        let row = |i: usize| &rows.as_slice()[i * count..][..count];
        let scratch = || limits::zeros::<f64>(dim * count);
        // Chunk j holds the runs (i, j, 0..=j) for all i ≥ j.
        let work = |products: &mut Vec<f64>, j: usize| {
            let products = &mut products[..(dim - j) * count];
            for (i, products) in (j..).zip(products.chunks_exact_mut(count)) {
                for ((product, a), b) in products.iter_mut().zip(row(i)).zip(row(j)) {
                    *product = a * b;
                }
            }
            let mut runs = PlaneBuffer::new(dim - j, j + 1)?;
            combine(isa, terms.planes(j + 1), products, &[], runs.planes_mut(j + 1));
            Ok((j, runs))
        };
        let cost = (self.packed().len() * count) as f64;
        for_each_chunk(control, dim, cost, scratch, work, |(j, runs)| {
            let runs = runs.planes(j + 1);
            for i in j..dim {
                let entries = &mut self.packed_mut()[packed_index(i, j, 0)..][..=j];
                for (entry, term) in entries.iter_mut().zip(runs.plane(i - j)) {
                    *entry += factor * term;
                }
            }
        })
    }

    /// The columns T(a, a, ·) for the columns a of `vectors`.
    pub fn contract_twice(&self, vectors: &Matrix, control: &Control) -> Result<Matrix> {
        let (dim, count) = vectors.shape();
        let (isa, mut contracted) = (control.isa, zero_matrix(dim, count)?);
        let work = |input: &mut PlaneBuffer, chunk: usize| {
            let first = chunk * VECTORS_AT_ONCE;
            let width = VECTORS_AT_ONCE.min(count - first);
            let mut planes = input.planes_mut(width);
            for i in 0..dim {
                let row = vectors.as_slice()[first * dim + i..].iter().step_by(dim);
                planes.plane(i).iter_mut().zip(row).for_each(|(to, from)| *to = *from);
            }
            let mut sums = PlaneBuffer::new(dim, width)?;
            contract_twice(isa, self.packed(), input.planes(width), sums.planes_mut(width));
            Ok((first, width, sums))
        };
        let chunks = count.div_ceil(VECTORS_AT_ONCE);
        let cost = (2 * self.packed().len() * padded(count)) as f64;
        let scratch = || PlaneBuffer::new(dim, VECTORS_AT_ONCE);
        for_each_chunk(control, chunks, cost, scratch, work, |(first, width, sums)| {
            let sums = sums.planes(width);
            for i in 0..dim {
                let row = contracted.as_mut_slice()[first * dim + i..].iter_mut().step_by(dim);
                row.zip(&sums.plane(i)[..width]).for_each(|(to, from)| *to = *from);
            }
        })?;
        Ok(contracted)
    }
}
