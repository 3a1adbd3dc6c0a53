# A tensor as a sum of cubes of vectors.

decompose_tensor <- function(t, rank = NULL, start = NULL, average = FALSE, ...) {
  tensor <- as_tensor(t)
  if (!is.null(start)) start <- as_components(start, "start")
  options <- seeded_options(list(...))
  parts <- run("decompose", list(
    tensor = tensor, rank = as_count(rank, "rank"), average = as_flag(average, "average"),
    start = start, options = options
  ))
  new_decomposition(parts, tensor$names, match.call(), options$seed)
}

new_decomposition <- function(parts, names = NULL, call = NULL, seed = NULL) {
  decomposition <- list(
    call = call, rank = length(parts$weights), d = nrow(parts$components),
    components = named_matrix(parts$components, names, NULL),
    directions = named_matrix(parts$directions, names, NULL),
    weights = parts$weights, diagnostics = parts$diagnostics, seed = seed, bytes = parts$bytes
  )
  class(decomposition) <- "tercet_decomposition"
  decomposition
}

# One component in each column.
as_components <- function(x, name) {
  if (inherits(x, "tercet_decomposition")) x$components else as_double_matrix(x, name)
}

as_double_matrix <- function(x, name) {
  x <- as_doubles(x, name)
  if (length(dim(x)) > 2L) refuse("`", name, "` must be a matrix")
  if (is.matrix(x)) x else as.matrix(x)
}

check_shape <- function(x, name, shape) {
  if (any(dim(x) != shape)) {
    refuse("`", name, "` must be ", shape[1L], " x ", shape[2L], ", not ", nrow(x), " x ", ncol(x))
  }
  x
}

diagonalize <- function(first, second, rank = NULL) {
  first <- as_double_matrix(first, "first")
  square <- rep(nrow(first), 2L)
  directions <- run("diagonalize", list(
    first = check_shape(first, "first", square),
    second = check_shape(as_double_matrix(second, "second"), "second", square),
    rank = as_count(rank, "rank")
  ))
  named_matrix(matrix(directions, nrow(first)), rownames(first), NULL)
}

match_components <- function(components, reference) {
  components <- as_components(components, "components")
  reference <- check_shape(as_components(reference, "reference"), "reference", dim(components))
  run("match_components", list(components = components, reference = reference))
}

coef.tercet_decomposition <- function(object, ...) {
  object$components
}

fitted.tercet_decomposition <- function(object, packed = FALSE, ...) {
  arguments <- list(bytes = object$bytes)
  run_for_tensor("decomposed_tensor", arguments, rownames(object$components), packed)
}
