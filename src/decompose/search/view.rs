//! A tensor is searched in one basis and judged in the caller's.

use crate::base::Result;
use crate::decompose::algebra;
use crate::decompose::frame::Frame;
use crate::decompose::problem::{Fit, Target, Work, above_rounding};
use crate::decompose::refine::{Effort, refine};

/// Terms from algebra that leave more than this loss were defeated by noise.
const USEFUL_LOSS: f64 = 0.1;

/// The tensor in the caller's basis, and in the basis in which it is searched if that is another.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub original: &'a Target,
    pub frame: Option<&'a Frame>,
}

impl View<'_> {
    pub fn target(&self) -> &Target {
        self.frame.map_or(self.original, |frame| &frame.target)
    }

    /// A fit of this view's tensor as a fit of the original.
    pub fn take_back(&self, fit: Fit, work: &mut Work) -> Result<Fit> {
        let Some(frame) = self.frame else { return Ok(fit) };
        Ok(refine(self.original, frame.take_back(&fit.terms), Effort::CONVERGE, work)?
            .by(fit.route))
    }

    /// The refined terms from linear algebra, at most `most`, where it gives useful ones.
    pub fn solve_directly(&self, most: usize, work: &mut Work) -> Result<Option<Fit>> {
        let target = self.target();
        let Some((terms, route)) = algebra::terms(target, most, work)? else { return Ok(None) };
        if target.residual(&terms, work.control)?.norm_squared() > USEFUL_LOSS {
            return Ok(None);
        }
        let fit = refine(target, terms, Effort::CONVERGE, work)?.by(route);
        let fit = self.take_back(fit, work)?;
        // Terms that are nearly dependent magnify rounding until it passes for a further term.
        let terms = above_rounding(&fit.terms);
        if terms.ncols() == fit.rank() {
            return Ok(Some(fit));
        }
        Ok(Some(refine(self.original, terms, Effort::CONVERGE, work)?.by(route)))
    }
}
