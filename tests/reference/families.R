# Writes family-DATA-responses.csv, which is synthetic, and the peers' fits of mixed, partial
# credit, rating scale, nominal and weighted models to them in families-expected.csv.
# Run it in this folder: Rscript families.R
suppressPackageStartupMessages(library(mirt))

# Each item is its categories' slopes and intercepts.
simulate <- function(name, people, items, missing) {
  theta <- rnorm(people)
  data <- sapply(items, function(item) {
    odds <- exp(outer(theta, item$a) + rep(item$c, each = people))
    apply(odds, 1, function(row) sample(length(row), 1, prob = row) - 1)
  })
  data[runif(length(data)) < missing] <- NA
  colnames(data) <- paste0("q", seq_along(items))
  data <- data.frame(data, weight = round(exp(rnorm(people, 0.3 * theta, 0.4)), 2))
  write.csv(data, paste0("family-", name, "-responses.csv"), na = "", quote = FALSE,
            row.names = FALSE)
  # Weights sum to the effective sample size.
  list(name = name, answers = data[seq_along(items)],
       weights = data$weight * sum(data$weight) / sum(data$weight^2))
}

ordered_item <- function(a, steps) list(a = a * 0:length(steps), c = -a * cumsum(c(0, steps)))

set.seed(1)
mixed <- simulate("mixed", 500, lapply(c(1, 1, 1, 1, 1, 2, 3, 3), function(steps) {
  ordered_item(runif(1, 0.9, 1.7), rnorm(steps, 0, 0.6))
}), 0.1)
rating <- simulate("rating", 400, lapply(seq(-0.8, 0.8, length = 7), function(location) {
  ordered_item(1.2, location + c(-1, 0.2, 0.8))
}), 0.1)
nominal <- simulate("nominal", 800, lapply(c(4, 4, 3, 5, 4, 3, 4, 4), function(options) {
  order <- sample(options)
  list(a = c(1.4, rnorm(options - 1, 0, 0.4))[order], c = c(1, rnorm(options - 1, 0, 0.3))[order])
}), 0.05)

rows_of <- function(data, options, peer, log_likelihood, figures) {
  data.frame(data = data$name, options, peer,
             item = c("", sub(" .*", "", names(figures))),
             figure = c("log_likelihood", sub(".* ", "", names(figures))),
             value = round(c(log_likelihood, figures), 5))
}

# The nominal model's are each category's slope and intercept, centred.
item_figures <- function(own, type) {
  d <- own[grep("^d[0-9]*$", names(own))]
  if (type == "nominal") {
    a <- own[["a1"]] * own[grep("^ak", names(own))]
    return(setNames(c(a - mean(a), d - mean(d)),
                    paste0(rep(c("slope", "intercept"), each = length(d)), seq_along(d) - 1)))
  }
  if ("d0" %in% names(d)) d <- diff(d)
  c(a = own[["a1"]], setNames(-d / own[["a1"]], paste0("b", seq_along(d))))
}

# mirt fixes a nominal item's last score, and crawls if that category's slope is near the first's.
# Here the item's slope is fixed instead, and the commonest category starts as the ablest.
start_of <- function(answers, types) {
  start <- mirt::mirt(answers, 1, types, pars = "values")
  for (item in unique(start$item[start$class == "nominal"])) {
    slope <- start$item == item & start$name == "a1"
    scores <- start$item == item & startsWith(start$name, "ak")
    counts <- table(answers[[item]])
    guess <- as.numeric(counts == max(counts))
    start[slope, c("value", "est")] <- list(1, FALSE)
    start[scores, c("value", "est")] <- list(guess - guess[1], seq_along(guess) > 1)
  }
  # Fixed slopes set the unit, so the variance is free.
  start$est[start$name == "COV_11"] <- any(types == "Rasch")
  start
}

# Standard errors are by the delta method.
by_mirt <- function(data, options, types, weights = NULL) {
  fit <- mirt::mirt(data$answers, 1, types, pars = start_of(data$answers, types), SE = TRUE,
                    verbose = FALSE, TOL = 1e-6, quadpts = 61, survey.weights = weights,
                    technical = list(NCYCLES = 3000))
  stopifnot(mirt::extract.mirt(fit, "converged"))
  values <- mirt::mod2values(fit)
  types <- setNames(rep_len(types, ncol(data$answers)), names(data$answers))
  figures <- function(x) {
    values$value[values$est] <- x
    unlist(lapply(names(types), function(item) {
      found <- item_figures(setNames(values$value, values$name)[values$item == item], types[[item]])
      setNames(found, paste(item, names(found)))
    }))
  }
  x <- values$value[values$est]
  jacobian <- sapply(seq_along(x), function(k) {
    step <- 1e-6 * (seq_along(x) == k)
    (figures(x + step) - figures(x - step)) / 2e-6
  })
  errors <- sqrt(rowSums((jacobian %*% vcov(fit)) * jacobian))
  found <- figures(x)
  rows_of(data, options, "mirt", mirt::extract.mirt(fit, "logLik"),
          c(found, setNames(errors, paste0(names(found), "_se"))[errors > 1e-6]))
}

# TAM's joint fits leave out no one, so people with extreme scores are left out here.
by_tam <- function(data, options, model, weights = NULL, joint = FALSE) {
  answers <- data$answers
  control <- list(nodes = seq(-8, 8, length = 121), conv = 1e-7, convD = 1e-7, convM = 1e-7,
                  maxiter = 5000, progress = FALSE)
  fit <- TAM::tam.mml(answers, irtmodel = model, pweights = weights, control = control)
  log_likelihood <- -fit$deviance / 2 * if (is.null(weights)) 1 else mean(weights)
  sums <- fit$AXsi_
  if (joint) {
    share <- rowMeans(answers / 3, na.rm = TRUE)
    kept <- answers[share > 0 & share < 1, ]
    capture.output(fit <- TAM::tam.jml(kept, A = fit$A, bias = FALSE, control = control))
    log_likelihood <- -fit$deviance / 2
    sums <- -fit$AXsi
  }
  steps <- apply(sums, 1, diff)
  rows_of(data, options, "TAM", log_likelihood,
          setNames(c(steps), paste0("q", col(steps), " b", row(steps))))
}

two_formats <- rep(c("2PL", "gpcm"), c(5, 3))
rows <- rbind(
  by_mirt(mixed, "--model 2pl,gpcm", two_formats),
  by_mirt(mixed, "--model 2pl,gpcm,q7=grm", replace(two_formats, 7, "graded")),
  by_mirt(mixed, "--model rasch,gpcm", replace(two_formats, 1:5, "Rasch")),
  by_mirt(mixed, "--model 2pl,nominal", replace(two_formats, 6:8, "nominal")),
  by_mirt(mixed, "--model rasch,pcm", "Rasch"),
  by_mirt(mixed, "--model 2pl,gpcm --weights weight", two_formats, mixed$weights),
  by_mirt(rating, "--model pcm", "Rasch"),
  by_tam(rating, "--model rsm", "RSM"),
  by_tam(rating, "--model rsm --weights weight", "RSM", rating$weights),
  by_tam(rating, "--model pcm --method jml --bias-correction no", "PCM", joint = TRUE),
  by_tam(rating, "--model rsm --method jml --bias-correction no", "RSM", joint = TRUE),
  by_mirt(nominal, "--model nominal", "nominal"),
  by_mirt(nominal, "--model nominal --weights weight", "nominal", nominal$weights)
)
write.csv(rows, "families-expected.csv", quote = 2, row.names = FALSE)
