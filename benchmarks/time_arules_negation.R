# Times arules from a long data frame to a data frame of itemsets with negation, excluding R's startup.
# Arguments: run count, input, output, minimum support, items to negate (default: all).
suppressMessages(library(arules))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2])
parameters <- list(support = as.numeric(arguments[4]), maxlen = 64)
for (run in seq_len(as.integer(arguments[1]))) {
  seconds <- system.time({
    baskets <- transactions(rows, format = "long")
    negated <- if (length(arguments) > 4) arguments[-(1:4)] else itemLabels(baskets)
    baskets <- addComplement(baskets, negated, as.character(-1 - as.integer(negated)))
    itemsets <- eclat(baskets, parameters, control = list(verbose = FALSE))
    result <- DATAFRAME(itemsets, setStart = "", setEnd = "", itemSep = " ")
  })[["elapsed"]]
  cat("seconds", seconds, "\n")
}
write.csv(result[c("items", "count")], arguments[3], row.names = FALSE)
cat(readLines("/proc/self/status"), sep = "\n")
