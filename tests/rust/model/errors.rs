//! Standard errors of the Gaussian fit.

use tercet::base::random::Random;
use tercet::base::{ErrorKind, Matrix, Method, Options, Vector, isa};
use tercet::mixture::gaussian;
use tercet::mixture::model::{Background, Mixture, Output, StandardErrors};
use tercet::passes::{Source, answer};
use tercet::samples::Samples;

use super::{Scores, assert_near, blob_model, draw, mapped, random_model, samples};
use crate::support::skewing;

/// The maximum of the likelihood near `start`, by plain EM.
fn maximum(start: &Mixture, rows: &Matrix) -> Mixture {
    let (mut model, count) = (start.clone(), start.count());
    for _ in 0..2000 {
        let posteriors = Scores::of(&model, rows).posteriors.rows(0, count).into_owned();
        let (totals, kept) = (posteriors.column_sum(), posteriors.row_sum());
        let means = (rows * posteriors.transpose()).map_with_location(|_, j, sum| sum / totals[j]);
        let scatter = rows.map_with_location(|_, row, x| x * kept[row]) * rows.transpose();
        let between = &means * Matrix::from_diagonal(&totals) * means.transpose();
        let settled = (&means - model.means()).amax() < 1e-5;
        model = Mixture::new(totals.clone(), means, (scatter - between) / totals.sum()).unwrap();
        if let Some(background) = start.background() {
            let weight = 1.0 - totals.sum() / rows.ncols() as f64;
            model = model.with_background(Background { weight, ..background });
        }
        if settled {
            return model;
        }
    }
    panic!("EM did not settle");
}

fn errors_from(model: &Mixture, mut source: Source, options: &Options) -> Matrix {
    let with_errors = model.estimate_errors(&mut source, options).unwrap();
    let StandardErrors { weights, means, covariance } = with_errors.standard_errors().unwrap();
    flat(weights, means, covariance.as_ref().unwrap())
}

fn errors(model: &Mixture, rows: &Matrix) -> Matrix {
    errors_from(model, Source::memory(samples(rows)), &Options::default())
}

fn flat(weights: &Vector, means: &Matrix, covariance: &Matrix) -> Matrix {
    let numbers = [weights.as_slice(), means.as_slice(), covariance.as_slice()].concat();
    Matrix::from_vec(numbers.len(), 1, numbers)
}

fn numbers(model: &Mixture) -> Matrix {
    flat(model.weights(), model.means(), model.covariance())
}

#[track_caller]
fn assert_ratios_near_one(found: &Matrix, expected: &Matrix, tolerance: f64) {
    assert_near(&found.component_div(expected), &expected.map(|_| 1.0), tolerance);
}

/// From the Hessian of the log-likelihood, by differences.
fn errors_by_differences(model: &Mixture, rows: &Matrix) -> Matrix {
    const STEP: f64 = 1e-3;
    let (dim, count, centre) = (model.dim(), model.count(), numbers(model));
    let unit = |index: usize| Matrix::from_fn(centre.len(), 1, |i, _| f64::from(i == index));
    let entry = |i: usize, j: usize| unit(count + dim * count + i * dim + j);
    let moves: Vec<Matrix> = (1..count)
        .map(|j| (unit(j) - unit(0)) / 10.0)
        .chain((count..count + dim * count).map(unit))
        .chain((0..dim).flat_map(|i| (0..=i).map(move |j| entry(i, j) + entry(j, i))))
        .collect();
    let log_likelihood = |step: Matrix| {
        let moved = &centre + step * STEP;
        let (weights, rest) = moved.as_slice().split_at(count);
        let (means, covariance) = rest.split_at(dim * count);
        let means = Matrix::from_column_slice(dim, count, means);
        let covariance = Matrix::from_column_slice(dim, dim, covariance);
        let model = Mixture::new(Vector::from_row_slice(weights), means, covariance).unwrap();
        let mut densities = Vector::zeros(rows.ncols());
        model.frame(&samples(rows), Output::LogDensities(densities.as_mut_slice())).unwrap();
        densities.sum()
    };
    let curvature = |step: Matrix| log_likelihood(step.clone()) + log_likelihood(-step);
    let information = Matrix::from_fn(moves.len(), moves.len(), |a, b| {
        let (a, b) = (&moves[a], &moves[b]);
        (curvature(a - b) - curvature(a + b)) / (4.0 * STEP * STEP)
    });
    let moves = Matrix::from_fn(centre.len(), moves.len(), |i, a| moves[a][i]);
    let covariance = &moves * information.try_inverse().unwrap() * moves.transpose();
    Matrix::from_fn(centre.len(), 1, |i, _| covariance[(i, i)].sqrt())
}

/// What the errors would be if the labels were known.
fn labelled_errors(model: &Mixture, rows: usize) -> Matrix {
    let (weights, noise) = (model.weights(), model.covariance());
    let means = model.means().map_with_location(|i, j, _| noise[(i, i)] / weights[j]);
    let covariance = noise.map_with_location(|i, j, c| noise[(i, i)] * noise[(j, j)] + c * c);
    let variances = flat(&weights.map(|weight| weight * (1.0 - weight)), &means, &covariance);
    variances.map(|variance| (variance / rows as f64).sqrt())
}

