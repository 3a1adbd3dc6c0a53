//! What the caller asks of the default route.

use crate::base::limits::MAX_RANK;
use crate::base::{Error, ErrorKind, Matrix, Options, Result, Start};
use crate::tensor::packed_len;

/// The rank is chosen up to this many terms for each dimension, unless "max_rank" says otherwise.
const TERMS_PER_DIMENSION: usize = 4;
/// Above this dimension it also leaves a quarter of the equations over: the last ranks before every
/// tensor fits are the slowest, and the least likely.
const SMALL_DIM: usize = 12;

fn default_max_rank(dim: usize) -> usize {
    let most = MAX_RANK.min(TERMS_PER_DIMENSION * dim);
    if dim > SMALL_DIM { most.min(3 * packed_len(dim) / (4 * dim)) } else { most }
}

/// The options of the default route, checked against the tensor.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `None` chooses.
    pub rank: Option<usize>,
    /// The most terms that the answer may have.
    pub most: usize,
    pub tolerance: Option<f64>,
    pub attempts: Option<usize>,
    pub start: Option<&'a Matrix>,
}

impl<'a> Request<'a> {
    pub fn new(dim: usize, rank: usize, options: &'a Options) -> Result<Self> {
        let start = match &options.start {
            Some(Start::Components(start)) => Some(start),
            _ => None,
        };
        let rank = if rank == 0 { start.map_or(0, Matrix::ncols) } else { rank };
        if let Some(start) = start {
            let (rows, count) = start.shape();
            if rows != dim || count > rank {
                let cause = format!(
                    "the start has {count} components of dimension {rows}, but at most {rank} of \
                     dimension {dim} are needed"
                );
                return Err(Error::new(ErrorKind::InvalidOption, cause));
            }
            Error::check_finite(start.as_slice(), "the start")?;
        }
        let rank = Some(rank).filter(|&rank| rank > 0);
        let most = rank.or(options.max_rank).unwrap_or_else(|| default_max_rank(dim));
        let start = start.filter(|start| start.ncols() > 0);
        Ok(Self { rank, most, tolerance: options.tolerance, attempts: options.trials, start })
    }
}
