\name{from-mclust}
\alias{from-mclust}
\title{A Guide for Users of mclust}
\description{
  \code{\link{fit_gaussian}} fits the model that \pkg{mclust} calls \code{"EEE"}, or \code{"E"} in
  one column. At the same parameters the two packages agree on the log-likelihood and the
  posteriors. Their fits can differ, because \code{Mclust} runs EM from one start and this package
  searches for the best optimum.
}
\section{What differs}{
  \describe{
    \item{BIC has the opposite sign.}{Here it is \eqn{-2 \log L + p \log n}{-2 log L + p log n},
      as in \code{stats::\link{BIC}}, and lower is better. \code{BIC(fit)} is minus the
      \code{$bic} of \pkg{mclust}. ICL has the opposite sign too.}
    \item{There is one covariance model.}{All clusters share one full covariance. If theirs differ,
      stay with \pkg{mclust} and a model such as \code{"VVV"}. A fit says so when it is printed,
      and in \code{fit$diagnostics$spreads_differ}.}
    \item{Plain BIC does not choose k.}{On large real data it keeps adding components. Give
      \code{criterion = "bic"} for the rule of \pkg{mclust}.}
    \item{Means are rows,}{as in \code{\link{kmeans}}, ordered by their first coordinate.}
    \item{Rows with NA are omitted,}{as in \code{\link{lm}}, and a factor column is an error.}
  }
}
\section{The same thing in each}{
  \tabular{ll}{
    \bold{mclust} \tab \bold{tercet} \cr
    \code{Mclust(x, 3, "EEE")} \tab \code{fit_gaussian(x, 3)} \cr
    \code{Mclust(x, 1:9, "EEE")} \tab \code{fit_gaussian(x, 1:9, criterion = "bic")} \cr
    \code{initialization = list(noise = )} \tab \code{background = TRUE} \cr
    \code{me(x, "EEE", unmap(labels))} \tab \code{fit_gaussian(x, start = labels)} \cr
    \code{$G}, \code{$n} \tab \code{$k}, \code{nobs(fit)} \cr
    \code{$parameters$pro} \tab \code{$weights} \cr
    \code{$parameters$mean} \tab \code{t(fit$means)} \cr
    \code{$parameters$variance$Sigma} \tab \code{$covariance} \cr
    \code{$classification}, \code{$z}, \code{$uncertainty} \tab the same \cr
    \code{$loglik}, \code{$bic} \tab \code{logLik(fit)}, \code{-BIC(fit)} \cr
    \code{$BIC} \tab \code{summary(fit)$scores} \cr
    \code{predict(fit, newdata)} \tab the same \cr
    \code{dens(logarithm = TRUE)} \tab \code{predict(fit, x, "log_density")} \cr
    \code{sim()} \tab \code{simulate(fit, n)} \cr
    \code{MclustBootstrap()} \tab \code{confint(fit)}, without resampling \cr
    \code{MclustDR()} \tab \code{discriminant(fit)} \cr
    \code{plot(fit, "classification")} \tab the same, or \code{plot(fit)} \cr
    \code{plot(fit, "BIC")} \tab the same, with the best at the bottom
  }
}
\examples{
ours <- fit_gaussian(iris[1:4], 4)
logLik(ours)

if (require(mclust, quietly = TRUE)) {
  theirs <- Mclust(iris[1:4], 4, "EEE", verbose = FALSE)
  print(rbind(
    tercet = c(loglik = logLik(ours), bic = -BIC(ours)),
    mclust = c(theirs$loglik, theirs$bic)
  ))

  # A fit of mclust's, as a model of this package.
  parameters <- theirs$parameters
  print(gaussian_mixture(parameters$pro, t(parameters$mean), parameters$variance$Sigma))
}
}
