//! Warm starts: from a model, or from labels.

use std::rc::Rc;

use super::classes::{Classes, logits_of, nearest_logits};
use super::climb::Goal;
use super::finish::Fitted;
use super::rows::Rows;
use super::search::Merger;
use super::stages::Guess;
use super::tuning::RIDGE;
use crate::base::{Error, ErrorKind, Matrix, Place, Result, Start, limits};
use crate::linalg::{Cholesky, assign, multiply, transposed};
use crate::mixture::model::Mixture;
use crate::moments::Frame;
use crate::passes::{Labelled, Pass, SecondProducts};
use crate::samples::Units;

/// Means nearer than this, in squared noise deviations, sit on a saddle that EM would not leave.
const COINCIDENT: f64 = 1e-2;
/// A class with less than this many rows has died.
const EMPTY_ROWS: f64 = 1e-3;

pub enum Warm<'a> {
    Model(Box<Mixture>),
    Labels(&'a [i32]),
}

impl<'a> Warm<'a> {
    /// The checked start, and its number of components, which a `count` other than 0 must match.
    pub fn new(start: &'a Start, count: usize, columns: usize) -> Result<(Self, usize)> {
        let refuse = |cause: String| Err(Error::new(ErrorKind::InvalidOption, cause));
        match start {
            Start::Components(_) => {
                refuse("components can start a decomposition, not a mixture".into())
            }
            Start::Mixture { means, .. } if means.nrows() != columns => refuse(format!(
                "the start has {} columns, but the rows have {columns}",
                means.nrows()
            )),
            Start::Mixture { means, .. } if count != 0 && means.ncols() != count => refuse(
                format!("the start has {} components, but {count} were asked for", means.ncols()),
            ),
            Start::Mixture { weights, means, covariance } => {
                let model = Mixture::new(weights.clone(), means.clone(), covariance.clone());
                Ok((
                    Self::Model(Box::new(model.map_err(|e| e.within("the start"))?)),
                    means.ncols(),
                ))
            }
            Start::Labels(labels) => {
                let last = labels.iter().enumerate().max_by_key(|&(_, label)| label);
                match last.and_then(|(row, &label)| Some((row, usize::try_from(label).ok()? + 1))) {
                    None => refuse("the start's labels name no class".into()),
                    Some((row, classes)) if count != 0 && classes > count => {
                        let cause =
                            format!("the start's labels name a class beyond the {count} asked for");
                        refuse(cause).map_err(|error| error.at(Place::Row(row)))
                    }
                    Some((_, classes)) => Ok((Self::Labels(labels), classes.max(count))),
                }
            }
        }
    }
}

impl Rows<'_, '_> {
    /// Climbs from the start, so its components keep their places. Only a start that cannot
    /// work, with equal means or an empty class, is searched from.
    pub fn fit_from(&mut self, warm: &Warm, count: usize, goal: Goal) -> Result<Fitted> {
        let frame = self.first_stage(count)?.rows.frame.clone();
        let guess = match warm {
            Warm::Model(model) => guess_from_model(model, frame)?,
            Warm::Labels(labels) => self.guess_from_labels(labels, count, frame.units)?,
        };
        let fitted = self.finish(&guess, goal)?;
        let (classes, merger) =
            (&fitted.summit.classes, Merger::new(fitted.summit.classes.clone()));
        let stuck = merger.pairs().any(|pair| merger.distance(pair.kept, pair.joined) < COINCIDENT)
            || classes.weights().min() * self.census.size() < EMPTY_ROWS;
        if !stuck {
            return Ok(fitted);
        }
        let searched = self.search(count, Some(fitted.guess()), 1.0)?.guess();
        let mut searched = self.finish(&searched, goal)?;
        searched.summit.classes = in_places_of(&fitted, &searched);
        Ok(searched)
    }

    fn guess_from_labels(&mut self, labels: &[i32], count: usize, units: Units) -> Result<Guess> {
        if self.source.is_cluster() || labels.len() != self.census.rows {
            let cause = match self.source.is_cluster() {
                true => "a fit over workers starts from a model, not from labels".into(),
                false => format!("there are {} labels for {} rows", labels.len(), self.census.rows),
            };
            return Err(Error::new(ErrorKind::InvalidOption, cause));
        }
        let task = Labelled { labels: limits::copied(labels)?, classes: count };
        let mut summary = self.run(Pass::new(units.clone(), task).and(SecondProducts))?;
        let frame = Rc::new(Frame::from_products(units, &summary.sums[1])?);
        let sums = Matrix::from_vec(frame.centre.len() + 1, count, summary.sums.swap_remove(0));
        let classes = Classes(multiply(transposed(&frame.affine()), &sums) / summary.weight);
        // The labelled rows alone have a covariance that the frame does not know.
        let logits = match classes.weights().sum() > 1.0 - 1e-9 {
            true => classes.natural().logits,
            false => nearest_logits(&classes.means(), None),
        };
        self.whole = Some(frame.clone());
        Ok(Guess { frame, logits, origin: "given_labels" })
    }
}

fn guess_from_model(model: &Mixture, frame: Frame) -> Result<Guess> {
    let (means, scaled) =
        (frame.whiten(model.means()), frame.units.apply_to_covariance(model.covariance()));
    let covariance = multiply(transposed(&frame.whitening), &multiply(&scaled, &frame.whitening));
    let ridge = Matrix::identity(frame.rank(), frame.rank()) * RIDGE * (1.0 + covariance.trace());
    let log_weight = |j: usize| model.weights()[j].max(f64::MIN_POSITIVE).ln();
    let logits = match Cholesky::new(covariance + ridge) {
        Some(cholesky) => logits_of(&means, cholesky.solve(means.clone()), log_weight),
        None => nearest_logits(&means, None),
    };
    if !logits.iter().all(|logit| logit.abs() < f64::MAX.sqrt()) {
        return Err(Error::new(ErrorKind::InvalidOption, "the start is too far from the rows"));
    }
    Ok(Guess { frame: Rc::new(frame), logits, origin: "given_model" })
}

/// The classes of `moved`, each in the place of the nearest of `earlier`.
fn in_places_of(earlier: &Fitted, moved: &Fitted) -> Classes {
    let before = moved.frame.whiten(&earlier.frame.restore(&earlier.summit.classes.means()));
    let (after, weights) = (moved.summit.classes.means(), earlier.summit.classes.weights());
    // An empty class has no place of its own to claim.
    let cost = |i: usize, j: usize| {
        weights[i].min(1e-3) * (before.column(i) - after.column(j)).norm_squared()
    };
    let order = assign(&Matrix::from_fn(moved.count(), moved.count(), cost));
    Classes(moved.summit.classes.0.select_columns(&order))
}
