# The library's byte format, which C and Julia read and write too.

to_bytes <- function(x) {
  if (inherits(x, c("tercet_mixture", "tercet_decomposition", "tercet_moments", "tercet_tensor"))) {
    return(x$bytes)
  }
  if (length(dim(x)) != 3L) refuse("`x` must be a mixture, decomposition, accumulator or tensor")
  pack_tensor(x)$bytes
}

from_bytes <- function(bytes, names = NULL, packed = FALSE) {
  if (!is.raw(bytes)) refuse("`bytes` must be a raw vector, but is ", kind_of(bytes))
  arguments <- list(bytes = as.vector(bytes))
  checked_names <- function(d) {
    if (!is.null(names) && (!is.character(names) || length(names) != d)) {
      refuse("`names` must name ", counted(d, "column"))
    }
    names
  }
  kind <- run("saved_kind", arguments)
  if (kind == "tensor") {
    tensor <- run_for_tensor("load_tensor", arguments, NULL, packed)
    names <- checked_names(nrow(tensor))
    if (packed) tensor["names"] <- list(names)
    if (!packed && !is.null(names)) dimnames(tensor) <- list(names, names, names)
    return(tensor)
  }
  parts <- run(paste0("load_", kind), arguments)
  switch(kind,
    mixture = new_mixture(parts, checked_names(nrow(parts$means))),
    decomposition = new_decomposition(parts, checked_names(nrow(parts$components))),
    moments = new_moments(parts, checked_names(parts$d))
  )
}

write_tercet <- function(x, file) {
  run("write_file", list(bytes = to_bytes(x), file = as_path(file)))
  invisible(x)
}

read_tercet <- function(file, names = NULL, packed = FALSE) {
  size <- file.size(as_path(file))
  if (is.na(size)) refuse("there is no file ", quoted(file))
  from_bytes(run("read_file", list(file = file, size = size)), names, packed)
}

as_path <- function(file) {
  if (!is.character(file) || !is_setting(file)) refuse("`file` must be the name of a file")
  file
}
