\name{estimate_errors}
\alias{estimate_errors}
\alias{confint.tercet_mixture}
\title{Standard Errors and Confidence Intervals}
\description{
  A Gaussian fit gets its standard errors from one more pass over its rows, which must be
  independent. A deconvolution brings its own.
}
\usage{
estimate_errors(object, x, weights = NULL, ...)
\method{confint}{tercet_mixture}(object, parm, level = 0.95, ...)
}
\arguments{
  \item{object}{A \link[=tercet_mixture]{mixture}.}
  \item{x, weights}{The rows that it was fitted to, and their frequencies. They are needed if the
    fit does not keep them: after a stream, a cluster or \code{\link{read_tercet}}.}
  \item{parm}{Names or positions in \code{coef(object)}; by default all that have errors.}
  \item{level}{The confidence level.}
  \item{\dots}{\link[=tercet-options]{Options}.}
}
\value{
  \code{estimate_errors} gives the mixture with \code{$errors}: a list of \code{weights},
  \code{means} and \code{covariance}, shaped like the parameters. Infinity marks a parameter that
  the rows do not determine.

  \code{confint} gives a matrix of Wald intervals, and estimates the errors first if it must. These
  are for large samples: that of a small weight can reach below 0.
}
\examples{
fit <- fit_gaussian(faithful, 2)
confint(fit)
estimate_errors(fit)$errors$means
}
