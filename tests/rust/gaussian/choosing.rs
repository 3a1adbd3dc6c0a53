//! Choosing the number of components.

use tercet::base::Criterion;

use super::*;
use crate::support::{BLOB_WEIGHTS, blob_centres, blobs, recording};

fn chosen_by(rows: &Matrix, criterion: Criterion) -> usize {
    try_fit(rows, 0, &Options { criterion, ..seeded(0) }).unwrap().count()
}

#[test]
fn the_true_count_of_simulated_mixtures() {
    for (size, dim, count, separation) in
        [(2000, 10, 8, 6.0), (1000, 2, 2, 4.0), (10_000, 6, 4, 3.0)]
    {
        (0..3).for_each(|seed| {
            assert_eq!(fit(&problem(size, dim, count, separation, seed).rows, 0).count(), count)
        });
    }
    assert_eq!(fit(&Random::new(0).normal_matrix(3, 2000), 0).count(), 1);
}

#[test]
fn a_lattice_is_found_beyond_the_plateaus_of_its_rows() {
    for side in [4, 6] {
        let data = simulate(
            &vec![1.0; side * side],
            &constellation(side, 6.0),
            5000,
            &mut Random::new(1),
            Random::normal,
        );
        assert_eq!(fit(&data.rows, 0).count(), side * side);
    }
}

#[test]
fn icl_merges_clusters_that_overlap_and_the_default_does_not() {
    let centres = Matrix::from_vec(2, 3, vec![0.0, 0.0, 2.0, 0.0, 0.0, 9.0]);
    let rows = simulate(&[1.0; 3], &centres, 6000, &mut Random::new(2), Random::normal).rows;
    assert_eq!(
        [Criterion::Icl, Criterion::Auto].map(|criterion| chosen_by(&rows, criterion)),
        [2, 3]
    );
}

#[test]
fn bic_spends_components_on_heavy_tails_and_the_default_does_not() {
    let laplace =
        |random: &mut Random| 0.7 * ((1.0 - random.uniform()) / (1.0 - random.uniform())).ln();
    let rows =
        simulate(&BLOB_WEIGHTS, &(blob_centres() * 1.5), 6000, &mut Random::new(3), laplace).rows;
    assert_eq!(chosen_by(&rows, Criterion::Auto), 3);
    assert!(chosen_by(&rows, Criterion::Bic) > 5);
}

#[test]
fn a_column_of_zeros_and_ones_adds_no_component_unless_it_marks_a_cluster() {
    for seed in 0..4 {
        let (data, mut random) = (blobs(seed), Random::new(seed + 50));
        let mut rows = data.rows.insert_row(3, 0.0);
        rows.row_mut(3).apply(|flag| *flag = random.below(2) as f64);
        assert_eq!(fit(&rows, 0).count(), 3);
        for (row, &label) in data.labels.iter().enumerate().filter(|&(_, &label)| label < 2) {
            rows[(3, row)] = label.into();
        }
        assert_eq!(fit(&rows, 0).count(), 3);
    }
}

#[test]
fn few_rows_do_not_get_a_component_each() {
    assert!(fit(&Random::new(1).normal_matrix(11, 32), 0).count() <= 5);
}

#[test]
fn a_given_range_is_tried_whole_and_kept_as_a_table() {
    let found = try_fit(
        &blobs(0).rows,
        0,
        &Options { min_count: Some(2), max_count: Some(9), ..seeded(0) },
    )
    .unwrap();
    let table = |name| found.diagnostics().reals(name).unwrap();
    assert_eq!(
        (found.count(), table("counts")),
        (3, &[2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0][..])
    );
    assert_eq!(table("bics")[1], real(&found, "bic"));
    assert!(table("log_likelihoods").windows(2).all(|pair| pair[1] > pair[0] - 0.5));
    assert!(
        try_fit(
            &blobs(0).rows,
            0,
            &Options { min_count: Some(4), max_count: Some(3), ..seeded(0) }
        )
        .is_err()
    );
}

#[test]
fn the_states_and_levels_of_recorded_signals() {
    for (name, columns, count) in [("qubit_iq.f32", 2, 3), ("ion_current.f32", 1, 6)] {
        let Some(rows) = recording(name, columns) else { return };
        (0..2)
            .for_each(|seed| assert_eq!(try_fit(&rows, 0, &seeded(seed)).unwrap().count(), count));
    }
}
