# What may be given as rows, and missing values in them.

source("support/testing.R")

test("vectors, time series and logical columns are rows", {
  wanted <- third_cumulant(matrix(as.double(Nile)))
  expect(identical(third_cumulant(Nile), wanted), identical(third_cumulant(array(Nile)), wanted))
  expect(identical(third_cumulant(as.integer(Nile)), wanted))
  expect(identical(third_cumulant(Nile > 900), third_cumulant(as.double(Nile > 900))))
})

test("complex numbers are the columns I and Q", {
  z <- complex(real = rexp(50), imaginary = rexp(50))
  expect(identical(third_cumulant(z), third_cumulant(cbind(I = Re(z), Q = Im(z)))))
  wide <- cbind(a.I = Re(z), a.Q = Im(z), b.I = Re(z^2), b.Q = Im(z^2))
  expect(identical(third_cumulant(cbind(a = z, b = z^2)), third_cumulant(wide)))
  expect(identical(third_cumulant(data.frame(a = z, b = z^2)), third_cumulant(wide)))
})

test("a matrix inside a data frame gives its columns", {
  frame <- data.frame(a = rexp(9), m = I(cbind(u = rexp(9), v = rexp(9))), b = 1:9)
  expect(identical(third_cumulant(frame), third_cumulant(as.matrix(frame))))
})

test("bytes of every element type are read in place", {
  x <- matrix(sample(-300:300, 60), 20, dimnames = list(NULL, c("u", "v", "w")))
  for (type in c("f64", "f32", "i32", "i16")) {
    numbers <- if (startsWith(type, "f")) as.double(t(x)) else c(t(x))
    bytes <- writeBin(numbers, raw(), size = as.integer(substring(type, 2)) / 8)
    rows <- raw_rows(bytes, type, colnames(x))
    expect(identical(third_cumulant(rows), third_cumulant(x)), all(as.matrix(rows) == x))
  }
  expect_output(rows, "20 rows of type i16, with 3 columns: u, v, w")
  expect_refusal(raw_rows(raw(10), "f32", 2), "invalid_argument", "whole number of rows")
})

test("a matrix is not copied by a fit or a prediction", {
  skip_unless(capabilities("profmem"), "this R cannot log allocations")
  x <- three_clusters(1e5)
  colnames(x) <- c("a", "b", "c")
  log <- tempfile()
  utils::Rprofmem(log, threshold = 3e5)
  fit <- fit_gaussian(x, 3)
  third_cumulant(x)
  predict(fit, x, "z")
  utils::Rprofmem(NULL)
  expect(sum(grepl("^[0-9]", readLines(log))) == 1) # The posteriors.
})

test("a column that does not hold numbers is refused by name", {
  failure <- expect_refusal(fit_gaussian(iris, 3), "invalid_argument", "\"Species\".*factor")
  expect(identical(conditionCall(failure), quote(fit_gaussian(iris, 3))))
  expect_refusal(third_cumulant(data.frame(a = 1:3, b = letters[1:3])), "invalid_argument", "\"b\"")
  expect_refusal(deconvolve(data.frame(day = Sys.Date() + 1:9)), "invalid_argument", "\"day\"")
})

test("what is not rows is refused", {
  for (x in list(NULL, letters, list(1, 2), factor(1:9), array(0, c(9, 2, 2)), sum, iris[0])) {
    expect_refusal(fit_gaussian(x, 1), "invalid_argument")
  }
  expect_refusal(fit_gaussian(faithful, 2, weights = 1:3), "invalid_argument", "3 weights for 272")
  expect_refusal(fit_gaussian(faithful, 2, weights = -faithful$waiting), "invalid_argument", " 1")
})

air <- airquality[1:4]
complete <- complete.cases(air)

test("rows with NA are omitted by default, as in lm", {
  fit <- fit_gaussian(air, 2, seed = 1)
  expect(identical(parameters(fit), parameters(fit_gaussian(air[complete, ], 2, seed = 1))))
  expect(identical(na.action(fit), na.action(lm(Ozone ~ ., air))), nobs(fit) == 111)
  expect(identical(names(fit$classification), rownames(air)[complete]), nrow(fitted(fit)) == 111)
  expect_output(fit, "42 observations deleted")
})

test("na.exclude pads fitted values, residuals and predictions", {
  fit <- fit_gaussian(air, 2, na.action = na.exclude)
  for (result in c(predict(fit), list(fitted(fit), residuals(fit), fitted(estimate_errors(fit))))) {
    expect(identical(unname(complete.cases(result)), complete))
  }
  expect(nrow(fit$z) == 111)
})

test("other actions, and the option na.action, are obeyed", {
  fails <- function(code) grepl("missing values", tryCatch(code, error = conditionMessage))
  expect(fails(fit_gaussian(air, 2, na.action = na.fail)))
  expect_refusal(fit_gaussian(air, 2, na.action = na.pass), "not_finite", "row 5")
  expect_refusal(fit_gaussian(air, 2, na.action = NULL), "not_finite", "row 5")
  fill <- function(frame) replace(frame, is.na(frame), 50)
  expect(nobs(fit_gaussian(air, 2, na.action = fill)) == 153)
  before <- options(na.action = "na.fail")
  obeyed <- fails(fit_gaussian(air, 2))
  options(before)
  expect(obeyed)
})

test("missing integers, missing weights and their labels are omitted", {
  x <- replace(as.integer(faithful$waiting), 3, NA)
  fit <- fit_gaussian(x, 2, replace(rep(2, 272), 8, NA), start = faithful$eruptions > 3)
  expect(identical(unname(c(na.action(fit))), c(3L, 8L)), nobs(fit) == 540)
})

test("NaN is dropped only on request, and infinity keeps its row's number", {
  x <- replace(faithful$waiting, 4, NaN)
  expect_refusal(fit_gaussian(x, 2), "not_finite", "row 4.*na.action")
  expect(nobs(fit_gaussian(x, 2, na.action = na.omit)) == 271)
  x[c(4, 100)] <- c(NA, Inf)
  expect(expect_refusal(fit_gaussian(x, 2), "not_finite", "row 100")$row == 100)
})

finish()
