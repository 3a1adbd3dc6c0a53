# Times one R peer for bench/r_peers.py:  Rscript peers.R JOB INPUT OUTPUT COLUMNS COUNT
# INPUT holds doubles column by column. OUTPUT gets the seconds, then the answer.

arguments <- commandArgs(trailingOnly = TRUE)
columns <- as.integer(arguments[4])
count <- as.integer(arguments[5])
rows <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), ncol = columns)

jobs <- list(
  PerformanceAnalytics = function() M3.MM(rows, unbiased = TRUE, as.mat = FALSE),
  mclust = function() Mclust(rows, G = count, modelNames = "EEE", verbose = FALSE)$loglik,
  Rmixmod = function() {
    model <- mixmodGaussianModel(listModels = "Gaussian_pk_L_C")
    mixmodCluster(as.data.frame(rows), nbCluster = count, models = model)@bestResult@likelihood
  }
)

suppressPackageStartupMessages(library(arguments[1], character.only = TRUE))
set.seed(1)
seconds <- system.time(answer <- jobs[[arguments[1]]]())[["elapsed"]]
writeBin(as.double(c(seconds, answer)), arguments[3])
