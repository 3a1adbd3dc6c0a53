# The accumulator of the first three moments. It is a value: adding rows gives a new one.

moments <- function(x, weights = NULL, ...) {
  rows <- as_rows(x, weights)
  new_moments(run("add_moments", list(rows = rows, options = as_options(list(...)))), rows$names)
}

add_rows <- function(moments, x, weights = NULL, ...) {
  if (is.null(moments)) {
    return(moments(x, weights, ...))
  }
  check_moments(moments, "moments")
  rows <- as_rows(x, weights, moments$names)
  arguments <- list(bytes = moments$bytes, rows = rows, options = as_options(list(...)))
  names <- if (is.null(moments$names)) rows$names else moments$names
  new_moments(run("add_moments", arguments), names)
}

merge.tercet_moments <- function(x, y, ...) {
  check_moments(y, "y")
  if (needs_matching(x$names, y$names)) {
    refuse("one accumulator has the columns ", quoted(x$names), ", the other ", quoted(y$names))
  }
  parts <- run("merge_moments", list(bytes = x$bytes, other = y$bytes))
  new_moments(parts, if (is.null(x$names)) y$names else x$names)
}

new_moments <- function(parts, names = NULL) {
  if (!is.null(parts$mean)) names(parts$mean) <- names
  parts["covariance"] <- list(named_matrix(parts$covariance, names, names))
  structure(c(parts, list(names = names)), class = "tercet_moments")
}

check_moments <- function(x, name) {
  if (!inherits(x, "tercet_moments")) refuse("`", name, "` must come from moments()")
}

refuse_weights <- function(weights) {
  if (!is.null(weights)) refuse("an accumulator takes `weights` when rows are added to it")
}

nobs.tercet_moments <- function(object, ...) {
  object$n
}

print.tercet_moments <- function(x, digits = default_digits(), ...) {
  cat("Moments of ", counted(x$n, "row"), " with ", counted(x$d, "column"), "\n", sep = "")
  if (!is.null(x$mean)) print_part("Mean", x$mean, digits)
  invisible(x)
}
