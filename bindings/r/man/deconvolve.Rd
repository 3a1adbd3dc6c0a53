\name{deconvolve}
\alias{deconvolve}
\title{Blind Deconvolution of a Discrete Signal}
\description{
  Each row is one of \code{k} centres plus noise. This finds the centres and their weights without
  assuming a law for the noise, only that it is symmetric about zero and the same for every centre.
  Where clusters overlap and the noise is not Gaussian, \code{\link{fit_gaussian}} is biased and
  this is not.
}
\usage{
deconvolve(x, k = NULL, weights = NULL, start = NULL, na.action, ...)
}
\arguments{
  \item{x, weights, start, na.action}{As for \code{\link{fit_gaussian}}.}
  \item{k}{The number of centres. Leave it out, or give a range, for the smallest that fits.}
  \item{\dots}{\link[=tercet-options]{Options}.}
}
\details{
  Noise that is not symmetric but has zero third moment is handled too, if \code{k} is from 5 to
  \code{ncol(x) + 1}. This is not channel equalisation: no row depends on its neighbours.

  Where the rows cannot determine the answer, the call fails with an error of class
  \code{"tercet_not_identifiable"}. That is so for a signal with a symmetric summand, such as QPSK
  or two equal weights, which could as well be noise. \code{\link{fit_gaussian}} handles those by
  assuming a law.

  Labels, posteriors and denoised rows treat the noise as Gaussian with the fitted covariance.
}
\value{
  A \link[=tercet_mixture]{mixture}. It has standard errors for its weights and means, unless the
  model does not fit. Its \code{diagnostics} include \code{fits} and the \code{p_value} of that
  test, \code{glitches}, \code{passes} and \code{stop_reason}.
}
\examples{
# The three species of iris as centres, unevenly drawn, under heavy-tailed noise.
set.seed(1)
centres <- as.matrix(rowsum(iris[1:4], iris$Species)) / 50
drawn <- sample(3, 20000, replace = TRUE, prob = c(0.5, 0.3, 0.2))
x <- centres[drawn, ] + 0.4 * rt(20000 * 4, df = 5)

fit <- deconvolve(x, 3)
fit
centres
head(confint(fit))

# Two equal weights could as well be noise around one centre.
try(deconvolve(sample(c(-2, 2), 5000, replace = TRUE) + rnorm(5000), 2))
}
\keyword{cluster}
