# Likelihood, coefficients and their standard errors.

# Only a fit that maximised the Gaussian likelihood reports it.
is_likelihood_fit <- function(object) {
  !is.null(object$diagnostics[["log_likelihood"]])
}

nobs.tercet_mixture <- function(object, ...) {
  rows <- object$diagnostics[["rows"]]
  if (is.null(rows)) refuse("this mixture was not fitted to rows", kind = "unavailable")
  rows
}

logLik.tercet_mixture <- function(object, newdata, weights = NULL, ...) {
  if (missing(newdata) && is_likelihood_fit(object)) {
    value <- object$diagnostics[["log_likelihood"]]
    count <- nobs(object)
  } else {
    rows <- if (missing(newdata)) {
      fitted_rows(object, "`newdata`")
    } else {
      new_rows(object, newdata, weights)
    }
    densities <- score_rows(object, rows, "log_density", as_options(list(...)))
    weights <- if (is.null(rows$weights)) rep(1, rows$n) else rows$weights
    value <- sum((weights * densities)[weights != 0])
    count <- sum(weights)
  }
  freedom <- if (is_likelihood_fit(object)) object$diagnostics[["degrees_of_freedom"]] else NA_real_
  structure(value, df = freedom, nobs = count, class = "logLik")
}

estimate_errors <- function(object, x, weights = NULL, ...) {
  check_mixture(object)
  options <- as_options(list(...))
  rows <- if (missing(x)) {
    if (!is.null(weights)) refuse("`weights` go with `x`; a fit keeps those of its own rows")
    fitted_rows(object, "the rows as `x`")
  } else {
    as_rows(x, weights, colnames(object$means))
  }
  parts <- run("estimate_errors", list(bytes = object$bytes, rows = rows, options = options))
  with_model(object, parts, options)
}

coef.tercet_mixture <- function(object, ...) {
  flattened(object)
}

# Weights, means, and the lower triangle of the covariance if there is one, as one named vector.
flattened <- function(parameters) {
  components <- seq_along(parameters$weights)
  columns <- column_labels(parameters$means)
  weights <- setNames(parameters$weights, sprintf("weight[%d]", components))
  means <- setNames(
    c(t(parameters$means)),
    sprintf("mean[%d,%s]", rep(components, each = length(columns)), columns)
  )
  covariance <- parameters$covariance
  if (!is.null(covariance)) {
    at <- which(lower.tri(covariance, diag = TRUE), arr.ind = TRUE)
    covariance <- covariance[at]
    names(covariance) <- sprintf("cov[%s,%s]", columns[at[, 1L]], columns[at[, 2L]])
  }
  c(weights, means, covariance)
}

column_labels <- function(means) {
  labels <- colnames(means)
  fallback <- paste0("x", seq_len(ncol(means)))
  if (is.null(labels)) fallback else ifelse(nzchar(labels), labels, fallback)
}

confint.tercet_mixture <- function(object, parm, level = 0.95, ...) {
  level <- as_level(level)
  errors <- flattened(standard_errors(object, ...))
  chosen <- setNames(seq_along(errors), names(errors))
  if (!missing(parm)) chosen <- chosen[parm]
  if (anyNA(chosen)) refuse("`parm` must pick from the coefficients that have standard errors")
  tails <- c(1 - level, 1 + level) / 2
  bounds <- coef(object)[chosen] + outer(errors[chosen], qnorm(tails))
  colnames(bounds) <- paste(format(100 * tails, trim = TRUE, digits = 3L), "%")
  bounds
}

standard_errors <- function(object, ...) {
  if (!is.null(object$errors)) {
    return(object$errors)
  }
  if (!is_likelihood_fit(object)) {
    refuse(
      "this mixture has no standard errors: it was built from parameters, or fitted to moments, ",
      "or is a deconvolution whose model does not fit",
      kind = "unavailable"
    )
  }
  if (is.null(object[["data"]])) {
    refuse("this fit keeps no rows: call estimate_errors(fit, rows) first", kind = "unavailable")
  }
  estimate_errors(object, ...)$errors
}
