\name{fit_gaussian}
\alias{fit_gaussian}
\title{Fit a Gaussian Mixture with One Shared Covariance}
\description{
  Searches for the mixture of greatest likelihood, from many starts. The answer does not depend on
  the units or the basis of the columns.
}
\usage{
fit_gaussian(x, k = NULL, weights = NULL, start = NULL, na.action, ...)
}
\arguments{
  \item{x}{Rows are observations. A matrix or vector of doubles, integers or logicals, or a complex
    vector (the columns \code{I} and \code{Q}), is read where it lies. A data frame is copied into
    a matrix; a factor or text column is an error. Also \code{\link{raw_rows}}, a
    \code{\link{row_stream}}, a \code{\link{row_cluster}}, or an accumulator from
    \code{\link{moments}}.}
  \item{k}{The number of components. Leave it out to have it chosen, or give a range such as
    \code{2:9} to choose from.}
  \item{weights}{A non-negative frequency for each row: 2 counts the row twice.}
  \item{start}{A warm start, whose order the result keeps: a mixture, or a label for each row (a
    factor, or whole numbers from 1, with \code{NA} or 0 where it is not known).}
  \item{na.action}{What to do with rows that hold \code{NA}, as in \code{\link{lm}}. The default
    is \code{getOption("na.action")}, which omits them unless you have changed it. \code{NaN} is
    an error unless this argument is given, and infinity always is.}
  \item{\dots}{The options below, and the \link[=tercet-options]{general ones}.}
}
\details{
  Constant or dependent columns are allowed: the fit is made inside the span of the rows. Glitches
  (rows over 50 noise deviations from every centre, together under 0.1\% of the rows) are set aside
  and counted. A fit whose covariance has collapsed is returned only when there is no other.

  \describe{
    \item{\code{criterion}}{What chooses \code{k}: \code{"auto"}, \code{"bic"}, \code{"aic"} or
      \code{"icl"}. On large real data BIC keeps adding components, because noise is never quite
      Gaussian, and ICL merges clusters that overlap. The default is made to avoid both.}
    \item{\code{min_count}, \code{max_count}}{The range of \code{k}. Without the second, it widens
      by itself.}
    \item{\code{background}}{\code{TRUE} adds a uniform component for scattered outliers.}
    \item{\code{max_passes}}{The most passes over all the rows that the fit may finish with.}
  }
}
\value{
  A \link[=tercet_mixture]{mixture}, with its means in order of rising first coordinate. Its
  \code{diagnostics} include \code{log_likelihood}, \code{degrees_of_freedom}, \code{bic},
  \code{aic} and \code{icl} (lower is better), \code{rank} (of the span), \code{passes},
  \code{stop_reason}, \code{collapsed}, \code{glitches} and \code{spreads_differ}. If \code{k} was
  chosen, \code{summary(fit)$scores} is the table of those that were tried.
}
\seealso{\code{\link{deconvolve}} for noise that is not Gaussian; \link{from-mclust}.}
\examples{
fit <- fit_gaussian(iris[1:4], 3)
fit
table(fit$classification, iris$Species)

summary(fit_gaussian(faithful, 1:5, criterion = "bic"))

# Start from known labels.
fit_gaussian(iris[1:4], start = iris$Species)

# Keep a place for the rows with missing values.
air <- fit_gaussian(airquality[1:4], 2, na.action = na.exclude)
head(fitted(air))
}
\keyword{cluster}
