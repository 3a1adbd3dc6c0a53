\name{tercet_mixture}
\alias{tercet_mixture}
\alias{print.tercet_mixture}
\alias{summary.tercet_mixture}
\alias{print.summary.tercet_mixture}
\alias{coef.tercet_mixture}
\alias{logLik.tercet_mixture}
\alias{nobs.tercet_mixture}
\title{Mixtures}
\description{
  What \code{\link{fit_gaussian}}, \code{\link{deconvolve}} and \code{\link{gaussian_mixture}}
  return: a plain list, which can be saved with \code{\link{saveRDS}} and sent to workers.
}
\usage{
\method{print}{tercet_mixture}(x, digits = default_digits(), ...)
\method{summary}{tercet_mixture}(object, ...)
\method{coef}{tercet_mixture}(object, ...)
\method{logLik}{tercet_mixture}(object, newdata, weights = NULL, ...)
\method{nobs}{tercet_mixture}(object, ...)
}
\arguments{
  \item{x, object}{A mixture.}
  \item{digits}{Significant digits; by default three fewer than \code{getOption("digits")}.}
  \item{newdata, weights}{Other rows than the fit's own, and their frequencies.}
  \item{\dots}{For \code{logLik}, \link[=tercet-options]{options}; otherwise ignored.}
}
\section{Elements}{
  \describe{
    \item{\code{k}, \code{d}}{The numbers of components and of columns.}
    \item{\code{weights}, \code{means}, \code{covariance}}{The parameters. \code{means} has one row
      for each component.}
    \item{\code{background}}{\code{NULL}, or the weight and log-density of a uniform component.}
    \item{\code{errors}}{\code{NULL}, or the standard errors of the parameters; see
      \code{\link{estimate_errors}}.}
    \item{\code{diagnostics}}{A list of all that the library reports about the fit.}
    \item{\code{call}, \code{seed}}{How it was made. \code{\link{update}} works.}
    \item{\code{bytes}}{The model that the methods use. The elements above describe it, and
      assigning to them does not change it: build another with \code{\link{gaussian_mixture}}.}
  }
  A fit to rows in memory also has these. The first three are computed when they are first read.
  \describe{
    \item{\code{classification}}{Each row's most probable component; 0 is the background.}
    \item{\code{z}}{The posterior probabilities, with the background's last.}
    \item{\code{uncertainty}}{One minus each row's largest posterior.}
    \item{\code{data}, \code{row_weights}, \code{na.action}}{The rows that were fitted, their
      frequencies, and those that were left out. \code{\link{write_tercet}} saves a model without
      its rows.}
  }
}
\value{
  \code{coef} gives the weights, the means and the lower triangle of the covariance as one named
  vector. \code{nobs} gives the total weight of the rows.

  \code{logLik} gives the Gaussian log-likelihood. \code{\link{AIC}} and \code{\link{BIC}} follow
  from it for a Gaussian fit; for a mixture that did not maximise it they are \code{NA}.

  \code{summary} gives a list that includes \code{components}, the class \code{sizes}, and the
  \code{scores} of each \code{k} that was tried.
}
\seealso{\code{\link{predict.tercet_mixture}}, \code{\link{plot.tercet_mixture}}.}
\examples{
fit <- fit_gaussian(faithful, 3)
summary(fit)
coef(fit)
BIC(fit, update(fit, k = 2))
head(cbind(fit$z, uncertainty = fit$uncertainty))

# The log-likelihood of rows that were held out.
logLik(fit_gaussian(faithful[1:200, ], 3), faithful[-(1:200), ])
}
