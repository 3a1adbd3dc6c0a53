//! The linear assignment problem, by shortest augmenting paths in O(rows² · columns).

use crate::base::Matrix;

/// A different column for each row, at the least total cost. Needs rows ≤ columns.
///
/// NaN and infinity count as dearer than any finite cost.
pub fn assign(cost: &Matrix) -> Vec<usize> {
    let (rows, columns) = cost.shape();
    assert!(rows <= columns, "an assignment needs a column for each row");
    let finite = cost.iter().filter(|cost| cost.is_finite());
    let unit = finite.fold(f64::MIN_POSITIVE, |largest, cost| cost.abs().max(largest));
    let bounded = |row: usize, column: usize| match cost[(row, column)] / unit {
        cost if cost.is_finite() => cost,
        _ => 2.0 * rows as f64,
    };
    let (mut row_price, mut column_price) = (vec![0.0; rows], vec![0.0; columns]);
    let (mut column_of, mut row_of) = (vec![0; rows], vec![None::<usize>; columns]);
    for start in 0..rows {
        let (mut distance, mut reached_from) = (vec![f64::INFINITY; columns], vec![start; columns]);
        let (mut open, mut settled) = ((0..columns).collect::<Vec<_>>(), Vec::new());
        let (mut row, mut travelled) = (start, 0.0);
        let mut column = loop {
            let mut nearest = 0;
            for (at, &column) in open.iter().enumerate() {
                let via = travelled + bounded(row, column) - row_price[row] - column_price[column];
                if via < distance[column] {
                    (distance[column], reached_from[column]) = (via, row);
                }
                if distance[column] < distance[open[nearest]] {
                    nearest = at;
                }
            }
            let column = open.swap_remove(nearest);
            travelled = distance[column];
            let Some(holder) = row_of[column] else { break column };
            settled.push((column, holder));
            row = holder;
        };
        row_price[start] += travelled;
        for (column, holder) in settled {
            row_price[holder] += travelled - distance[column];
            column_price[column] -= travelled - distance[column];
        }
        loop {
            let row = reached_from[column];
            row_of[column] = Some(row);
            column = std::mem::replace(&mut column_of[row], column);
            if row == start {
                break;
            }
        }
    }
    column_of
}
