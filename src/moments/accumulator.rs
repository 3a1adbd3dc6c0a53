//! The first three moments of any number of rows, in a form that merges without cancellation.
//!
//! With N the total weight and x̄ the mean, the unbiased estimates (k-statistics) of the covariance
//! and the third cumulant are Σ w·(x − x̄)^⊗2 / (N − 1) and N·Σ w·(x − x̄)^⊗3 / ((N − 1)(N − 2)).

use crate::base::{Control, Error, ErrorKind, Matrix, Options, Result, Vector, limits};
use crate::passes::{CHUNK_SUMS, Source, Summary, Task, ThirdProducts};
use crate::samples::Units;
use crate::tensor::{Tensor, packed_index};

/// Everything is in `units`, so that no power overflows.
#[derive(Clone, Debug, PartialEq)]
pub struct CentralSums {
    pub units: Units,
    pub weight: f64,
    pub mean: Vector,
    /// Σ w·(y − mean)^⊗2.
    pub second: Matrix,
    /// Σ w·(y − mean)^⊗3.
    pub third: Tensor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Moments(CentralSums);

/// The third k-statistic. No row is ever left out.
pub fn third_cumulant(source: &mut Source, options: &Options) -> Result<Tensor> {
    let mut moments = Moments::new(source.columns())?;
    moments.add(source, options)?;
    let factor = moments.third_factor()?;
    in_caller_units(moments.0.third, &moments.0.units, factor)
}

impl Moments {
    pub fn new(dim: usize) -> Result<Self> {
        let third = Tensor::zeros(dim)?;
        let (mean, second) = (Vector::zeros(dim), limits::zero_matrix(dim, dim)?);
        Ok(Self(CentralSums { units: Units::plain(dim), weight: 0.0, mean, second, third }))
    }

    /// Refuses sums that no rows could have given.
    pub fn from_sums(sums: CentralSums) -> Result<Self> {
        let CentralSums { units, weight, mean, second, third } = &sums;
        third.validate()?;
        let sizes =
            [units.shift.len(), units.scale.len(), mean.len(), second.nrows(), second.ncols()];
        if sizes.iter().any(|&size| size != third.dim()) {
            return Err(Error::invalid("the moments differ in their dimensions"));
        }
        for values in
            [&units.shift[..], &units.scale, &[*weight], mean.as_slice(), second.as_slice()]
        {
            Error::check_finite(values, "the moments")?;
        }
        let scaled = units.scale.iter().all(|scale| scale.is_normal() && *scale > 0.0);
        if *weight < 0.0 || !scaled || second.diagonal().min() < 0.0 {
            return Err(Error::invalid("a weight, scale or variance of the moments is negative"));
        }
        Ok(Self(sums))
    }

    pub fn sums(&self) -> &CentralSums {
        &self.0
    }

    pub fn dim(&self) -> usize {
        self.0.mean.len()
    }

    /// The total weight.
    pub fn rows(&self) -> f64 {
        self.0.weight
    }

    /// Reads the rows once. A failure leaves the accumulator as it was.
    pub fn add(&mut self, source: &mut Source, options: &Options) -> Result<()> {
        self.check_dim(source.columns())?;
        let (parts, control) =
            (ThirdProducts::parts(self.dim(), CHUNK_SUMS), Control::new(options));
        let tasks: Vec<Task> = parts.iter().cloned().map(Task::from).collect();
        control.report(0.0, "summing products")?;
        let mut added: Option<CentralSums> = None;
        for (units, summary) in source.run_in_own_units(&tasks, &control)? {
            let sums = CentralSums::from_products(units, &parts, summary)?;
            added = Some(match added {
                Some(earlier) => sums.joined(&earlier)?,
                None => sums,
            });
        }
        added.map_or(Ok(()), |added| added.joined(&self.0).map(|sums| self.0 = sums))
    }

    pub fn merge(&mut self, other: &Moments) -> Result<()> {
        self.check_dim(other.dim())?;
        if other.rows() > 0.0 {
            let CentralSums { units, weight, mean, second, third } = &other.0;
            let (units, mean, second) = (units.clone(), mean.clone(), second.clone());
            let copy =
                CentralSums { units, weight: *weight, mean, second, third: third.try_clone()? };
            self.0 = copy.joined(&self.0)?;
        }
        Ok(())
    }

    pub fn mean(&self) -> Result<Vector> {
        self.require_more_than(0.0, "a mean")?;
        let mean = self.0.units.restore_point(&self.0.mean);
        check_range(mean.as_slice(), "mean").map(|()| mean)
    }

    pub fn covariance(&self) -> Result<Matrix> {
        self.require_more_than(1.0, "a covariance")?;
        let covariance = self.0.units.restore_covariance(&(&self.0.second / (self.rows() - 1.0)));
        check_range(covariance.as_slice(), "covariance").map(|()| covariance)
    }

    pub fn third_cumulant(&self) -> Result<Tensor> {
        let factor = self.third_factor()?;
        in_caller_units(self.0.third.try_clone()?, &self.0.units, factor)
    }

    /// What turns the third central sum into the k-statistic.
    pub fn third_factor(&self) -> Result<f64> {
        self.require_more_than(2.0, "a third cumulant")?;
        Ok(self.rows() / (self.rows() - 1.0) / (self.rows() - 2.0))
    }

    fn require_more_than(&self, rows: f64, name: &str) -> Result<()> {
        if self.rows() > rows {
            return Ok(());
        }
        let (needed, found) = (rows + 1.0, self.rows());
        let cause = format!(
            "{name} needs at least {needed} rows (a total weight above {rows}), but there are {found}"
        );
        Err(Error::new(ErrorKind::TooFewRows, cause))
    }

