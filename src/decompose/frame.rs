//! Bases in which a tensor is easier to decompose.
//!
//! The terms of an exact tensor follow any change of basis. So compress to the span of the slices,
//! and change the basis until the Gram matrix of the unfolding is near a multiple of the identity:
//! that opens nearly parallel terms out, and undoes a badly scaled basis.

use super::problem::{Target, Work};
use crate::base::{Control, Matrix, Result, Vector};
use crate::linalg::{SymmetricEigen, multiply, transposed};
use crate::tensor::Tensor;

/// Eigenvalues of a Gram matrix below this share of the largest have lost too many digits. Then
/// those below the second share are found again; the others leak nothing but rounding into them.
const LOST: f64 = 1e-11;
const RESOLVED: f64 = 1e-3;
/// Directions that hold less than this share of the squared norm hold rounding error.
const EMPTY: f64 = 1e-26;
/// A fall by this factor from one eigenvalue to the next may be the step from signal to noise.
const GAP: f64 = 8.0;
/// A tensor is balanced when its eigenvalues span less than this factor.
const BALANCED: f64 = 4.0;
/// Balancing colours the noise, so a tensor as even as one of random terms is left as it is.
const WORTH_BALANCING: f64 = 12.0;
const BALANCING_STEPS: usize = 12;
/// −1/6 balances independent terms in one step and −1/2 one weak axis; beyond −1/3 steps oscillate.
const BALANCING_POWER: f64 = -0.23;
/// Axes whose largest entries differ by more than this factor are in different units.
const UNEVEN_AXES: f64 = 1e3;
const EQUILIBRATING_STEPS: usize = 60;

/// The directions that the slices span, the strongest first, and the squared norm along each.
pub struct Span {
    axes: Matrix,
    energies: Vec<f64>,
}

impl Span {
    pub fn new(target: &Target, control: &Control) -> Result<Self> {
        let whole = SymmetricEigen::new(&target.tensor.unfolding_gram(None, control)?)?;
        let (mut axes, mut energies) = (whole.vectors, whole.values.as_slice().to_vec());
        let (dim, mut first) = (target.dim(), 0);
        while energies[first] > EMPTY && energies[dim - 1] < LOST * energies[first] {
            first +=
                energies[first..].partition_point(|&energy| energy > RESOLVED * energies[first]);
            let weak = axes.columns_range(first..).into_owned();
            let tail = SymmetricEigen::new(&target.tensor.unfolding_gram(Some(&weak), control)?)?;
            axes.columns_range_mut(first..).copy_from(&multiply(&weak, &tail.vectors));
            energies[first..].copy_from_slice(tail.values.as_slice());
        }
        energies.truncate(energies.iter().take_while(|&&energy| energy > EMPTY).count());
        Ok(Self { axes, energies })
    }

    pub fn dim(&self) -> usize {
        self.energies.len()
    }

    /// The number of directions above the last wide gap, if there is one.
    pub fn signal_dim(&self) -> Option<usize> {
        self.energies.windows(2).rposition(|pair| pair[0] > GAP * pair[1]).map(|last| last + 1)
    }
}

/// A tensor in another basis, with the maps that take terms there and back.
pub struct Frame {
    pub target: Target,
    forward: Matrix,
    back: Matrix,
}

impl Frame {
    /// The balanced tensor in the first `dim` directions of `span`. `None` if `original` is it.
    pub fn new(
        original: &Target,
        span: &Span,
        dim: usize,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let mut energies = span.energies[..dim].to_vec();
        let is_balanced = |energies: &[f64]| energies[0] < BALANCED * energies[dim - 1];
        if dim == original.dim() && energies[0] < WORTH_BALANCING * energies[dim - 1] {
            return Ok(None);
        }
        let mut axes = span.axes.columns(0, dim).into_owned();
        let mut back = Matrix::identity(original.dim(), original.dim());
        let (mut forward, mut latest) = (back.clone(), None::<Target>);
        for _ in 0..BALANCING_STEPS {
            let floor = EMPTY.max(if latest.is_some() { 1e-14 * energies[0] } else { 0.0 });
            let stretch = |energy: &f64| energy.max(floor).powf(BALANCING_POWER);
            let stretches = Vector::from_iterator(dim, energies.iter().map(stretch));
            let step = multiply(&Matrix::from_diagonal(&stretches), transposed(&axes));
            let source = &latest.as_ref().unwrap_or(original).tensor;
            let (target, length) = Target::new(source.change_basis(&step, work.control)?);
            let undo = multiply(&axes, &Matrix::from_diagonal(&stretches.map(|s| length / s)));
            (forward, back) = (multiply(&step, &forward) / length, multiply(&back, &undo));
            let gram = SymmetricEigen::new(&target.tensor.unfolding_gram(None, work.control)?)?;
            (axes, energies, latest) =
                (gram.vectors, gram.values.as_slice().to_vec(), Some(target));
            if is_balanced(&energies) || work.must_stop() {
                break;
            }
        }
        // The change of basis magnifies the rounding error of the original's entries.
        let magnified = (forward.norm_squared() / original.dim() as f64).powi(3);
        Ok(latest.map(|Target { tensor, exact_loss }| {
            let exact_loss = (1e-30 * magnified).clamp(exact_loss, 1e-8);
            Self { target: Target { tensor, exact_loss }, forward, back }
        }))
    }

    /// The tensor with its axes in like units. `None` if they already are.
    pub fn equilibrated(original: &Target) -> Result<Option<Self>> {
        if spread(&original.tensor.largest_by_axis()) < UNEVEN_AXES {
            return Ok(None);
        }
        let mut tensor: Tensor = original.tensor.try_clone()?;
        let mut units = Vector::from_element(original.dim(), 1.0);
        for _ in 0..EQUILIBRATING_STEPS {
            let sizes = tensor.largest_by_axis();
            if spread(&sizes) < BALANCED {
                break;
            }
            let factor = |&size: &f64| if size > 0.0 { size.cbrt().recip() } else { 1.0 };
            let factors: Vec<f64> = sizes.iter().map(factor).collect();
            tensor.scale_axes(&factors);
            units.iter_mut().zip(&factors).for_each(|(unit, factor)| *unit /= factor);
        }
        let (target, length) = Target::new(tensor);
        let [forward, back] = [-1, 1].map(|power| units.map(|unit| (unit * length).powi(power)));
        let [forward, back] = [forward, back].map(|diagonal| Matrix::from_diagonal(&diagonal));
        Ok(Some(Self { target, forward, back }))
    }

    pub fn bring(&self, terms: &Matrix) -> Matrix {
        multiply(&self.forward, terms)
    }

    pub fn take_back(&self, terms: &Matrix) -> Matrix {
        multiply(&self.back, terms)
    }
}

/// The ratio of the largest size to the smallest that is not zero.
fn spread(sizes: &[f64]) -> f64 {
    let positive = sizes.iter().copied().filter(|&size| size > 0.0);
    positive.clone().fold(0.0, f64::max) / positive.fold(f64::INFINITY, f64::min)
}
