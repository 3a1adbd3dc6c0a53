# How mixtures and decompositions describe themselves.

# print() stays short; summary() shows everything.
max_printed_rows <- 12L
max_printed_columns <- 8L

default_digits <- function() {
  max(3L, getOption("digits") - 3L)
}

print_part <- function(title, value, digits) {
  cat("\n", title, ":\n", sep = "")
  print(value, digits = digits)
}

print_corner <- function(table, digits) {
  shown <- pmin(dim(table), c(max_printed_rows, max_printed_columns))
  cat("\n")
  print(table[seq_len(shown[1L]), seq_len(shown[2L]), drop = FALSE], digits = digits)
  if (any(shown < dim(table))) cat("... see summary() for the rest\n")
}

print_notes <- function(notes) {
  if (length(notes)) writeLines(c("", strwrap(paste("Note:", notes), exdent = 2L)))
}

# Whatever single values the library reported.
print_diagnostics <- function(diagnostics, digits) {
  single <- diagnostics[lengths(diagnostics) == 1L]
  if (length(single)) {
    values <- vapply(single, format, "", digits = digits + 3L)
    writeLines(c("", "Diagnostics:", paste0("  ", format(names(single)), "  ", values)))
  }
}

stop_note <- function(diagnostics) {
  reason <- diagnostics[["stop_reason"]]
  if (!is.null(reason) && reason != "converged") {
    paste0("the search did not converge (", chartr("_", " ", reason), ").")
  }
}

mixture_title <- function(x) {
  kind <- if (identical(x$diagnostics[["job"]], "deconvolution")) {
    "Blind deconvolution"
  } else {
    "Gaussian mixture with one covariance"
  }
  rows <- x$diagnostics[["rows"]]
  title <- paste0(kind, ": ", toString(c(
    counted(x$k, "component"), counted(x$d, "column"), if (!is.null(rows)) counted(rows, "row")
  )))
  omitted <- naprint(x[["na.action"]])
  scores <- if (is_likelihood_fit(x)) {
    likelihood <- logLik(x)
    sprintf(
      "Log-likelihood %.2f on %s degrees of freedom; BIC %.2f (lower is better)",
      likelihood, format(attr(likelihood, "df")), BIC(likelihood)
    )
  }
  c(title, if (nzchar(omitted)) paste0("(", omitted, ")"), scores)
}

mixture_notes <- function(x) {
  found <- function(name) isTRUE(x$diagnostics[[name]] > 0)
  c(
    stop_note(x$diagnostics),
    if (found("collapsed")) "the covariance has collapsed, so the likelihood means little.",
    if (found("glitches")) paste0("set aside ", counted(x$diagnostics$glitches, "far row"), "."),
    if (found("spreads_differ")) "the clusters' spreads differ, but the model gives them all one.",
    if (isFALSE(x$diagnostics[["fits"]])) {
      "the model does not fit: the noise is skewed or varies with the centre, or k is too small."
    }
  )
}

component_table <- function(x) {
  table <- cbind(x$weights, x$means)
  if (!is.null(x$background)) table <- rbind(table, c(x$background[["weight"]], rep(NA, x$d)))
  dimnames(table) <- list(class_names(x), c("weight", column_labels(x$means)))
  table
}

print.tercet_mixture <- function(x, digits = default_digits(), ...) {
  writeLines(mixture_title(x))
  print_corner(component_table(x), digits)
  print_notes(mixture_notes(x))
  invisible(x)
}

summary.tercet_mixture <- function(object, ...) {
  labels <- object[["classification"]]
  summary <- list(
    title = mixture_title(object), components = component_table(object),
    errors = if (!is.null(object$errors)) {
      component_table(c(object$errors, object[c("k", "d")]))
    },
    covariance = object$covariance,
    sizes = if (!is.null(labels)) c(table(factor(labels, class_names(object)))),
    scores = score_table(object), diagnostics = object$diagnostics, notes = mixture_notes(object)
  )
  structure(summary, class = "summary.tercet_mixture")
}

print.summary.tercet_mixture <- function(x, digits = default_digits(), ...) {
  writeLines(x$title)
  print_part("Weights and means", x$components, digits)
  if (!is.null(x$errors)) print_part("Their standard errors", x$errors, digits)
  print_part("Covariance of the noise", x$covariance, digits)
  if (!is.null(x$sizes)) print_part("Rows in each class", x$sizes, digits)
  if (!is.null(x$scores)) {
    cat("\nChoice of k:\n")
    print(x$scores, digits = digits + 3L, row.names = FALSE)
  }
  print_diagnostics(x$diagnostics, digits)
  print_notes(x$notes)
  invisible(x)
}

# The scores of each count that was tried, if the library chose among them.
score_table <- function(object) {
  counts <- object$diagnostics[["counts"]]
  if (is.null(counts)) {
    return(NULL)
  }
  # An array's name is the plural of the single value's.
  known <- names(object$diagnostics)
  scores <- known[paste0(known, "s") %in% known]
  data.frame(c(list(k = counts), setNames(object$diagnostics[sprintf("%ss", scores)], scores)))
}

decomposition_title <- function(x, digits) {
  c(
    paste0(
      "Decomposition of a ", paste(rep(x$d, 3L), collapse = " x "), " tensor into ",
      counted(x$rank, "term")
    ),
    paste0(
      "Relative residual ", format(x$diagnostics[["residual"]], digits = digits),
      if (isTRUE(x$diagnostics[["exact"]])) " (exact)",
      "; verdict: ", chartr("_", " ", x$diagnostics[["verdict"]])
    )
  )
}

term_table <- function(x) {
  directions <- zapsmall(t(x$directions))
  table <- cbind(x$weights, directions)
  dimnames(table) <- list(seq_len(x$rank), c("weight", column_labels(directions)))
  table
}

print.tercet_decomposition <- function(x, digits = default_digits(), ...) {
  writeLines(decomposition_title(x, digits))
  if (x$rank > 0L) print_corner(term_table(x), digits)
  print_notes(stop_note(x$diagnostics))
  invisible(x)
}

summary.tercet_decomposition <- function(object, ...) {
  summary <- list(
    title = decomposition_title(object, default_digits()),
    terms = if (object$rank > 0L) {
      cbind(term_table(object), error = object$diagnostics[["component_errors"]])
    },
    diagnostics = object$diagnostics
  )
  structure(summary, class = "summary.tercet_decomposition")
}

print.summary.tercet_decomposition <- function(x, digits = default_digits(), ...) {
  writeLines(x$title)
  if (!is.null(x$terms)) print_part("Weights, directions and relative errors", x$terms, digits)
  print_diagnostics(x$diagnostics, digits)
  print_notes(stop_note(x$diagnostics))
  invisible(x)
}
