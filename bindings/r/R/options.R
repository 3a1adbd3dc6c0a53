# Options go to the library by name. Only `progress` is this package's own.

as_options <- function(options) {
  for (i in rev(seq_along(options))) {
    value <- options[[i]]
    if (is.null(value)) options[[i]] <- NULL else check_option(names(options)[i], value)
  }
  if (is.null(options[["progress"]])) {
    options$progress <- getOption("tercet.progress", interactive())
  }
  options
}

# For work that draws random numbers: without a seed, R's generator gives one.
seeded_options <- function(options) {
  options <- as_options(options)
  if (is.null(options[["seed"]])) {
    options$seed <- sample.int(.Machine$integer.max, 1L)
  }
  options
}

check_option <- function(name, value) {
  if (is.null(name) || !nzchar(name)) {
    refuse("options must be named, as in `threads = 1`", kind = "invalid_option")
  }
  if (name == "progress") {
    is_valid <- is.function(value) || isTRUE(value) || isFALSE(value)
    wanted <- "TRUE, FALSE or a function"
  } else {
    is_valid <- is_setting(value)
    wanted <- "one number, word, TRUE or FALSE"
  }
  if (!is_valid) refuse("the option \"", name, "\" must be ", wanted, kind = "invalid_option")
}

is_setting <- function(value) {
  (has_numbers(value) || is.character(value)) && length(value) == 1L && !is.na(value)
}

has_numbers <- function(x) {
  is.numeric(x) || is.logical(x)
}

are_whole <- function(x, least) {
  is.numeric(x) && !anyNA(x) && all(x >= least & x <= .Machine$integer.max & x == round(x))
}

as_whole <- function(x, name, least) {
  if (length(x) != 1L || !are_whole(x, least)) {
    refuse("`", name, "` must be one whole number from ", least, " to ", .Machine$integer.max)
  }
  as.integer(x)
}

as_level <- function(level) {
  if (!is_setting(level) || !is.numeric(level) || level <= 0 || level >= 1) {
    refuse("`level` must lie between 0 and 1")
  }
  level
}

as_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) refuse("`", name, "` must be TRUE or FALSE")
  x
}

# The choice that `x` is, or is the start of.
as_choice <- function(x, name, choices) {
  chosen <- if (is.character(x) && length(x) == 1L) choices[pmatch(x, choices)] else NA
  if (is.na(chosen)) refuse("`", name, "` must be one of ", quoted(choices))
  chosen
}

# The library chooses a rank or count of 0.
as_count <- function(x, name) {
  if (is.null(x)) 0L else as_whole(x, name, least = 1L)
}

# Keeps the attributes, and copies only if it must.
as_doubles <- function(x, name) {
  if (is.data.frame(x)) x <- frame_matrix(x)
  if (!has_numbers(x)) refuse("`", name, "` must hold real numbers, but is ", kind_of(x))
  x <- without_integer64(x)
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

# The package bit64 keeps its integers in the bits of doubles.
without_integer64 <- function(x) {
  if (!inherits(x, "integer64")) {
    return(x)
  }
  structure(as.double(x), dim = dim(x), dimnames = dimnames(x))
}

kind_of <- function(x) {
  if (is.object(x)) paste("of class", class(x)[1L]) else paste("of type", typeof(x))
}
