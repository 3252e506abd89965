# Prints the lower-tail and upper-tail p-value for each line of the standard input. A line has the
# four cells of each stratum.
for (line in readLines("stdin")) {
  cells <- scan(text = line, quiet = TRUE)
  tables <- array(cells, c(2, 2, length(cells) / 4))
  for (alternative in c("less", "greater")) {
    cat(sprintf("%.17g ", mantelhaen.test(tables, alternative = alternative)$p.value))
  }
  cat("\n")
}