#[test]
fn overlapping_components_get_the_errors_of_the_likelihoods_curvature() {
    for (span, outside, count) in [(1, 0, 2), (2, 0, 4), (1, 2, 2), (2, 2, 3)] {
        let corners = Matrix::from_vec(2, 4, vec![0.0, 0.0, 2.3, 0.0, 0.0, 3.0, 3.0, 3.5]);
        let (centres, dim) = (corners.resize(span, count, 0.0), span + outside);
        let weights = Vector::from_fn(count, |j, _| 2.0 + j as f64);
        let standard = |dim| {
            let centres = centres.clone().resize_vertically(dim, 0.0);
            Mixture::new(weights.clone(), centres, Matrix::identity(dim, dim)).unwrap()
        };
        // Each draw comes with every pattern of ±1 outside the span of the means. Sampling error
        // would make the curvature there differ from its expectation.
        let drawn = draw(&standard(span), 1500, 2);
        let rows =
            Matrix::from_fn(dim, drawn.ncols() << outside, |i, row| match i.checked_sub(span) {
                None => drawn[(i, row >> outside)],
                Some(bit) => 1.0 - 2.0 * (row >> bit & 1) as f64,
            });
        let map = skewing(dim, 3.0, &mut Random::new(1));
        let (truth, rows) = (mapped(&standard(dim), &map, 0.0), &map * rows);
        let fit = maximum(&truth, &rows);
        let expected = errors_by_differences(&fit, &rows);
        assert!(expected.component_div(&labelled_errors(&fit, rows.ncols())).max() > 1.15);
        for (_, isa) in isa::available() {
            let options = Options { isa, ..Options::default() };
            let found = errors_from(&fit, Source::memory(samples(&rows)), &options);
            assert_ratios_near_one(&found, &expected, 1e-3);
        }
    }
}

#[test]
fn separate_components_get_the_errors_of_known_labels_in_hundreds_of_columns() {
    let model = random_model(200, 6, 30.0, 3);
    assert_ratios_near_one(
        &errors(&model, &draw(&model, 900, 4)),
        &labelled_errors(&model, 900),
        1e-9,
    );
}

/// The share of 95% intervals that cover the truth: for the weights, the means and the covariance.
fn coverage(truth: &Mixture, runs: u64, rows: impl Fn(u64) -> Matrix) -> [f64; 3] {
    let mut covered = numbers(truth) * 0.0;
    for rows in (0..runs).map(rows) {
        let fit = maximum(truth, &rows);
        let misses = (numbers(&fit) - numbers(truth)).component_div(&errors(&fit, &rows));
        covered += misses.map(|miss| f64::from(miss.abs() <= 1.96) / runs as f64);
    }
    let (count, means) = (truth.count(), truth.means().len());
    [0..count, count..count + means, count + means..covered.len()]
        .map(|part| covered.rows_range(part).mean())
}

/// Three components 2.5 to 3 deviations apart, in five columns.
fn overlapping() -> Mixture {
    let centres = Matrix::from_vec(2, 3, vec![0.0, 0.0, 2.5, 0.0, 1.0, 2.6]).resize(5, 3, 0.0);
    let plain = Mixture::new(blob_model().weights().clone(), centres, Matrix::identity(5, 5));
    mapped(&plain.unwrap(), &Random::new(5).normal_matrix(5, 5), 0.0)
}

#[test]
fn intervals_cover_the_truth_as_often_as_they_state() {
    let truth = overlapping();
    // One share over 400 runs has a standard error of 0.011.
    let shares = coverage(&truth, 400, |seed| draw(&truth, 1500, seed));
    assert!(shares.iter().all(|share| (0.925..0.975).contains(share)), "{shares:?}");
}

#[test]
fn intervals_cover_the_truth_beside_a_background() {
    const HALF_SIDE: f64 = 12.0;
    let background = Background { weight: 0.1, log_density: -3.0 * (2.0 * HALF_SIDE).ln() };
    let truth = blob_model().with_background(background);
    let shares = coverage(&truth, 400, |seed| {
        let (mut rows, mut random) = (draw(&truth, 1000, seed), Random::new(!seed));
        for mut row in rows.column_iter_mut() {
            if random.uniform() < background.weight {
                row.apply(|x| *x = HALF_SIDE * (2.0 * random.uniform() - 1.0));
            }
        }
        rows
    });
    assert!(shares.iter().all(|share| (0.925..0.975).contains(share)), "{shares:?}");
}

