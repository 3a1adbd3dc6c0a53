\name{third_cumulant}
\alias{third_cumulant}
\title{The Third Cumulant of Rows}
\description{
  The third k-statistic, an unbiased estimate of the third cumulant: the sum of the cubes of the
  centred rows, times \eqn{N / ((N - 1)(N - 2))}, where \eqn{N} is their total weight.
}
\usage{
third_cumulant(x, weights = NULL, packed = FALSE, ...)
}
\arguments{
  \item{x, weights}{As for \code{\link{fit_gaussian}}. Every row is used, so a missing value is an
    error; apply \code{\link{na.omit}} first to drop such rows.}
  \item{packed}{Whether to return a \link[=pack_tensor]{packed tensor}, in a sixth of the memory.}
  \item{\dots}{\link[=tercet-options]{Options}.}
}
\value{An array of d x d x d numbers, named by the columns, or a packed tensor.}
\seealso{\code{\link{decompose_tensor}}, \code{\link{moments}}.}
\examples{
cumulant <- third_cumulant(trees)
cumulant["Girth", , ]

# Co-skewness.
third_cumulant(scale(diff(log(EuStockMarkets))))["DAX", , ]
}
\keyword{multivariate}
