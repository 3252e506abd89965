# Times arules from a long data frame to a data frame of labelled rules, excluding R's startup.
# Arguments: run count, input, output, minimum support, minimum confidence, optional consequent.
suppressMessages(library(arules))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2])
parameters <- list(
  support = as.numeric(arguments[4]), confidence = as.numeric(arguments[5]),
  minlen = 2, maxlen = 64, maxtime = 0
)
appearance <- if (length(arguments) > 5) list(rhs = arguments[6], default = "lhs")
for (run in seq_len(as.integer(arguments[1]))) {
  seconds <- system.time({
    baskets <- transactions(rows, format = "long")
    rules <- apriori(baskets, parameters, appearance = appearance, control = list(verbose = FALSE))
    result <- DATAFRAME(rules, setStart = "", setEnd = "", itemSep = " ")
  })[["elapsed"]]
  cat("seconds", seconds, "\n")
}
write.csv(result[c("LHS", "RHS", "count")], arguments[3], row.names = FALSE)
cat(readLines("/proc/self/status"), sep = "\n")
