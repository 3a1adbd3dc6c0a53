# Missing values in a fit's rows.

# Returns `fit(rows)`, with the rows that it used. The library checks every value as it reads, so
# complete rows, the usual case, are not searched for NA a second time here.
fit_complete_rows <- function(fit, rows, na_action, is_default) {
  tryCatch(list(parts = fit(rows), rows = rows), tercet_not_finite = function(failure) {
    if (!in_memory(rows) || is.null(na_action)) stop(failure)
    values <- rows_matrix(rows)
    if (!anyNA(values) && !anyNA(rows$weights)) stop(failure)
    if (is_default && any(is.nan(values), is.nan(rows$weights))) {
      # NaN is the trace of a failed computation, so it is dropped only on request.
      failure$message <- paste0(failure$message, "; to drop rows with NaN, give `na.action`")
      stop(failure)
    }
    rows <- apply_na_action(values, rows$weights, match.fun(na_action))
    parts <- tryCatch(fit(rows), tercet_error = function(failure) stop(renumbered(failure, rows)))
    list(parts = parts, rows = rows)
  })
}

# As in `lm`, the action gets a data frame, whose last column is "(weights)" if there are any.
apply_na_action <- function(values, weights, action) {
  frame <- as.data.frame(values)
  frame[["(weights)"]] <- weights
  frame <- action(frame)
  kept <- frame_matrix(frame[seq_len(ncol(values))])
  colnames(kept) <- colnames(values)
  rows <- as_rows(kept, frame[["(weights)"]])
  rows$omitted <- attr(frame, "na.action")
  rows
}

# A failure among the rows that were kept, with its place among the rows that were given.
renumbered <- function(failure, rows) {
  if (!is.na(failure$row) && !is.null(rows$omitted)) {
    given <- seq_len(rows$n + length(rows$omitted))[-rows$omitted][failure$row]
    place <- sprintf("(row|element) %.0f\\b", failure$row)
    failure$message <- sub(place, paste("\\1", given), failure$message)
    failure$row <- as.double(given)
  }
  failure
}
