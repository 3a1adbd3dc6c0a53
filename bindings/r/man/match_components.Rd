\name{match_components}
\alias{match_components}
\alias{diagonalize}
\title{Match Components, or Find Them from Two Slices}
\description{
  \code{match_components} pairs two sets of vectors one to one, as closely as possible.
  \code{diagonalize} is Jennrich's algorithm: from two matrices \eqn{A C A'} and \eqn{A D A'} with
  \eqn{C} and \eqn{D} diagonal, it finds the columns of \eqn{A}, which must be independent.
}
\usage{
match_components(components, reference)
diagonalize(first, second, rank = NULL)
}
\arguments{
  \item{components, reference}{Decompositions, or matrices with one vector in each column.}
  \item{first, second}{Symmetric matrices, such as two contractions of a tensor.}
  \item{rank}{The number of columns of \eqn{A}. Leave it out to have it chosen.}
}
\value{
  \code{match_components} gives a list of the \code{order} that lines \code{components[, order]}
  up with \code{reference}, and the largest \code{distance} within a pair.

  \code{diagonalize} gives the columns, of length 1 and up to sign and order.
}
\examples{
truth <- cbind(c(1, 0, 0), c(0, 0.6, 0.8))
match_components(truth[, 2:1] + 0.01, truth)

tensor <- compose_tensor(truth)
zapsmall(diagonalize(contract_tensor(tensor, c(1, 2, 3)), contract_tensor(tensor, c(3, 1, 1))))
}
\keyword{array}
