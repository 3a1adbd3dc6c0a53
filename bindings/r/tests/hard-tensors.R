# Inputs of the kinds that break similar libraries: the cumulant and the decomposition.

source("support/testing.R")

b <- local({
  set.seed(2)
  three_clusters()
})
cumulant <- third_cumulant(b)

test("an offset leaves the cumulant as it is", {
  single <- as_f32(b + 2e4)
  expect_close(third_cumulant(single), third_cumulant(as.matrix(single) - 2e4), 1e-9)
  expect_close(third_cumulant(b + 1e9), third_cumulant(b + 1e9 - 1e9), 1e-9)
})

test("the cumulant follows the units of the columns", {
  for (units in list(c(1e-6, 1, 1e6), rep(1e90, 3), rep(1e-90, 3))) {
    expect_close(third_cumulant(b %*% diag(units)) / (units %o% units %o% units), cumulant, 1e-10)
  }
})

test("the cumulant does not depend on order or layout", {
  turn <- c(3, 1, 2)
  expect_close(third_cumulant(b[sample(2000), turn]), cumulant[turn, turn, turn], 1e-11)
  expect_close(third_cumulant(raw_rows(writeBin(c(t(b)), raw()), "f64", 3)), cumulant, 1e-11)
})

test("constant and dependent columns have their cumulants", {
  wider <- third_cumulant(cbind(b, 7, b[, 1] - b[, 2]))
  expect(all(wider[4, , ] == 0))
  expect_close(wider[5, 1:3, 1:3], cumulant[1, , ] - cumulant[2, , ], 1e-10)
})

test("the cumulant never drops a row", {
  x <- c(rnorm(5000), 1e4)
  expect_close(third_cumulant(x) / (sum((x - mean(x))^3) * 5001 / 5000 / 4999), 1, 1e-12)
  expect_refusal(third_cumulant(c(1, 2, NA, 4)), "not_finite", "row 3")
})

test("small cumulants are exact", {
  expect(third_cumulant(rep(4096.1, 333)) == 0)
  expect_close(third_cumulant(c(0, 0, 3)), 9, 1e-14)
})

test("NaN and infinity are refused, with their place counted from 1", {
  for (bad in c(NaN, Inf, -Inf)) {
    x <- replace(b, cbind(17, 2), bad)
    for (job in list(third_cumulant, moments)) {
      failure <- expect_refusal(job(x), "not_finite", "row 17, column 2")
      expect(failure$row == 17, failure$column == 2)
      expect(expect_refusal(job(b, replace(rep(1, 2000), 9, bad)), "not_finite", " 9")$row == 9)
    }
    tensor <- replace(cumulant, cbind(1, 2, 3), bad)
    failure <- expect_refusal(decompose_tensor(tensor, 2), "not_finite", "\\[1, 2, 3\\]")
    expect(failure$row == 1, failure$column == 2, failure$slice == 3)
  }
  expect_refusal(third_cumulant(cbind(1:4, c(1L, 5L, NA, 2L))), "not_finite", "row 3, column 2")
})

test("too few rows for a cumulant are refused", {
  expect_refusal(third_cumulant(b[0, ]), "too_few_rows", "[23]")
  expect_refusal(third_cumulant(b[1:2, ]), "too_few_rows", "[23]")
})

test("a cumulant of 5,000 columns is refused, with the memory and the limit", {
  expect_refusal(third_cumulant(matrix(0, 4, 5000)), "limit_exceeded", "GiB.*limit.*GiB")
})

test("a tensor that is not symmetric is refused by entry, unless rounding explains it", {
  skew <- replace(cumulant, cbind(1, 1, 3), 50)
  expect_refusal(decompose_tensor(skew, 2), "not_symmetric", "\\[1, 1, 3\\]")
  expect(decompose_tensor(skew, 2, average = TRUE)$rank == 2)
  expect_close(pack_tensor(skew, average = TRUE)[3, 1, 1], (50 + 2 * cumulant[1, 1, 3]) / 3, 1e-13)
  rounded <- cumulant * (1 + runif(27, -1, 1) * 2^-23)
  expect_close(as.array(pack_tensor(rounded)), cumulant, 1e-5)
})

test("a decomposition follows a huge or tiny scale", {
  truth <- matrix(rnorm(30), 6)
  for (factor in c(1e-240, 1e240)) {
    found <- decompose_tensor(compose_tensor(truth) * factor, 5)
    expect_close(match_components(found$components / factor^(1 / 3), truth)$distance, 0, 1e-7)
  }
})

test("a rank that is too high gives only the true terms", {
  expect_close(decompose_tensor(compose_tensor(1:3), 3)$components, 1:3, 1e-9)
  nothing <- decompose_tensor(array(0L, c(3, 3, 3)), 3)
  expect(nothing$rank == 0, identical(dim(nothing$components), c(3L, 0L)))
  expect(all(fitted(nothing) == 0))
  expect_output(summary(nothing), "0 terms")
})

test("signs go into the components", {
  tensor <- array(c(-3, 0, 0, 0, 0, 0, 0, -1), c(2, 2, 2))
  expect_close(decompose_tensor(tensor, 2)$components, diag(c(-3^(1 / 3), -1)), 1e-9)
})

test("a limit of rank 2 gives moderate terms and the verdict diverging", {
  tensor <- as.array(pack_tensor(c(0, 1, 0, 0)))
  found <- decompose_tensor(tensor, 2)
  expect(found$diagnostics$verdict == "diverging", max(found$weights) < 100 * tensor_norm(tensor))
  residual <- tensor_norm(fitted(found) - tensor) / tensor_norm(tensor)
  expect_close(found$diagnostics$residual, residual, 1e-9)
})

test("four terms fit a generic 3 x 3 x 3 tensor, but not uniquely", {
  tensor <- compose_tensor(matrix(rnorm(12), 3))
  found <- decompose_tensor(tensor, 4)
  expect(found$diagnostics$verdict == "not_unique")
  expect_close(fitted(found), tensor, 1e-8)
})

test("integers and data frames give the cumulant of the double matrix", {
  whole <- round(10 * b)
  wanted <- third_cumulant(whole)
  expect(
    identical(third_cumulant(array(as.integer(whole), dim(b))), wanted),
    identical(unname(third_cumulant(as.data.frame(whole))), wanted)
  )
})

test("cumulants and decompositions have the same bits on one and two threads", {
  x <- matrix(rexp(2e6), ncol = 20)
  tensor <- compose_tensor(matrix(rnorm(30 * 40), 30)) + compose_tensor(matrix(rnorm(90), 30)) / 1e3
  on_threads <- function(threads) {
    list(
      third_cumulant(x, threads = threads),
      decompose_tensor(tensor, 40, seed = 3, threads = threads)$bytes
    )
  }
  expect(identical(on_threads(1), on_threads(2)))
})

finish()
