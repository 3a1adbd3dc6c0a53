//! Mergeable moment accumulators, k-statistics and whitening.
