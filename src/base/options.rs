//! Options are set by name and checked as they are set.

use super::isa::{self, Isa};
use super::limits::{MAX_COUNT, MAX_RANK, MAX_THREADS};
use super::{Error, ErrorKind, Matrix, Progress, Result, Vector};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Auto,
    /// Algorithms 2, 3 and 4 as published.
    Paper,
}

/// The rule that chooses the number of Gaussian components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Criterion {
    #[default]
    Auto,
    Bic,
    Aic,
    Icl,
}

impl Criterion {
    const NAMED: [(&str, Self); 4] =
        [("auto", Self::Auto), ("bic", Self::Bic), ("aic", Self::Aic), ("icl", Self::Icl)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// How labels are written, so that a caller who counts otherwise needs no pass of its own.
#[derive(Clone, Copy, Debug)]
pub struct Numbering {
    pub first: i32,
    /// For a row with NaN or infinity.
    pub missing: i32,
}

impl Default for Numbering {
    fn default() -> Self {
        Self { first: 0, missing: -1 }
    }
}

/// A warm start.
#[derive(Clone, Debug)]
pub enum Start {
    Components(Matrix),
    Mixture {
        weights: Vector,
        means: Matrix,
        covariance: Matrix,
    },
    /// One for each row; a negative label marks a row whose class is unknown.
    Labels(Vec<i32>),
}

/// `None` leaves the choice to the job.
#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    pub threads: Option<usize>,
    pub isa: Isa,
    pub method: Method,
    /// A relative residual.
    pub tolerance: Option<f64>,
    /// In seconds.
    pub time_limit: Option<f64>,
    pub overcompleteness: Option<usize>,
    pub length_bound: Option<f64>,
    pub trials: Option<usize>,
    pub max_rank: Option<usize>,
    pub min_count: Option<usize>,
    pub max_count: Option<usize>,
    pub criterion: Criterion,
    pub background: bool,
    pub max_passes: Option<usize>,
    pub numbering: Numbering,
    pub start: Option<Start>,
    pub progress: Option<Progress>,
}

const NAMES: &str = "seed, threads, instruction_set, method, tolerance, time_limit, \
    overcompleteness, length_bound, trials, max_rank, min_count, max_count, criterion, \
    background, max_passes, first_label, missing_label";
/// Bounds the loops that an option sets the length of.
const MAX_REPEATS: usize = 1_000_000_000;

/// A value as the caller gave it.
#[derive(Clone, Copy)]
enum Given<'a> {
    Int(i64),
    Real(f64),
    Text(&'a str),
}

impl Options {
    pub fn set_int(&mut self, name: &str, value: i64) -> Result<()> {
        self.set(name, Given::Int(value))
    }

    pub fn set_real(&mut self, name: &str, value: f64) -> Result<()> {
        self.set(name, Given::Real(value))
    }

    pub fn set_text(&mut self, name: &str, value: &str) -> Result<()> {
        self.set(name, Given::Text(value))
    }

    /// The fewest components that a fit may have, where a `count` of 0 is to be chosen.
    pub fn least_count(&self, count: usize) -> Result<usize> {
        let least = if count == 0 { self.min_count.unwrap_or(1) } else { count };
        if count == 0 && self.max_count.is_some_and(|most| most < least) {
            let cause = "\"min_count\" is above \"max_count\"";
            return Err(Error::new(ErrorKind::InvalidOption, cause));
        }
        Ok(least)
    }

    fn set(&mut self, name: &str, given: Given) -> Result<()> {
        let setting = Setting { name, given };
        match name {
            "seed" => self.seed = setting.integer()? as u64,
            "threads" => self.threads = Some(setting.count(0, MAX_THREADS)?).filter(|&n| n > 0),
            "instruction_set" => {
                self.isa =
                    setting.choice(&[vec![("auto", Isa::new())], isa::available()].concat())?
            }
            "method" => {
                self.method = setting.choice(&[("auto", Method::Auto), ("paper", Method::Paper)])?
            }
            "tolerance" => self.tolerance = Some(setting.positive()?),
            "time_limit" => self.time_limit = Some(setting.positive()?),
            "overcompleteness" => self.overcompleteness = Some(setting.count(0, MAX_RANK)?),
            "length_bound" => self.length_bound = Some(setting.positive()?),
            "trials" => self.trials = Some(setting.count(1, MAX_REPEATS)?),
            "max_rank" => self.max_rank = Some(setting.count(1, MAX_RANK)?),
            "min_count" => self.min_count = Some(setting.count(1, MAX_COUNT)?),
            "max_count" => self.max_count = Some(setting.count(1, MAX_COUNT)?),
            "criterion" => self.criterion = setting.choice(&Criterion::NAMED)?,
            "background" => self.background = setting.count(0, 1)? == 1,
            "max_passes" => self.max_passes = Some(setting.count(1, MAX_REPEATS)?),
            "first_label" => self.numbering.first = setting.count(0, 1)? as i32,
            "missing_label" => {
                let label = setting.integer()?.try_into();
                self.numbering.missing = label.map_err(|_| setting.refuse("a 32-bit integer"))?;
            }
            _ => {
                let cause = format!("unknown option \"{name}\"; the options are: {NAMES}");
                return Err(Error::new(ErrorKind::InvalidOption, cause));
            }
        }
        Ok(())
    }
}

struct Setting<'a> {
    name: &'a str,
    given: Given<'a>,
}

impl Setting<'_> {
    fn refuse(&self, wanted: &str) -> Error {
        let given = match self.given {
            Given::Int(value) => value.to_string(),
            Given::Real(value) => format!("{value:?}"),
            Given::Text(text) => format!("\"{text}\""),
        };
        let cause = format!("the option \"{}\" must be {wanted}, not {given}", self.name);
        Error::new(ErrorKind::InvalidOption, cause)
    }

    /// R has only doubles to give, so a whole real counts.
    fn integer(&self) -> Result<i64> {
        match self.given {
            Given::Int(value) => Ok(value),
            Given::Real(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => {
                Ok(value as i64)
            }
            _ => Err(self.refuse("an integer")),
        }
    }

    fn count(&self, least: usize, most: usize) -> Result<usize> {
        let count = self.integer().ok().and_then(|value| usize::try_from(value).ok());
        count
            .filter(|count| (least..=most).contains(count))
            .ok_or_else(|| self.refuse(&format!("an integer from {least} to {most}")))
    }

    fn positive(&self) -> Result<f64> {
        match self.given {
            Given::Int(value) if value > 0 => Ok(value as f64),
            Given::Real(value) if value > 0.0 => Ok(value),
            _ => Err(self.refuse("a positive number")),
        }
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = |(name, _): &&(&str, T)| matches!(self.given, Given::Text(t) if t == *name);
        choices.iter().find(chosen).map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            self.refuse(&format!("one of: {}", names.join(", ")))
        })
    }
}
