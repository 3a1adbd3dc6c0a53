//! Gaussian mixtures with one shared covariance, at the best optimum of the likelihood.
//!
//! The rows are checked and counted, the optimum is searched for on a bounded sample, and a few
//! passes over all the rows finish it. Everything happens in whitened coordinates, inside the span
//! of the data.

mod background;
mod choose;
mod classes;
mod climb;
mod finish;
mod glitches;
mod result;
mod rows;
mod scores;
pub mod search;
mod stages;
mod tuning;
mod warm;

pub use classes::{Classes, nearest_logits};
pub use finish::Fitted;
pub use rows::{Rows, Stage};
pub use stages::{Guess, Rough};
pub use warm::Warm;

use super::model::Mixture;
use super::third_order;
use crate::base::{Control, Method, Options, Result};
use crate::passes::Source;
use choose::Chosen;

/// A `count` of 0 is chosen, or taken from a warm start.
pub fn fit(source: &mut Source, count: usize, options: &Options) -> Result<Mixture> {
    if options.method == Method::Paper {
        return third_order::from_rows(source, count, options);
    }
    let (warm, count) = match &options.start {
        Some(start) => {
            Warm::new(start, count, source.columns()).map(|(warm, count)| (Some(warm), count))?
        }
        None => (None, count),
    };
    let least = options.least_count(count)?;
    let control = Control::new(options);
    let mut rows = Rows::new(source, least, options.seed, &control)?;
    // With a few rows for each component, some partition nearly collapses, whatever the data are.
    let plausible = (rows.most_components() / tuning::ROWS_PER_CHOSEN).max(2).max(least);
    let most = options.max_count.unwrap_or(plausible).min(rows.most_components());
    let mut goal = rows.final_goal();
    goal.passes = options.max_passes.unwrap_or(goal.passes);
    goal.tolerance = options.tolerance.unwrap_or(goal.tolerance);
    let mut attempt = |rows: &mut Rows, previous: Option<&Fitted>| match (&warm, previous) {
        (Some(warm), None) => rows.fit_from(warm, count, goal).map(Chosen::from),
        (Some(_), Some(previous)) => rows.finish(&previous.guess(), goal).map(Chosen::from),
        (None, _) if count == 0 => {
            rows.choose(least..=most, options.max_count.is_some(), options.criterion, goal)
        }
        (None, _) => {
            let guess = rows.search(count, previous.map(Fitted::guess), 1.0)?.guess();
            rows.finish(&guess, goal).map(Chosen::from)
        }
    };
    let (chosen, backdrop) = if options.background {
        let (chosen, backdrop) = rows.fit_with_background(least, goal, &mut attempt)?;
        (chosen, Some(backdrop))
    } else {
        (rows.fit_without_glitches(least, &mut |rows| attempt(rows, None))?, None)
    };
    let mut mixture = rows.mixture(&chosen.fitted, backdrop)?;
    chosen.describe(options.criterion, mixture.diagnostics_mut());
    Ok(if warm.is_some() { mixture } else { mixture.sorted() })
}
