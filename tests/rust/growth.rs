//! Memory grows only as a job needs. One thread does the work, so that its count is the whole.

use tercet::base::random::Random;
use tercet::base::{Matrix, Options};
use tercet::decompose::{decompose, match_components};
use tercet::mixture::deconvolve::deconvolve;
use tercet::mixture::gaussian;
use tercet::moments::third_cumulant;
use tercet::passes::Source;
use tercet::tensor::Tensor;

use crate::allocations::peak_bytes_of;
use crate::support::{BLOB_WEIGHTS, simulate, view};

fn one_thread() -> Options {
    Options { threads: Some(1), ..Options::default() }
}

#[test]
fn ten_times_the_rows_take_no_more_memory() {
    let (mut random, options) = (Random::new(0), one_thread());
    let centres = Matrix::identity(6, 3) * 5.0;
    let peaks = [100_000, 1_000_000].map(|rows| {
        let rows = simulate(&BLOB_WEIGHTS, &centres, rows, &mut random, Random::normal).rows;
        let source = || Source::memory(view(&rows));
        let fit = gaussian::fit(&mut source(), 3, &options).unwrap();
        [
            peak_bytes_of(|| _ = third_cumulant(&mut source(), &options).unwrap()),
            peak_bytes_of(|| _ = gaussian::fit(&mut source(), 3, &options).unwrap()),
            peak_bytes_of(|| _ = gaussian::fit(&mut source(), 0, &options).unwrap()),
            peak_bytes_of(|| _ = fit.estimate_errors(&mut source(), &options).unwrap()),
            peak_bytes_of(|| _ = deconvolve(&mut source(), 3, &options).unwrap()),
        ]
    });
    assert!(peaks[0].iter().zip(peaks[1]).all(|(few, many)| many < few + 400_000), "{peaks:?}");
}

#[test]
fn two_hundred_dimensions_take_the_memory_of_a_few_packed_tensors() {
    let terms = Random::new(1).unit_vectors(200, 250);
    let (tensor, mut found) = (Tensor::from_components(&terms).unwrap(), None);
    let peak = peak_bytes_of(|| found = decompose(&tensor, 250, &one_thread()).ok());
    assert!(match_components(found.unwrap().components(), &terms).unwrap().distance < 1e-8);
    // That includes the room that the call asks for, and returns unused, before it starts.
    assert!(peak < 10 * size_of_val(tensor.packed()), "{peak}");
}
