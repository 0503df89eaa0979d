# Fits one response file with one peer, at that peer's default accuracy, and prints CSV rows of
# name and value: the CPU seconds of the fit alone, and its log-likelihood. A column `weight`
# holds sampling weights, which are scaled to the effective sample size.
#
#   Rscript families.R mirt|tam|openmx 2pl,gpcm|3pl,gpcm|pcm|rsm|nominal em|jml RESPONSES

timed <- function(fit, log_likelihood) {
  capture.output(spent <- system.time(result <- fit))
  c(seconds = spent[["user.self"]] + spent[["sys.self"]], log_likelihood = log_likelihood(result))
}

fit_mirt <- function(answers, model, method, weights) {
  names <- c("2pl" = "2PL", "3pl" = "3PL", gpcm = "gpcm", pcm = "Rasch", rsm = "rsm",
             nominal = "nominal")
  types <- ifelse(tops(answers) > 1, names[[tail(model, 1)]], names[[model[1]]])
  loadNamespace("mirt")
  timed(mirt::mirt(answers, 1, unname(types), survey.weights = weights, verbose = FALSE),
        function(fit) mirt::extract.mirt(fit, "logLik"))
}

fit_tam <- function(answers, model, method, weights) {
  loadNamespace("TAM")
  # TAM scales weights to a mean of 1.
  deviance <- function(fit) -fit$deviance / 2 * if (is.null(weights)) 1 else mean(weights)
  if (method == "jml") {
    share <- rowMeans(sweep(answers, 2, tops(answers), "/"), na.rm = TRUE)
    answers <- answers[share > 0 & share < 1, ]
    design <- TAM::designMatrices(modeltype = toupper(model), resp = answers)$A
    timed(TAM::tam.jml(answers, A = design, bias = FALSE, verbose = FALSE), deviance)
  } else if (length(model) > 1) {
    timed(TAM::tam.mml.2pl(answers, irtmodel = "GPCM", pweights = weights, verbose = FALSE),
          deviance)
  } else {
    timed(TAM::tam.mml(answers, irtmodel = toupper(model), pweights = weights, verbose = FALSE),
          deviance)
  }
}

# rpf's nominal item has a slope, scores and intercepts. Partial credit fixes the scores.
openmx_item <- function(model, top, commonest) {
  if (top == 1 && model[1] == "3pl") {
    return(list(spec = rpf::rpf.drm(), values = c(1, 0, qlogis(0.2), Inf), free = 1:3))
  }
  if (top == 1) return(list(spec = rpf::rpf.grm(2), values = c(1, 0), free = 1:2))
  if (tail(model, 1) == "nominal") {
    best <- as.numeric(0:top == commonest)
    return(list(spec = rpf::rpf.nrm(top + 1, T.a = diag(top), T.c = diag(top)),
                values = c(1, best[-1] - best[1], rep(0, top)), free = 1 + seq_len(2 * top)))
  }
  list(spec = rpf::rpf.nrm(top + 1), values = c(1, 1, rep(0, 2 * top - 1)),
       free = c(1, top + 1 + seq_len(top)))
}

fit_openmx <- function(answers, model, method, weights) {
  suppressMessages(library(OpenMx))
  OpenMx::mxOption(NULL, "Number of Threads", 1)
  items <- lapply(answers, function(column) {
    openmx_item(model, max(column, na.rm = TRUE), which.max(tabulate(column + 1)) - 1)
  })
  rows <- seq_len(max(sapply(items, function(item) length(item$values))))
  values <- sapply(items, function(item) item$values[rows])
  rownames(values) <- paste0("p", rows)
  free <- sapply(items, function(item) rows %in% item$free)
  labels <- ifelse(row(values) == 1 & identical(model, "pcm"), "slope", NA)
  data <- as.data.frame(lapply(answers, function(column) {
    OpenMx::mxFactor(column, levels = 0:max(column, na.rm = TRUE))
  }))
  data$weight <- weights
  job <- OpenMx::mxModel(
    "fit", OpenMx::mxMatrix(name = "item", values = values, free = free, labels = labels),
    OpenMx::mxData(data, "raw", weight = if (is.null(weights)) NA_character_ else "weight"),
    OpenMx::mxExpectationBA81(lapply(items, `[[`, "spec")), OpenMx::mxFitFunctionML(),
    OpenMx::mxComputeEM("expectation", "scores", OpenMx::mxComputeNewtonRaphson())
  )
  timed(OpenMx::mxRun(job, silent = TRUE, suppressWarnings = TRUE),
        function(fit) -fit$output$fit / 2)
}

tops <- function(answers) sapply(answers, max, na.rm = TRUE)

arguments <- commandArgs(trailingOnly = TRUE)
answers <- read.csv(arguments[4])
weights <- if (!is.null(answers$weight)) {
  answers$weight * sum(answers$weight) / sum(answers$weight^2)
}
answers$weight <- NULL
names(answers) <- paste0("q", seq_along(answers))
peer <- list(mirt = fit_mirt, tam = fit_tam, openmx = fit_openmx)[[arguments[1]]]
result <- peer(answers, strsplit(arguments[2], ",")[[1]], arguments[3], weights)
cat(sprintf("%s,%.3f\n", names(result), result), sep = "")
