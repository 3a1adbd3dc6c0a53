\name{row_cluster}
\alias{row_cluster}
\alias{close.tercet_cluster_rows}
\alias{row_workers}
\alias{answer_request}
\title{Rows That Are Spread over Workers}
\description{
  Each worker holds a shard of the rows. Both fits, their standard errors, the cumulant and the
  accumulator take the result in place of a matrix. Only summaries and a bounded sample travel, and
  the fit is as good as one in a single process.

  \code{row_cluster} uses a cluster from \pkg{parallel}. \code{row_workers} and
  \code{answer_request} are the two ends of the same exchange, for any other transport.
}
\usage{
row_cluster(cluster, x, weights = NULL, threads = 1)
\method{close}{tercet_cluster_rows}(con, ...)

row_workers(ask, columns)
answer_request(x, request, weights = NULL, ...)
}
\arguments{
  \item{cluster}{From \code{\link[parallel]{makeCluster}}. Every worker needs the same version of
    this package.}
  \item{x}{For \code{row_cluster}: rows to share out; or a list with one shard for each worker; or
    a function of the worker's number, which runs there and returns its shard. A shard is rows in
    memory, \code{list(x = rows, weights = weights)}, or a \code{\link{row_stream}}. For
    \code{answer_request}: this worker's rows.}
  \item{weights}{A frequency for each row of \code{x}.}
  \item{threads}{The most threads for each worker; 0 means one for each of its cores.}
  \item{con}{From \code{row_cluster}. Closing it frees the shards and leaves the cluster running.}
  \item{ask}{A function that has every worker call \code{answer_request} on a request, and returns
    the list of their replies, always in the same order.}
  \item{columns}{The columns' names, or their number.}
  \item{request}{The raw vector that \code{ask} was given.}
  \item{\dots}{\link[=tercet-options]{Options}; ignored by \code{close}.}
}
\details{
  An interrupt can leave a \pkg{parallel} cluster with replies unread. The next fit then fails,
  and a new cluster is needed.
}
\value{
  \code{row_cluster} and \code{row_workers} give an object to use as \code{x} in a fit.
  \code{answer_request} gives a raw vector.
}
\examples{
cluster <- parallel::makeCluster(2)
# With real data, each worker would read its own file.
rows <- row_cluster(cluster, function(worker) faithful[seq(worker, 272, by = 2), ])
fit_gaussian(rows, 2)
close(rows)
parallel::stopCluster(cluster)

shards <- split(iris[1:4], iris$Species)
workers <- row_workers(function(request) lapply(shards, answer_request, request), names(iris)[1:4])
fit_gaussian(workers, 3)
}