    fn check_dim(&self, columns: usize) -> Result<()> {
        if columns == self.dim() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the accumulator has {} columns, but the rows have {columns}",
            self.dim()
        )))
    }
}

fn in_caller_units(mut third: Tensor, units: &Units, factor: f64) -> Result<Tensor> {
    third.packed_mut().iter_mut().for_each(|entry| *entry *= factor);
    third.scale_axes(&units.scale.iter().map(|scale| scale.recip()).collect::<Vec<_>>());
    check_range(third.packed(), "third cumulant").map(|()| third)
}

fn check_range(values: &[f64], name: &str) -> Result<()> {
    if values.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    let cause = format!("the {name} of these rows is too large for a double");
    Err(Error::new(ErrorKind::NotFinite, cause))
}

/// Visits the entries (i, j, k) in the order of their packed storage.
fn for_each_entry(third: &mut Tensor, mut visit: impl FnMut(&mut f64, usize, usize, usize)) {
    for i in 0..third.dim() {
        for j in 0..=i {
            let run = &mut third.packed_mut()[packed_index(i, j, 0)..][..=j];
            run.iter_mut().enumerate().for_each(|(k, entry)| visit(entry, i, j, k));
        }
    }
}

impl CentralSums {
    /// From a pass of `parts` in these units, whose rows have weight.
    pub fn from_products(units: Units, parts: &[ThirdProducts], summary: Summary) -> Result<Self> {
        let (dim, weight) = (units.columns(), summary.weight);
        let Moments(Self { mut mean, mut second, mut third, .. }) = Moments::new(dim)?;
        for (part, sums) in parts.iter().zip(summary.sums) {
            part.for_each(dim, &sums, |index, sum| match index {
                [0, _, _] => {}
                [a, 0, _] => mean[a - 1] = sum / weight,
                [a, b, 0] => second[(a - 1, b - 1)] = sum,
                [a, b, c] => third.packed_mut()[packed_index(a - 1, b - 1, c - 1)] = sum,
            });
        }
        second.fill_upper_triangle_with_lower_triangle();
        second.ger(-weight, &mean, &mean, 1.0);
        (0..dim).for_each(|i| second[(i, i)] = second[(i, i)].max(0.0));
        add_shifted(&mut third, -weight, &(-&second), &mean);
        Self { units, weight, mean, second, third }.within_range()
    }

    fn within_range(self) -> Result<Self> {
        check_range(&[self.weight], "weight")?;
        check_range(self.mean.as_slice(), "mean")?;
        check_range(self.second.as_slice(), "second moment")?;
        check_range(self.third.packed(), "third moment").map(|()| self)
    }

    /// The sums of both sets of rows. `self` has weight.
    fn joined(mut self, other: &Self) -> Result<Self> {
        if other.weight == 0.0 {
            return Ok(self);
        }
        let dim = self.mean.len();
        let apart = |i: usize| other.units.shift[i] - self.units.shift[i];
        // A set that is constant in a column has no say in its scale.
        let spread = |sums: &Self, i: usize| {
            (sums.second[(i, i)] / sums.weight).sqrt() / sums.units.scale[i]
        };
        let spreads = (0..dim).map(|i| spread(&self, i).max(spread(other, i)).max(apart(i).abs()));
        let units = Units::new(self.units.shift.clone(), &spreads.collect::<Vec<_>>());
        let ratios = |sums: &Self| {
            Vector::from_fn(dim, |i, _| (units.scale[i] / sums.units.scale[i]).min(f64::MAX))
        };
        let (own, theirs) = (ratios(&self), ratios(other));
        let rescaled = |second: &Matrix, by: &Vector| {
            second.map_with_location(|i, j, sum| sum * by[i.min(j)] * by[i.max(j)])
        };
        let (own_second, their_second) =
            (rescaled(&self.second, &own), rescaled(&other.second, &theirs));
        let mean = self.mean.component_mul(&own);
        let gap = Vector::from_fn(dim, |i, _| {
            apart(i) * units.scale[i] + other.mean[i] * theirs[i] - mean[i]
        });
        let mut their_third = other.third.packed().iter();
        for_each_entry(&mut self.third, |entry, i, j, k| {
            let added =
                their_third.next().map_or(0.0, |sum| sum * theirs[i] * theirs[j] * theirs[k]);
            *entry = *entry * own[i] * own[j] * own[k] + added;
        });
        let weight = self.weight + other.weight;
        let (stay, come) = (self.weight / weight, other.weight / weight);
        let crossed = &their_second * stay - &own_second * come;
        add_shifted(&mut self.third, weight * stay * come * (stay - come), &crossed, &gap);
        let mut second = own_second + their_second;
        second.ger(weight * stay * come, &gap, &gap, 1.0);
        Self { units, weight, mean: mean + gap * come, second, third: self.third }.within_range()
    }
}

/// Adds `cubes·v⊗v⊗v` and the three arrangements of `matrix⊗v`: what moving the origin adds to a
/// third moment.
fn add_shifted(third: &mut Tensor, cubes: f64, matrix: &Matrix, v: &Vector) {
    for_each_entry(third, |entry, i, j, k| {
        let mixed = matrix[(k, j)] * v[i] + matrix[(k, i)] * v[j] + matrix[(j, i)] * v[k];
        *entry += mixed + cubes * v[i] * v[j] * v[k];
    });
}
