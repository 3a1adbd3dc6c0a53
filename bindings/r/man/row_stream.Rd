\name{row_stream}
\alias{row_stream}
\alias{raw_rows}
\alias{print.tercet_rows}
\alias{as.matrix.tercet_raw_rows}
\title{Rows That Arrive Block by Block, or as Bytes}
\description{
  A stream stands for rows that a function supplies block by block. Both fits, their standard
  errors, the cumulant and the accumulator take one in place of a matrix, and their memory does not
  grow with the number of rows.

  \code{raw_rows} lets the library read a binary recording as it is, without widening it to doubles.
  \code{\link{as.matrix}} converts one.
}
\usage{
row_stream(next_block, columns = NULL)
raw_rows(bytes, type, columns)
}
\arguments{
  \item{next_block}{A function of the block's number, 1, 2, and so on. It returns rows in memory,
    or \code{list(x = rows, weights = weights)}, or \code{NULL} after the last block.}
  \item{columns}{The columns' names, or their number. If a stream is not told, it reads block 1 to
    find out.}
  \item{bytes}{A raw vector of rows that follow one another, in this machine's byte order.}
  \item{type}{The type of the numbers: \code{"f64"}, \code{"f32"}, \code{"i32"} or \code{"i16"}.}
}
\details{
  A fit makes several passes. Each starts again at block 1, and must get the same rows. Blocks may
  be sorted, and may differ in length and type; their columns are matched by name. A missing value
  is an error, so apply \code{\link{na.omit}} to a block that may hold one.

  A fit to a stream keeps no rows. Use \code{\link[=predict.tercet_mixture]{predict}} on each block.
}
\value{An object to give as \code{x} to the functions above.}
\seealso{\code{\link{row_cluster}}, \code{\link{moments}}.}
\examples{
# A file of single-precision pairs, read 100 rows at a time.
path <- tempfile()
writeBin(c(t(faithful)), path, size = 4)
connection <- file(path, "rb")
stream <- row_stream(function(block) {
  if (block == 1) seek(connection, 0)
  bytes <- readBin(connection, "raw", 100 * 2 * 4)
  if (length(bytes)) raw_rows(bytes, "f32", names(faithful))
})

fit <- fit_gaussian(stream, 2)
confint(estimate_errors(fit, stream))
close(connection)
unlink(path)
}
