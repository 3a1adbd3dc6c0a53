# Draws the README's picture. Usage: Rscript docs/picture.R docs/picture.png

library(tercet)
set.seed(1)

symbols <- c(outer(c(-3, -1, 1, 3), c(-3i, -1i, 1i, 3i), "+"))
noise <- complex(real = rnorm(12000, sd = 0.4), imaginary = rnorm(12000, sd = 0.4))
constellation <- fit_gaussian(sample(symbols, 12000, replace = TRUE) + noise)

centres <- rbind(c(0, 0), c(3, 0.5), c(1, 3))
drawn <- sample(3, 200000, replace = TRUE, prob = c(0.5, 0.3, 0.2))
rows <- centres[drawn, ] + runif(400000, -2.2, 2.2)

png(commandArgs(TRUE)[1], width = 1100, height = 520, res = 105)
par(mfrow = c(1, 2), mar = c(4, 4, 2.5, 1), cex.main = 1)
plot(constellation, main = sprintf("fit_gaussian(z) finds %d symbols", constellation$k))
plot(rows[1:9000, ],
  pch = 16, cex = 0.3, col = "grey70", asp = 1, xlab = "x", ylab = "y",
  main = "deconvolve(x, 3) under uniform noise"
)
marks <- list(pch = c(1, 16, 4), col = c("black", "#0072B2", "#D55E00"), cex = c(2.2, 1.1, 1.4))
found <- list(centres, deconvolve(rows, 3)$means, fit_gaussian(rows, 3)$means)
for (i in seq_along(found)) {
  points(found[[i]], pch = marks$pch[i], col = marks$col[i], cex = marks$cex[i], lwd = 2)
}
legend("topright", c("truth", "deconvolve", "Gaussian fit"),
  pch = marks$pch, col = marks$col, pt.lwd = 2, bg = "white", cex = 0.85
)
invisible(dev.off())
