# Usage: Rscript snippets.R PAGE. Runs the page's R blocks in order, but for the lines that install.

local({
  lines <- readLines(commandArgs(TRUE)[1L], encoding = "UTF-8")
  fences <- which(startsWith(lines, "```"))
  last_fence <- c("", lines[fences])[findInterval(seq_along(lines), fences) + 1L]
  code <- lines[last_fence == "```r" & !startsWith(lines, "```")]
  code <- code[!grepl("remotes::install_|install[.]packages[(]", code)]
  source(exprs = parse(text = code), echo = TRUE)
})
