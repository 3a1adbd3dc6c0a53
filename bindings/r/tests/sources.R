# The accumulator, streams and clusters.

source("support/testing.R")

# Sorted, so that blocks and shards are unlike each other.
x <- local({
  set.seed(4)
  rows <- three_clusters(30000, laplace)
  structure(rows[order(rows[, 1]), ], dimnames = list(NULL, c("a", "b", "c")))
})

expect_single_process_results <- function(rows) {
  expect_close(third_cumulant(rows), third_cumulant(x), 1e-10)
  expect_close(moments(rows)$covariance, cov(x), 1e-10)

  fit <- fit_gaussian(rows, 3)
  wanted <- estimate_errors(fit_gaussian(x, 3))
  expect_close(logLik(fit) / nrow(x), logLik(wanted) / nrow(x), 1e-6)
  expect(identical(colnames(fit$means), colnames(x)), nobs(fit) == nrow(x), is.null(fit$z))
  errors <- estimate_errors(reorder(fit, wanted), rows)$errors
  expect_close(errors$means, wanted$errors$means, 1e-5)
  expect_refusal(confint(fit), "unavailable", "estimate_errors")

  wanted <- deconvolve(x, 3, seed = 0)
  found <- reorder(deconvolve(rows, 3, seed = 0), wanted)
  expect_close((found$means - wanted$means) / wanted$errors$means, numeric(9), 1)
  expect_close((found$weights - wanted$weights) / wanted$errors$weights, numeric(3), 1)
}

test("blocks added and merged give the moments of all the rows, under a large offset", {
  far <- x + 1e9
  first <- add_rows(add_rows(NULL, far[1:7, ]), as.data.frame(far[8:20000, 3:1]))
  all <- merge(first, add_rows(moments(far[0, ]), far[-(1:20000), ]))
  expect(nobs(first) == 20000, nobs(all) == 30000, identical(names(all$mean), colnames(x)))
  expect_close(all$mean, colMeans(far - 1e9) + 1e9, 1e-6)
  expect_close(all$covariance, cov(far - 1e9), 1e-9)
  expect_close(third_cumulant(all), third_cumulant(far), 1e-9)
  expect_output(all, "30,000 rows with 3 columns", "Mean")
})

test("an accumulator refuses what does not suit it", {
  empty <- moments(x[0, ])
  expect(nobs(empty) == 0, is.null(empty$mean), is.null(moments(x[1, , drop = FALSE])$covariance))
  expect_refusal(third_cumulant(empty), "too_few_rows")
  expect_refusal(add_rows(empty, unname(x[, 1:2])), "invalid_argument")
  expect_refusal(merge(empty, moments(x[, 3:1])), "invalid_argument", "columns")
  expect_refusal(fit_gaussian(empty, 5, weights = 1), "invalid_argument", "weights")
})

test("Algorithms 3 and 4 run from an accumulator alone", {
  sums <- moments(five_clusters(2e5))
  for (job in list(fit_gaussian, deconvolve)) {
    expect_close(reorder(job(sums, 5), five_centres)$means, five_centres, 0.3)
    expect_refusal(job(sums, 2), "not_identifiable")
  }
})

test("a stream gives the results of rows in memory", {
  expect_single_process_results(row_stream(blocks_of(x, 7001)))
})

test("blocks may differ in type, order of columns and weights, and may be empty", {
  whole <- round(10 * x[1:90, ])
  blocks <- list(
    whole[1:30, ], whole[0, ], as.data.frame(whole[31:50, 3:1]), as_f32(whole[51:70, ]),
    list(x = array(as.integer(whole[71:90, ]), c(20, 3)), weights = rep(2, 20))
  )
  stream <- row_stream(function(block) if (block <= 5) blocks[[block]], colnames(x))
  expect_close(third_cumulant(stream), third_cumulant(whole[c(1:90, 71:90), ]), 1e-9)
  expect_output(stream, "stream", "a, b, c")
})

