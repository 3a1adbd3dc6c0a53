//! The order of the components.

use super::Mixture;
use crate::base::{Error, Matrix, Result};
use crate::linalg::assign;

impl Mixture {
    /// By rising first coordinate of the means; ties go by the later coordinates.
    pub fn sorted(self) -> Self {
        let mut order: Vec<usize> = (0..self.count()).collect();
        let mean = |j: usize| &self.means().as_slice()[j * self.dim()..][..self.dim()];
        order.sort_by(|&a, &b| mean(a).partial_cmp(mean(b)).expect("the means are finite"));
        self.permuted(&order)
    }

    /// Component `j` of the result is the one that is matched with column `j` of `reference`, so
    /// that the sum of the squared distances in noise deviations is least. If there are fewer
    /// columns than components, the others follow in their present order.
    pub fn reordered(&self, reference: &Matrix) -> Result<Self> {
        let (count, given) = (self.count(), reference.ncols());
        self.check_columns(reference.nrows(), "the reference centres")?;
        if given > count {
            let cause = format!("there are {given} reference centres for {count} components");
            return Err(Error::invalid(cause));
        }
        Error::check_finite(reference.as_slice(), "the reference centres")?;
        self.require_workspace()?;
        let (wanted, own) = (self.whitening().apply(reference), &self.scoring.centres);
        let distance = |i, j| wanted.column(i).metric_distance(&own.column(j)).powi(2);
        let cost = Matrix::from_fn(given, count, distance);
        if !cost.sum().is_finite() {
            return Err(Error::invalid("the reference centres are too far from the means"));
        }
        let mut order = assign(&cost);
        let unmatched: Vec<usize> = (0..count).filter(|j| !order.contains(j)).collect();
        order.extend(unmatched);
        Ok(self.clone().permuted(&order))
    }

    /// Component `j` of the result is component `order[j]` of this mixture.
    fn permuted(self, order: &[usize]) -> Self {
        let mut parameters = self.parameters;
        parameters.weights = parameters.weights.select_rows(order);
        parameters.means = parameters.means.select_columns(order);
        if let Some(errors) = &mut parameters.errors {
            errors.weights = errors.weights.select_rows(order);
            errors.means = errors.means.select_columns(order);
        }
        Self::assemble(parameters, self.scoring.whitening)
    }
}
