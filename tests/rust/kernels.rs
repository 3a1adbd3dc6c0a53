//! Each kernel, on every instruction set of this processor, against plain loops.

use tercet::base::isa::{self, Isa};
use tercet::base::random::Random;
use tercet::base::{Control, Error, Matrix, Options};
use tercet::kernels::threads::for_each_chunk;
use tercet::kernels::*;
use tercet::passes::{ClassSums, Expectation, Pass, Source};
use tercet::samples::{Samples, Units};

/// The columns of a matrix as planes.
fn planes(matrix: &Matrix) -> Planes<'_> {
    Planes::new(matrix.as_slice(), matrix.nrows(), matrix.ncols(), matrix.nrows())
}

fn planes_mut(matrix: &mut Matrix) -> PlanesMut<'_> {
    let (rows, count) = matrix.shape();
    PlanesMut::new(matrix.as_mut_slice(), rows, count, rows)
}

fn each_case(mut check: impl FnMut(Isa, usize, usize, usize, &mut Random)) {
    for (_, isa) in isa::available() {
        for (rows, few, many) in [(8, 1, 1), (24, 2, 7), (40, 5, 3), (104, 9, 13), (512, 4, 25)] {
            check(isa, rows, few, many, &mut Random::new(rows as u64));
        }
    }
}

#[test]
fn products_match_the_matrix_product() {
    each_case(|isa, rows, few, many, random| {
        let (left, right) = (random.normal_matrix(rows, many), random.normal_matrix(rows, few));
        let mut sums = Matrix::repeat(few, many, 1.0);
        add_dots(isa, planes(&left), planes(&right), sums.as_mut_slice(), few);
        assert!((sums.add_scalar(-1.0) - right.transpose() * &left).amax() < 1e-11);

        let mut square = Matrix::zeros(many, many);
        add_lower_dots(isa, planes(&left), planes(&left), square.as_mut_slice());
        assert!((square - left.transpose() * &left).upper_triangle().amax() < 1e-11);

        let (factors, offsets) = (random.normal_matrix(many, few), random.normal_matrix(1, few));
        let mut out = Matrix::zeros(rows, few);
        combine(isa, planes(&left), factors.as_slice(), offsets.as_slice(), planes_mut(&mut out));
        assert!((out - &left * factors - Matrix::repeat(rows, 1, 1.0) * offsets).amax() < 1e-12);
    });
}

#[test]
fn softmax_matches_the_standard_library_from_tiny_to_huge_logits() {
    each_case(|isa, rows, few, many, random| {
        let mut logits = random.normal_matrix(rows, many) * 10f64.powi(few as i32 - 3);
        if many > 1 {
            logits[(0, 1)] = f64::NEG_INFINITY;
        }
        let (mut posteriors, mut top, mut log_mass) =
            (logits.clone(), vec![0.0; rows], vec![0.0; rows]);
        softmax(isa, planes_mut(&mut posteriors), &vec![2.0; rows], &mut top, &mut log_mass);
        let (mut greatest, mut index) = (vec![0.0; rows], vec![0.0; rows]);
        largest(isa, planes(&logits), &mut greatest, &mut index);
        for (row, logits) in logits.row_iter().enumerate() {
            let terms = logits.map(|logit| (logit - logits.max()).exp());
            assert_eq!([top[row], greatest[row], logits[index[row] as usize]], [logits.max(); 3]);
            assert!((log_mass[row] - terms.sum().ln()).abs() < 1e-13);
            for (found, term) in posteriors.row(row).iter().zip(&terms) {
                assert!((found - 2.0 * term / terms.sum()).abs() <= 1e-12 * found + 1e-259);
            }
        }
    });
}

#[test]
fn sums_of_powers_and_extents_match_plain_loops() {
    each_case(|isa, rows, _, many, random| {
        let (values, mut squares) = (random.normal_matrix(rows, many), vec![1.0; rows]);
        add_squares(isa, planes(&values), &mut squares);
        assert!(
            (0..rows)
                .all(|row| (squares[row] - 1.0 - values.row(row).norm_squared()).abs() < 1e-12)
        );

        let (first, mut sums) = (values.column(0), [0.0; 5]);
        power_sums(isa, first.as_slice(), &squares, &mut sums);
        for (power, sum) in sums.into_iter().enumerate() {
            let plain: f64 =
                first.iter().zip(&squares).map(|(x, w)| w * x.powi(power as i32)).sum();
            assert!((sum - plain).abs() < 1e-9);
        }
        let ragged = first.rows(0, rows - 3);
        assert_eq!(extent(isa, ragged.as_slice()), (ragged.min(), ragged.max()));
    });
}

#[test]
fn the_fused_em_pass_matches_a_plain_e_step() {
    each_case(|isa, rows, count, dim, random| {
        let rows = 37 * rows + 3;
        let (data, logits) =
            (random.normal_matrix(dim, rows), random.normal_matrix(dim + 1, count));
        let weights: Vec<f64> = (0..rows).map(|row| (row % 4) as f64 * random.uniform()).collect();
        let mut source =
            Source::memory(Samples::row_major(data.as_slice(), dim).with_weights(&weights));
        let pass = Pass::new(Units::plain(dim), Expectation { logits: logits.clone() });
        let summary =
            source.run(&pass, &Control::new(&Options { isa, ..Options::default() })).unwrap();
        let found = ClassSums::new(dim, summary.sums[0].clone());

        let (mut classes, mut log_partition, mut doubt) = (Matrix::zeros(dim + 1, count), 0.0, 0.0);
        for (row, weight) in data.clone().insert_row(0, 1.0).column_iter().zip(&weights) {
            let terms = (row.transpose() * &logits).map(f64::exp);
            classes += row * &terms * (weight / terms.sum());
            log_partition += weight * terms.sum().ln();
            doubt -= weight * (terms.max() / terms.sum()).ln();
        }
        assert!((found.classes - classes).amax() < 1e-9);
        assert!(
            (found.log_partition - log_partition).abs() < 1e-8
                && (found.doubt - doubt).abs() < 1e-8
        );
    });
}

#[test]
fn chunks_are_merged_in_order_and_the_earliest_failure_wins() {
    let control = Control::new(&Options { threads: Some(5), ..Options::default() });
    let mut merged = Vec::new();
    for_each_chunk(
        &control,
        200,
        1e12,
        || Ok(()),
        |(), chunk| Ok(chunk),
        |chunk| merged.push(chunk),
    )
    .unwrap();
    assert_eq!(merged, (0..200).collect::<Vec<_>>());

    let failing = |_: &mut (), chunk: usize| {
        if chunk < 70 { Ok(()) } else { Err(Error::invalid(chunk.to_string())) }
    };
    assert_eq!(
        for_each_chunk(&control, 200, 1e12, || Ok(()), failing, |()| ()).unwrap_err().to_string(),
        "70"
    );
}
