# What the tests share. They need nothing beyond base R.

library(tercet)

outcomes <- logical()

# Each test starts from the same seed, and a warning fails it.
test <- function(name, code) {
  set.seed(1)
  code <- substitute(code)
  scope <- new.env(parent = parent.frame())
  report <- function(condition) {
    cat("FAILED: ", name, "\n  ", conditionMessage(condition), "\n", sep = "")
    FALSE
  }
  passed <- tryCatch(
    {
      eval(code, scope)
      cat("ok: ", name, "\n", sep = "")
      TRUE
    },
    skipped = function(condition) {
      cat("skipped: ", name, " (", conditionMessage(condition), ")\n", sep = "")
      TRUE
    },
    error = report,
    warning = report
  )
  outcomes <<- c(outcomes, passed)
}

skip_unless <- function(condition, reason) {
  if (!condition) stop(errorCondition(reason, class = "skipped"))
}

finish <- function() {
  if (!all(outcomes)) stop(sum(!outcomes), " of ", length(outcomes), " tests failed", call. = FALSE)
}

expect <- stopifnot

expect_close <- function(found, wanted, within) {
  label <- deparse1(substitute(found))
  if (length(found) != length(wanted)) stop(label, " has length ", length(found))
  distance <- max(abs(c(found) - c(wanted)), 0)
  if (!isTRUE(distance <= within)) stop(label, " is off by ", distance, ", over ", within)
}

# Returns the failure.
expect_refusal <- function(code, kind, pattern = "") {
  label <- deparse1(substitute(code))
  failure <- tryCatch(list(code), error = identity)
  if (!inherits(failure, "error")) stop(label, " was not refused")
  if (!inherits(failure, paste0("tercet_", kind)) || !grepl(pattern, conditionMessage(failure))) {
    stop(label, " failed as ", class(failure)[1L], ": ", conditionMessage(failure))
  }
  invisible(failure)
}

expect_output <- function(code, ...) {
  output <- paste(utils::capture.output(print(code)), collapse = " ")
  for (pattern in c(...)) if (!grepl(pattern, output)) stop("no \"", pattern, "\" in: ", output)
}

# The model alone, without the call and the names.
parameters <- function(fit) {
  lapply(unclass(fit)[c("weights", "means", "covariance")], unname)
}

expect_same_model <- function(found, wanted, within) {
  expect_close(unlist(parameters(found)), unlist(parameters(wanted)), within)
}

draw_rows <- function(rows, weights, centres, noise = stats::rnorm) {
  labels <- sample(length(weights), rows, replace = TRUE, prob = weights)
  centres[labels, , drop = FALSE] + noise(rows * ncol(centres))
}

laplace <- function(count) {
  (stats::rexp(count) - stats::rexp(count)) / sqrt(2)
}

three_weights <- c(0.5, 0.3, 0.2)
three_centres <- rbind(c(0, 0, 0), c(5, 0, 0), c(0, 4, 2))

three_clusters <- function(rows = 2000, noise = stats::rnorm) {
  draw_rows(rows, three_weights, three_centres, noise)
}

# Five centres in five columns, which three moments determine.
five_centres <- 6 * diag(5)

five_clusters <- function(rows) {
  draw_rows(rows, 2:6, five_centres)
}

as_f32 <- function(x) {
  raw_rows(writeBin(c(t(x)), raw(), size = 4L), "f32", ncol(x))
}

blocks_of <- function(x, size) {
  function(block) {
    first <- (block - 1) * size + 1
    if (first <= nrow(x)) x[first:min(block * size, nrow(x)), , drop = FALSE]
  }
}

# A recording from the folder that TERCET_RECORDINGS names.
recording <- function(name, columns) {
  path <- file.path(Sys.getenv("TERCET_RECORDINGS"), name)
  skip_unless(file.exists(path), paste("there is no", name))
  as.matrix(raw_rows(readBin(path, "raw", file.size(path)), "f32", columns))
}
