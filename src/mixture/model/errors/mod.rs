//! Standard errors of a Gaussian fit to independent rows, from its observed information.
//!
//! Each variance is the one that known labels would give, plus what the overlap of the components
//! adds. Only the discriminant span needs a pass over the rows; the other directions share one
//! small correction. Whether a row belongs to the background is taken as known.

mod missing;

use super::{Mixture, StandardErrors};
use crate::base::{Control, Error, ErrorKind, Matrix, Options, Result, Vector};
use crate::linalg::{multiply, transposed};
use crate::passes::information::Information;
use crate::passes::{Pass, Rule, Screen, Source};
use missing::{Excess, Indices};

impl Mixture {
    /// This mixture with the standard errors of a Gaussian fit. `source` must give the rows, and
    /// the row weights, that it was fitted to. A deconvolution keeps the errors of its own.
    pub fn estimate_errors(&self, source: &mut Source, options: &Options) -> Result<Self> {
        self.check_columns(source.checked_columns()?, "the samples")?;
        if !self.maximises_likelihood() {
            return self.standard_errors().map(|_| self.clone());
        }
        let control = Control::new(options);
        let indices = Indices::new(self.count(), self.discriminant_dim())?;
        let (rotation, _) = self.discriminant_rotation()?;
        let axes = multiply(&self.whitening().axes, &rotation);
        let centres = multiply(transposed(&rotation), &self.scoring.centres);
        let task = Information { axes, offsets: self.logit_offsets(&centres), centres };

        control.report(0.0, "measuring the overlap")?;
        let pass = Pass::new(self.whitening().units.clone(), task.clone());
        let summary = source.run(&pass.screened(self.background_screen()), &control)?;
        let (signal, total) = (summary.weight, summary.weight + summary.tally.aside_weight);
        if signal <= 0.0 {
            let cause = "standard errors need at least one row that belongs to a component";
            return Err(Error::new(ErrorKind::TooFewRows, cause));
        }
        control.report(0.5, "inverting the information")?;
        let overlaps = task.overlaps(&summary.sums[0]).map(|(pair, sums)| (pair, sums / signal));
        let excess = Excess::new(indices, &self.shares(), &task.centres, overlaps, &control)?;

        self.require_workspace()?;
        let variances = Variances::new(self, &task.axes, indices, excess);
        let error = |variance: f64, rows: f64| (variance.max(0.0) / rows).sqrt();
        let spreads = self.whitening().spreads();
        let errors = StandardErrors {
            weights: self.weights().map_with_location(|j, _, weight| {
                error(weight * (1.0 - weight + variances.excess.inside[(j, j)]), total)
            }),
            means: variances.of_means().map_with_location(|i, j, variance| {
                let rows = total * self.weights()[j];
                if rows > 0.0 { spreads[i] * error(variance, rows) } else { f64::INFINITY }
            }),
            covariance: Some(variances.of_covariance().map_with_location(|i, l, variance| {
                error(variance, signal) * (spreads[i] * spreads[l])
            })),
        };
        Ok(self.clone().with_errors(errors))
    }

    /// True also of parameters that the caller gave. The other estimators vary differently.
    fn maximises_likelihood(&self) -> bool {
        let says = |name, text| self.diagnostics().text(name).is_ok_and(|found| found == text);
        !says("job", "deconvolution") && !says("route", "third_order")
    }

    fn logit_offsets(&self, centres: &Matrix) -> Vec<f64> {
        let components = self.weights().iter().zip(centres.column_iter());
        components.map(|(weight, centre)| weight.ln() - centre.norm_squared() / 2.0).collect()
    }

    /// Leaves each row the weight with which it belongs to the components.
    fn background_screen(&self) -> Option<Screen> {
        let (whitening, centres) = (self.whitening(), &self.scoring.centres);
        self.background().map(|background| Screen {
            units: whitening.units.clone(),
            whitening: whitening.axes.clone().insert_row(0, 0.0),
            centres: centres.clone(),
            offsets: self.logit_offsets(centres),
            rule: Rule::Background { level: background.logit() - whitening.log_peak },
        })
    }
}

/// Carries the excess over to the columns, each in its own unit. Variances are for one row.
struct Variances {
    indices: Indices,
    excess: Excess,
    covariance: Matrix,
    /// Column i holds the covariances f_i of the data's column i with the discriminant axes.
    loadings: Matrix,
    /// The part of the covariance that lies outside the discriminant span.
    rest: Matrix,
}

impl Variances {
    fn new(mixture: &Mixture, axes: &Matrix, indices: Indices, excess: Excess) -> Self {
        let covariance = mixture.whitening().units.apply_to_covariance(mixture.covariance());
        let loadings = multiply(transposed(axes), &covariance);
        let rest = &covariance - multiply(transposed(&loadings), &loadings);
        Self { indices, excess, covariance, loadings, rest }
    }

    /// For one row of the component itself.
    fn of_means(&self) -> Matrix {
        let Indices { count, axes } = self.indices;
        let mut variances = Matrix::zeros(self.covariance.nrows(), count);
        for (j, mut variances) in variances.column_iter_mut().enumerate() {
            let first = self.indices.mean(j, 0);
            let own = self.excess.inside.view((first, first), (axes, axes)).into_owned();
            let inside = multiply(&own, &self.loadings).component_mul(&self.loadings).row_sum_tr();
            let outside: Vector = self.excess.outside[(j, j)] * self.rest.diagonal();
            variances.copy_from(&(self.covariance.diagonal() + inside + outside));
        }
        variances
    }

    /// The entry (i, l) changes by f_iᵀ·S·f_l within the span, and by the entries of S that join
    /// the span to the rest.
    fn of_covariance(&self) -> Matrix {
        let (Indices { count, axes }, dim) = (self.indices, self.covariance.nrows());
        let squares = Matrix::from_fn(axes * axes, dim, |pair, i| {
            self.loadings[(pair / axes, i)] * self.loadings[(pair % axes, i)]
        });
        let between_entries = Matrix::from_fn(axes * axes, axes * axes, |left, right| {
            let (first, first_multiple) = self.indices.noise(left / axes, right / axes);
            let (second, second_multiple) = self.indices.noise(left % axes, right % axes);
            first_multiple * second_multiple * self.excess.inside[(first, second)]
        });
        let inside = sandwich(&between_entries, &squares);
        let joining = self.excess.outside.view((count, count), (axes, axes)).into_owned();
        let joining = sandwich(&joining, &self.loadings);
        let paired = |a: &Matrix, b: &Matrix, i, l| a[(i, i)] * b[(l, l)] + a[(i, l)] * b[(i, l)];
        Matrix::from_fn(dim, dim, |row, column| {
            let (i, l) = (row.max(column), row.min(column));
            paired(&self.covariance, &self.covariance, i, l)
                + inside[(i, l)]
                + paired(&self.rest, &joining, i, l)
                + paired(&joining, &self.rest, i, l)
        })
    }
}

/// outerᵀ·inner·outer.
fn sandwich(inner: &Matrix, outer: &Matrix) -> Matrix {
    multiply(transposed(outer), &multiply(inner, outer))
}
