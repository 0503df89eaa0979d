# Usage: review.R RESPONSES MODEL. Prints the CPU seconds of each statistic by each package, once
# the model is fitted. Under the model 2pl the answers are options, and every key is 1.
suppressMessages({
  library(mirt)
  library(TAM)
})
arguments <- commandArgs(TRUE)
raw <- read.csv(arguments[1])
binary <- arguments[2] == "2pl"
data <- if (binary) as.data.frame(1L * (raw == 1)) else raw

# A quick call is repeated, and its best time counts.
report <- function(statistic, peer, call) {
  seconds <- function() {
    time <- system.time(capture.output(suppressMessages(call())))
    time[["user.self"]] + time[["sys.self"]]
  }
  least <- seconds()
  if (least < 0.5) least <- min(least, seconds(), seconds())
  cat(statistic, peer, least, "\n")
}

fit <- mirt(data, 1, if (binary) "2PL" else "gpcm", verbose = FALSE, TOL = 1e-3)
report("classical", "mirt", function() itemstats(data))
report("s_x2", "mirt", function() itemfit(fit, "S_X2"))
report("q3", "mirt", function() residuals(fit, type = "Q3", verbose = FALSE))
report("m2", "mirt", function() M2(fit, type = "C2", calcNull = FALSE))

# TAM's statistics take as long on a rough fit. tam.Q3 is left out, as it adds a slow jackknife.
model <- tam.mml(data, verbose = FALSE, control = list(maxiter = 5))
report("q3", "TAM", function() cor(IRT.residuals(model)$residuals))
# Both sides start from the items, and so estimate abilities.
report("options", "TAM", function() {
  tam.ctt3(raw, tam.wle(model, progress = FALSE)$theta, progress = FALSE)
})

if (binary) {
  report("mantel_haenszel", "R", function() {
    focal <- factor(seq_len(nrow(data)) %% 2)
    score <- rowSums(data)
    kept <- ave(score, score, FUN = length) > 1
    strata <- factor(score[kept])
    for (item in data) mantelhaen.test(table(focal[kept], item[kept], strata))
  })
}
