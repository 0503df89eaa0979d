# Usage: fscores.R BANK RESPONSES METHOD OUT. Prints the CPU seconds of fscores alone.
suppressMessages(library(mirt))
arguments <- commandArgs(TRUE)
bank <- read.csv(arguments[1])
answers <- read.csv(arguments[2])[, bank$id]

values <- mirt(answers, 1, "3PL", pars = "values")
values$value[values$name == "a1"] <- bank$a
values$value[values$name == "d"] <- -bank$a * bank$b
values$value[values$name == "g"] <- bank$c
values$est <- FALSE
model <- mirt(answers, 1, "3PL", pars = values, verbose = FALSE)

time <- system.time(
  scores <- fscores(model, method = arguments[3], full.scores.SE = TRUE, verbose = FALSE)
)
write.csv(scores, arguments[4], row.names = FALSE)
cat(time[["user.self"]] + time[["sys.self"]], "\n")
