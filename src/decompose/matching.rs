//! Pairs two sets of components, which have no order of their own. Signs count: (−a)^⊗3 = −a^⊗3.

use crate::base::limits::{self, MAX_RANK};
use crate::base::{Error, Matrix, Result};
use crate::linalg::assign;

#[derive(Clone, Debug, PartialEq)]
pub struct Matching {
    /// `order[j]` is the component that goes with column j of the reference.
    pub order: Vec<usize>,
    /// The largest Euclidean distance within a pair.
    pub distance: f64,
}

/// Gives each column of `reference` a component of its own, at the least sum of squared distances.
pub fn match_components(components: &Matrix, reference: &Matrix) -> Result<Matching> {
    let ((dim, count), (rows, needed)) = (components.shape(), reference.shape());
    if rows != dim || count < needed {
        return Err(Error::invalid(format!(
            "{count} components of dimension {dim} cannot match {needed} of dimension {rows}"
        )));
    }
    limits::at_most(count, MAX_RANK, "the number of components")?;
    limits::require_workspace((count * (needed + 2 * dim)) as f64, "matching components")?;
    Error::check_finite(components.as_slice(), "components")?;
    Error::check_finite(reference.as_slice(), "the reference")?;
    Ok(pair(components, reference))
}

fn pair(components: &Matrix, reference: &Matrix) -> Matching {
    let largest = |largest: f64, entry: &f64| largest.max(entry.abs());
    let unit = components.iter().chain(reference).fold(f64::MIN_POSITIVE, largest);
    let (components, reference) = (components / unit, reference / unit);
    let cost = Matrix::from_fn(reference.ncols(), components.ncols(), |j, i| {
        reference.column(j).metric_distance(&components.column(i)).powi(2)
    });
    let order = assign(&cost);
    let worst = order.iter().enumerate().map(|(j, &i)| cost[(j, i)]).fold(0.0, f64::max);
    Matching { order, distance: unit * worst.sqrt() }
}

pub(super) fn by_falling_length(terms: &Matrix) -> Matrix {
    let lengths: Vec<f64> = terms.column_iter().map(|term| term.norm()).collect();
    let mut order: Vec<usize> = (0..terms.ncols()).collect();
    order.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
    terms.select_columns(&order)
}

/// The terms in the order of their partners in `start`, then those without one, longest first.
pub(super) fn in_order_of(terms: &Matrix, start: &Matrix) -> Matrix {
    let terms = by_falling_length(terms);
    let mut order: Vec<usize> = (0..terms.ncols()).collect();
    if terms.ncols() >= start.ncols() {
        let partners = pair(&terms, start).order;
        order.retain(|term| !partners.contains(term));
        order.splice(0..0, partners);
    } else {
        let places = pair(start, &terms).order;
        order.sort_by_key(|&term| places[term]);
    }
    terms.select_columns(&order)
}
