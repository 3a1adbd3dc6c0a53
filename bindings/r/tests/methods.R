# What can be done with a mixture.

source("support/testing.R")

fit <- fit_gaussian(iris[1:4], 3, seed = 1)

test("a fit is a list that carries the names of columns and rows", {
  expect(
    is.list(fit), fit$k == 3, fit$d == 4, identical(dim(fit$means), 3:4),
    identical(colnames(fit$means), names(iris)[1:4]),
    identical(rownames(fit$covariance), names(iris)[1:4]),
    sum(apply(table(fit$classification, iris$Species), 1L, max)) == 147,
    update(fit, k = 2)$k == 2
  )
  cars <- fit_gaussian(mtcars[c("mpg", "hp")], 2)
  expect(identical(rownames(cars$z), rownames(mtcars)))
  expect(identical(names(cars$uncertainty), rownames(mtcars)))
})

test("the results for each row are ordinary vectors", {
  fresh <- function() fit_gaussian(iris[1:4], 3, seed = 1)
  z <- predict(fit, iris, "z")
  expect(identical(fresh()$z, z), fresh()$z[70, 2] == z[70, 2], sum(fresh()$z) == sum(z))
  expect(identical(fresh()$classification, max.col(z)))
  expect(identical(fresh()$uncertainty, 1 - apply(z, 1L, max)))
  original <- fresh()
  changed <- original
  changed$z[1, 1] <- 7
  changed$classification[1] <- 3L
  expect(identical(original$z, z), original$uncertainty[1] == 1 - max(z[1, ]), changed$z[1, 1] == 7)
})

test("the results for each row belong to the rows as they were fitted", {
  x <- three_clusters()
  own <- fit_gaussian(x, 3)
  labels <- predict(own, x, "classification")
  x[] <- 0
  expect(identical(own$classification, labels))
})

test("predict matches columns by name, and by position without names", {
  wanted <- fit[c("classification", "z", "uncertainty")]
  x <- as.matrix(iris[1:4])
  for (newdata in list(iris, iris[5:1], x[, 4:1], unname(x))) {
    expect(identical(predict(fit, newdata), wanted))
  }
  expect(identical(predict(fit), wanted), predict(fit, x[120, 4:1])$classification == 3)
  expect(identical(dim(predict(fit, iris[0, ])$z), c(0L, 3L)))
  expect_refusal(predict(fit, iris[-2]), "invalid_argument", "Sepal.Width")
  expect_refusal(predict(fit, cbind(x, Sepal.Width = 1)), "invalid_argument", "more than one")
  expect_refusal(predict(fit, unname(x)[, 1:3]), "invalid_argument", "3 columns")
})

test("fitted values are the expected centres", {
  expect_close(fitted(fit), fit$z %*% fit$means, 1e-12)
  expect_close(fitted(fit) + residuals(fit), as.matrix(iris[1:4]), 1e-12)
})

test("the projection uses the discriminant axes", {
  axes <- discriminant(fit)
  wanted <- sweep(as.matrix(iris[1:4]), 2L, axes$centre) %*% axes$directions
  expect_close(predict(fit, type = "projection"), wanted, 1e-10)
  expect_close(t(axes$directions) %*% fit$covariance %*% axes$directions, diag(2), 1e-10)
})

test("logLik serves AIC and BIC, also for weighted and new rows", {
  expect(nobs(fit) == 150, attr(logLik(fit), "df") == 24)
  expect_close(c(AIC(fit), BIC(fit)), unlist(fit$diagnostics[c("aic", "bic")]), 1e-9)
  expect_close(logLik(fit, iris), logLik(fit), 1e-8)
  times <- rep(0:2, 50)
  weighted <- fit_gaussian(iris[1:4], 3, times)
  expect_close(BIC(weighted), BIC(fit_gaussian(iris[rep(1:150, times), 1:4], 3)), 1e-3)
  expect_close(logLik(weighted, iris, times), logLik(weighted), 1e-8)
})

