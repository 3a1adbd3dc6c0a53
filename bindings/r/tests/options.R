# Options, seeds, progress and interrupts.

source("support/testing.R")

# No rank-60 fit is exact, and the tolerance keeps the search going.
endless <- function(...) {
  tensor <- pack_tensor(rnorm(choose(32, 3)))
  decompose_tensor(tensor, 60, tolerance = 1e-12, trials = 1e6, ...)
}

test("options reach the library by name, and it lists the valid ones", {
  expect_refusal(third_cumulant(trees, sead = 1), "invalid_option", "\"sead\".*seed, threads")
  expect_refusal(third_cumulant(trees, method = "best"), "invalid_option", "auto, paper")
  expect_refusal(third_cumulant(trees, threads = 1.5), "invalid_option", "integer")
  found <- decompose_tensor(compose_tensor(diag(3)), 3, method = "paper", threads = NULL)
  expect(found$diagnostics$method == "paper")
})

test("an option that is not one named value is refused", {
  for (value in list(NA, 1:2, list(1), factor("a"), numeric())) {
    expect_refusal(third_cumulant(trees, threads = value), "invalid_option", "\"threads\"")
  }
  expect_refusal(third_cumulant(trees, NULL, FALSE, 3), "invalid_option", "named")
  expect_refusal(third_cumulant(trees, progress = "yes"), "invalid_option", "progress")
})

test("set.seed governs the default seed, and a given seed leaves R's generator alone", {
  tensor <- compose_tensor(matrix(rnorm(12), 3))
  seeded <- function(seed) {
    set.seed(seed)
    decompose_tensor(tensor, 4)
  }
  first <- seeded(7)
  expect(identical(seeded(7), first), !identical(seeded(8)$components, first$components))
  state <- .Random.seed
  expect(identical(decompose_tensor(tensor, 4, seed = first$seed)$bytes, first$bytes))
  third_cumulant(trees)
  expect(identical(.Random.seed, state))
})

test("a progress function hears of rising shares, and may use the package", {
  shares <- numeric()
  note <- function(share, stage) {
    expect(is.character(stage), third_cumulant(c(0, 0, 3)) > 0)
    shares <<- c(shares, share)
  }
  expect_refusal(endless(time_limit = 0.5, progress = note), "not_converged")
  expect(length(shares) > 1, !is.unsorted(shares), all(shares >= 0 & shares <= 1))
})

test("a condition from a progress function stops the work and arrives unchanged", {
  enough <- errorCondition("enough", class = "enough")
  found <- tryCatch(endless(progress = function(...) stop(enough)), enough = identity)
  expect(identical(found, enough))
})

test("a bar shows on long work only, and is erased", {
  shown <- function(code) {
    lines <- utils::capture.output(invisible(try(code, silent = TRUE)), type = "message")
    paste(lines, collapse = "")
  }
  expect(grepl("\\[[= ]+\\] +[0-9]+%.*\r +\r?$", shown(endless(time_limit = 1.5, progress = TRUE))))
  expect(shown(third_cumulant(trees, progress = TRUE)) == "")
})

test("Ctrl-C interrupts the library, which then works again", {
  system(paste("(sleep 0.5; kill -INT", Sys.getpid(), ")"), wait = FALSE)
  expect(tryCatch(is.null(endless(time_limit = 60)), interrupt = function(condition) TRUE))
  expect(decompose_tensor(compose_tensor(diag(3)))$rank == 3)
})

test("the library has the package's version", {
  expect(library_version() == utils::packageVersion("tercet"))
})

finish()
