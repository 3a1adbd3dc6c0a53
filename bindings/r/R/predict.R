# Results for each row.

predict.tercet_mixture <- function(object, newdata, type = "all", ...) {
  type <- as_choice(type, "type", c("all", names(score_jobs)))
  options <- as_options(list(...))
  rows <- if (missing(newdata)) fitted_rows(object, "`newdata`") else new_rows(object, newdata)
  if (type != "all") {
    return(padded(score_rows(object, rows, type, options), rows))
  }
  labels <- score_rows(object, rows, "classification", options)
  lapply(row_results(object, rows, options, labels), padded, rows)
}

fitted.tercet_mixture <- function(object, ...) {
  predict(object, type = "denoised", ...)
}

residuals.tercet_mixture <- function(object, ...) {
  rows <- fitted_rows(object, "rows to predict()")
  denoised <- score_rows(object, rows, "denoised", as_options(list(...)))
  padded(rows_matrix(rows) - denoised, rows)
}

simulate.tercet_mixture <- function(object, nsim = 1, seed = NULL, ...) {
  rows <- run("simulate", list(
    bytes = object$bytes, count = as_whole(nsim, "nsim", least = 0L),
    options = seeded_options(list(seed = seed, ...))
  ))
  if (!is.null(colnames(object$means))) dimnames(rows) <- list(NULL, colnames(object$means))
  rows
}

new_rows <- function(object, newdata, weights = NULL) {
  # `x[1, ]` has lost its dimensions.
  if (object$d > 1L && length(newdata) == object$d && is.vector(newdata, "numeric")) {
    newdata <- t(newdata)
  }
  memory_rows(newdata, weights, dimnames(object$means)[[2L]])
}

# Puts back the rows that na.exclude took out.
padded <- function(result, rows) {
  if (is.null(rows$omitted)) result else napredict(rows$omitted, result)
}

score_jobs <- c(
  classification = "labels", z = "posteriors", log_density = "log_densities",
  denoised = "denoise", projection = "project"
)

# The names are set in place, before anything else refers to the result.
score_rows <- function(object, rows, type, options) {
  scores <- run(score_jobs[[type]], list(bytes = object$bytes, rows = rows, options = options))
  if (!is.matrix(scores)) {
    names(scores) <- rows$row_names
    return(scores)
  }
  columns <- switch(type,
    z = class_names(object),
    denoised = colnames(object$means),
    projection = axis_names(ncol(scores))
  )
  if (length(columns) || length(rows$row_names)) dimnames(scores) <- list(rows$row_names, columns)
  scores
}

# As in mclust, the background is class 0 and comes last.
class_names <- function(object) {
  as.character(c(seq_len(object$k), if (!is.null(object$background)) 0L))
}

# mclust's three results, each computed when it is first read.
row_results <- function(object, rows, options, classification = NULL) {
  force(options)
  classes <- class_names(object)
  by_row <- list(names = rows$row_names)
  if (is.null(classification)) {
    classification <- deferred("integer", rows$n, by_row, function() {
      score_rows(object, rows, "classification", options)
    })
  }
  shape <- list(dim = c(rows$n, length(classes)), dimnames = list(rows$row_names, classes))
  z <- deferred("double", prod(shape$dim), shape, function() score_rows(object, rows, "z", options))
  uncertainty <- deferred("double", rows$n, by_row, function() {
    1 - z[cbind(seq_len(rows$n), match(classification, as.integer(classes)))]
  })
  list(classification = classification, z = z, uncertainty = uncertainty)
}
