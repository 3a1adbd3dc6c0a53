# The two fits of a mixture to rows.

fit_gaussian <- function(x, k = NULL, weights = NULL, start = NULL, na.action, ...) {
  fit_mixture("fit_gaussian", x, k, weights, start, na.action, list(...), match.call())
}

deconvolve <- function(x, k = NULL, weights = NULL, start = NULL, na.action, ...) {
  fit_mixture("deconvolve", x, k, weights, start, na.action, list(...), match.call())
}

fit_mixture <- function(job, x, k, weights, start, na_action, options, call) {
  if (length(k) > 1L) {
    if (any(c("min_count", "max_count") %in% names(options))) {
      refuse("give the range of `k` once, without `min_count` or `max_count`")
    }
    options <- c(options, count_range(k))
    k <- NULL
  }
  arguments <- list(count = as_count(k, "k"), options = seeded_options(options))
  about <- list(call = call, seed = arguments$options$seed)
  if (inherits(x, "tercet_moments")) {
    refuse_weights(weights)
    if (!is.null(start)) refuse("a fit to an accumulator takes no `start`")
    return(new_mixture(run(job, c(arguments, list(moments = x$bytes))), x$names, about))
  }
  fit <- function(rows) run(job, c(arguments, list(rows = rows, start = as_start(start, rows))))
  is_default <- missing(na_action)
  if (is_default) na_action <- getOption("na.action")
  found <- fit_complete_rows(fit, as_rows(x, weights), na_action, is_default)
  mixture <- new_mixture(found$parts, found$rows$names, about)
  if (in_memory(found$rows)) with_rows(mixture, found$rows, arguments$options) else mixture
}

count_range <- function(k) {
  if (!are_whole(k, least = 1L) || any(diff(sort(k)) != 1)) {
    refuse("`k` must be a whole number, or a range without gaps such as 1:9")
  }
  list(min_count = min(k), max_count = max(k))
}

# The bytes of a mixture, or labels that count from 0.
as_start <- function(start, rows) {
  if (is.null(start)) {
    return(NULL)
  }
  if (inherits(start, "tercet_mixture")) {
    return(in_column_order(start, rows$names)$bytes)
  }
  labels <- start_labels(start)
  if (is.null(rows$omitted)) labels else labels[-rows$omitted]
}

start_labels <- function(start) {
  labels <- if (is.character(start) || is.logical(start)) factor(start) else start
  if (is.factor(labels)) labels <- as.integer(droplevels(labels))
  if (is.matrix(labels) || !is.atomic(labels) || !are_whole(labels[!is.na(labels)], least = 0L)) {
    refuse("`start` must be a mixture, as from gaussian_mixture(), or a label for each row")
  }
  as.integer(labels) - 1L # NA and the background are negative to C, which means "not known".
}

in_column_order <- function(mixture, names) {
  if (!needs_matching(colnames(mixture$means), names)) {
    return(mixture)
  }
  means <- pick_columns(mixture$means, names)
  gaussian_mixture(mixture$weights, means, mixture$covariance[names, names, drop = FALSE])
}
