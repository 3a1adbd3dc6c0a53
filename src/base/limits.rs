//! The stated limits, and memory that is asked for fallibly.

use super::{Error, ErrorKind, Matrix, Result};

pub const MAX_COLUMNS: usize = 2048;
pub const MAX_COUNT: usize = 1024;
pub const MAX_RANK: usize = 4096;
pub const MAX_THREADS: usize = 1024;
/// One packed tensor; this allows 1,171 dimensions.
pub const MAX_TENSOR_BYTES: f64 = 2.0 * GIB;
/// All the memory that one call may plan to use.
pub const MAX_WORKSPACE_BYTES: f64 = 16.0 * GIB;

const GIB: f64 = (1u64 << 30) as f64;
/// The packing buffers of the matrix products, and small allocations that no estimate counts.
const HEADROOM_BYTES: usize = 8 << 20;

/// Refuses a `value`, which the message calls `name`, above `limit`.
pub fn at_most(value: usize, limit: usize, name: &str) -> Result<usize> {
    if value > limit {
        let cause = format!("{name} is {value}, above the limit of {limit}");
        return Err(Error::new(ErrorKind::LimitExceeded, cause));
    }
    Ok(value)
}

/// Refuses a need for more than `limit` bytes.
pub fn bytes_at_most(bytes: f64, limit: f64, purpose: &str) -> Result<()> {
    if bytes > limit {
        let (bytes, limit) = (in_units(bytes), in_units(limit));
        let cause = format!("{purpose} would need {bytes} of memory, above the limit of {limit}");
        return Err(Error::new(ErrorKind::LimitExceeded, cause));
    }
    Ok(())
}

/// Checks, before a job starts, that `doubles` numbers of workspace are allowed and can be had.
///
/// The matrix libraries abort when an allocation fails, so a job asks once for the peak of its
/// many temporaries here.
pub fn require_workspace(doubles: f64, purpose: &str) -> Result<()> {
    let bytes = 8.0 * doubles;
    bytes_at_most(bytes, MAX_WORKSPACE_BYTES, purpose)?;
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(bytes as usize + HEADROOM_BYTES).map_err(|_| exhausted(bytes))?;
    std::hint::black_box(&probe);
    Ok(())
}

/// An empty vector with room for `len` elements.
pub fn reserved<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| exhausted(len as f64 * size_of::<T>() as f64))?;
    Ok(values)
}

/// Makes room for `more` elements.
#[inline]
pub fn grow<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| exhausted(2.0 * size_of_val(&values[..]) as f64))
}

pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = reserved(len)?;
    values.resize(len, value);
    Ok(values)
}

pub fn zeros<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    filled(len, T::default())
}

pub fn copied<T: Clone>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = reserved(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

pub fn zero_matrix(rows: usize, columns: usize) -> Result<Matrix> {
    Ok(Matrix::from_vec(rows, columns, zeros(rows.saturating_mul(columns))?))
}

pub fn exhausted(bytes: f64) -> Error {
    let cause = format!("out of memory: could not allocate {}", in_units(bytes));
    Error::new(ErrorKind::OutOfMemory, cause)
}

fn in_units(bytes: f64) -> String {
    if bytes >= GIB {
        format!("{:.1} GiB", bytes / GIB)
    } else {
        format!("{:.1} MiB", bytes / GIB * 1024.0)
    }
}
