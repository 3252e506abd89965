# Writes arules' rules with their measures. Arguments: a basket file, the minimum support, the output path.
suppressMessages(library(arules))
arguments <- commandArgs(trailingOnly = TRUE)
baskets <- read.transactions(arguments[1], sep = ",", quote = "")
thresholds <- list(support = as.numeric(arguments[2]), confidence = 0, minlen = 1)
rules <- apriori(baskets, thresholds, control = list(verbose = FALSE))
measure_names <- c(
  "support", "confidence", "lift", "leverage", "conviction", "fishersExactTest", "improvement",
  "kulczynski", "imbalance", "cosine", "jaccard", "oddsRatio", "relativeRisk", "phi", "chiSquared",
  "certainty", "addedValue"
)
sides <- DATAFRAME(rules, setStart = "", setEnd = "", itemSep = "|")[c("LHS", "RHS")]
write.csv(cbind(sides, interestMeasure(rules, measure_names, baskets)), arguments[3], row.names = FALSE)
