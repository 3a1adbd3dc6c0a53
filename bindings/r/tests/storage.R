# Saving, in R's format and in the library's.

source("support/testing.R")

fit <- estimate_errors(fit_gaussian(faithful, 2, seed = 1))
tensor <- third_cumulant(trees)
values <- list(
  mixture = fit, decomposition = decompose_tensor(tensor, 2, seed = 1),
  moments = moments(trees), tensor = pack_tensor(tensor)
)

test("results survive saveRDS, and work in a new process", {
  file <- tempfile()
  saveRDS(values, file)
  expect(identical(readRDS(file), values))
  script <- sprintf(
    "fit <- readRDS('%s')$mixture; cat(sum(fit$z), isNamespaceLoaded('tercet'), '');
    library(tercet); cat(identical(predict(fit, faithful)$z, fit$z))", file
  )
  said <- system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(script)), stdout = TRUE)
  expect(identical(said, "272 FALSE TRUE"))
})

test("every kind of result goes to the library's bytes and back", {
  again <- function(x, names = NULL, ...) read_tercet(write_and_name(x), names, ...)
  write_and_name <- function(x, file = tempfile()) {
    write_tercet(x, file)
    file
  }
  model <- c("k", "d", "weights", "means", "covariance", "errors", "diagnostics")
  terms <- c("rank", "components", "directions", "weights", "diagnostics")
  expect(
    identical(again(fit, names(faithful))[model], fit[model]),
    identical(predict(again(fit), faithful)$z, fit$z), BIC(again(fit)) == BIC(fit),
    identical(again(values$decomposition, names(trees))[terms], values$decomposition[terms]),
    identical(again(values$moments, names(trees)), values$moments),
    identical(again(tensor, names(trees)), tensor), identical(again(tensor), unname(tensor)),
    identical(again(values$tensor, names(trees), packed = TRUE), values$tensor)
  )
})

test("all.equal allows for rounding in every kind of result", {
  scaled <- function(factor) {
    x <- as.matrix(trees) * factor
    list(
      fit_gaussian(x, 1, seed = 1), decompose_tensor(third_cumulant(x), 1, seed = 1),
      moments(x), third_cumulant(x, packed = TRUE)
    )
  }
  agree <- function(factor) mapply(function(...) isTRUE(all.equal(...)), scaled(1), scaled(factor))
  expect(all(agree(1 + 1e-13)), !any(agree(1.01)))
})

test("truncated, damaged or foreign bytes are refused", {
  for (bytes in lapply(values, to_bytes)) {
    expect_refusal(from_bytes(bytes[-length(bytes)]), "bad_bytes", "truncated")
    expect_refusal(from_bytes(replace(bytes, 40, !bytes[40])), "bad_bytes", "damaged")
    expect_refusal(from_bytes(bytes, names = "one"), "invalid_argument", "`names`")
  }
  expect_refusal(from_bytes(raw()), "bad_bytes")
  expect_refusal(from_bytes(serialize(fit, NULL)), "bad_bytes", "not saved by Tercet")
  expect_refusal(from_bytes("model.tercet"), "invalid_argument", "raw")
  expect_refusal(read_tercet(tempfile()), "invalid_argument", "no file")
  expect_refusal(to_bytes(faithful), "invalid_argument")
})

test("a file that cannot be written or read is an error", {
  said <- function(code) tryCatch(code, error = conditionMessage)
  expect(startsWith(said(write_tercet(fit, file.path(tempfile(), "model"))), "cannot write"))
  expect(startsWith(said(read_tercet(tempdir())), "cannot read"))
  expect_refusal(write_tercet(fit, NA), "invalid_argument", "`file`")
})

test("a mixture whose bytes change after use is read again", {
  model <- gaussian_mixture(1:2, c(0, 5), 1)
  expect(predict(model, 4, "classification") == 2)
  model$bytes[40] <- !model$bytes[40]
  expect_refusal(predict(model, 4), "bad_bytes")
})

finish()
