//! Blind deconvolution.

use super::model::Mixture;
use super::third_order;
use crate::base::{Options, Result};
use crate::passes::Source;

/// The centres and weights of a discrete signal under unknown noise. A `count` of 0 chooses.
pub fn deconvolve(source: &mut Source, count: usize, options: &Options) -> Result<Mixture> {
    third_order::from_rows(source, count, options)
}
