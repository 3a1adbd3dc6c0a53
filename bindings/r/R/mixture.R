# A mixture is a plain list. Its `bytes` are the model that the library works with; the other
# elements describe it.

new_mixture <- function(parts, names = NULL, about = NULL) {
  as_means <- function(columns) named_matrix(t(columns), NULL, names)
  errors <- if (!is.null(parts$mean_errors)) {
    list(
      weights = parts$weight_errors, means = as_means(parts$mean_errors),
      covariance = named_matrix(parts$covariance_errors, names, names)
    )
  }
  if (!is.null(parts$background)) names(parts$background) <- c("weight", "log_density")
  mixture <- list(
    call = about$call, k = length(parts$weights), d = nrow(parts$means),
    weights = parts$weights, means = as_means(parts$means),
    covariance = named_matrix(parts$covariance, names, names), background = parts$background,
    errors = errors, diagnostics = parts$diagnostics, seed = about$seed, bytes = parts$bytes
  )
  class(mixture) <- "tercet_mixture"
  mixture
}

# Adds the rows that were fitted, which are shared with the caller, and their results.
with_rows <- function(mixture, rows, options) {
  data <- if (is.raw(rows$values)) raw_rows(rows$values, rows$type, rows$d) else rows$values
  about_rows <- list(data = data, row_weights = rows$weights, na.action = rows$omitted)
  options$progress <- FALSE
  results <- row_results(mixture, rows, options)
  `class<-`(c(unclass(mixture), about_rows, results), "tercet_mixture")
}

# The rows that a fit keeps.
fitted_rows <- function(mixture, otherwise) {
  if (is.null(mixture[["data"]])) refuse("this mixture keeps no rows, so give ", otherwise)
  rows <- as_rows(mixture[["data"]], mixture[["row_weights"]])
  rows$omitted <- mixture[["na.action"]]
  rows
}

# The same fit with another model.
with_model <- function(mixture, parts, options = list()) {
  changed <- new_mixture(parts, colnames(mixture$means), mixture)
  if (is.null(mixture[["data"]])) changed else with_rows(changed, fitted_rows(mixture), options)
}

check_mixture <- function(object) {
  if (!inherits(object, "tercet_mixture")) refuse("`object` must be a mixture")
}

gaussian_mixture <- function(weights, means, covariance, background = NULL) {
  weights <- as_doubles(weights, "weights")
  means <- as_centres(means, "means", length(weights))
  covariance <- as_double_matrix(covariance, "covariance")
  if (!is.null(background)) {
    background <- as_doubles(background, "background")
    if (length(background) != 2L) refuse("`background` must be a weight and a log-density")
  }
  parts <- run("new_mixture", list(
    weights = weights, means = t(means), background = background,
    covariance = check_shape(covariance, "covariance", rep(ncol(means), 2L))
  ))
  new_mixture(parts, colnames(means), list(call = match.call()))
}

# One centre in each row.
as_centres <- function(x, name, count, wanted = NULL) {
  if (inherits(x, "tercet_mixture")) x <- x$means
  if (count == 1L && is.vector(x, "numeric")) x <- t(x)
  centres <- as_doubles(rows_matrix(memory_rows(x, wanted = wanted)), name)
  if (nrow(centres) != count) {
    refuse("`", name, "` must have one row for each of the ", counted(count, "component"))
  }
  centres
}

reorder.tercet_mixture <- function(x, reference, ...) {
  centres <- as_centres(reference, "reference", x$k, colnames(x$means))
  with_model(x, run("reorder_mixture", list(bytes = x$bytes, reference = t(centres))))
}

discriminant <- function(object) {
  check_mixture(object)
  axes <- run("discriminant", list(bytes = object$bytes))
  names(axes$centre) <- colnames(object$means)
  axis_names <- axis_names(length(axes$separations))
  axes$directions <- named_matrix(axes$directions, colnames(object$means), axis_names)
  axes
}

axis_names <- function(count) {
  sprintf("LD%d", seq_len(count))
}
