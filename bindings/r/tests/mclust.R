# Agreement with mclust's model EEE (E in one column), and the best optima known on real data.

source("support/testing.R")

with_peers <- function() {
  has_both <- requireNamespace("mclust", quietly = TRUE) && requireNamespace("MASS", quietly = TRUE)
  skip_unless(has_both, "mclust or MASS is not installed")
}

mclust_step <- function(fit, x) {
  if (fit$d == 1) {
    variance <- list(modelName = "E", d = 1, G = fit$k, sigmasq = c(fit$covariance))
    return(mclust::estepE(x, list(pro = fit$weights, mean = c(fit$means), variance = variance)))
  }
  variance <- list(modelName = "EEE", d = fit$d, G = fit$k, cholSigma = chol(fit$covariance))
  mclust::estepEEE(x, list(pro = fit$weights, mean = t(fit$means), variance = variance))
}

test("at a fit's parameters mclust finds the same log-likelihood, posteriors and BIC", {
  with_peers()
  for (x in list(faithful, iris[1:4], MASS::crabs[4:8], mclust::thyroid[-1], faithful$waiting)) {
    for (k in 2:4) {
      fit <- fit_gaussian(x, k)
      theirs <- mclust_step(fit, x)
      their_bic <- mclust::bic(theirs$modelName, theirs$loglik, NROW(x), NCOL(x), k)
      expect_close(logLik(fit), theirs$loglik, 1e-8)
      expect_close(fit$z, theirs$z, 1e-10)
      expect_close(c(BIC(fit), fit$diagnostics$bic), rep(-their_bic, 2), 1e-7)
      expect(all(fit$classification == mclust::map(theirs$z)))
    }
  }
})

test("a model built from mclust's fit scores rows as mclust does", {
  with_peers()
  x <- as.matrix(iris[1:4])
  theirs <- mclust::summaryMclustBIC(mclust::mclustBIC(x, 3, "EEE", verbose = FALSE), x)$parameters
  model <- gaussian_mixture(theirs$pro, t(theirs$mean), theirs$variance$Sigma)
  step <- mclust::estepEEE(x, theirs)
  expect_close(logLik(model, x), step$loglik, 1e-8)
  expect_close(predict(model, x)$z, step$z, 1e-10)
})

with_outliers <- function() rbind(three_clusters(500), matrix(runif(90, -15, 15), 30))

test("the background is mclust's noise component", {
  with_peers()
  x <- with_outliers()
  fit <- fit_gaussian(x, 3, background = TRUE)
  theirs <- mclust::estepEEE(x, list(
    pro = c(fit$weights, fit$background[["weight"]]), mean = t(fit$means),
    variance = list(cholSigma = chol(fit$covariance)), Vinv = exp(fit$background[["log_density"]])
  ))
  expect_close(logLik(fit), theirs$loglik, 1e-8)
  expect_close(fit$z, theirs$z, 1e-10)
})

test("BIC counts the background as mclust does", {
  with_peers()
  fit <- fit_gaussian(with_outliers(), 3, background = TRUE)
  expect_close(BIC(fit), -mclust::bic("EEE", c(logLik(fit)), 530, 3, 3, noise = TRUE), 1e-7)
})

test("nine seeds in ten reach the best optimum known on real data", {
  with_peers()
  reached <- function(x, k, best) {
    sum(vapply(1:10, function(seed) logLik(fit_gaussian(x, k, seed = seed)) > best - 0.05, NA))
  }
  expect(
    reached(faithful, 3, -1126.316) >= 9, reached(iris[1:4], 4, -223.049) >= 9,
    reached(MASS::crabs[4:8], 4, -1349.053) >= 9, reached(mclust::thyroid[-1], 3, -2888.178) >= 9
  )
})

finish()
