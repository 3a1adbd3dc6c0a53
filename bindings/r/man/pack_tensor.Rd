\name{pack_tensor}
\alias{pack_tensor}
\alias{packed_entries}
\alias{compose_tensor}
\alias{contract_tensor}
\alias{tensor_norm}
\alias{as.array.tercet_tensor}
\alias{[.tercet_tensor}
\alias{dim.tercet_tensor}
\alias{dimnames.tercet_tensor}
\alias{print.tercet_tensor}
\title{Symmetric Tensors}
\description{
  A tensor is a plain array of d x d x d numbers, or a packed one that holds each distinct entry
  once. Every function takes both. A packed tensor is indexed like an array, but each indexing reads
  all of it, so take whole slices or unpack it with \code{\link{as.array}}.
}
\usage{
pack_tensor(t, average = FALSE)
packed_entries(t)
compose_tensor(components, packed = FALSE)
contract_tensor(t, vector)
tensor_norm(t)
}
\arguments{
  \item{t}{A tensor. For \code{pack_tensor} also a vector of the entries \code{[i, j, k]} with
    \code{i >= j >= k}, in which \code{k} runs fastest and \code{i} slowest.}
  \item{average}{Whether to take the symmetric part of any array. Otherwise only differences that
    rounding explains are averaged, and larger ones are an error that names the entries.}
  \item{components}{A matrix with one component in each column, or a decomposition.}
  \item{packed}{Whether to return a packed tensor.}
  \item{vector}{d numbers.}
}
\value{
  \code{pack_tensor} gives a packed tensor, and \code{packed_entries} the vector described above.
  \code{compose_tensor} gives the sum of \code{a \%o\% a \%o\% a} over the components \code{a}.
  \code{contract_tensor} gives the matrix that is the sum of \code{t[, , k] * vector[k]}.
  \code{tensor_norm} gives the root of the sum of the squares of all the entries.
}
\examples{
packed <- pack_tensor(third_cumulant(trees))
packed
packed["Girth", "Height", ]
contract_tensor(packed, c(1, 0, 0))
tensor_norm(compose_tensor(cbind(1:3, c(1, 0, -1))))
}
\keyword{array}
