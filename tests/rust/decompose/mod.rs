//! Tensors and their decompositions.

mod assignment;
mod equivariance;
mod paper;
mod rank;
mod recovery;
mod steering;
mod tensors;
mod verdicts;

use tercet::base::random::Random;
use tercet::base::{Matrix, Options};
use tercet::decompose::{Decomposition, decompose, match_components};
use tercet::tensor::Tensor;

use crate::support::skewing;

#[derive(Clone, Copy, Debug)]
enum Family {
    Random,
    /// Nearly parallel.
    Coherent,
    /// Weights over three decades.
    Spread,
    /// In a basis of condition 100.
    Skewed,
}

const FAMILIES: [Family; 4] = [Family::Random, Family::Coherent, Family::Spread, Family::Skewed];

fn draw_terms(family: Family, dim: usize, rank: usize, random: &mut Random) -> Matrix {
    let terms = random.unit_vectors(dim, rank);
    match family {
        Family::Random => terms,
        Family::Coherent => {
            let shared = random.unit_vectors(dim, 1) * Matrix::from_element(1, rank, 1.0);
            terms * 0.1_f64.sqrt() + shared * 0.9_f64.sqrt()
        }
        Family::Spread => {
            terms.map_with_location(|_, j, x| x * 0.1_f64.powf(j as f64 / (rank - 1) as f64))
        }
        Family::Skewed => skewing(dim, 100.0, random) * terms,
    }
}

fn sum_of(terms: &Matrix) -> Tensor {
    Tensor::from_components(terms).unwrap()
}

/// The sum of `terms` plus symmetric Gaussian noise of `level` times its norm.
fn noisy(terms: &Matrix, level: f64, random: &mut Random) -> Tensor {
    let (mut tensor, dim) = (sum_of(terms), terms.nrows());
    let noise =
        Tensor::from_dense(random.normal_matrix(dim, dim * dim).as_slice(), dim, true).unwrap();
    let factor = level * tensor.norm() / noise.norm();
    tensor.packed_mut().iter_mut().zip(noise.packed()).for_each(|(x, noise)| *x += factor * noise);
    tensor
}

fn residual_of(terms: &Matrix, tensor: &Tensor) -> f64 {
    let mut rest = sum_of(terms);
    rest.packed_mut().iter_mut().zip(tensor.packed()).for_each(|(x, entry)| *x -= entry);
    rest.norm() / tensor.norm()
}

fn solve(tensor: &Tensor, rank: usize) -> Decomposition {
    decompose(tensor, rank, &Options::default()).unwrap()
}

/// The largest error of a component, relative to its length.
fn error(found: &Decomposition, truth: &Matrix) -> f64 {
    assert_eq!(found.rank(), truth.ncols());
    let order = match_components(found.components(), truth).unwrap().order;
    let differences = found.components().select_columns(&order) - truth;
    let pairs = differences.column_iter().zip(truth.column_iter());
    pairs.map(|(difference, term)| difference.amax() / term.amax()).fold(0.0, f64::max)
}

fn real(found: &Decomposition, name: &str) -> f64 {
    found.diagnostics().real(name).unwrap()
}

fn text<'a>(found: &'a Decomposition, name: &str) -> &'a str {
    found.diagnostics().text(name).unwrap()
}

/// The tensor of x²y, which has rank 3 and is a limit of rank 2.
fn border_tensor() -> Tensor {
    Tensor::from_packed(&[0.0, 1.0, 0.0, 0.0], 2).unwrap()
}
