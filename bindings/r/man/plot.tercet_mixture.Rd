\name{plot.tercet_mixture}
\alias{plot.tercet_mixture}
\title{Plot a Mixture}
\description{Draws the clusters with their ellipses, or BIC against the number of components.}
\usage{
\method{plot}{tercet_mixture}(x, what = "classification", data = NULL,
     columns = NULL, level = 0.95, max_points = 20000, col = NULL, ...)
}
\arguments{
  \item{x}{A \link[=tercet_mixture]{mixture}.}
  \item{what}{\code{"classification"}, or \code{"BIC"} for a Gaussian fit that chose \code{k}.}
  \item{data}{The rows to draw; by default those that were fitted, if the mixture keeps them.}
  \item{columns}{One or two columns to draw, by name or number.}
  \item{level}{The share of each component that its ellipse holds.}
  \item{max_points}{More rows than this are thinned evenly.}
  \item{col}{A colour for each component.}
  \item{\dots}{Arguments for \code{\link{plot.default}}, such as \code{main}.}
}
\details{
  Rows with more than two columns are drawn in the plane that best separates the means (see
  \code{\link{discriminant}}), where the ellipses are circles. One column, or the single axis that
  separates two means, is drawn as a histogram under the components' densities. Rows of the
  background are grey crosses.
}
\value{\code{x}, invisibly.}
\examples{
geyser <- fit_gaussian(faithful)
plot(geyser)
plot(geyser, "BIC")
plot(fit_gaussian(faithful["waiting"], 2))

flowers <- fit_gaussian(iris[1:4], 3)
plot(flowers)
plot(flowers, columns = c("Petal.Length", "Petal.Width"))
}
\keyword{hplot}
