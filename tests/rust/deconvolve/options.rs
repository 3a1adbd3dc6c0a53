//! Row weights, warm starts and the limit on passes.

use tercet::base::random::Random;
use tercet::base::{Matrix, Options, Start, Vector};
use tercet::mixture::deconvolve::deconvolve;
use tercet::passes::Source;

use super::cases::{Case, Noise, attempt, fits, memory};
use crate::support::view;

#[test]
fn a_histogram_gives_the_fit_of_its_rows() {
    let mut random = Random::new(0);
    let case = Case::new(1, 3, 4.0, &mut random);
    let rows = case.rows(200_000, Noise::Laplace, &mut random).rows.map(|x| (x * 20.0).round());
    let mut counts = vec![0.0; (rows.max() - rows.min()) as usize + 1];
    let lowest = rows.min();
    rows.iter().for_each(|x| counts[(x - lowest) as usize] += 1.0);
    let bins = Matrix::from_fn(1, counts.len(), |_, bin| lowest + bin as f64);
    let mut source = Source::memory(view(&bins).with_weights(&counts));
    let binned = deconvolve(&mut source, 3, &Options::default()).unwrap();
    let plain = attempt(&rows, 3).unwrap();
    let errors = [&plain, &binned].map(|fit| &fit.standard_errors().unwrap().means);
    assert!((plain.means() - binned.means()).abs() < *errors[0]);
    assert!((errors[1].component_div(errors[0])).add_scalar(-1.0).amax() < 0.15);
}

#[test]
fn a_warm_start_keeps_its_order() {
    let (mut random, order) = (Random::new(1), [2, 0, 1]);
    let case = Case::new(3, 3, 5.0, &mut random);
    let (data, wanted) =
        (case.rows(20_000, Noise::Uniform, &mut random), case.centres.select_columns(&order));
    let model = Start::Mixture {
        weights: Vector::repeat(3, 1.0),
        means: wanted.add_scalar(0.5),
        covariance: Matrix::identity(3, 3),
    };
    let labels = Start::Labels(data.labels.iter().map(|label| (label + 1) % 3).collect());
    for start in [model, labels] {
        let options = Options { start: Some(start), ..Options::default() };
        let fit = deconvolve(&mut memory(&data.rows), 0, &options).unwrap();
        assert!(fits(&fit) && (fit.means() - &wanted).amax() < 0.1);
        assert_eq!(fit.diagnostics().text("start").unwrap(), "given");
    }
}

#[test]
fn the_limit_on_passes_is_named_when_it_ends_the_search() {
    let mut random = Random::new(2);
    let rows = Case::new(3, 3, 6.0, &mut random).rows(50_000, Noise::Skewed, &mut random).rows;
    let options = Options { max_passes: Some(1), ..Options::default() };
    let fit = deconvolve(&mut memory(&rows), 3, &options).unwrap();
    assert_eq!(fit.diagnostics().text("stop_reason").unwrap(), "max_passes");
}
