# Plots, in base graphics. Arguments in `...` override the defaults of each plot.

# Weights whose ratio is larger get a logarithmic axis.
max_linear_ratio <- 100

plot.tercet_mixture <- function(x, what = "classification", data = NULL, columns = NULL,
                                level = 0.95, max_points = 20000, col = NULL, ...) {
  what <- as_choice(what, "what", c("classification", "BIC"))
  if (what == "BIC") {
    return(plot_scores(x, ...))
  }
  if (is.null(data)) data <- x[["data"]]
  rows <- if (!is.null(data)) new_rows(x, data, if (identical(data, x[["data"]])) x$row_weights)
  view <- cluster_view(x, rows, columns, as_whole(max_points, "max_points", least = 1L))
  colours <- rep_len(if (is.null(col)) grDevices::hcl.colors(x$k, "Dark 3") else col, x$k)
  if (ncol(view$means) == 1L) {
    plot_histogram(view, x$weights, colours, ...)
  } else {
    plot_plane(view, as_level(level), colours, ...)
  }
  invisible(x)
}

with_defaults <- function(plotter, defaults, ...) {
  do.call(plotter, utils::modifyList(defaults, list(...)), quote = TRUE)
}

# The rows, means and covariance in the one or two coordinates that are drawn.
cluster_view <- function(x, rows, columns, max_points) {
  points <- x$means[0L, , drop = FALSE]
  shown <- NULL
  if (!is.null(rows)) {
    shown <- thinned(rows$n, max_points)
    points <- rows_matrix(rows, shown)
  }
  labels <- unname(predict(x, unname(points), "classification"))
  view <- if (is.null(columns) && x$d > 2L && length(discriminant(x)$separations)) {
    discriminant_view(x, unname(points))
  } else {
    column_view(x, points, if (is.null(columns)) seq_len(min(x$d, 2L)) else columns)
  }
  weights <- if (is.null(rows$weights)) rep(1, length(labels)) else rows$weights[shown]
  kept <- !is.na(labels) & weights > 0
  view$points <- view$points[kept, , drop = FALSE]
  c(view, list(labels = labels[kept], weights = weights[kept]))
}

# One row from each of `most` equal runs. Its place in the run moves by the golden ratio, so that
# classes which take turns all show, and R's random numbers are left alone.
thinned <- function(count, most) {
  if (count <= most) {
    return(seq_len(count))
  }
  runs <- seq_len(most)
  ceiling((runs - (runs * (sqrt(5) - 1) / 2) %% 1) * count / most)
}

discriminant_view <- function(x, points) {
  means <- predict(x, x$means, "projection")
  axes <- seq_len(min(ncol(means), 2L))
  list(
    points = predict(x, points, "projection")[, axes, drop = FALSE],
    means = means[, axes, drop = FALSE], covariance = diag(length(axes)),
    titles = sprintf("Discriminant %d (noise deviations)", axes), aspect = 1
  )
}

column_view <- function(x, points, columns) {
  titles <- column_labels(x$means)
  columns <- setNames(seq_len(x$d), titles)[columns]
  if (anyNA(columns) || !length(columns) %in% 1:2) refuse("`columns` must pick one or two columns")
  list(
    points = points[, columns, drop = FALSE], means = x$means[, columns, drop = FALSE],
    covariance = x$covariance[columns, columns, drop = FALSE], titles = titles[columns],
    aspect = if (identical(titles, c("I", "Q"))) 1 else NA
  )
}

plot_plane <- function(view, level, colours, ...) {
  outline <- ellipse(view$covariance, level)
  outlines <- lapply(seq_along(colours), function(j) sweep(outline, 2L, view$means[j, ], "+"))
  extent <- apply(do.call(rbind, c(list(view$points), outlines)), 2L, range)
  is_crowded <- nrow(view$points) > 2000L
  with_defaults(graphics::plot.default, list(
    x = view$points[, 1L], y = view$points[, 2L], xlim = extent[, 1L], ylim = extent[, 2L],
    xlab = view$titles[1L], ylab = view$titles[2L], asp = view$aspect,
    col = c("grey60", colours)[view$labels + 1L], pch = ifelse(view$labels == 0L, 4L, 16L),
    cex = if (is_crowded) 0.3 else 0.7
  ), ...)
  for (shape in outlines) graphics::polygon(shape, border = "grey20")
  graphics::points(view$means, pch = 21L, bg = "white", cex = 2.2)
  graphics::text(view$means, labels = seq_along(colours), cex = 0.8)
}

