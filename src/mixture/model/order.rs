//! The order of the components.

use super::Mixture;

impl Mixture {
    /// By rising first coordinate of the means; ties go by the later coordinates.
    pub fn sorted(self) -> Self {
        let mut order: Vec<usize> = (0..self.count()).collect();
        let mean = |j: usize| &self.means().as_slice()[j * self.dim()..][..self.dim()];
        order.sort_by(|&a, &b| mean(a).partial_cmp(mean(b)).expect("the means are finite"));
        self.permuted(&order)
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
        Self::assemble(parameters, self.whitening)
    }
}
