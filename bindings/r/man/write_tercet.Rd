\name{write_tercet}
\alias{write_tercet}
\alias{read_tercet}
\alias{to_bytes}
\alias{from_bytes}
\title{Save Results for C, Julia or R}
\description{
  The library's own format has a version and a checksum, and is the same in every language: a model
  that is fitted in \R loads in a C program with \code{tercet_mixture_load}. Bytes that are
  truncated, damaged or from a newer version are refused.

  It holds the numbers, with their standard errors and diagnostics, but neither rows nor names. To
  keep everything for \R alone, use \code{\link{saveRDS}}.
}
\usage{
write_tercet(x, file)
read_tercet(file, names = NULL, packed = FALSE)
to_bytes(x)
from_bytes(bytes, names = NULL, packed = FALSE)
}
\arguments{
  \item{x}{A mixture, a decomposition, an accumulator or a tensor.}
  \item{file}{The name of a file.}
  \item{bytes}{A raw vector.}
  \item{names}{Names for the columns. Without them, columns are matched by position.}
  \item{packed}{Whether a tensor is returned \link[=pack_tensor]{packed}.}
}
\value{
  \code{read_tercet} and \code{from_bytes} give whichever kind of result was saved.
  \code{to_bytes} gives a raw vector, and \code{write_tercet} gives \code{x}, invisibly.
}
\examples{
path <- tempfile(fileext = ".tercet")
write_tercet(fit_gaussian(faithful, 2), path)
model <- read_tercet(path, names(faithful))
predict(model, data.frame(waiting = 70, eruptions = 3))
unlink(path)
}
