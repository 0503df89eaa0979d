# Writes sums-expected.csv: mirt's EAPsum tables for some of the score-* banks.
# Run it in this folder: Rscript sums.R
suppressPackageStartupMessages(library(mirt))

tables <- lapply(c("2pl", "3pl", "grm", "gpcm"), function(case) {
  bank <- read.csv(paste0("score-", case, "-bank.csv"))
  b <- as.matrix(bank[grep("^b[0-9]*$", names(bank))])
  steps <- rowSums(!is.na(b))
  data <- sapply(steps, function(top) rep_len(0:top, 60))
  colnames(data) <- bank$id
  type <- c("2pl" = "2PL", "3pl" = "3PL", grm = "graded", gpcm = "gpcm")[[case]]
  values <- mirt(data, 1, type, pars = "values")
  for (i in seq_len(nrow(bank))) {
    d <- -bank$a[i] * b[i, seq_len(steps[i])]
    if (case == "gpcm") d <- cumsum(d)
    given <- c(a1 = bank$a[i], d = d[[1]], setNames(d, paste0("d", seq_along(d))))
    if (case == "3pl") given["g"] <- bank$c[i]
    rows <- values$item == bank$id[i] & values$name %in% names(given)
    values$value[rows] <- given[values$name[rows]]
  }
  values$est <- FALSE
  model <- mirt(data, 1, type, pars = values, TOL = NaN, verbose = FALSE)
  table <- fscores(model, method = "EAPsum", full.scores = FALSE, verbose = FALSE,
                   quadpts = 4001, theta_lim = c(-4, 4))
  data.frame(case, sum = table[[1]], theta = round(table[[2]], 6), se = round(table[[3]], 6))
})
write.csv(do.call(rbind, tables), "sums-expected.csv", row.names = FALSE, quote = FALSE)
