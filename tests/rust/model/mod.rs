//! The fitted model: building it, and everything that it does with rows.

mod degenerate;
mod errors;
mod frames;
mod parameters;
mod prediction;
mod views;

use tercet::base::random::Random;
use tercet::base::{Matrix, Options, Vector};
use tercet::mixture::model::{Mixture, Order, Output};
use tercet::samples::Samples;

use crate::support::{BLOB_WEIGHTS, blob_centres, skewing};

/// Every per-row result. The matrices have one column for each row.
#[derive(Debug, PartialEq)]
struct Scores {
    labels: Vec<i32>,
    posteriors: Matrix,
    log_densities: Matrix,
    denoised: Matrix,
}

impl Scores {
    fn collect(model: &Mixture, rows: usize, order: Order, mut run: impl FnMut(Output)) -> Self {
        let mut labels = vec![i32::MIN; rows];
        run(Output::Labels(&mut labels));
        let mut table = |width: usize, output: fn(&mut [f64], Order) -> Output| {
            let mut out = vec![f64::MIN; rows * width];
            run(output(&mut out, order));
            match order {
                Order::RowMajor => Matrix::from_vec(width, rows, out),
                Order::ColumnMajor => Matrix::from_vec(rows, width, out).transpose(),
            }
        };
        Self {
            labels,
            posteriors: table(model.classes(), |out, order| Output::Posteriors(out, order)),
            log_densities: table(1, |out, _| Output::LogDensities(out)),
            denoised: table(model.dim(), |out, order| Output::Denoised(out, order)),
        }
    }

    fn with(model: &Mixture, rows: &Matrix, order: Order, options: &Options) -> Self {
        let run = |output: Output| model.predict(&samples(rows), output, options).unwrap();
        Self::collect(model, rows.ncols(), order, run)
    }

    fn of(model: &Mixture, rows: &Matrix) -> Self {
        Self::with(model, rows, Order::RowMajor, &Options::default())
    }

    /// From the definitions, for a covariance of full rank.
    fn by_definition(model: &Mixture, rows: &Matrix) -> Self {
        let factor = (std::f64::consts::TAU * model.covariance()).cholesky().unwrap();
        let joint = Matrix::from_fn(model.classes(), rows.ncols(), |j, row| {
            if let Some(background) = model.background().filter(|_| j == model.count()) {
                return background.weight.ln() + background.log_density;
            }
            let noise = rows.column(row) - model.means().column(j);
            let distance = std::f64::consts::TAU * noise.dot(&factor.solve(&noise));
            model.weights()[j].ln() - (factor.ln_determinant() + distance) / 2.0
        });
        let log_sums = |joint: &Matrix| {
            Matrix::from_fn(1, joint.ncols(), |_, row| {
                let top = joint.column(row).max();
                top + joint.column(row).map(|logit| (logit - top).exp()).sum().ln()
            })
        };
        let normalized = |joint: &Matrix| {
            let totals = log_sums(joint);
            joint.map_with_location(|_, row, logit| (logit - totals[row]).exp())
        };
        Self {
            labels: joint.column_iter().map(|logits| logits.imax() as i32).collect(),
            posteriors: normalized(&joint),
            log_densities: log_sums(&joint),
            denoised: model.means() * normalized(&joint.rows(0, model.count()).into_owned()),
        }
    }

    #[track_caller]
    fn assert_near(&self, expected: &Self, tolerance: f64) {
        assert_eq!(self.labels, expected.labels);
        assert_near(&self.posteriors, &expected.posteriors, tolerance);
        assert_near(&self.log_densities, &expected.log_densities, tolerance);
        assert_near(&self.denoised, &expected.denoised, tolerance);
    }
}

/// Entry by entry, relative to 1 or to the entry. NaN fails.
#[track_caller]
fn assert_near(found: &Matrix, expected: &Matrix, tolerance: f64) {
    assert_eq!(found.shape(), expected.shape());
    for (found, expected) in found.iter().zip(expected) {
        let near = (found - expected).abs() <= tolerance * expected.abs().max(1.0);
        assert!(near, "found {found}, expected {expected}");
    }
}

fn samples(rows: &Matrix) -> Samples<'_> {
    Samples::row_major(rows.as_slice(), rows.nrows())
}

fn blob_model() -> Mixture {
    Mixture::new(Vector::from_row_slice(&BLOB_WEIGHTS), blob_centres(), Matrix::identity(3, 3))
        .unwrap()
}

/// Correlated noise, and centres about `separation` deviations apart.
pub fn random_model(dim: usize, count: usize, separation: f64, seed: u64) -> Mixture {
    let random = &mut Random::new(seed);
    let mixing = skewing(dim, 10.0, random);
    let centres = random.normal_matrix(dim, count) * (separation / (2.0 * dim as f64).sqrt());
    let weights = Vector::from_fn(count, |_, _| 1.0 + random.uniform());
    Mixture::new(weights, &mixing * centres, &mixing * mixing.transpose()).unwrap()
}

/// The model of `map`·X + `shift`.
fn mapped(model: &Mixture, map: &Matrix, shift: f64) -> Mixture {
    let covariance = map * model.covariance() * map.transpose();
    Mixture::new(model.weights().clone(), (map * model.means()).add_scalar(shift), covariance)
        .unwrap()
}

fn draw_labelled(model: &Mixture, count: usize, options: &Options) -> (Matrix, Vec<i32>) {
    let (mut rows, mut labels) = (Matrix::zeros(model.dim(), count), vec![-1; count]);
    model
        .simulate(count, rows.as_mut_slice(), Order::RowMajor, Some(&mut labels), options)
        .unwrap();
    (rows, labels)
}

pub fn draw(model: &Mixture, count: usize, seed: u64) -> Matrix {
    draw_labelled(model, count, &Options { seed, ..Options::default() }).0
}

/// Whatever a model's numbers, its own rows and means get labels, densities and posteriors.
pub fn assert_usable(model: &Mixture) {
    for rows in [draw(model, 4, 0), model.means().clone()] {
        let scores = Scores::of(model, &rows);
        let labelled =
            scores.labels.iter().all(|&label| (0..model.classes() as i32).contains(&label));
        let whole = scores.posteriors.row_sum().iter().all(|total| (total - 1.0).abs() < 1e-12);
        let finite = scores.log_densities.iter().chain(&scores.denoised).all(|x| x.is_finite());
        assert!(labelled && whole && finite, "{model:?} gives {scores:?}");
    }
}
