\name{decompose_tensor}
\alias{decompose_tensor}
\alias{print.tercet_decomposition}
\alias{summary.tercet_decomposition}
\alias{print.summary.tercet_decomposition}
\alias{coef.tercet_decomposition}
\alias{fitted.tercet_decomposition}
\alias{plot.tercet_decomposition}
\title{Decompose a Symmetric Tensor}
\description{
  Writes a tensor as the sum of \code{a \%o\% a \%o\% a} over components \code{a}, of which there
  may be more than it has dimensions, and says how far the answer can be trusted.
}
\usage{
decompose_tensor(t, rank = NULL, start = NULL, average = FALSE, ...)
\method{coef}{tercet_decomposition}(object, ...)
\method{fitted}{tercet_decomposition}(object, packed = FALSE, ...)
\method{plot}{tercet_decomposition}(x, ...)
}
\arguments{
  \item{t, average}{A tensor, and whether to symmetrise it; see \code{\link{pack_tensor}}.}
  \item{rank}{The number of terms. Leave it out to have it chosen. An exact tensor of lower rank
    gives only its true terms.}
  \item{start}{A warm start, whose order the result keeps: a decomposition, or a matrix with one
    component in each column.}
  \item{object, x}{A decomposition.}
  \item{packed}{Whether to return a packed tensor.}
  \item{\dots}{The options below and the \link[=tercet-options]{general ones}; for \code{plot},
    arguments for \code{\link{plot.default}}.}
}
\details{
  \describe{
    \item{\code{tolerance}}{A relative residual. If it is given and not met, the call fails.}
    \item{\code{max_rank}}{The largest rank that is tried when the rank is chosen.}
    \item{\code{trials}}{The most random starts, or trials of \code{method = "paper"}.}
    \item{\code{overcompleteness}, \code{length_bound}}{For \code{method = "paper"}: by how much
      the rank exceeds the Kruskal rank, and a bound on the components' lengths.}
  }
}
\value{
  A list that can be saved and sent to workers, with \code{print} and \code{summary} methods.
  \item{rank, d}{The numbers of terms and of dimensions.}
  \item{components}{One in each column, by falling length. A negative term has its sign here.}
  \item{directions, weights}{The components scaled to length 1, and their cubed lengths.}
  \item{diagnostics}{All that the library reports, including the relative \code{residual}, whether
    it is \code{exact}, the \code{condition} number, the \code{error_estimate} that follows from
    it, and the \code{verdict}: \code{"unique"}, \code{"locally_unique"}, \code{"not_unique"},
    \code{"diverging"} (no best fit of this rank exists) or \code{"undetermined"}.}
  \item{call, seed, bytes}{How it was made, and its saved form.}
  \code{coef} gives the components and \code{fitted} the tensor that they add up to. \code{plot}
  draws the weights.
}
\seealso{\code{\link{match_components}}, \code{\link{third_cumulant}}.}
\examples{
# Eleven terms in ten dimensions.
set.seed(1)
truth <- matrix(rnorm(110), 10)
found <- decompose_tensor(compose_tensor(truth))
found
match_components(found, truth)$distance
plot(found)

# The two directions that account for most of the skew of four measurements.
summary(decompose_tensor(third_cumulant(scale(rock)), 2))
}
\keyword{array}
