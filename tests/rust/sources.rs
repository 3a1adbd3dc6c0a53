//! Streams and clusters give what rows in memory give.

use tercet::base::random::Random;
use tercet::base::{Control, ErrorKind, Matrix, Options, Place};
use tercet::mixture::gaussian;
use tercet::moments::third_cumulant;
use tercet::passes::{Census, Source, answer};
use tercet::samples::Samples;

use crate::gaussian::{fit, real};
use crate::support::{set_distance, simulate, view};

/// 60,000 rows that arrive class by class, with a rare class at the end.
fn sorted_rows() -> Matrix {
    let mut random = Random::new(8);
    let centres = random.normal_matrix(4, 5) * 4.0;
    let data =
        simulate(&[0.4, 0.3, 0.2, 0.097, 0.003], &centres, 60_000, &mut random, Random::normal);
    let mut order: Vec<usize> = (0..60_000).collect();
    order.sort_by_key(|&row| data.labels[row]);
    data.rows.select_columns(&order)
}

fn blocks(samples: Samples, rows: usize) -> Source {
    let block = move |index: usize| {
        let first = index * rows;
        Ok((first < samples.rows()).then(|| samples.slice(first..samples.rows().min(first + rows))))
    };
    Source::stream(samples.columns(), block)
}

fn shards<'a>(samples: Samples<'a>, cuts: &'a [usize]) -> Source<'a> {
    Source::cluster(samples.columns(), move |request| {
        let reply = |cut: &[usize]| {
            answer(&mut Source::memory(samples.slice(cut[0]..cut[1])), request, &Options::default())
        };
        cuts.windows(2).map(reply).collect()
    })
}

#[test]
fn sorted_blocks_and_unlike_shards_give_the_fit_in_memory() {
    let data = sorted_rows();
    let (all, expected, options) = (view(&data), fit(&data, 5), Options::default());
    let cumulant = third_cumulant(&mut Source::memory(all), &options).unwrap();
    for mut source in
        [blocks(all, 777), blocks(all, 25_000), shards(all, &[0, 0, 3, 24_000, 59_900, 60_000])]
    {
        let found = gaussian::fit(&mut source, 5, &options).unwrap();
        assert!(
            (real(&found, "log_likelihood") - real(&expected, "log_likelihood")).abs()
                < 1e-6 * 60_000.0
        );
        assert!(set_distance(found.means(), expected.means()) < 1e-2);
        let before = source.passes();
        let streamed = third_cumulant(&mut source, &options).unwrap();
        assert!(streamed.packed().iter().zip(cumulant.packed()).all(|(a, b)| (a - b).abs() < 1e-9));
        assert!(source.passes() <= before + 1);
    }
}

#[test]
fn separated_clusters_take_a_handful_of_passes() {
    let mut random = Random::new(1);
    let data =
        simulate(&[1.0; 4], &(Matrix::identity(8, 4) * 8.0), 100_000, &mut random, Random::normal);
    let mut source = blocks(view(&data.rows), 4096);
    gaussian::fit(&mut source, 4, &Options::default()).unwrap();
    assert!(source.passes() <= 7, "{}", source.passes());
}

#[test]
fn a_sample_covers_sorted_and_weighted_rows_evenly() {
    let values: Vec<f64> = (0..100_000).map(f64::from).collect();
    let weights: Vec<f64> =
        values.iter().map(|&value| if value < 50_000.0 { 3.0 } else { 1.0 }).collect();
    for (samples, early_share) in [
        (Samples::row_major(&values, 1), 0.5),
        (Samples::row_major(&values, 1).with_weights(&weights), 0.75),
    ] {
        let (mut source, control) = (blocks(samples, 999), Control::default());
        let census = Census::take(&mut source, &control).unwrap();
        let sample = source.draw(&census, 1000, 3, &control).unwrap();
        let early = (0..sample.rows()).filter(|&row| sample.row(row)[0] < 50_000.0);
        assert!(sample.rows().abs_diff(1000) <= 1);
        assert!(
            (early.map(|row| sample.weights()[row]).sum::<f64>() / census.weight - early_share)
                .abs()
                < 2e-3
        );
    }
}

#[test]
fn failures_name_the_row_in_the_stream_or_the_worker() {
    let mut data = sorted_rows();
    data[(1, 30_000)] = f64::NAN;
    let error = gaussian::fit(&mut blocks(view(&data), 777), 2, &Options::default()).unwrap_err();
    assert_eq!(error.place.as_deref(), Some(&Place::Cell { row: 30_000, column: 1 }));
    let error =
        gaussian::fit(&mut shards(view(&data), &[0, 20_000, 60_000]), 2, &Options::default())
            .unwrap_err();
    assert!(
        error.to_string().starts_with("worker 2 of 2") && error.to_string().contains("row 10000"),
        "{error}"
    );
}

#[test]
fn a_stream_that_cannot_restart_and_damaged_or_stale_replies_are_refused() {
    let (data, options) = (sorted_rows(), Options::default());
    let mut left = Some(view(&data));
    assert_eq!(
        gaussian::fit(&mut Source::stream(4, |_| Ok(left.take())), 2, &options).unwrap_err().kind,
        ErrorKind::SourceFailed
    );

    let reply =
        |request: &[u8]| answer(&mut Source::memory(view(&data)), request, &options).unwrap();
    let mut damaged = Source::cluster(4, |request| Ok(vec![reply(request)[1..].to_vec()]));
    assert_eq!(gaussian::fit(&mut damaged, 2, &options).unwrap_err().kind, ErrorKind::BadBytes);
    let mut first = None;
    let mut stale =
        Source::cluster(4, |request| Ok(vec![first.get_or_insert_with(|| reply(request)).clone()]));
    assert_eq!(gaussian::fit(&mut stale, 2, &options).unwrap_err().kind, ErrorKind::SourceFailed);
}
