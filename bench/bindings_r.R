# Times each job through R and through C, turn by turn in one process and on the same memory.
#
# Rscript bindings_r.R JOBS_LIBRARY SECONDS [JOB...] prints, with tabs between them: the job, the
# size, the shape, R's seconds, C's seconds, and whether the two results are the same.

library(tercet)

sizes <- list(
  tiny = list(n = 500, d = 2, k = 2, tensor_d = 4, terms = 3),
  middling = list(n = 20000, d = 7, k = 5, tensor_d = 20, terms = 25),
  large = list(n = 2e6, d = 9, k = 7, tensor_d = 100, terms = 120)
)
least_turns <- 3
# R's clock costs microseconds, so shorter calls are timed in runs of this length.
least_seconds <- 1e-3

new_case <- function(n, d, k, tensor_d, terms) {
  set.seed(n)
  # Unequal weights, without which a deconvolution would refuse two centres.
  truth <- gaussian_mixture(seq_len(k)^2, matrix(6 * rnorm(k * d) / sqrt(d), k), diag(d))
  x <- simulate(truth, n)
  runs <- split(seq_len(n), (seq_len(n) - 1) %/% floor(sqrt(100 * n)))
  blocks <- lapply(runs, function(run) x[run, , drop = FALSE])
  list(
    x = x, k = k, model = fit_gaussian(x, k), blocks = blocks, path = tempfile(),
    stream = row_stream(function(block) if (block <= length(blocks)) blocks[[block]]),
    tensor = compose_tensor(matrix(rnorm(tensor_d * terms), tensor_d), packed = TRUE)
  )
}

last <- function(x) x[length(x)]

# Seed 0 is C's default.
jobs <- list(
  cumulant = function(case) third_cumulant(case$x)[1],
  decomposition = function(case) decompose_tensor(case$tensor, seed = 0)$weights[1],
  deconvolution = function(case) deconvolve(case$x, case$k, seed = 0)$weights[1],
  gaussian_fit = function(case) fit_gaussian(case$x, case$k, seed = 0)$weights[1],
  choosing_k = function(case) fit_gaussian(case$x, seed = 0)$weights[1],
  standard_errors = function(case) estimate_errors(case$model)$errors$weights[1],
  labels = function(case) last(predict(case$model, case$x, "classification")),
  posteriors = function(case) last(predict(case$model, case$x, "z")),
  streaming = function(case) fit_gaussian(case$stream, case$k, seed = 0)$weights[1],
  saving = function(case) {
    write_tercet(case$tensor, case$path)
    read_tercet(case$path, packed = TRUE)$d
  }
)

now <- function() unclass(Sys.time())

timed <- function(job, repeats) {
  start <- now()
  for (run in seq_len(repeats)) job()
  (now() - start) / repeats
}

# The least time of each of two jobs, which take turns at going first.
race <- function(sides, seconds) {
  repeats <- ceiling(least_seconds / timed(sides[[2]], 1))
  best <- c(Inf, Inf)
  deadline <- now() + seconds
  turn <- 0
  while ((turn <- turn + 1) <= least_turns || now() < deadline) {
    for (side in if (turn %% 2 == 1) 1:2 else 2:1) {
      best[side] <- min(best[side], timed(sides[[side]], repeats))
    }
  }
  best
}

shape <- function(name, size) {
  if (name %in% c("decomposition", "saving")) {
    return(sprintf("d=%d n=%d", size$tensor_d, size$terms))
  }
  sprintf("N=%d d=%d k=%d", size$n, size$d, size$k)
}

compare <- function(name, case, in_c, seconds) {
  saved <- lapply(case[c("model", "tensor")], to_bytes)
  .Call(in_c$prepare, case$x, case$blocks, saved$model, saved$tensor, case$path)
  runner <- in_c$run_in_c
  address <- getNativeSymbolInfo(sub("streaming", "streaming_blocks", name), in_c)$address
  sides <- list(function() jobs[[name]](case), function() .Call(runner, address))
  same <- isTRUE(sides[[1]]() == sides[[2]]())
  c(race(sides, seconds), tolower(same))
}

arguments <- commandArgs(TRUE)
in_c <- dyn.load(arguments[1])
cases <- lapply(sizes, do.call, what = new_case)
for (name in if (length(arguments) > 2) arguments[-(1:2)] else names(jobs)) {
  for (size in names(sizes)) {
    outcome <- compare(name, cases[[size]], in_c, as.double(arguments[2]))
    writeLines(paste(c(name, size, shape(name, sizes[[size]]), outcome), collapse = "\t"))
  }
}
