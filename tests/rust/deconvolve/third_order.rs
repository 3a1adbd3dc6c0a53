//! Algorithms 3 and 4.

use tercet::base::random::Random;
use tercet::base::{ErrorKind, Matrix, Method, Options, Result};
use tercet::mixture::deconvolve::deconvolve;
use tercet::mixture::model::Mixture;
use tercet::mixture::third_order::{deconvolve_moments, fit_gaussian_moments};
use tercet::moments::Moments;
use tercet::passes::Source;

use super::cases::{Noise, memory};
use crate::support::{rotation, set_distance, simulate};

const WEIGHTS: [f64; 5] = [0.3, 0.25, 0.2, 0.15, 0.1];

/// A regular simplex of five vertices at radius 3, in a random subspace.
fn simplex(dim: usize, random: &mut Random) -> Matrix {
    let centred = Matrix::identity(5, 5).add_scalar(-0.2);
    let axes = centred.columns(0, 4).into_owned().qr().q();
    rotation(dim, random).columns(0, 4) * axes.transpose() * centred * (3.0 / 0.8f64.sqrt())
}

fn moments_of(rows: &Matrix) -> Moments {
    let mut moments = Moments::new(rows.nrows()).unwrap();
    moments.add(&mut memory(rows), &Options::default()).unwrap();
    moments
}

fn by_paper() -> Options {
    Options { method: Method::Paper, ..Options::default() }
}

#[test]
fn the_published_algorithms_recover_a_simplex() {
    for dim in [4, 5, 7] {
        let mut random = Random::new(dim as u64);
        let centres = simplex(dim, &mut random);
        let rows = simulate(&WEIGHTS, &centres, 200_000, &mut random, Random::normal).rows;
        let third = deconvolve(&mut memory(&rows), 5, &by_paper()).unwrap();
        let fourth = fit_gaussian_moments(&moments_of(&rows), 5, &by_paper()).unwrap();
        assert_eq!(third.means(), fourth.means());
        assert_eq!(third.diagnostics().text("method").unwrap(), "paper");
        let fit = fourth.reordered(&centres).unwrap();
        assert!(set_distance(fit.means(), &centres) < 0.2, "d = {dim}");
        assert!(fit.weights().iter().zip(WEIGHTS).all(|(a, b)| (a - b).abs() < 0.03));
        assert!((fit.covariance() - Matrix::identity(dim, dim)).amax() < 0.4);
    }
}

#[test]
fn moments_alone_give_the_count_and_the_centres_in_any_units() {
    let mut random = Random::new(1);
    let centres = simplex(7, &mut random);
    let rows = simulate(&WEIGHTS, &centres, 100_000, &mut random, Noise::Uniform.draw()).rows;
    let fit = deconvolve_moments(&moments_of(&rows), 0, &Options::default()).unwrap();
    assert!(fit.count() == 5 && set_distance(fit.means(), &centres) < 0.2);
    for (factor, options) in [(1e140, Options::default()), (1e-140, by_paper())] {
        let scaled = deconvolve_moments(&moments_of(&(&rows * factor)), 5, &options).unwrap();
        assert!(set_distance(&(scaled.means() / factor), &centres) < 0.2);
    }
}

#[test]
fn what_three_moments_cannot_identify_is_refused() {
    let mut random = Random::new(2);
    let centres = simplex(7, &mut random);
    let signal = simulate(&WEIGHTS, &centres, 50_000, &mut random, Random::normal).rows;
    let noise = random.normal_matrix(7, 50_000);
    let kind = |fit: Result<Mixture>| fit.unwrap_err().kind;
    for (rows, count) in [(&signal, 4), (&signal, 9), (&signal, 7), (&noise, 5), (&noise, 0)] {
        let fit = deconvolve_moments(&moments_of(rows), count, &Options::default());
        assert_eq!(kind(fit), ErrorKind::NotIdentifiable, "count {count}");
    }
    let few = signal.columns(0, 6).into_owned();
    assert_eq!(kind(deconvolve(&mut memory(&few), 5, &by_paper())), ErrorKind::TooFewRows);
    let mut unread = Source::stream(3, |_| unreachable!("the count is refused first"));
    assert_eq!(kind(deconvolve(&mut unread, 5, &by_paper())), ErrorKind::NotIdentifiable);
}