#[test]
fn weights_blocks_workers_and_threads_give_the_errors_of_the_plain_rows() {
    let rows = draw(&overlapping(), 20_000, 6);
    let (fit, options) = (maximum(&overlapping(), &rows), Options::default());
    let on = |threads| Options { threads: Some(threads), ..Options::default() };
    let expected = errors_from(&fit, Source::memory(samples(&rows)), &on(1));
    assert_eq!(errors_from(&fit, Source::memory(samples(&rows)), &on(2)), expected);

    let halves = [samples(&rows).slice(0..777), samples(&rows).slice(777..20_000)];
    let stream = Source::stream(5, |block| Ok(halves.get(block).copied()));
    assert_ratios_near_one(&errors_from(&fit, stream, &options), &expected, 1e-10);
    let reply =
        |half: &Samples, request: &[u8]| answer(&mut Source::memory(*half), request, &options);
    let cluster =
        Source::cluster(5, |request| halves.iter().map(|half| reply(half, request)).collect());
    assert_ratios_near_one(&errors_from(&fit, cluster, &options), &expected, 1e-10);

    let weights: Vec<f64> = (0..20_000).map(|row| (row % 3) as f64).collect();
    let copies: Vec<usize> = (0..20_000).flat_map(|row| vec![row; row % 3]).collect();
    let weighted =
        errors_from(&fit, Source::memory(samples(&rows).with_weights(&weights)), &options);
    assert_ratios_near_one(&weighted, &errors(&fit, &rows.select_columns(&copies)), 1e-10);
}

#[test]
fn errors_follow_the_units_and_ignore_offsets_and_constant_columns() {
    let rows = draw(&overlapping(), 2000, 7);
    let fit = maximum(&overlapping(), &rows);
    for (units, shift) in [([1e-100, 1e-6, 1.0, 1e6, 1e100], 0.0), ([1.0; 5], 1e9)] {
        let map = Matrix::from_diagonal(&Vector::from_row_slice(&units)).insert_row(5, 0.0);
        let found = errors(&mapped(&fit, &map, shift), &(&map * &rows).add_scalar(shift));
        let plain = fit.estimate_errors(&mut Source::memory(samples(&rows)), &Options::default());
        let StandardErrors { weights, means, covariance } =
            plain.unwrap().standard_errors().unwrap().clone();
        let expected =
            flat(&weights, &(&map * means), &(&map * covariance.unwrap() * map.transpose()));
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-5 * b));
    }
}

#[test]
fn a_glitch_between_two_components_changes_no_error() {
    let means = Matrix::from_vec(2, 3, vec![-1.5, 0.0, 1.5, 0.0, 0.0, 8.0]);
    let model = Mixture::new(Vector::repeat(3, 1.0), means, Matrix::identity(2, 2)).unwrap();
    let mut rows = draw(&model, 3000, 8);
    let expected = errors(&model, &rows);
    rows.column_mut(0).copy_from_slice(&[0.0, -1e4]);
    rows.column_mut(1).copy_from_slice(&[0.0, -1e300]);
    assert_ratios_near_one(&errors(&model, &rows), &expected, 0.01);
}

#[test]
fn one_component_and_a_noise_free_fit_have_errors() {
    let single = random_model(3, 1, 0.0, 9);
    assert_near(&errors(&single, &draw(&single, 50, 10)), &labelled_errors(&single, 50), 1e-12);
    let blobs = blob_model();
    let exact =
        Mixture::new(blobs.weights().clone(), blobs.means().clone(), Matrix::zeros(3, 3)).unwrap();
    assert_near(&errors(&exact, &draw(&exact, 50, 11)), &labelled_errors(&exact, 50), 1e-12);
}

#[test]
fn rows_that_cannot_give_errors_are_refused() {
    let refusal = |model: &Mixture, rows: &Matrix| {
        let mut source = Source::memory(samples(rows));
        model.estimate_errors(&mut source, &Options::default()).unwrap_err().kind
    };
    let blobs = blob_model();
    assert_eq!(refusal(&blobs, &Matrix::zeros(3, 0)), ErrorKind::TooFewRows);
    assert_eq!(refusal(&blobs, &Matrix::zeros(2, 9)), ErrorKind::InvalidArgument);
    assert_eq!(refusal(&blobs, &Matrix::repeat(3, 9, f64::NAN)), ErrorKind::NotFinite);
    let on_a_boundary = Matrix::from_fn(3, 100, |i, _| if i == 0 { 2.6 } else { 0.0 });
    assert_eq!(refusal(&blobs, &on_a_boundary), ErrorKind::NotIdentifiable);
    assert_eq!(
        refusal(&random_model(80, 80, 6.0, 12), &Matrix::zeros(80, 9)),
        ErrorKind::LimitExceeded
    );
}

#[test]
fn other_estimators_do_not_get_the_errors_of_the_likelihood() {
    let rows = draw(&random_model(5, 5, 8.0, 13), 20_000, 14);
    let source = || Source::memory(samples(&rows));
    let (options, paper) =
        (Options::default(), Options { method: Method::Paper, ..Options::default() });
    let by_moments = gaussian::fit(&mut source(), 5, &paper).unwrap();
    let refusal = by_moments.estimate_errors(&mut source(), &options).unwrap_err();
    assert_eq!(refusal.kind, ErrorKind::Unavailable);
    let fit = gaussian::fit(&mut source(), 5, &options).unwrap();
    assert_ratios_near_one(&errors(&fit, &rows), &errors(&maximum(&fit, &rows), &rows), 1e-3);
}
