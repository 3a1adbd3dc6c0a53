\name{gaussian_mixture}
\alias{gaussian_mixture}
\alias{reorder.tercet_mixture}
\alias{discriminant}
\title{Build a Mixture, Reorder It, or Find Its Axes}
\description{
  \code{gaussian_mixture} makes a model from given parameters. \code{reorder} numbers the
  components after reference centres, so that fits can be compared. \code{discriminant} gives the
  directions that best separate the means.
}
\usage{
gaussian_mixture(weights, means, covariance, background = NULL)
\method{reorder}{tercet_mixture}(x, reference, ...)
discriminant(object)
}
\arguments{
  \item{weights}{Non-negative numbers, which are scaled to sum to 1.}
  \item{means}{A matrix with one row for each component, or a vector if there is one column.}
  \item{covariance}{The covariance of the noise. It may be singular.}
  \item{background}{The weight and the log-density of a uniform component. The others share the
    weight that is left.}
  \item{x, object}{A \link[=tercet_mixture]{mixture}.}
  \item{reference}{A mixture, or centres given like \code{means}.}
  \item{\dots}{Ignored.}
}
\value{
  \code{gaussian_mixture} and \code{reorder} give a mixture.

  \code{discriminant} gives a list of the \code{centre} of the axes, their \code{directions} (as
  columns, the best first, scaled so that the noise has variance 1 on each), and the
  \code{separations} of the means along them. There are at most \code{k - 1}.
}
\examples{
model <- gaussian_mixture(c(2, 1), rbind(c(4, 80), c(2, 55)), diag(c(0.2, 35)))
table(predict(model, faithful)$classification)

reorder(fit_gaussian(faithful, 2), model)
discriminant(fit_gaussian(iris[1:4], 3))
}
