\name{predict.tercet_mixture}
\alias{predict.tercet_mixture}
\alias{fitted.tercet_mixture}
\alias{residuals.tercet_mixture}
\alias{simulate.tercet_mixture}
\title{Score, Denoise and Simulate Rows}
\description{
  Results for each row under a mixture, with Gaussian noise of the mixture's covariance.
}
\usage{
\method{predict}{tercet_mixture}(object, newdata, type = "all", ...)
\method{fitted}{tercet_mixture}(object, ...)
\method{residuals}{tercet_mixture}(object, ...)
\method{simulate}{tercet_mixture}(object, nsim = 1, seed = NULL, ...)
}
\arguments{
  \item{object}{A \link[=tercet_mixture]{mixture}.}
  \item{newdata}{Rows in memory; by default those that were fitted. If they and the mixture both
    have column names, the columns are picked by name and others are ignored. A vector with one
    number for each column is one row.}
  \item{type}{See \sQuote{Value}.}
  \item{nsim}{The number of rows to draw.}
  \item{seed}{The library's seed. By default \R's generator gives one.}
  \item{\dots}{\link[=tercet-options]{Options}.}
}
\value{
  \code{predict} gives, by \code{type}:
  \item{"all"}{A list of \code{classification}, \code{z} and \code{uncertainty}, as in a fit.}
  \item{"classification"}{The most probable component, or 0 for the background.}
  \item{"z"}{A matrix of posterior probabilities.}
  \item{"log_density"}{The logarithm of the mixture's density.}
  \item{"denoised"}{A matrix of the expected centre of each row.}
  \item{"projection"}{A matrix of coordinates on the \code{\link{discriminant}} axes.}
  A row that holds \code{NA}, \code{NaN} or infinity gets missing results.

  \code{fitted} gives the fit's rows denoised, and \code{residuals} what that took away.

  \code{simulate} gives a matrix, with each row's component in the attribute \code{"component"}.
  It draws no rows from a background.
}
\examples{
odd <- seq(1, 150, by = 2)
fit <- fit_gaussian(iris[odd, 1:4], 3)
table(predict(fit, iris[-odd, ])$classification, iris$Species[-odd])

# The least likely flowers.
iris[head(order(predict(fit, iris, type = "log_density")), 3), ]

drawn <- simulate(fit, 500)
pairs(drawn, col = attr(drawn, "component"))
}