test("k is chosen, freely or within a range", {
  x <- three_clusters()
  chosen <- fit_gaussian(x)
  expect(chosen$k == 3, fit_gaussian(x, 4:6)$k == 4)
  expect(all(summary(fit_gaussian(x, 2:4))$scores$k == 2:4))
  expect_output(summary(chosen), "Choice of k", "bic")
  for (k in list(0, -1, 2.5, NA, "3", c(2, 5), 1e10)) {
    expect_refusal(fit_gaussian(x, k), "invalid_argument", "`k`")
  }
  expect_refusal(fit_gaussian(x, 2:3, max_count = 5), "invalid_argument", "once")
  expect_refusal(fit_gaussian(x, 1e6), "limit_exceeded")
})

test("a warm start from labels or from a model keeps its order", {
  backwards <- factor(iris$Species, rev(levels(iris$Species)))
  backwards[1:10] <- NA
  from_labels <- fit_gaussian(iris[1:4], start = backwards)
  expect_close(from_labels$means, fit$means[3:1, ], 1e-3)
  expect_close(fit_gaussian(iris[4:1], start = from_labels)$means, fit$means[3:1, 4:1], 1e-3)
  expect_refusal(fit_gaussian(iris[1:4], 3, start = fit$means), "invalid_argument", "`start`")
  expect_refusal(fit_gaussian(iris[1:4], 3, start = 1:3), "invalid_option", "3 labels")
})

test("reorder follows reference centres, and takes the rows' results along", {
  turned <- reorder(fit, fit$means[c(3, 1, 2), 4:1])
  expect(identical(turned$means, fit$means[c(3, 1, 2), ]))
  expect(identical(turned$classification, match(fit$classification, c(3, 1, 2))))
  expect(identical(reorder(turned, fit)$means, fit$means))
})

test("the background is class 0 and has the last posterior", {
  x <- rbind(three_clusters(), matrix(runif(150, -30, 30), 50))
  noisy <- fit_gaussian(x, 3, background = TRUE)
  expect(identical(colnames(noisy$z), c("1", "2", "3", "0")))
  expect(sum(noisy$classification[2001:2050] == 0) > 45, mean(noisy$classification == 0) < 0.04)
  expect_close(noisy$uncertainty, 1 - apply(noisy$z, 1L, max), 1e-15)
  expect_close(sum(noisy$weights, noisy$background[["weight"]]), 1, 1e-12)
  expect_output(summary(estimate_errors(noisy)), "standard errors")
})

test("a mixture built from parameters has their density", {
  model <- gaussian_mixture(c(1, 3), c(0, 5), 4, background = c(0.2, -3))
  density <- 0.2 * dnorm(-2:7, 0, 2) + 0.6 * dnorm(-2:7, 5, 2) + 0.2 * exp(-3)
  expect_close(predict(model, -2:7, "log_density"), log(density), 1e-12)
  expect(gaussian_mixture(1, c(a = 1, b = 2), diag(2))$d == 2)
  expect_output(summary(model), "2 components, 1 column")
  expect_refusal(fitted(model), "invalid_argument", "keeps no rows")
  expect_refusal(confint(model), "unavailable")
  expect_refusal(gaussian_mixture(1:2, diag(3), diag(3)), "invalid_argument", "one row for each")
  expect_refusal(gaussian_mixture(1:2, diag(2), diag(3)), "invalid_argument", "2 x 2")
  expect_refusal(gaussian_mixture(1:2, diag(2), matrix(1:4, 2)), "not_symmetric")
})

test("simulated rows follow the model and the seed", {
  x <- simulate(fit, 50000)
  component <- attr(x, "component")
  expect_close(tabulate(component) / 50000, fit$weights, 0.01)
  expect_close(cov(x - fit$means[component, ]), fit$covariance, 0.01)
  expect(identical(colnames(x), colnames(fit$means)), nrow(simulate(fit, 0)) == 0)
  expect(identical(simulate(fit, 5, seed = 2), simulate(fit, 5, seed = 2)))
  expect(!identical(simulate(fit, 5), simulate(fit, 5)))
})

