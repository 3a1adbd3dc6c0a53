//! The third cumulant and the accumulator.

use tercet::base::random::Random;
use tercet::base::{ErrorKind, Matrix, Options, Place, Result, isa};
use tercet::moments::{Moments, third_cumulant};
use tercet::passes::Source;
use tercet::samples::{Element, Layout, Samples};
use tercet::tensor::Tensor;

use crate::support::view;

fn cumulant(samples: Samples) -> Result<Tensor> {
    third_cumulant(&mut Source::memory(samples), &Options::default())
}

fn skewed(dim: usize, rows: usize, seed: u64) -> Matrix {
    Random::new(seed).normal_matrix(dim, rows).map(|x| x + 0.3 * x * x)
}

fn assert_close(found: &Tensor, expected: &Tensor, tolerance: f64) {
    let gaps = found.packed().iter().zip(expected.packed()).map(|(a, b)| (a - b).abs());
    let (gap, size) = (gaps.fold(0.0, f64::max), expected.largest());
    assert!(found.dim() == expected.dim() && gap <= tolerance * size, "{gap} in {size}");
}

fn accumulated(blocks: &[Samples]) -> Moments {
    let mut moments = Moments::new(blocks[0].columns()).unwrap();
    blocks
        .iter()
        .for_each(|&block| moments.add(&mut Source::memory(block), &Options::default()).unwrap());
    moments
}

#[test]
fn every_instruction_set_gives_the_k_statistic() {
    // 150 columns split the sums over several chunks.
    for (dim, rows) in [(1, 5), (2, 1000), (3, 2500), (4, 513), (7, 5000), (18, 77), (150, 20)] {
        let data = skewed(dim, rows, dim as u64);
        let (mean, size) = (data.column_mean(), rows as f64);
        let centred = data.map_with_location(|i, _, x| x - mean[i]).transpose();
        let mut expected = Vec::new();
        for (i, j) in (0..dim).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let pair = centred.column(i).component_mul(&centred.column(j));
            expected.extend(
                (0..=j).map(|k| pair.dot(&centred.column(k)) * size / (size - 1.0) / (size - 2.0)),
            );
        }
        for (_, isa) in isa::available() {
            let found = third_cumulant(
                &mut Source::memory(view(&data)),
                &Options { isa, ..Options::default() },
            );
            assert_close(&found.unwrap(), &Tensor::from_packed(&expected, dim).unwrap(), 1e-12);
        }
    }
}

#[test]
fn known_values_are_exact() {
    assert_eq!(cumulant(Samples::row_major(&[4096.1; 333], 1)).unwrap().packed(), [0.0]);
    assert_eq!(cumulant(Samples::row_major(&[0.0, 0.0, 3.0], 1)).unwrap().packed(), [9.0]);
}

#[test]
#[allow(unsafe_code)]
fn types_and_layouts_give_the_same_bits() {
    fn with_layout<T>(
        values: &[T],
        first: usize,
        strides: [isize; 2],
        shape: (usize, usize),
        element: Element,
    ) -> Tensor {
        let (data, weights) = (values.as_ptr().wrapping_add(first).cast(), std::ptr::null());
        let ([row_stride, column_stride], (columns, rows)) = (strides, shape);
        let layout = Layout { data, weights, rows, columns, row_stride, column_stride, element };
        // SAFETY: each caller's strides stay inside `values`.
        cumulant(unsafe { Samples::from_raw(layout) }.unwrap()).unwrap()
    }
    for dim in [1, 2, 3, 4, 11] {
        let data = skewed(dim, 1203, 5).map(|x| (100.0 * x).round());
        let (expected, shape, wide, long) =
            (cumulant(view(&data)).unwrap(), data.shape(), dim as isize, 1203);
        let backwards: Vec<i16> = data.iter().rev().map(|&x| x as i16).collect();
        let singles: Vec<f32> = data.transpose().iter().map(|&x| x as f32).collect();
        let spaced: Vec<i32> = data.iter().flat_map(|&x| [x as i32, i32::MIN]).collect();
        assert_eq!(
            with_layout(&backwards, data.len() - 1, [-wide, -1], shape, Element::I16),
            expected
        );
        assert_eq!(with_layout(&singles, 0, [1, long], shape, Element::F32), expected);
        assert_eq!(with_layout(&spaced, 0, [2 * wide, 2], shape, Element::I32OrMissing), expected);
    }
}

