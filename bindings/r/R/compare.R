# The least difference in a number changes the bytes, so all.equal() looks at the other elements.
all.equal.tercet_mixture <- function(target, current, ...) {
  if (!identical(class(target), class(current))) {
    return("the two are of different classes")
  }
  described <- function(x) unclass(x)[names(x) != "bytes"]
  all.equal(described(target), described(current), ...)
}

all.equal.tercet_decomposition <- all.equal.tercet_mixture

all.equal.tercet_tensor <- function(target, current, ...) {
  all.equal(as.array(target), as.array(current), ...)
}

all.equal.tercet_moments <- function(target, current, ...) {
  found <- all.equal.tercet_mixture(target, current, ...)
  if (!isTRUE(found) || target$n <= 2) {
    return(found)
  }
  all.equal(third_cumulant(target), third_cumulant(current), ...)
}