# The outline that holds the share `level` of a centred Gaussian.
ellipse <- function(covariance, level) {
  angles <- seq(0, 2 * pi, length.out = 120L)
  deviations <- sqrt(diag(covariance))
  correlation <- if (all(deviations > 0)) covariance[1L, 2L] / prod(deviations) else 0
  lag <- acos(max(-1, min(1, correlation)))
  sqrt(qchisq(level, 2L)) * cbind(deviations[1L] * cos(angles), deviations[2L] * cos(angles - lag))
}

plot_histogram <- function(view, weights, colours, ...) {
  means <- view$means[, 1L]
  deviation <- sqrt(view$covariance[1L, 1L])
  extent <- range(view$points, means - 3 * deviation, means + 3 * deviation)
  if (diff(extent) == 0) extent <- extent + c(-1, 1) * max(abs(extent), 1)
  breaks <- pretty(extent, min(max(2 * sqrt(length(view$labels)), 10), 120))
  bins <- findInterval(view$points, breaks, all.inside = TRUE)
  shares <- tapply(view$weights, factor(bins, seq_along(diff(breaks))), sum) / sum(view$weights)
  heights <- shares / diff(breaks)

  # Points around each mean keep a narrow peak from falling between the others.
  peaks <- outer(means, deviation * seq(-4, 4, by = 0.25), "+")
  grid <- sort(c(peaks, seq(extent[1L], extent[2L], length.out = 400L)))
  curves <- sweep(dnorm(outer(grid, means, "-"), sd = deviation), 2L, weights, "*")
  with_defaults(graphics::plot.default, list(
    x = extent, y = c(0, 1.08 * max(heights, rowSums(curves)[deviation > 0], 0, na.rm = TRUE)),
    type = "n", xlab = view$titles, ylab = "Density"
  ), ...)
  lefts <- breaks[-length(breaks)]
  graphics::rect(lefts, 0, breaks[-1L], heights, col = "grey88", border = "grey75")
  for (j in seq_along(means)) graphics::lines(grid, curves[, j], col = colours[j], lwd = 2)
  graphics::lines(grid, rowSums(curves), lty = 2L)
  graphics::mtext(seq_along(means), at = means, col = colours, cex = graphics::par("cex"))
}

plot_scores <- function(x, ...) {
  scores <- score_table(x)
  if (is.null(scores[["bic"]])) {
    refuse("there is BIC to plot only after fit_gaussian() has chosen k", kind = "unavailable")
  }
  with_defaults(graphics::plot.default, list(
    x = scores$k, y = scores$bic, type = "b", pch = 16L, xaxt = "n",
    xlab = "Number of components", ylab = "BIC (lower is better)"
  ), ...)
  graphics::axis(1L, at = scores$k)
  graphics::abline(v = x$k, lty = 2L, col = "grey50")
  graphics::mtext("chosen", at = x$k, cex = graphics::par("cex"))
  invisible(x)
}

plot.tercet_decomposition <- function(x, ...) {
  if (x$rank == 0L) refuse("the zero tensor has no terms to plot", kind = "unavailable")
  is_wide <- min(x$weights) > 0 && max(x$weights) > max_linear_ratio * min(x$weights)
  terms <- seq_len(x$rank)
  with_defaults(graphics::plot.default, list(
    x = terms, y = x$weights, type = "h", xaxt = "n", xlab = "Term", ylab = "Weight",
    log = if (is_wide) "y" else "", ylim = range(x$weights, if (!is_wide) 0)
  ), ...)
  graphics::points(terms, x$weights, pch = 16L)
  graphics::axis(1L, at = intersect(c(1L, pretty(terms)), terms))
  invisible(x)
}