test("a block stays alive while the library reads it", {
  stream <- row_stream(function(block) if (block <= 3) x[1:500 + 500 * block, ] + 0, 3)
  found <- third_cumulant(stream, progress = function(...) gc())
  expect_close(found, third_cumulant(x[501:2000, ]), 1e-10)
})

test("a stream's failures reach the caller", {
  lost <- errorCondition("the disk is gone", class = "lost")
  failing <- row_stream(function(block) if (block < 3) x else stop(lost))
  expect(identical(tryCatch(fit_gaussian(failing, 3), lost = identity), lost))
  holed <- row_stream(blocks_of(replace(x, cbind(12345, 2), NA), 1000))
  expect_refusal(fit_gaussian(holed, 3), "not_finite", "row 12345, column 2")
  expect_refusal(moments(row_stream(function(block) x, 2)), "invalid_argument", "3 columns")
  expect_refusal(moments(row_stream(function(block) "rows", 2)), "invalid_argument", "character")
  expect_refusal(moments(row_stream(function(block) holed, 3)), "invalid_argument", "in memory")
  expect_refusal(moments(holed, weights = 1), "invalid_argument", "weights")
  expect_refusal(row_stream(function(block) NULL), "too_few_rows")
})

test("workers can be reached by any transport", {
  halves <- list(x[1:100, ], x[-(1:100), ])
  workers <- row_workers(function(request) lapply(halves, answer_request, request), colnames(x))
  expect_close(third_cumulant(workers), third_cumulant(x), 1e-10)
  expect_refusal(moments(row_workers(function(request) list(request[-1]), 3)), "bad_bytes")
  expect_refusal(moments(row_workers(function(request) 1, 3)), "invalid_argument", "raw")
})

cluster <- parallel::makeCluster(2)

test("a cluster of two workers gives the results of one process", {
  expect_single_process_results(row_cluster(cluster, x))
})

test("workers make their own shards, which may be weighted or streams", {
  parallel::clusterExport(cluster, c("x", "blocks_of"))
  rows <- row_cluster(cluster, function(worker) {
    list(list(x = x[1:9, ], weights = rep(3, 9)), tercet::row_stream(blocks_of(x, 999)))[[worker]]
  })
  expect_close(third_cumulant(rows), third_cumulant(rbind(x[rep(1:9, 3), ], x)), 1e-10)
  times <- rep(1:3, 10000)
  expect_close(third_cumulant(row_cluster(cluster, x, times)), third_cumulant(x, times), 1e-10)
  expect(nobs(moments(row_cluster(cluster, list(x[0, ], x)))) == 30000)
})

test("a worker's faults are reported, and closing frees its shard", {
  holed <- row_cluster(cluster, list(x, replace(x, cbind(5, 3), Inf)))
  expect_refusal(fit_gaussian(holed, 3), "not_finite", "worker 2.*row 5, column 3")
  close(holed)
  expect(grepl("no longer holds", tryCatch(moments(holed), error = conditionMessage)))
  expect_refusal(row_cluster(cluster, list(x, x[, 3:1])), "invalid_argument", "worker 2")
  expect_refusal(row_cluster(cluster, list(x)), "invalid_argument", "1 shard for 2 workers")
})

test("a fit works on a worker that it is sent to", {
  fit <- fit_gaussian(x, 3)
  labels <- parallel::clusterCall(cluster, predict, fit, x[1:50, ], "classification")
  expect(identical(labels, rep(list(fit$classification[1:50]), 2)))
})

test("replies that an abandoned call left behind are not taken for new ones", {
  rows <- row_cluster(cluster, x)
  slow <- row_cluster(cluster, function(worker) {
    tercet::row_stream(function(block) if (block == 1) x + 1 else Sys.sleep(1), 3)
  })
  system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
  expect(tryCatch(is.null(moments(slow)), interrupt = function(condition) TRUE))
  expect_refusal(moments(rows), "source_failed", "earlier call")
})

parallel::stopCluster(cluster)
finish()