test("coefficients and intervals are named alike", {
  expect(length(coef(fit)) == 25, coef(fit)[["mean[2,Petal.Width]"]] == fit$means[2, 4])
  expect(coef(fit)[["cov[Petal.Length,Sepal.Width]"]] == fit$covariance[3, 2])
  expect(identical(dimnames(confint(fit)), list(names(coef(fit)), c("2.5 %", "97.5 %"))))
  # Setosa stands apart, so its 50 rows alone give its mean.
  half <- qnorm(0.95) * sqrt(fit$covariance[1, 1] / 50)
  expect_close(confint(fit, "mean[1,Sepal.Length]", 0.9), 5.006 + c(-half, half), 1e-6)
  expect(identical(estimate_errors(fit, iris)$errors, estimate_errors(fit)$errors))
  expect_refusal(confint(fit, "slope"), "invalid_argument", "parm")
  expect_refusal(confint(fit, level = 95), "invalid_argument", "level")
})

test("a deconvolution under Laplace noise has the same methods, and its own intervals", {
  found <- reorder(deconvolve(three_clusters(20000, laplace), 3), three_centres)
  bounds <- confint(found, level = 0.9999)
  truth <- c(three_weights, t(three_centres))
  expect(all(bounds[, 1] < truth & truth < bounds[, 2]), all(bounds[, 2] - bounds[, 1] < 0.25))
  expect(nobs(found) == 20000, is.finite(logLik(found)), is.na(AIC(found)))
  expect_close(tabulate(found$classification) / 20000, three_weights, 0.02)
  expect_output(summary(found), "Blind deconvolution", "standard errors")
})

test("a deconvolution under skewed noise reports the misfit, and has no intervals", {
  found <- deconvolve(three_clusters(20000, function(count) rgamma(count, 16, 4) - 4), 3)
  expect_output(found, "does not fit")
  expect_refusal(confint(found), "unavailable", "does not fit")
})

test("a deconvolution refuses a signal that could as well be noise", {
  symbols <- sample(c(1 + 1i, 1 - 1i, -1 + 1i, -1 - 1i), 20000, replace = TRUE)
  received <- symbols + complex(real = rnorm(20000), imaginary = rnorm(20000)) / 4
  expect_refusal(deconvolve(received, 4), "not_identifiable", "\\bfit_gaussian\\(\\)")
})

test("print and summary say what was found", {
  expect_output(fit, "3 components, 4 columns, 150 rows", "-256.35", "Petal.Width")
  expect_output(summary(fit), "Covariance", "50 49 51", "stop_reason +converged")
})

test("every plot draws, over the range of what it shows", {
  grDevices::pdf(NULL)
  spans <- function(x, y) {
    limits <- graphics::par("usr")
    all(limits[1] <= x & x <= limits[2], limits[3] <= y & y <= limits[4])
  }
  geyser <- fit_gaussian(faithful)
  plot(geyser, main = "Old Faithful", col = 2:4)
  expect(spans(faithful$eruptions, faithful$waiting))
  plot(geyser, "BIC")
  expect(spans(geyser$k, BIC(geyser)))
  plot(fit)
  projected <- predict(fit, type = "projection")
  expect(spans(projected[, 1], projected[, 2]))
  plot(fit, columns = c("Petal.Length", "Sepal.Width"), data = iris[5:1])
  expect(spans(iris$Petal.Length, iris$Sepal.Width))
  plot(fit_gaussian(faithful$waiting, 2))
  expect(spans(faithful$waiting, 0.04))
  plot(from_bytes(to_bytes(geyser)))
  expect(spans(geyser$means[, 1], geyser$means[, 2]))
  for (k in 1:2) plot(fit_gaussian(iris[1:4], k))
  plot(gaussian_mixture(1:2, 0:1, 0))
  plot(fit_gaussian(rep(1, 10), 1))
  plot(decompose_tensor(compose_tensor(diag(1:3))))
  expect(spans(1:3, (1:3)^3))
  expect_refusal(plot(fit, "BIC"), "unavailable", "chosen k")
  grDevices::dev.off()
})

finish()
