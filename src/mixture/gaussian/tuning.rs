//! The tuning constants of the Gaussian fit. Log-likelihoods are for each row unless they say
//! "total", and distances are squared noise deviations.

// The covariance, in the frame where the rows' own is I.

/// Added to the diagonal, so that a collapsed fit stays finite. Far above the rounding of the sums.
pub const RIDGE: f64 = 1e-11;
/// Above this signal-to-noise ratio, the covariance is summed from the residuals.
pub const SHARP: f64 = 1e6;
/// Above this one, the rows are examined for a collapse.
pub const SUSPECT_SHARP: f64 = 1e9;
/// A variance below this is rounding: the fit has collapsed.
pub const COLLAPSED_VARIANCE: f64 = 1e-20;

// Climbing.

/// Pairs of steps and gradients that the quasi-Newton method remembers.
pub const MEMORY: usize = 10;
/// The total gain that may be left: the parameters are then within 0.02 standard errors.
pub const FINAL_TOTAL_GAIN: f64 = 2e-4;
/// The most that may be left for each row, however few they are.
pub const FINAL_GAIN: f64 = 1e-7;
pub const FINAL_PASSES: usize = 2000;
/// Candidates are compared when this total gain is left.
pub const SEARCH_TOTAL_GAIN: f64 = 0.02;
pub const SEARCH_PASSES: usize = 60;
/// A candidate that has beaten the best climbs on, lest it be on its way to a collapse.
pub const POLISH_PASSES: usize = 200;
/// For a model with spare components, which only has to show which ones to keep.
pub const WIDE_PASSES: usize = 8;

// Samples.

/// The first sample has this many rows, or more for many columns and components.
pub const FIRST_ROWS: usize = 1536;
pub const ROWS_PER_DIMENSION: usize = 40;
pub const STAGE_GROWTH: usize = 4;
/// Gives a component of weight 0.1% about 30 rows.
pub const LAST_ROWS: usize = 32_768;
/// Bounds the memory of a sample with very many columns.
pub const SAMPLE_ELEMENTS: usize = 1 << 24;

// The search.

/// A fit is plainly the best when its least component is worth this many times what further
/// components would add, and what chance alone would.
pub const DECISIVE_RATIO: f64 = 4.0;
/// Attempts that run side by side. Fixed, so that the threads do not change the answer.
pub const BATCH: usize = 4;
/// Multiply-adds that any doubtful fit may spend, a few milliseconds: many starts on small data.
pub const BASE_WORK: f64 = 3e8;
/// Fewer rows than this have few partitions, and get less.
pub const BASE_ROWS: f64 = 32.0;
/// Passes over the sample that it may spend besides.
pub const BUDGET_PASSES: f64 = 150.0;
/// The multiply-adds that the small matrices of one step are worth.
pub const STEP_WORK: f64 = 4e4;
/// With fewer rows for each dimension, a row holds its own class in place, and rows are also moved
/// one by one, where a sweep takes no more than this many multiply-adds.
pub const SCARCE_ROWS: usize = 20;
pub const EXCHANGE_WORK: f64 = 2e6;
/// With this many dimensions for each component, the columns' hints are tried when the first start
/// is in doubt, and from this rank on in any case.
pub const HINTED_RANK_RATIO: usize = 3;
pub const ALWAYS_HINTED_RANK: usize = 40;
/// The search ends early when this many fresh starts have reached the best fit.
pub const AGREEMENT: usize = 4;

// Choosing the count.

/// The share of the usual search that each count gets; the chosen one then gets all of it.
pub const SURVEY_EFFORT: f64 = 0.25;
/// The total gain that may be left in a score: little beside the penalty of one parameter.
pub const SURVEY_TOTAL_GAIN: f64 = 0.1;
pub const SURVEY_PASSES: usize = 30;
/// The total gain for which an earlier count is fitted again.
pub const MENDING_TOTAL_GAIN: f64 = 2.0;
/// Unless the caller sets the range, each component has this many rows beyond the covariance's.
pub const ROWS_PER_CHOSEN: usize = 4;
/// Counts that are tried beyond the best, and beyond a cliff while BIC still falls.
pub const PATIENCE: usize = 3;
pub const SHAPE_PATIENCE: usize = 7;
/// The look beyond a plateau has this many times the chosen count, within this range.
pub const PROBE_FACTOR: usize = 4;
pub const PROBE_COUNTS: std::ops::RangeInclusive<usize> = 20..=150;
/// A cliff is a gain this many times every later one, and this many times BIC's penalty.
pub const CLIFF_RATIO: f64 = 6.0;
pub const CLIFF_PENALTIES: f64 = 5.0;
/// What the first count is taken to gain, so that a lone cluster with heavy tails is a cliff.
pub const FIRST_GAIN: f64 = 0.1;
/// This many fading gains after a cliff are the shape of the noise.
pub const SHAPE_RUN: usize = 3;
/// So are fewer, if they are this small and leave two centres within 1.5 deviations.
pub const NEGLIGIBLE_GAIN: f64 = 1e-3;
pub const BLURRED_DISTANCE: f64 = 2.25;

// Glitches.

pub const GLITCH_DISTANCE: f64 = 2500.0;
pub const GLITCH_SHARE: f64 = 1e-3;
/// Glitches inflate the covariance that measures them, but a share of 0.1% cannot hide inside
/// 26 deviations. A power of two, as the tally of distances needs.
pub const SUSPECT_DISTANCE: f64 = 512.0;
/// A tiny component this far from the others may be a glitch that has made two clusters merge.
pub const STRAY_DISTANCE: f64 = 128.0;
/// Each round uncovers glitches that larger ones had masked.
pub const GLITCH_ROUNDS: usize = 8;
/// A cluster that would have had this many rows in the sample has not been overlooked.
pub const SEEN_ROWS: f64 = 6.0;

// The background.

pub const FIRST_BACKGROUND_WEIGHT: f64 = 0.1;
pub const BACKGROUND_ROUNDS: usize = 200;
/// While a round gains this much, the clusters are searched for again.
pub const BACKGROUND_SEARCH_GAIN: f64 = 1e-3;

// The result.

/// The spreads clearly differ when separate covariances would gain this much beyond chance. Two
/// equal clusters whose deviations differ by half reach it.
pub const UNEQUAL_SPREAD_GAIN: f64 = 0.035;
