# Usage: Rscript same-as-c.R PROGRAM SAVED, in the folder of the tests. PROGRAM is built from
# from_c.c, and SAVED is the folder of sample files that every release must open.

source("support/testing.R")

program <- commandArgs(TRUE)[1L]
x <- local({
  set.seed(5)
  five_clusters(20000)
})
rows_file <- tempfile()
writeBin(c(x), rows_file)

from_c <- function(job, ...) {
  out <- tempfile()
  expect(system2(program, shQuote(c(job, rows_file, ncol(x), ..., out))) == 0)
  readBin(out, "raw", file.size(out))
}

test("C and R give the same bits for the same seed", {
  cumulant <- third_cumulant(x)
  expect(
    identical(from_c("third_cumulant", 0, 0), to_bytes(cumulant)),
    identical(from_c("decompose", 6, 11), to_bytes(decompose_tensor(cumulant, 6, seed = 11))),
    identical(from_c("fit_gaussian", 7, 12), to_bytes(fit_gaussian(x, 7, seed = 12))),
    identical(from_c("fit_gaussian", 0, 13), to_bytes(fit_gaussian(x, seed = 13))),
    identical(from_c("deconvolve", 5, 14), to_bytes(deconvolve(x, 5, seed = 14)))
  )
})

test("a model that is fitted in R labels rows in C", {
  fit <- fit_gaussian(x, 5)
  model_file <- tempfile()
  write_tercet(fit, model_file)
  labels <- readBin(from_c("labels", model_file), "integer", nrow(x))
  expect(identical(labels + 1L, fit$classification))
})

test("the sample files load in R, and are saved as they were", {
  files <- list.files(commandArgs(TRUE)[2L], "[.]tercet$", full.names = TRUE, recursive = TRUE)
  expect(length(files) >= 4)
  for (file in files) expect(identical(to_bytes(read_tercet(file)), readBin(file, "raw", 1e6)))
})

finish()