#[test]
fn offsets_and_scales_change_only_the_units() {
    let data = skewed(3, 4000, 1).map(|x| (1024.0 * x).round() / 1024.0);
    let expected = cumulant(view(&data)).unwrap();
    assert_close(&cumulant(view(&data.add_scalar(1e12))).unwrap(), &expected, 1e-12);
    let scales = [1e-100, 1.0, 1e100];
    let mut found = cumulant(view(&data.map_with_location(|i, _, x| x * scales[i]))).unwrap();
    found.scale_axes(&scales.map(f64::recip));
    assert_close(&found, &expected, 1e-12);
    assert_eq!(cumulant(view(&(data * 1e120))).unwrap_err().kind, ErrorKind::NotFinite);
}

#[test]
fn weights_count_as_repeated_rows() {
    let (mut data, counts) = (skewed(4, 900, 2), (0..900).map(|row| row % 4));
    let repeated = data.select_columns(
        &counts.clone().enumerate().flat_map(|(row, count)| vec![row; count]).collect::<Vec<_>>(),
    );
    data[(1, 0)] = 1e300;
    let weights: Vec<f64> = counts.map(|count| count as f64).collect();
    assert_close(
        &cumulant(view(&data).with_weights(&weights)).unwrap(),
        &cumulant(view(&repeated)).unwrap(),
        1e-12,
    );
}

#[test]
fn blocks_and_merges_equal_one_shot_under_a_large_offset() {
    for seed in 0..20 {
        let drifting = skewed(5, 3000, seed)
            .map_with_location(|i, row, x| x + 1e9 + (i * (row / 1000)) as f64);
        let (all, mut random) = (view(&drifting), Random::new(seed));
        let mut cuts = [0, 0, 1, random.below(3000), random.below(3000), 2999, 3000];
        cuts.sort();
        let blocks: Vec<Samples> = cuts.windows(2).map(|cut| all.slice(cut[0]..cut[1])).collect();
        let (whole, mut merged) = (accumulated(&[all]), accumulated(&blocks[4..]));
        merged.merge(&accumulated(&blocks[..4])).unwrap();
        merged.merge(&Moments::new(5).unwrap()).unwrap();
        assert_eq!(merged.rows(), 3000.0);
        assert!((merged.mean().unwrap() - whole.mean().unwrap()).amax() < 3e-7);
        assert!((merged.covariance().unwrap() - whole.covariance().unwrap()).amax() < 1e-12);
        assert_close(&merged.third_cumulant().unwrap(), &cumulant(all).unwrap(), 1e-12);
    }
}

#[test]
fn single_rows_of_any_size_accumulate() {
    for scale in [1e-90, 1.0, 1e90] {
        let data =
            skewed(2, 40, 3).map_with_location(|_, row, x| if row < 3 { 0.0 } else { x * scale });
        let rows: Vec<Samples> = (0..40).map(|row| view(&data).slice(row..row + 1)).collect();
        assert_close(
            &accumulated(&rows).third_cumulant().unwrap(),
            &cumulant(view(&data)).unwrap(),
            1e-12,
        );
    }
}

#[test]
fn bad_rows_are_refused_by_place_and_leave_the_accumulator_alone() {
    let mut data = skewed(3, 9000, 4);
    let mut moments = accumulated(&[view(&data)]);
    let before = moments.clone();
    let mut weights = vec![1.0; 9000];
    weights[8000] = -1.0;
    assert_eq!(
        cumulant(view(&data).with_weights(&weights)).unwrap_err().place.as_deref(),
        Some(&Place::Row(8000))
    );
    (data[(2, 7001)], data[(0, 8500)]) = (f64::INFINITY, f64::NAN);
    let error = moments.add(&mut Source::memory(view(&data)), &Options::default()).unwrap_err();
    assert_eq!(error.place.as_deref(), Some(&Place::Cell { row: 7001, column: 2 }));
    assert_eq!(moments, before);
    assert!(cumulant(view(&data).slice(0..2)).unwrap_err().to_string().contains("at least 3 rows"));
    assert!(cumulant(Samples::row_major(&[], 5000)).unwrap_err().to_string().contains("GiB"));
}

#[test]
fn a_mean_or_a_merge_that_overflows_is_refused() {
    let near = accumulated(&[view(&skewed(2, 3, 5))]);
    let mut sums = near.sums().clone();
    sums.mean[0] = 1e200;
    let mut far = Moments::from_sums(sums.clone()).unwrap();
    sums.units.scale[0] = 1e-200;
    assert!(
        Moments::from_sums(sums).unwrap().mean().unwrap_err().to_string().contains("too large")
    );
    assert!(far.merge(&near).unwrap_err().to_string().contains("too large"));
}
