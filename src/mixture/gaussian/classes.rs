//! A mixture in a frame where the rows have mean 0 and covariance I.
//!
//! There the weights w_j and means μ_j say everything: at a maximum of the likelihood the shared
//! covariance is Σ = I − Σ_j w_j·μ_j·μ_jᵀ. This code runs on worker threads, so it uses nalgebra's
//! small products.

use super::tuning::RIDGE;
use crate::base::{Matrix, Vector};

/// Keeps the logarithm of an empty class finite.
const LEAST_WEIGHT: f64 = 1e-200;

/// Column j is w_j·(1, μ_j): what an E step sums, and the coordinates in which a climb moves.
#[derive(Clone, Debug)]
pub struct Classes(pub Matrix);

/// The natural parameters of [`Classes`].
pub struct Natural {
    /// The logit of class j is column j times (1, z).
    pub logits: Matrix,
    /// The mean log-likelihood less the mean of log Σ exp(logit), and less that of N(0, I).
    pub constant: f64,
    /// Σ_j w_j·μ_jᵀ·Σ⁻¹·μ_j: the ratio of signal to noise, summed over directions.
    pub sharpness: f64,
    pub log_determinant: f64,
}

impl Classes {
    /// One class that holds every row.
    pub fn single(rank: usize) -> Self {
        Self(Matrix::identity(rank + 1, 1))
    }

    pub fn count(&self) -> usize {
        self.0.ncols()
    }

    pub fn rank(&self) -> usize {
        self.0.nrows() - 1
    }

    pub fn weight(&self, class: usize) -> f64 {
        self.0[(0, class)].max(LEAST_WEIGHT)
    }

    pub fn weights(&self) -> Vector {
        Vector::from_fn(self.count(), |j, _| self.weight(j))
    }

    pub fn means(&self) -> Matrix {
        Matrix::from_fn(self.rank(), self.count(), |i, j| self.0[(i + 1, j)] / self.weight(j))
    }

    /// The columns √w_j·μ_j.
    fn roots(&self) -> Matrix {
        let mut roots = self.0.rows(1, self.rank()).into_owned();
        for (j, mut root) in roots.column_iter_mut().enumerate() {
            root /= self.weight(j).sqrt();
        }
        roots
    }

    pub fn covariance(&self) -> Matrix {
        let roots = self.roots();
        Matrix::identity(self.rank(), self.rank()) - &roots * roots.transpose()
    }

    /// L with L·Lᵀ the covariance, ridge included.
    pub fn covariance_root(&self) -> Matrix {
        let covariance = self.covariance();
        let root = |ridge| Some(with_ridge(covariance.clone(), ridge).cholesky()?.unpack());
        ridges().find_map(root).unwrap_or_else(|| Matrix::identity(self.rank(), self.rank()))
    }

    /// For the sums of an E step, whose covariance only rounding can make indefinite.
    pub fn natural(&self) -> Natural {
        let unmixed = || Natural::new(self, Matrix::zeros(self.rank(), self.count()), 0.0, 0.0);
        ridges().find_map(|ridge| self.natural_with(ridge)).unwrap_or_else(unmixed)
    }

    /// `None` if these are not the sums of any mixture.
    pub fn natural_if_feasible(&self) -> Option<Natural> {
        self.natural_with(RIDGE)
    }

    fn natural_with(&self, ridge: f64) -> Option<Natural> {
        let (roots, rank, count) = (self.roots(), self.rank(), self.count());
        let transposed = roots.transpose();
        // (I − A·Aᵀ)⁻¹·A = A·(I − Aᵀ·A)⁻¹, and the smaller side is solved.
        let gram = if count < rank { &transposed * &roots } else { &roots * &transposed };
        let cholesky = with_ridge(-gram, 1.0 + ridge).cholesky()?;
        let log_determinant = cholesky.ln_determinant();
        let solved = match count < rank {
            true => roots * cholesky.inverse(),
            false => cholesky.solve(&roots),
        };
        Some(Natural::new(self, solved, log_determinant, ridge)).filter(|n| n.constant.is_finite())
    }
}

impl Natural {
    /// Column j of `solved` is √w_j·Σ⁻¹·μ_j.
    fn new(classes: &Classes, solved: Matrix, log_determinant: f64, ridge: f64) -> Self {
        let (mut logits, mut sharpness) = (solved.insert_row(0, 0.0), 0.0);
        for (j, mut logit) in logits.column_iter_mut().enumerate() {
            let weight = classes.weight(j);
            logit /= weight.sqrt();
            let share = logit.dot(&classes.0.column(j));
            logit[0] = weight.ln() - 0.5 * share / weight;
            sharpness += share;
        }
        let constant = -0.5 * (sharpness / (1.0 + ridge) + log_determinant);
        Self { logits, constant, sharpness, log_determinant }
    }
}

fn ridges() -> impl Iterator<Item = f64> {
    (0..6).map(|power| RIDGE * 100f64.powi(power))
}

fn with_ridge(mut matrix: Matrix, ridge: f64) -> Matrix {
    (0..matrix.nrows()).for_each(|i| matrix[(i, i)] += ridge);
    matrix
}

/// The inverse of a lower triangular matrix with a positive diagonal.
pub fn inverse_lower(lower: &Matrix) -> Matrix {
    let mut inverse = Matrix::identity(lower.nrows(), lower.nrows());
    lower.solve_lower_triangular_unchecked_mut(&mut inverse);
    inverse
}

/// The logits of classes with these means and log-weights, where `slopes` is Σ⁻¹·means.
pub fn logits_of(means: &Matrix, slopes: Matrix, log_weight: impl Fn(usize) -> f64) -> Matrix {
    let intercept = |_, j| log_weight(j) - 0.5 * slopes.column(j).dot(&means.column(j));
    let intercepts = nalgebra::RowDVector::from_fn(means.ncols(), intercept);
    let mut logits = slopes.insert_row(0, 0.0);
    logits.set_row(0, &intercepts);
    logits
}

/// Logits that give each row wholly to its nearest mean, in a metric or in the frame's own.
pub fn nearest_logits(means: &Matrix, metric: Option<&Matrix>) -> Matrix {
    const HARDNESS: f64 = 1e14;
    let slopes = metric.map_or_else(|| means.clone(), |metric| metric * means);
    logits_of(means, slopes, |_| 0.0) * HARDNESS
}
