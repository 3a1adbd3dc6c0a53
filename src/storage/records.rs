//! What is stored of each kind of value. The order and the types of these fields are the format:
//! any change to them needs a new version.

use serde::{Deserialize, Serialize};

use super::fields::{Doubles, NamedValues};
use super::{Kind, Stored};
use crate::base::Result;
use crate::decompose::Decomposition;
use crate::mixture::model::{Background, Mixture, Parameters, StandardErrors};
use crate::moments::{CentralSums, Moments};
use crate::samples::Units;
use crate::tensor::Tensor;

#[derive(Serialize, Deserialize)]
pub struct TensorRecord<'a> {
    dim: u32,
    #[serde(borrow)]
    packed: Doubles<'a>,
}

impl Stored for Tensor {
    const KIND: Kind = Kind::Tensor;
    type Record<'a> = TensorRecord<'a>;

    fn to_record(&self) -> TensorRecord<'_> {
        TensorRecord { dim: self.dim() as u32, packed: self.packed().into() }
    }

    fn from_record(record: TensorRecord) -> Result<Self> {
        record.packed.tensor(record.dim)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct MomentsRecord<'a> {
    dim: u32,
    weight: f64,
    shift: Doubles<'a>,
    scale: Doubles<'a>,
    mean: Doubles<'a>,
    second: Doubles<'a>,
    third: Doubles<'a>,
}

impl Stored for Moments {
    const KIND: Kind = Kind::Moments;
    type Record<'a> = MomentsRecord<'a>;

    fn to_record(&self) -> MomentsRecord<'_> {
        let CentralSums { units, weight, mean, second, third } = self.sums();
        MomentsRecord {
            dim: self.dim() as u32,
            weight: *weight,
            shift: units.shift.as_slice().into(),
            scale: units.scale.as_slice().into(),
            mean: mean.as_slice().into(),
            second: second.as_slice().into(),
            third: third.packed().into(),
        }
    }

    fn from_record(record: MomentsRecord) -> Result<Self> {
        Self::from_sums(CentralSums {
            units: Units { shift: record.shift.values()?, scale: record.scale.values()? },
            weight: record.weight,
            mean: record.mean.vector()?,
            second: record.second.matrix(record.dim, record.dim, "the second moment")?,
            third: record.third.tensor(record.dim)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct DecompositionRecord<'a> {
    dim: u32,
    rank: u32,
    components: Doubles<'a>,
    diagnostics: NamedValues<'a>,
}

impl Stored for Decomposition {
    const KIND: Kind = Kind::Decomposition;
    type Record<'a> = DecompositionRecord<'a>;

    fn to_record(&self) -> DecompositionRecord<'_> {
        DecompositionRecord {
            dim: self.dim() as u32,
            rank: self.rank() as u32,
            components: self.components().as_slice().into(),
            diagnostics: self.diagnostics().into(),
        }
    }

    fn from_record(record: DecompositionRecord) -> Result<Self> {
        let components = record.components.matrix(record.dim, record.rank, "the components")?;
        Self::from_parts(components, record.diagnostics.diagnostics()?)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct MixtureRecord<'a> {
    dim: u32,
    count: u32,
    weights: Doubles<'a>,
    means: Doubles<'a>,
    covariance: Doubles<'a>,
    /// Its weight and its log-density.
    background: Option<(f64, f64)>,
    /// Of the weights, the means and the covariance.
    errors: Option<(Doubles<'a>, Doubles<'a>, Option<Doubles<'a>>)>,
    diagnostics: NamedValues<'a>,
}

impl Stored for Mixture {
    const KIND: Kind = Kind::Mixture;
    type Record<'a> = MixtureRecord<'a>;

    fn to_record(&self) -> MixtureRecord<'_> {
        MixtureRecord {
            dim: self.dim() as u32,
            count: self.count() as u32,
            weights: self.weights().as_slice().into(),
            means: self.means().as_slice().into(),
            covariance: self.covariance().as_slice().into(),
            background: self.background().map(|found| (found.weight, found.log_density)),
            errors: self.parameters().errors.as_ref().map(|errors| {
                let covariance = errors.covariance.as_ref().map(|errors| errors.as_slice().into());
                (errors.weights.as_slice().into(), errors.means.as_slice().into(), covariance)
            }),
            diagnostics: self.diagnostics().into(),
        }
    }

    fn from_record(record: MixtureRecord) -> Result<Self> {
        let MixtureRecord { dim, count, .. } = record;
        let errors = record.errors.map(|(weights, means, covariance)| -> Result<_> {
            let square = |errors: Doubles| errors.matrix(dim, dim, "the covariance's errors");
            Ok(StandardErrors {
                weights: weights.vector()?,
                means: means.matrix(dim, count, "the means' errors")?,
                covariance: covariance.map(square).transpose()?,
            })
        });
        let background = |(weight, log_density)| Background { weight, log_density };
        Self::try_from(Parameters {
            weights: record.weights.vector()?,
            means: record.means.matrix(dim, count, "the means")?,
            covariance: record.covariance.matrix(dim, dim, "the covariance")?,
            background: record.background.map(background),
            errors: errors.transpose()?,
            diagnostics: record.diagnostics.diagnostics()?,
        })
    }
}
