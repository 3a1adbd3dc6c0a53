\name{moments}
\alias{moments}
\alias{add_rows}
\alias{merge.tercet_moments}
\alias{nobs.tercet_moments}
\alias{print.tercet_moments}
\title{Accumulate Moments Block by Block}
\description{
  An accumulator keeps the first three moments of the rows that it has taken, in the memory of one
  packed tensor. Its results equal those for all the rows at once, to rounding. Like any \R value it
  does not change: adding and merging give a new one.
}
\usage{
moments(x, weights = NULL, ...)
add_rows(moments, x, weights = NULL, ...)
\method{merge}{tercet_moments}(x, y, ...)
}
\arguments{
  \item{x}{Rows, as for \code{\link{fit_gaussian}}; there may be none, and none may hold a missing
    value. For \code{merge}, an accumulator.}
  \item{weights}{A frequency for each row.}
  \item{moments}{An accumulator, or \code{NULL} to start one.}
  \item{y}{Another accumulator, with the same columns.}
  \item{\dots}{\link[=tercet-options]{Options}; ignored by \code{merge}.}
}
\details{
  \code{\link{third_cumulant}} takes an accumulator in place of rows. So do
  \code{\link{deconvolve}} and \code{\link{fit_gaussian}}, which then run Algorithms 3 and 4 of
  Chen and Rademacher (2022). Those need only one pass over the rows, but are less precise, and
  three moments determine a mixture only if it has from 5 to \code{d + 1} affinely independent
  centres. For other mixtures use a \code{\link{row_stream}}.
}
\value{
  A list with the total weight \code{n}, the number of columns \code{d}, their \code{names}, the
  \code{mean} and the unbiased \code{covariance} (\code{NULL} while there are too few rows), and
  its saved form \code{bytes}.
}
\examples{
sums <- NULL
for (block in split(iris[1:4], iris$Species)) sums <- add_rows(sums, block)
sums
all.equal(third_cumulant(sums), third_cumulant(iris[1:4]))

# The same from parts that could have been made anywhere.
parts <- lapply(split(iris[1:4], iris$Species), moments)
Reduce(merge, parts)$covariance
}
