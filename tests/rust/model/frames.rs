use tercet::base::limits::{MAX_COLUMNS, MAX_COUNT};
use tercet::base::random::Random;
use tercet::base::{Matrix, Vector};
use tercet::mixture::model::{Background, Mixture, Order, Output};

use super::{Scores, draw, random_model, samples};
use crate::allocations::bytes_requested_by;

/// Runs on a new thread with a small stack, and fails if a frame allocates.
fn in_a_callback(model: &Mixture, rows: &Matrix, order: Order) -> Scores {
    let frame = |output: Output| {
        assert_eq!(bytes_requested_by(|| model.frame(&samples(rows), output).unwrap()), 0);
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 10);
        let work = || Scores::collect(model, rows.ncols(), order, frame);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(bytes_requested_by(|| drop(std::hint::black_box(vec![0u8; 5]))), 5);
}

#[test]
fn frames_of_any_length_match_predictions_without_allocating() {
    for (dim, count, separation) in [(2, 16, 8.0), (1, 2, 1e6), (40, 9, 3.0), (150, 70, 5.0)] {
        let model = random_model(dim, count, separation, 1);
        for (length, order) in [(0, Order::RowMajor), (1, Order::RowMajor), (9, Order::ColumnMajor)]
            .into_iter()
            .chain([(64, Order::RowMajor), (1001, Order::ColumnMajor)])
        {
            let rows = draw(&model, length, 2);
            assert!(in_a_callback(&model, &rows, order) == Scores::of(&model, &rows));
        }
    }
}

#[test]
fn a_missing_value_in_a_frame_does_not_allocate() {
    let model = random_model(2, 3, 5.0, 3);
    let mut rows = draw(&model, 3, 4);
    rows[(1, 1)] = f64::NAN;
    let labels = in_a_callback(&model, &rows, Order::RowMajor).labels;
    assert!(labels[0] >= 0 && labels[1] == -1 && labels[2] >= 0);
}

#[test]
fn the_largest_mixture_has_frames() {
    let random = &mut Random::new(5);
    let means = random.normal_matrix(MAX_COLUMNS, MAX_COUNT);
    let rows = means.columns(500, 3) + random.normal_matrix(MAX_COLUMNS, 3);
    let noise = Matrix::identity(MAX_COLUMNS, MAX_COLUMNS);
    let model = Mixture::new(Vector::repeat(MAX_COUNT, 1.0), means, noise).unwrap();
    let model = model.with_background(Background { weight: 0.01, log_density: -5000.0 });
    let scores = in_a_callback(&model, &rows, Order::RowMajor);
    assert_eq!(scores.labels, [500, 501, 502]);
    scores.assert_near(&Scores::of(&model, &rows), 1e-12);
}
