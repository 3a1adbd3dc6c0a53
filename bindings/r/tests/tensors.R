source("support/testing.R")

plain_cumulant <- function(x) {
  n <- nrow(x)
  centred <- scale(x, scale = FALSE)
  cubes <- apply(centred, 1L, function(row) outer(outer(row, row), row))
  array(rowSums(cubes) * n / (n - 1) / (n - 2), rep(ncol(x), 3L))
}

test("the third cumulant is the k-statistic, named by the columns", {
  found <- third_cumulant(iris[1:4])
  expect_close(found, plain_cumulant(as.matrix(iris[1:4])), 1e-12)
  expect(identical(dimnames(found), rep(list(names(iris)[1:4]), 3L)))
})

test("a weight counts a row that many times", {
  times <- rpois(nrow(trees), 2)
  repeated <- trees[rep(seq_along(times), times), ]
  expect_close(third_cumulant(trees, times), third_cumulant(repeated), 1e-9)
})

test("a packed tensor unpacks and is indexed like its array", {
  dense <- third_cumulant(iris[1:4])
  packed <- third_cumulant(iris[1:4], packed = TRUE)
  expect(
    identical(as.array(packed), dense), identical(pack_tensor(dense), packed),
    identical(dim(packed), dim(dense)), identical(dimnames(packed), dimnames(dense)),
    identical(packed[3, 1, 4], dense[3, 1, 4]), identical(packed[, , ], dense),
    identical(packed[-1, "Petal.Width", c(TRUE, FALSE)], dense[-1, "Petal.Width", c(TRUE, FALSE)]),
    identical(packed[2, , 1, drop = FALSE], dense[2, , 1, drop = FALSE])
  )
  expect(inherits(try(packed[5, 1, 1], silent = TRUE), "try-error"))
  expect_refusal(packed[1, 2], "invalid_argument", "three indices")
  expect_output(packed, "4 x 4 x 4", "20 numbers")
})

test("packed entries of any dimension make a tensor", {
  for (d in 1:40) expect(nrow(pack_tensor(numeric(choose(d + 2, 3)))) == d)
  expect(identical(c(as.array(pack_tensor(1:4))), c(1, 2, 2, 3, 2, 3, 3, 4)))
  expect(identical(packed_entries(pack_tensor(1:10)), as.double(1:10)))
  expect_refusal(pack_tensor(1:5), "invalid_argument", "never 5")
})

test("composing, contracting and the norm agree with plain R", {
  components <- matrix(rnorm(12), 4)
  dense <- compose_tensor(components)
  expect_close(dense, rowSums(apply(components, 2L, function(a) a %o% a %o% a)), 1e-13)
  expect_close(contract_tensor(dense, 1:4), matrix(dense, 16) %*% 1:4, 1e-12)
  expect_close(tensor_norm(pack_tensor(dense)), sqrt(sum(dense^2)), 1e-12)
  expect_refusal(contract_tensor(dense, 1:3), "invalid_argument")
})

test("more terms than dimensions are recovered, and their number is chosen", {
  truth <- matrix(rnorm(110), 10, dimnames = list(letters[1:10], NULL))
  tensor <- compose_tensor(truth)
  found <- decompose_tensor(tensor)
  matching <- match_components(found, truth)
  expect(found$rank == 11, found$diagnostics$exact, identical(rownames(coef(found)), letters[1:10]))
  expect_close(found$components[, matching$order], truth, 1e-6)
  expect_close(matching$distance, 0, 1e-6)
  expect_close(sweep(found$directions, 2L, found$weights^(1 / 3), "*"), found$components, 1e-12)
  expect_close(fitted(found), tensor, 1e-8)
  expect(identical(compose_tensor(found, packed = TRUE), fitted(found, packed = TRUE)))
  expect_output(found, "11 terms", "exact", "see summary")
  expect_output(summary(found), "relative errors", "stop_reason")
})

test("packed and dense tensors give the same decomposition", {
  found <- function(packed) decompose_tensor(third_cumulant(trees, packed = packed), 2, seed = 1)
  expect(identical(found(TRUE)$bytes, found(FALSE)$bytes))
})

test("a warm start keeps its order", {
  truth <- matrix(rnorm(18), 6) %*% diag(c(1, 3, 2))
  found <- decompose_tensor(compose_tensor(truth), start = truth + 0.01)
  expect_close(found$components, truth, 1e-7)
})

test("a missed tolerance reports the best residual", {
  tensor <- compose_tensor(diag(c(3, 2, 1)))
  failure <- expect_refusal(decompose_tensor(tensor, 2, tolerance = 1e-6), "not_converged")
  expect_close(failure$residual, 1 / sqrt(3^6 + 2^6 + 1), 1e-6)
})

test("Algorithm 1 finds the directions of two slices", {
  truth <- matrix(rnorm(15), 5)
  tensor <- compose_tensor(truth)
  found <- diagonalize(contract_tensor(tensor, rnorm(5)), contract_tensor(tensor, rnorm(5)))
  cosines <- abs(crossprod(found, truth)) / rep(sqrt(colSums(truth^2)), each = 3)
  expect_close(apply(cosines, 2L, max), rep(1, 3), 1e-9)
})

test("arguments of the wrong shape are refused", {
  expect_refusal(decompose_tensor(diag(3)), "invalid_argument", "3 x 3")
  expect_refusal(decompose_tensor(array(0, c(2, 2, 3))), "invalid_argument", "2 x 2 x 3")
  expect_refusal(decompose_tensor(array("a", c(2, 2, 2))), "invalid_argument", "character")
  expect_refusal(decompose_tensor(array(0, c(0, 0, 0))), "invalid_argument")
  expect_refusal(decompose_tensor(compose_tensor(1:3), 1.5), "invalid_argument", "whole")
  expect_refusal(diagonalize(diag(3), diag(2)), "invalid_argument", "3 x 3")
  expect_refusal(diagonalize(matrix(0, 3, 2), diag(3)), "invalid_argument", "3 x 3")
  expect_refusal(match_components(diag(3), diag(2)), "invalid_argument", "3 x 3")
})

finish()
