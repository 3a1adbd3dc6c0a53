//! The tuning constants of blind deconvolution. Distances are in noise deviations.

// Rows.

/// The sample on which starts are made and judged. A component of weight 0.1% has 16 rows in it.
pub const SAMPLE_ROWS: usize = 16_384;
pub const ROWS_PER_COLUMN: usize = 40;
/// Bounds the memory of a sample with very many columns.
pub const SAMPLE_ELEMENTS: usize = 1 << 24;
/// The rows that estimate variances: enough for standard errors within about 4%.
pub const REFERENCE_ROWS: usize = 6144;
pub const LEAST_CLASS_ROWS: usize = 256;
/// A far row is kept up to this many times as often as a near one.
pub const MOST_INTEREST: f64 = 16.0;
/// Below these, no large-sample statement holds.
pub const LEAST_ROWS: usize = 100;
pub const ROWS_PER_UNKNOWN: usize = 5;
/// The centres times one more than the dimension of their span. The work grows as its cube.
pub const MAX_UNKNOWNS: usize = 2800;

// The span.

/// With this few columns, or this few more than centres, the phases are fitted in all of them. That
/// costs little, tests every direction, and lets a start leave its own span.
pub const WHOLE_DIMENSIONS: usize = 8;
pub const SPARE_DIMENSIONS: usize = 2;
/// Centres this far apart label nearly every row rightly.
pub const LABELLED_DISTANCE: f64 = 5.0;
/// Of the noise, as a share of the rows' variance. Keeps rows without noise finite.
pub const LEAST_VARIANCE: f64 = 1e-10;
pub const SCATTER_ROUNDS: usize = 2;
/// A stray's squared distance is this many times the upper quartile.
pub const STRAY_DISTANCE: f64 = 16.0;
/// A class differs from the rest when a variance departs from theirs by this many times what
/// chance gives, with this margin for noise whose shape depends on its size.
pub const STANDS_OUT: f64 = 1.5;
pub const SHAPE_MARGIN: f64 = 0.05;

// Frequencies.

/// In radians for each deviation. Gaussian noise leaves 14% of the amplitude there.
pub const HIGHEST_FREQUENCY: f64 = 2.0;
/// Radians between two centres: a turn and a half separates them as well as more would.
pub const MOST_PHASE_BETWEEN: f64 = 10.0;
/// One round of frequencies in so many is not held to that.
pub const HIGH_ONCE_IN: usize = 5;
/// The lowest frequency, as a share of the highest.
pub const LOWEST_SHARE: f64 = 0.2;
/// How far a frequency leans away from the line between two centres, which shows their other
/// coordinates.
pub const STRAY_FROM_LINE: f64 = 0.5;
/// Equations for each unknown, and the number beyond which there are only the least for each. Ten
/// come within 3% of the precision of any number, and four within about 20%.
pub const FINAL_EQUATIONS: (usize, usize) = (10, 1000);
pub const SAMPLE_EQUATIONS: (usize, usize) = (5, 400);
pub const LEAST_PER_UNKNOWN: usize = 3;
pub const LEAST_EQUATIONS: usize = 96;
/// Equations for the coordinates outside the span.
pub const CROSSED_PER_CENTRE: usize = 6;

// Solving.

/// Of the gamma law that mixes the working noise's variance: a kurtosis of 3.6.
pub const WORKING_SHAPE: i32 = 5;
/// Nearby frequencies are almost dependent; weights that exploit that would trust the working law.
pub const RIDGE: f64 = 1e-3;
/// Few rows get a larger ridge, this many over their number. Finer weights would lean on slopes that
/// are mostly sampling noise, which costs precision and makes the standard errors too small.
pub const RIDGE_ROWS: f64 = 1000.0;
pub const FIRST_DAMPING: f64 = 1e-5;
pub const MOST_DAMPING: f64 = 1e8;
pub const MOST_STEPS: usize = 40;
/// In χ². The step after one that gains so little would move far less than a standard error.
pub const NEGLIGIBLE_GAIN: f64 = 0.1;
/// Of the misfit, for a model that does not fit.
pub const NEGLIGIBLE_SHARE: f64 = 1e-4;
/// After a smaller move, the span and the frequencies were as good as new ones would be.
pub const SETTLED_MOVE: f64 = 0.5;
pub const SAMPLE_ROUNDS: usize = 4;
pub const FINAL_ROUNDS: usize = 3;

