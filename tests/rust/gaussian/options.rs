//! Warm starts, limits on time and passes, progress and cancelling.

use std::sync::{Arc, Mutex};

use tercet::base::{ErrorKind, Start};

use super::*;
use crate::support::{blob_centres, blobs, set_distance};

fn from(start: Start) -> Options {
    Options { start: Some(start), ..seeded(0) }
}

fn model(means: Matrix) -> Start {
    let (dim, count) = means.shape();
    Start::Mixture {
        weights: Vector::repeat(count, 1.0),
        means,
        covariance: Matrix::identity(dim, dim),
    }
}

#[test]
fn a_warm_start_keeps_its_order() {
    let (data, order) = (blobs(1), [1, 2, 0]);
    let wanted = blob_centres().select_columns(&order);
    let labels: Vec<i32> = data.labels.iter().map(|label| (label + 2) % 3).collect();
    let few =
        labels.iter().enumerate().map(|(row, &label)| if row < 40 { label } else { -1 }).collect();
    for start in [model(wanted.add_scalar(0.7)), Start::Labels(labels), Start::Labels(few)] {
        let found = try_fit(&data.rows, 0, &from(start)).unwrap();
        assert!(
            (found.means() - &wanted).amax() < 0.2
                && found.diagnostics().text("start").unwrap().starts_with("given")
        );
    }
}

#[test]
fn equal_means_separate_and_a_lost_one_comes_back() {
    let (rows, mut lost) = (blobs(2).rows, blob_centres());
    let found = try_fit(&rows, 3, &from(model(Matrix::repeat(3, 3, 1.0)))).unwrap();
    assert!(set_distance(found.means(), &blob_centres()) < 0.2);
    lost.column_mut(1).fill(1e4);
    assert!(
        set_distance(try_fit(&rows, 3, &from(model(lost))).unwrap().means(), &blob_centres()) < 0.2
    );
}

#[test]
fn a_start_that_does_not_fit_is_refused() {
    let starts = [
        model(Matrix::zeros(2, 3)),
        model(Matrix::zeros(3, 4)),
        Start::Labels(vec![0; 7]),
        Start::Labels(vec![3; 2000]),
        Start::Labels(vec![-1; 2000]),
        Start::Components(Matrix::zeros(3, 3)),
    ];
    for start in starts {
        assert_eq!(
            try_fit(&blobs(0).rows, 3, &from(start)).unwrap_err().kind,
            ErrorKind::InvalidOption
        );
    }
}

#[test]
fn limits_return_the_fit_so_far_and_say_so() {
    let rows = problem(30_000, 5, 6, 2.5, 1).rows;
    let hurried = Options { time_limit: Some(1e-9), ..seeded(0) };
    let short = Options {
        max_passes: Some(2),
        start: Some(model(rows.columns(0, 6).into_owned())),
        ..seeded(0)
    };
    for (options, count, reason) in
        [(&hurried, 6, "time_limit"), (&hurried, 0, "time_limit"), (&short, 6, "max_passes")]
    {
        let found = try_fit(&rows, count, options).unwrap();
        let (total, _) = plain_e_step(&rows, found.weights(), found.means(), found.covariance());
        assert_eq!(found.diagnostics().text("stop_reason").unwrap(), reason);
        assert!(
            (real(&found, "log_likelihood") - total).abs() < 1e-2 && real(&found, "passes") <= 6.0
        );
    }
}

#[test]
fn progress_rises_on_the_calling_thread_and_can_cancel() {
    let (rows, seen) = (problem(40_000, 8, 8, 3.0, 2).rows, Arc::new(Mutex::new(Vec::new())));
    let record = seen.clone();
    let progress = move |share: f64, _: &str| {
        let mut seen = record.lock().unwrap();
        seen.push((share, std::thread::current().id()));
        share > 0.2
    };
    let error = try_fit(&rows, 0, &Options { progress: Some(Arc::new(progress)), ..seeded(0) })
        .unwrap_err();
    let seen = seen.lock().unwrap();
    assert_eq!(error.kind, ErrorKind::Cancelled);
    assert!(
        seen.is_sorted_by(|a, b| a.0 <= b.0)
            && seen.iter().all(|&(_, thread)| thread == std::thread::current().id())
    );
}
