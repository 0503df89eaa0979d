# Usage: mirtcat.R BANK METHOD EXAMINEES [CORRELATION]. Simulates the workload's design, and prints
# examinees per CPU-second and the mean length. Setting up the model is not timed.
suppressMessages(library(mirtCAT))
arguments <- commandArgs(TRUE)
bank <- read.csv(arguments[1], comment.char = "#")
examinees <- as.integer(arguments[3])

if (is.null(bank$a1)) {
  steps <- as.matrix(bank[grepl("^b[0-9]*$", names(bank))])
  slopes <- cbind(a1 = bank$a)
  intercepts <- -bank$a * steps
} else {
  slopes <- as.matrix(bank[grepl("^a[0-9]+$", names(bank))])
  intercepts <- as.matrix(bank[grepl("^d[0-9]*$", names(bank))])
}
graded <- ncol(intercepts) > 1
colnames(intercepts) <- if (graded) paste0("d", seq_len(ncol(intercepts))) else "d"
parameters <- data.frame(slopes, intercepts)
parameters$g <- bank[["c"]]
traits <- ncol(slopes)
covariance <- matrix(if (traits > 1) as.numeric(arguments[4]) else 1, traits, traits)
diag(covariance) <- 1
model <- generate.mirt_object(parameters, if (graded) "graded" else "3PL",
                              latent_covariance = covariance)

set.seed(1)
abilities <- matrix(rnorm(examinees * traits), examinees) %*% chol(covariance)
answers <- generate_pattern(model, abilities)
criterion <- if (traits > 1) "DPrule" else "MI"
time <- system.time(
  tests <- mirtCAT(mo = model, local_pattern = answers, method = arguments[2],
                   criteria = criterion, start_item = criterion,
                   design = list(min_SEM = rep(0.3, traits), min_items = 5, max_items = 50))
)
cat(examinees / (time[["user.self"]] + time[["sys.self"]]),
    mean(sapply(tests, function(test) length(test$items_answered))), "\n")
