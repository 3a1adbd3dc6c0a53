//! Which count a table of scores points to.
//!
//! Real noise is never quite Gaussian, so with enough rows BIC keeps adding components that only
//! model the shape of the clusters. Those show as a long run of small gains that fade out, after a
//! cliff where the last real cluster was found. Real clusters that overlap gain little too, but
//! their gains end abruptly. The default rule is BIC, except that it stops at such a cliff.

use super::Entry;
use crate::base::Criterion;
use crate::mixture::gaussian::search::Merger;
use crate::mixture::gaussian::tuning::*;

/// The index of the best entry. A collapsed fit wins only if all are collapsed.
pub fn least(table: &[Entry], criterion: Criterion) -> usize {
    let order = |&a: &usize, &b: &usize| {
        let (a, b) = (&table[a].scores, &table[b].scores);
        a.collapsed.cmp(&b.collapsed).then(a.by(criterion).total_cmp(&b.by(criterion)))
    };
    (0..table.len()).min_by(order).unwrap_or(0)
}

/// What each count adds to the total log-likelihood of all smaller ones.
pub fn gains(table: &[Entry]) -> Vec<f64> {
    let mut reached = table[0].scores.log_likelihood;
    let later = table[1..].iter().map(|Entry { scores, .. }| {
        let gain = if scores.collapsed { 0.0 } else { (scores.log_likelihood - reached).max(0.0) };
        reached += gain;
        gain
    });
    std::iter::once(FIRST_GAIN * table[0].scores.rows).chain(later).collect()
}

/// The index of the entry that `criterion` chooses.
pub fn choice(table: &[Entry], criterion: Criterion) -> usize {
    let best = least(table, criterion);
    if criterion != Criterion::Auto || table[0].scores.collapsed {
        return best;
    }
    let (gains, rows) = (gains(table), table[0].scores.rows);
    let penalty = 0.5 * (table[0].fitted.frame.rank() + 1) as f64 * rows.ln();
    let is_cliff = |index: usize| {
        let steep = gains[index + 1..].iter().all(|later| gains[index] > CLIFF_RATIO * later);
        steep && gains[index] > CLIFF_PENALTIES * penalty
    };
    let Some(cliff) = (0..=best).rev().find(|&index| is_cliff(index)) else { return best };
    // A short run is shape too if it only splits clusters into halves that nobody could tell apart.
    let negligible = gains[cliff + 1..=best].iter().all(|&gain| gain < NEGLIGIBLE_GAIN * rows);
    let merger = Merger::new(table[best].fitted.summit.classes.clone());
    let blurred =
        merger.pairs().any(|pair| merger.distance(pair.kept, pair.joined) < BLURRED_DISTANCE);
    if best - cliff >= SHAPE_RUN || negligible && blurred { cliff } else { best }
}
