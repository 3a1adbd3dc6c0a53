# The way into the library, and what comes back when it fails.

.onLoad <- function(...) {
  library_version() # Refuses a library that does not suit the header.
}

# Runs a job of src/init.c.
run <- function(name, arguments = list()) {
  .Call(C_run, name, arguments)
}

library_version <- function() {
  run("version")
}

# A vector whose values are computed when they are first read.
deferred <- function(type, length, attributes, compute) {
  .Call(C_deferred, type == "integer", length, attributes, compute)
}

# Called from C.
raise_failure <- function(failure) {
  if (!is.na(failure$slice)) {
    # The library's first index into a dense tensor is R's last.
    failure[c("row", "slice")] <- failure[c("slice", "row")]
    failure$message <- gsub("\\((\\d+), (\\d+), (\\d+)\\)", "[\\3, \\2, \\1]", failure$message)
  }
  failure$message <- gsub("tercet_(fit_gaussian|deconvolve)\\b", "\\1()", failure$message)
  classes <- c(paste0("tercet_", failure$kind), "tercet_error", "error", "condition")
  stop(structure(c(failure, list(call = entry_call())), class = classes))
}

# A failure that is found before the library is called.
refuse <- function(..., kind = "invalid_argument") {
  raise_failure(list(
    kind = kind, message = paste0(...),
    row = NA_real_, column = NA_real_, slice = NA_real_, residual = NaN
  ))
}

# The call by which the user entered this package.
entry_call <- function() {
  is_ours <- function(frame) identical(environment(sys.function(frame)), environment(entry_call))
  sys.call(Position(is_ours, seq_len(sys.nframe())))
}

quoted <- function(names) {
  paste0("\"", names, "\"", collapse = ", ")
}

counted <- function(count, noun) {
  paste0(format(count, big.mark = ",", scientific = FALSE), " ", noun, if (count != 1) "s")
}