/// Under a misfit, the asymmetry that the weights allow for, as a multiple of that which is seen.
pub const ASYMMETRY_ALLOWANCE: f64 = 30.0;
/// To compare solutions that do not fit, the noise may be as asymmetric as a sample of this size.
pub const SKEW_OF_ROWS: f64 = 10.0;

// The test.

/// Low, because a rejection withholds the standard errors and starts a search.
pub const TEST_LEVEL: f64 = 1e-4;
/// Keeps the equations of the test under 2% of the rows that estimate their covariance.
pub const ROWS_PER_CONTRAST: usize = 50;
pub const LEAST_CONTRASTS: usize = 8;
pub const MOST_CONTRASTS: usize = 64;
/// A combination of equations that rests on fewer rows is not normal, so the ridge hides it.
pub const CONTRAST_SUPPORT: f64 = 50.0;
/// The far rows that the sample may have missed, and the number that give their own covariance.
pub const UNSEEN_STRAYS: f64 = 3.0;
pub const MANY_STRAYS: f64 = 200.0;

// Refusals.

/// The standard error in the worst direction, beyond which it is no longer an honest one.
pub const MOST_UNCERTAINTY: f64 = 0.15;
/// The rows times the squared turn of a change, over its squared size, beyond which it needs no
/// test. Two equal weights reach it about once in 20,000 samples.
pub const PLAIN_TURN: f64 = 12.0;
/// The share of a variance that stands for what those tests leave out.
pub const CHANGE_RIDGE: f64 = 0.03;
/// The changes of the signal that are tested for turning no phase.
pub const WEAK_CHANGES: usize = 3;
/// Two differences between centres are not the same when they are this many standard errors apart.
pub const DISTINCT_ERRORS: f64 = 6.0;
/// The error of a centre outside the span, as a share of the least distance between centres. Beyond
/// it the span may be one that the search has made of noise.
pub const MOST_ERROR_ACROSS: f64 = 0.1;
/// Under a misfit, the answer must be determined by about this many rows, however many there are.
pub const MISFIT_ROWS: f64 = 2e4;
/// The squared ratio of each weight to its standard error. A spare centre reaches one for each
/// coordinate that it is free to choose, and more for the choice among places.
pub const LEAST_SUPPORT: f64 = 16.0;
pub const SUPPORT_PER_DIMENSION: f64 = 2.0;
/// Below this many times that, a close pair of centres is also tried as one.
pub const PLAIN_SUPPORT: f64 = 5.0;
/// With fewer rows of a class at hand, its variances are not taken from them alone.
pub const KNOWN_CLASS_ROWS: f64 = 30.0;
/// In χ²: a solution that a further step would improve this much is stuck at a boundary.
pub const UNSETTLED_GAIN: f64 = 10.0;
/// How far |φ_X| may exceed |φ_Z|: a margin, and standard errors.
pub const AMPLITUDE_SLACK: f64 = 0.02;
pub const AMPLITUDE_ERRORS: f64 = 6.0;
/// These only choose the wording of a refusal: the distance of two centres that are one, and the
/// share of the mean weight that is none.
pub const COINCIDENT_DISTANCE: f64 = 1.0;
pub const SPARE_SHARE: f64 = 0.05;

// The search.

