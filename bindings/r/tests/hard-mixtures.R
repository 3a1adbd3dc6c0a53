# Inputs of the kinds that break similar libraries: the two fits. The Gaussian fit must be right;
# blind deconvolution must be right or refuse.

source("support/testing.R")

b <- local({
  set.seed(2)
  three_clusters()
})

# Checks the Gaussian fit, and the deconvolution unless it finds that the rows cannot tell.
for_both_fits <- function(x, k, check, ...) {
  check(fit_gaussian(x, k, ...))
  refused <- function(failure) NULL
  found <- tryCatch(
    deconvolve(x, k, ...),
    tercet_not_identifiable = refused, tercet_too_few_rows = refused
  )
  if (!is.null(found)) check(found)
}

is_gaussian <- function(fit) fit$diagnostics$job == "gaussian"

# `means` are in b's units. A Gaussian fit must be b's own, and a deconvolution near the truth.
expect_fit_of_b <- local({
  own <- reorder(fit_gaussian(b, 3, seed = 1), three_centres)
  function(fit, means = fit$means) {
    order <- match_components(t(means), t(three_centres))$order
    if (is_gaussian(fit)) {
      expect_close(means[order, ], own$means, 2e-3)
      expect_close(fit$weights[order], own$weights, 1e-3)
    } else {
      expect_close(means[order, ], three_centres, 0.25)
      expect_close(fit$weights[order], three_weights, 0.05)
    }
  }
})

test("three separated clusters are found", {
  expect_close(reorder(fit_gaussian(b, 3), three_centres)$means, three_centres, 0.15)
  expect_fit_of_b(deconvolve(b, 3))
})

test("an offset shifts the fit", {
  for_both_fits(as_f32(b + 2e4), 3, function(fit) expect_fit_of_b(fit, fit$means - 2e4))
  for_both_fits(b + 1e9, 3, function(fit) expect_fit_of_b(fit, fit$means - 1e9))
})

test("the fit follows the units of the columns", {
  for (units in list(c(1e-6, 1, 1e6), rep(1e120, 3), rep(1e-120, 3))) {
    for_both_fits(b %*% diag(units), 3, function(fit) {
      expect_fit_of_b(fit, fit$means %*% diag(1 / units))
    })
  }
})

test("standard errors and posteriors follow offsets and units", {
  wanted <- estimate_errors(fit_gaussian(b, 3))
  for (units in list(c(1e-6, 1, 1e6), rep(1e120, 3), rep(1e-120, 3))) {
    found <- estimate_errors(fit_gaussian((b + 1e6) %*% diag(units), 3))
    expect_close(found$errors$means %*% diag(1 / units), wanted$errors$means, 1e-4)
    expect_close(found$z, wanted$z, 5e-3)
  }
})

test("order and layout leave the optimum as it is", {
  for_both_fits(b[order(b[, 1]), 3:1], 3, function(fit) expect_fit_of_b(fit, fit$means[, 3:1]))
  for_both_fits(raw_rows(writeBin(c(t(b)), raw()), "f64", 3), 3, expect_fit_of_b)
})

test("constant and dependent columns are fitted inside their span", {
  labels <- fit_gaussian(b, 3)$classification
  for (extra in list(7, b[, 1] - 2 * b[, 3])) {
    for_both_fits(cbind(b, extra), 3, function(fit) {
      expect_fit_of_b(fit, fit$means[, 1:3])
      expect(fit$diagnostics$rank == 3, all(is.finite(predict(fit, type = "log_density"))))
      expect(sum(apply(table(labels, fit$classification), 1L, max)) > 1980)
    })
  }
})

test("a column of zeros and ones does not collapse the covariance", {
  for_both_fits(cbind(b, rbinom(2000, 1, 0.5)), 3, function(fit) {
    order <- match_components(t(fit$means[, 1:3]), t(three_centres))$order
    expect_close(fit$means[order, 1:3], three_centres, 0.25)
    expect_close(fit$covariance[4, 4], 0.25, 0.02)
  })
})

expect_spread_out <- function(cars) {
  expect(!cars$diagnostics$collapsed)
  expect(min(Re(eigen(solve(cov(mtcars), cars$covariance))$values)) > 1e-4)
}

test("the discrete columns of mtcars do not collapse the covariance", {
  for (seed in 1:5) {
    cars <- fit_gaussian(mtcars, 3, seed = seed)
    expect_spread_out(cars)
    expect(logLik(cars) > -510) # The best that is known is -509.00.
  }
})

test("a collapsed fit does not win the choice of k", {
  for (seed in 1:5) expect_spread_out(fit_gaussian(mtcars, seed = seed))
})

test("a glitch among recorded qubit shots is set aside and counted", {
  shots <- recording("qubit_iq.f32", 2)
  shots[777, ] <- 60
  states <- rbind(c(-0.075, 0.031), c(0.050, -0.711), c(0.548, -0.192))
  for_both_fits(shots, 3, function(fit) {
    expect_close(fit$means, states, 0.03)
    expect(fit$diagnostics$glitches == 1)
    expect_output(fit, "set aside 1 far row")
  })
})

test("centres without noise are returned, flagged as collapsed", {
  for_both_fits(three_centres[rep(1:3, 2000 * three_weights), ], 3, function(fit) {
    fit <- reorder(fit, three_centres)
    expect_close(fit$means, three_centres, 1e-9)
    expect_close(fit$weights, three_weights, 1e-9)
    expect(all(is.finite(c(fit$covariance, fit$z, logLik(fit)))))
    if (is_gaussian(fit)) expect_output(fit, "collapsed")
  })
})

