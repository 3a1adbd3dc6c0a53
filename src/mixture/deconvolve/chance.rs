//! Tail probabilities of quadratic forms in normal variables.

use std::f64::consts::TAU;

/// P(χ² > statistic), through Wilson and Hilferty's cube root.
pub fn chi_square_tail(statistic: f64, freedom: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom);
    normal_tail(((statistic / freedom).cbrt() - 1.0 + variance) / variance.sqrt())
}

/// The quantile of χ² that lies at `z` for a standard normal variable.
pub fn chi_square_quantile(z: f64, freedom: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom);
    freedom * (1.0 - variance + z * variance.sqrt()).powi(3)
}

/// Börjesson and Sundberg's approximation, good to 0.3% of the value however far out.
fn normal_tail(z: f64) -> f64 {
    let density = (-z * z / 2.0).exp() / TAU.sqrt();
    let tail = density / (0.661 * z.abs() + 0.339 * (z * z + 5.51).sqrt());
    if z > 0.0 { tail } else { 1.0 - tail }
}
