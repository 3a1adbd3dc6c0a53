\name{tercet-options}
\alias{tercet-options}
\title{Options, Progress and Failures}
\description{
  Named arguments in \code{...} go to the library as options. A call ignores those that do not
  apply to it, and an unknown name is an error that lists the known ones.
}
\section{For every call}{
  \describe{
    \item{\code{seed}}{A whole number. By default one is drawn from \R's generator, so
      \code{\link{set.seed}} makes results repeatable. A result keeps it as \code{$seed}.}
    \item{\code{threads}}{The most threads to use; by default one for each core. The result does
      not depend on it. No thread outlives a call, so \code{\link[parallel]{mclapply}} is safe;
      give \code{threads = 1} inside it.}
    \item{\code{time_limit}}{Seconds after which the best result so far is returned. The diagnostic
      \code{stop_reason} then says so.}
    \item{\code{method}}{\code{"auto"}, or \code{"paper"} for Algorithms 2, 3 and 4 of Chen and
      Rademacher (2022) as published.}
    \item{\code{instruction_set}}{\code{"auto"}, \code{"scalar"}, or the processor's own
      \code{"avx512"}, \code{"avx2"} or \code{"neon"}.}
    \item{\code{progress}}{\code{TRUE} shows a bar once the work has taken a second. A
      \code{function(share, stage)} is called as the work goes on, and may stop it by signalling an
      error. The default is \code{getOption("tercet.progress", interactive())}. Ctrl-C stops the
      work in every case.}
  }
  The pages of \code{\link{fit_gaussian}} and \code{\link{decompose_tensor}} list their own options.
}
\section{Failures}{
  A failure is an error of class \code{"tercet_error"}, and of one for its kind, such as
  \code{"tercet_not_finite"}, \code{"tercet_too_few_rows"}, \code{"tercet_not_identifiable"},
  \code{"tercet_not_converged"} or \code{"tercet_limit_exceeded"}. Its elements \code{row},
  \code{column} and \code{slice} give the place, counted from 1, and \code{residual} the best that
  was reached when a tolerance was missed. They are \code{NA} where they do not apply.
}
\examples{
fit_gaussian(faithful, 2, seed = 1, threads = 1, time_limit = 10)

failure <- tryCatch(third_cumulant(airquality), tercet_not_finite = identity)
conditionMessage(failure)
names(airquality)[failure$column]
}