test("copies of one value among normal draws get a centre", {
  for_both_fits(c(rnorm(150), rep(8, 20)), 2, function(fit) {
    expect_close(fit$means[2], 8, if (is_gaussian(fit)) 1e-3 else 0.3)
    expect(all(is.finite(c(coef(fit), logLik(fit)))))
  })
})

test("two rows apart from 25 are found with every seed", {
  x <- rbind(matrix(rnorm(50), 25), c(5, -4), c(5.2, -4.1))
  first <- fit_gaussian(x, 2, seed = 0)
  for_both_fits(x, 2, function(fit) expect(identical(fit$classification, rep(1:2, c(25L, 2L)))))
  for (seed in 1:50) expect_same_model(fit_gaussian(x, 2, seed = seed), first, 1e-4)
})

test("a narrow mixture in one column is the same for 200 seeds", {
  x <- rep(c(0.1, 0.2), c(100, 300)) + rnorm(400, sd = 0.01)
  for_both_fits(x, 2, function(fit) expect_close(fit$means, c(0.1, 0.2), 0.005))
  first <- fit_gaussian(x, 2, seed = 0)
  expect_close(first$weights, c(0.25, 0.75), 1e-4)
  for (seed in 1:200) expect_same_model(fit_gaussian(x, 2, seed = seed), first, 1e-7)
})

test("a split along one thin direction among 29 wide ones is found", {
  rotation <- qr.Q(qr(matrix(rnorm(900), 30)))
  for (share in c(0.7, 0.5)) {
    side <- runif(20000) < share
    x <- cbind(6 * side + rnorm(20000), matrix(rnorm(20000 * 29, sd = 40), 20000)) %*% rotation
    is_split <- function(fit) expect(abs(mean((fit$classification == 1) == side) - 0.5) > 0.49)
    for_both_fits(x, 2, is_split)
    expect(fit_gaussian(x)$k == 2)
  }
})

test("equal means in a warm start separate", {
  start <- gaussian_mixture(rep(1, 3), rbind(colMeans(b))[c(1, 1, 1), ], cov(b))
  for_both_fits(b, 3, expect_fit_of_b, start = start)
})

test("a row 10,000 deviations away has a density and posteriors, in 300 columns", {
  x <- draw_rows(1500, c(2, 1), rbind(numeric(300), 1)) * 1e-3
  far <- x[1, ] + c(10, numeric(299))
  for_both_fits(x, 2, function(fit) {
    expect(is.finite(predict(fit, far, "log_density")))
    expect_close(sum(predict(fit, far, "z")), 1, 1e-12)
  })
})

test("NaN and infinity are refused by place, and are missing in predictions", {
  fit <- fit_gaussian(b, 3)
  for (bad in c(NaN, Inf, -Inf)) {
    x <- replace(b, cbind(17, 2), bad)
    for (job in list(fit_gaussian, deconvolve)) {
      failure <- expect_refusal(job(x, 3), "not_finite", "row 17, column 2")
      expect(failure$row == 17, failure$column == 2)
      expect(expect_refusal(job(b, 3, replace(rep(1, 2000), 9, bad)), "not_finite", " 9")$row == 9)
    }
    expect_refusal(estimate_errors(fit, x), "not_finite", "row 17, column 2")
    for (type in c("classification", "z", "log_density", "denoised", "projection")) {
      scores <- as.matrix(predict(fit, x, type))
      expect(all(is.na(scores[17, ])))
      expect(identical(scores[-17, ], as.matrix(predict(fit, b, type))[-17, ]))
    }
  }
})

test("too few rows are refused, saying how many are needed", {
  for (job in list(fit_gaussian, deconvolve)) {
    expect_refusal(job(matrix(rnorm(240), 12), 3), "too_few_rows", "[0-9]")
    expect_refusal(job(three_centres[rep(1:3, 500), ], 4), "too_few_rows", "[0-9]")
    expect_refusal(job(b[0, ], 3), "too_few_rows", "[0-9]")
  }
})

test("integers, data frames and complex vectors give the fit of the double matrix", {
  whole <- round(100 * b)
  for (job in list(fit_gaussian, deconvolve)) {
    fit <- function(x) parameters(job(x, 3, seed = 1))
    expect(
      identical(fit(array(as.integer(whole), dim(b))), fit(whole)),
      identical(fit(as.data.frame(whole)), fit(whole)),
      identical(fit(complex(real = b[, 1], imaginary = b[, 2])), fit(b[, 1:2]))
    )
  }
})

many <- local({
  set.seed(3)
  three_clusters(3e5)
})

test("one and two threads give the same bits", {
  for (job in list(fit_gaussian, deconvolve)) {
    on_threads <- function(threads) job(many, 3, seed = 5, threads = threads)[c("bytes", "z")]
    expect(identical(on_threads(1), on_threads(2)))
  }
})

test("forked children finish threaded work after their parent has done some", {
  work <- function(seed) {
    list(
      fit_gaussian(many, 3, seed = seed, threads = 2)[c("bytes", "classification")],
      deconvolve(many, 3, seed = seed, threads = 2)$bytes,
      decompose_tensor(third_cumulant(many, threads = 2), 2, seed = seed, threads = 2)$bytes
    )
  }
  in_parent <- lapply(1:2, work)
  expect(identical(parallel::mclapply(1:2, work, mc.cores = 2), in_parent))
})

finish()