/// The shares of the Gaussian fit's own search that the first start gets, and a later one.
pub const GAUSSIAN_EFFORT: f64 = 0.1;
pub const SECOND_EFFORT: f64 = 0.5;
/// A given start may spread this many times as far as the rows do.
pub const PLAUSIBLE_SPREAD: f64 = 2.0;
/// An empty class of a start keeps this weight, from which it can grow.
pub const LEAST_START_WEIGHT: f64 = 1e-6;
/// Far rows have this many times the upper quartile of the squared lengths. They are dropped for a
/// start, in rounds, because they hide each other, for as long as this share of the rows goes.
pub const TRIMMED_LENGTH: f64 = 3.5;
pub const TRIMMING_ROUNDS: usize = 4;
pub const LEAST_TRIMMED: f64 = 0.003;
/// The rows at which a missing centre is looked for, and the most weight that it starts with.
pub const SEED_PLACES: usize = 2048;
pub const MOST_SEED_WEIGHT: f64 = 0.2;
/// A centre that is given up is averaged with a neighbour this near.
pub const SAME_CLUSTER: f64 = 4.0;
/// Of k-means from random rows.
pub const RANDOM_SWEEPS: usize = 3;
/// Multiply-adds that further starts may take when the first does not fit: a few tenths of a second.
pub const SEARCH_WORK: f64 = 4e9;
pub const LEAST_STARTS: usize = 5;
pub const MOST_STARTS: usize = 24;
/// Starts besides those, each from the best solution so far.
pub const MOST_REPAIRS: usize = 3;
/// Starts that may be taken to all the rows. Each costs a pass or more.
pub const MOST_FINALISTS: usize = 3;
/// On the sample, a move of fewer standard errors than this may be drift.
pub const DRIFT_ERRORS: f64 = 10.0;
/// Solutions this close are the same.
pub const SAME_DISTANCE: f64 = 0.5;
/// The search ends when this many starts have reached the best solution, though it does not fit.
pub const AGREEMENT: usize = 4;
/// Among solutions that do not fit, a later one must leave this many times less.
pub const CLEARLY_BETTER: f64 = 4.0;

// The third cumulant.

/// Its cost grows as the cube of the columns.
pub const MOST_CUMULANT_COLUMNS: usize = 256;
/// Directions outside the span of the centres that its test looks at.
pub const TESTED_OUTSIDE: usize = 4;
/// The rows that estimate its sampling noise.
pub const CUMULANT_ROWS: usize = 4096;
/// Algorithm 3 is preferred when the phase fit is further from it than this many times its own
/// variance: then the bias of the one exceeds the noise of the other.
pub const BIAS_OVER_NOISE: f64 = 2.0;
/// Its entries have unequal variances, so their sum of squares varies as one of fewer would.
pub const CUMULANT_FREEDOM_SHARE: f64 = 0.4;

// The count.

/// The largest that is tried, unless "max_count" says otherwise.
pub const DEFAULT_MAX_COUNT: usize = 32;
/// The starts that each count gets before it is passed over.
pub const SURVEY_STARTS: usize = 4;
/// The counts beyond one that fits that are tried as well, and their starts.
pub const LOOK_AHEAD: usize = 2;
pub const LOOK_AHEAD_STARTS: usize = 2;
/// When none fits, the counts end after this many that have not halved the misfit, nor added this
/// share of the best gain in Gaussian log-likelihood.
pub const PATIENCE: usize = 3;
pub const LITTLE_GAIN: f64 = 0.15;
/// The rows on which the Gaussian fit is asked for its count.
pub const GAUSSIAN_COUNT_ROWS: usize = 2048;
/// Gaussian clusters this far apart are not halves of one lump of noise; those of uniform noise
/// are 3.5 apart.
pub const PLAIN_CLUSTERS: f64 = 4.0;
/// Those are looked for with up to this many centres, each of at least this weight.
pub const PLAIN_COUNT: usize = 4;
pub const PLAIN_WEIGHT: f64 = 0.1;

// The result.

/// The covariance that the centres leave of the total is trusted within this factor of the scatter
/// about them. Beyond it, the rounding or the errors of very distant centres have swamped it.
pub const COVARIANCE_FACTOR: f64 = 2.0;
/// Centres this far apart leave no doubt about the labels.
pub const SEPARATED: f64 = 8.0;
