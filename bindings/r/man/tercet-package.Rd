\name{tercet-package}
\alias{tercet-package}
\alias{tercet}
\alias{library_version}
\docType{package}
\title{Gaussian Mixtures, Blind Deconvolution and Symmetric Tensors}
\description{
  Finds a few centres in noisy rows, and the rank-one terms of a symmetric tensor of order three.
  The work is done by the Tercet library, which C and Julia programs use too: the same rows and
  seed give the same numbers in each.
}
\usage{
library_version()
}
\details{
  \tabular{ll}{
    \code{\link{fit_gaussian}} \tab Gaussian clusters with one shared covariance. \cr
    \code{\link{deconvolve}} \tab Centres under symmetric noise of unknown law. \cr
    \code{\link{third_cumulant}} \tab The third cumulant of rows, as a tensor. \cr
    \code{\link{decompose_tensor}} \tab A symmetric tensor as a sum of cubes of vectors. \cr
    \code{\link{moments}}, \code{\link{row_stream}}, \code{\link{row_cluster}} \tab
      Rows beyond memory, and beyond one machine. \cr
    \code{\link{write_tercet}} \tab Results in a format that C and Julia read. \cr
    \link{tercet-options} \tab Seeds, threads, time limits, progress and failures. \cr
    \link{from-mclust} \tab A guide for users of \pkg{mclust}.
  }
}
\value{\code{library_version} gives the version of the library, as text.}
\references{
  Chen and Rademacher (2022), \doi{10.1137/21M1399415}.
}
\examples{
fit <- fit_gaussian(faithful)
fit
plot(fit)
library_version()
}
\keyword{package}
