# Symmetric tensors: plain arrays, or packed ones that hold each distinct entry once.

# The form that src/tensors.c reads.
as_tensor <- function(t) {
  if (inherits(t, "tercet_tensor")) {
    return(unclass(t))
  }
  t <- as_doubles(t, "t")
  shape <- dim(t)
  if (length(shape) != 3L || any(shape != shape[1L])) {
    found <- if (is.null(shape)) "a vector" else paste(shape, collapse = " x ")
    refuse("`t` must be an array of d x d x d numbers, but is ", found)
  }
  list(dense = t, d = shape[1L], names = dimnames(t)[[1L]])
}

# Runs a job that gives a tensor.
run_for_tensor <- function(name, arguments, names, packed) {
  dimnames <- if (!is.null(names)) list(names, names, names)
  tensor <- run(name, c(arguments, list(packed = as_flag(packed, "packed"), dimnames = dimnames)))
  if (packed) `class<-`(c(tensor, list(names = names)), "tercet_tensor") else tensor
}

third_cumulant <- function(x, weights = NULL, packed = FALSE, ...) {
  options <- as_options(list(...))
  if (inherits(x, "tercet_moments")) {
    refuse_weights(weights)
    return(run_for_tensor("moments_cumulant", list(bytes = x$bytes), x$names, packed))
  }
  rows <- as_rows(x, weights)
  run_for_tensor("third_cumulant", list(rows = rows, options = options), rows$names, packed)
}

pack_tensor <- function(t, average = FALSE) {
  tensor <- if (is.vector(t, "numeric")) as_packed(t) else as_tensor(t)
  arguments <- list(tensor = tensor, average = as_flag(average, "average"))
  run_for_tensor("convert_tensor", arguments, tensor$names, TRUE)
}

as_packed <- function(entries) {
  d <- floor((6 * length(entries))^(1 / 3))
  if (packed_length(d) != length(entries)) {
    refuse("a packed tensor has d (d + 1) (d + 2) / 6 entries, never ", length(entries))
  }
  list(packed = as.double(entries), d = d)
}

packed_length <- function(d) {
  choose(d + 2, 3)
}

packed_entries <- function(t) {
  run("packed_entries", list(tensor = as_tensor(t)))
}

compose_tensor <- function(components, packed = FALSE) {
  if (inherits(components, "tercet_decomposition")) {
    return(fitted(components, packed))
  }
  components <- as_components(components, "components")
  run_for_tensor("compose_tensor", list(components = components), rownames(components), packed)
}

contract_tensor <- function(t, vector) {
  tensor <- as_tensor(t)
  slice <- run("contract_tensor", list(tensor = tensor, vector = as_doubles(vector, "vector")))
  named_matrix(slice, tensor$names, tensor$names)
}

tensor_norm <- function(t) {
  run("tensor_norm", list(tensor = as_tensor(t)))
}

named_matrix <- function(values, rows, columns) {
  if (!is.null(values) && (!is.null(rows) || !is.null(columns))) {
    dimnames(values) <- list(rows, columns)
  }
  values
}

as.array.tercet_tensor <- function(x, ...) {
  run_for_tensor("convert_tensor", list(tensor = as_tensor(x)), x$names, FALSE)
}

dim.tercet_tensor <- function(x) {
  rep(x$d, 3L)
}

dimnames.tercet_tensor <- function(x) {
  if (!is.null(x$names)) list(x$names, x$names, x$names)
}

`[.tercet_tensor` <- function(x, i, j, k, drop = TRUE) {
  if (nargs() - (!missing(drop)) != 4L) refuse("a tensor takes three indices")
  # A one-column matrix has an array's rules for indices, and refuses those out of bounds.
  all <- matrix(seq_len(x$d), dimnames = list(x$names, NULL))
  at <- list(c(all[i, 1L]), c(all[j, 1L]), c(all[k, 1L]))
  if (anyNA(at, recursive = TRUE)) refuse("a packed tensor takes no NA as an index")
  entries <- run("tensor_entries", list(tensor = x, indices = do.call(rbind, expand.grid(at))))
  names <- if (!is.null(x$names)) lapply(at, function(index) x$names[index])
  entries <- array(entries, lengths(at), names)
  if (drop) drop(entries) else entries
}

print.tercet_tensor <- function(x, ...) {
  cat(
    "A symmetric ", paste(dim(x), collapse = " x "), " tensor, packed into ",
    counted(packed_length(x$d), "number"), "\n",
    sep = ""
  )
  invisible(x)
}
