//! Joining the classes that the likelihood misses least, without reading the rows.
//!
//! Joining two classes of total weight w, in the proportion p : 1 − p and Δ noise deviations apart,
//! widens the covariance, which costs ½·log(1 + w·p·(1 − p)·Δ²) for each row. It saves w times the
//! information that a row holds about which of the two it came from.

use crate::base::Matrix;
use crate::mixture::gaussian::classes::Classes;

pub struct Merger {
    classes: Classes,
    /// μ_aᵀ·Σ⁻¹·μ_b.
    gram: Matrix,
}

/// Two classes, and what joining them costs.
#[derive(Clone, Copy)]
pub struct Pair {
    pub kept: usize,
    pub joined: usize,
    pub cost: f64,
}

impl Merger {
    pub fn new(classes: Classes) -> Self {
        let slopes = classes.natural().logits.remove_row(0);
        Self { gram: classes.means().transpose() * slopes, classes }
    }

    /// In squared noise deviations.
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        (self.gram[(a, a)] + self.gram[(b, b)] - 2.0 * self.gram[(a, b)]).max(0.0)
    }

    fn pair(&self, kept: usize, joined: usize) -> Pair {
        let weight = self.classes.weight(kept) + self.classes.weight(joined);
        let p = (self.classes.weight(kept).min(self.classes.weight(joined)) / weight).max(1e-30);
        let spread = p * (1.0 - p) * self.distance(kept, joined);
        // The information is below both the entropy of the label and the capacity of a Gaussian
        // channel. This blend of the two is within 0.03 of it.
        let (entropy, capacity) = (-p * p.ln() - (1.0 - p) * (-p).ln_1p(), 0.5 * spread.ln_1p());
        let information = (entropy.powi(-4) + capacity.powi(-4)).sqrt().sqrt().recip();
        Pair { kept, joined, cost: 0.5 * (weight * spread).ln_1p() - weight * information }
    }

    /// Each class with its nearest neighbour.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let count = self.classes.count();
        (0..count).filter_map(move |a| {
            let others = (0..count).filter(|&b| b != a).map(|b| (self.distance(a, b), b));
            others.min_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, b)| self.pair(b, a))
        })
    }

    /// `None` for a single class.
    pub fn cheapest(&self) -> Option<Pair> {
        self.pairs().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn join(mut self, Pair { kept, joined, .. }: Pair) -> Self {
        let (own, added) = (self.classes.weight(kept), self.classes.weight(joined));
        let (share, reduced) = (added / (own + added), own * added / (own + added));
        // Sherman and Morrison's update for the wider covariance, then the new mean.
        let gap = self.gram.column(kept) - self.gram.column(joined);
        let factor = -reduced / (1.0 + reduced * self.distance(kept, joined));
        self.gram.ger(factor, &gap, &gap, 1.0);
        let column = self.gram.column(kept) * (1.0 - share) + self.gram.column(joined) * share;
        let length = column[kept] * (1.0 - share) + column[joined] * share;
        self.gram.set_column(kept, &column);
        self.gram.set_row(kept, &column.transpose());
        self.gram[(kept, kept)] = length;
        let sum = self.classes.0.column(kept) + self.classes.0.column(joined);
        self.classes.0.set_column(kept, &sum);
        let gram = self.gram.remove_column(joined).remove_row(joined);
        Self { classes: Classes(self.classes.0.remove_column(joined)), gram }
    }

    pub fn down_to(mut self, count: usize) -> Classes {
        while self.classes.count() > count
            && let Some(pair) = self.cheapest()
        {
            self = self.join(pair);
        }
        self.classes
    }
}

/// What the least useful class adds to the score; infinite for a single class.
pub fn least_worth(classes: &Classes) -> f64 {
    Merger::new(classes.clone()).cheapest().map_or(f64::INFINITY, |pair| pair.cost)
}
