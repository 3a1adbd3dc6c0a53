# Whatever the user gives as rows, in the one form that src/rows.c reads: a list with the number of
# columns `d`, their `names`, and one of
#   values      rows in memory, with their number `n`, `row_names` and `weights`
#   next_block  a stream
#   ask         a cluster

# With `wanted` names, the columns are picked by name where `x` has names too.
as_rows <- function(x, weights = NULL, wanted = NULL) {
  if (inherits(x, "tercet_rows")) {
    if (needs_matching(x$names, wanted)) {
      refuse("the rows have the columns ", quoted(x$names), ", but need ", quoted(wanted))
    }
    rows <- unclass(x)
  } else {
    rows <- plain_rows(pick_columns(x, wanted))
  }
  if (!is.null(weights)) rows$weights <- as_weights(weights, rows)
  rows
}

in_memory <- function(rows) {
  !is.null(rows$values)
}

memory_rows <- function(x, weights = NULL, wanted = NULL) {
  rows <- as_rows(x, weights, wanted)
  if (!in_memory(rows)) refuse("the rows must be in memory here, not a stream or a cluster")
  rows
}

needs_matching <- function(names, wanted) {
  !is.null(names) && !is.null(wanted) && !identical(names, wanted)
}

pick_columns <- function(x, wanted) {
  if (is.null(wanted)) {
    return(x)
  }
  if (is.data.frame(x) && !all(wanted %in% names(x))) {
    x <- frame_matrix(x[vapply(x, is_numbers_column, NA)])
  }
  names <- dimnames(x)[[2L]]
  if (!needs_matching(names, wanted)) {
    return(x)
  }
  absent <- setdiff(wanted, names)
  if (length(absent)) refuse("the rows lack a column of numbers named ", quoted(absent))
  ambiguous <- intersect(wanted, c(names[duplicated(names)], wanted[duplicated(wanted)]))
  if (length(ambiguous)) refuse("more than one column is named ", quoted(ambiguous))
  if (is.data.frame(x)) x[wanted] else x[, match(wanted, names), drop = FALSE]
}

plain_rows <- function(x) {
  if (is.data.frame(x)) {
    x <- frame_matrix(x)
  } else if (!is_numbers_column(x)) {
    refuse("the rows must be a matrix, data frame or vector of numbers, but are ", kind_of(x))
  } else if (is.complex(x) && is.matrix(x)) {
    x <- frame_matrix(as.data.frame(x))
  }
  x <- without_integer64(x)
  shape <- dim(x)
  if (length(shape) > 2L) refuse("the rows must be a matrix, but have ", length(shape), " indices")
  if (length(shape) == 2L) {
    names <- dimnames(x)
    return(list(
      values = x, n = shape[1L], d = at_least_one(shape[2L]),
      names = names[[2L]], row_names = names[[1L]]
    ))
  }
  list(
    values = x, n = length(x), d = if (is.complex(x)) 2L else 1L,
    names = if (is.complex(x)) c("I", "Q"), row_names = names(x)
  )
}

at_least_one <- function(columns) {
  if (columns == 0L) refuse("the rows need at least one column")
  columns
}

is_numbers_column <- function(x) {
  has_numbers(x) || is.complex(x)
}

# A data frame's columns lie apart, so this is the one input that is copied.
frame_matrix <- function(frame) {
  parts <- Map(column_part, frame, names(frame))
  values <- run("bind_columns", list(columns = lapply(parts, `[[`, "values"), count = nrow(frame)))
  names <- unlist(lapply(parts, `[[`, "names"), use.names = FALSE)
  dimnames(values) <- list(if (.row_names_info(frame) > 0L) row.names(frame), names)
  values
}

column_part <- function(column, name) {
  if (!is_numbers_column(column)) {
    refuse("the column ", quoted(name), " must hold numbers, but is ", kind_of(column))
  }
  values <- without_integer64(column)
  if (NCOL(values) != 1L) {
    suffixes <- colnames(values)
    name <- sprintf("%s.%s", name, if (is.null(suffixes)) seq_len(ncol(values)) else suffixes)
  }
  if (!is.complex(values)) {
    return(list(values = values, names = name))
  }
  pairs <- order(rep(seq_along(name), 2L))
  list(
    values = cbind(Re(values), Im(values))[, pairs, drop = FALSE],
    names = paste0(rep(name, each = 2L), c(".I", ".Q"))
  )
}

as_weights <- function(weights, rows) {
  if (!in_memory(rows)) {
    refuse("a stream or cluster takes no `weights`: each block or shard brings its own")
  }
  weights <- as_doubles(weights, "weights")
  if (length(weights) != rows$n) {
    refuse("there are ", counted(length(weights), "weight"), " for ", counted(rows$n, "row"))
  }
  weights
}

element_sizes <- c(f64 = 8L, f32 = 4L, i32 = 4L, i16 = 2L)

raw_rows <- function(bytes, type, columns) {
  if (!is.raw(bytes)) refuse("`bytes` must be a raw vector, but is ", kind_of(bytes))
  type <- as_choice(type, "type", names(element_sizes))
  rows <- c(list(values = bytes, type = type), as_columns(columns))
  row_size <- as.double(element_sizes[[type]]) * rows$d
  if (length(bytes) %% row_size != 0) {
    refuse(length(bytes), " bytes are not a whole number of rows of ", row_size, " bytes")
  }
  rows$n <- length(bytes) / row_size
  structure(rows, class = c("tercet_raw_rows", "tercet_rows"))
}

# From the columns' names or their number.
as_columns <- function(columns) {
  if (is.character(columns)) {
    return(list(d = at_least_one(length(columns)), names = columns))
  }
  list(d = as_whole(columns, "columns", least = 1L), names = NULL)
}

as.matrix.tercet_raw_rows <- function(x, ...) {
  rows_matrix(x)
}

# A copy of some rows in memory, as a plain matrix.
rows_matrix <- function(rows, which = seq_len(rows$n)) {
  values <- rows$values
  if (is.raw(values)) {
    size <- element_sizes[[rows$type]]
    what <- if (startsWith(rows$type, "f")) "double" else "integer"
    numbers <- readBin(values, what, length(values) / size, size)
    values <- matrix(numbers, ncol = rows$d, byrow = TRUE)
  }
  values <- if (is.matrix(values)) values[which, , drop = FALSE] else values[which]
  if (is.complex(values)) values <- c(Re(values), Im(values))
  matrix(values, ncol = rows$d, dimnames = list(rows$row_names[which], rows$names))
}

print.tercet_rows <- function(x, ...) {
  kind <- if (in_memory(x)) {
    paste(counted(x$n, "row"), "of type", x$type)
  } else if (is.null(x$ask)) {
    "A stream of rows"
  } else {
    "Rows on workers"
  }
  cat(kind, ", with ", counted(x$d, "column"), if (length(x$names)) ": ", toString(x$names), "\n",
    sep = ""
  )
  invisible(x)
}
