# Fits one response file with one peer, at that peer's default accuracy, and prints CSV rows of
# name and value: the CPU seconds of the fit alone, its log-likelihood and whether it converged.
#
#   Rscript calibration.R mirt|mhrm|tam|openmx 2pl|3pl|grm DIMENSIONS RESPONSES

timed <- function(fit) {
  spent <- system.time(result <- fit)
  list(fit = result, seconds = spent[["user.self"]] + spent[["sys.self"]])
}

fit_mirt <- function(answers, model, dimensions, method = "EM") {
  type <- c("2pl" = "2PL", "3pl" = "3PL", grm = "graded")[[model]]
  loadNamespace("mirt")
  run <- timed(mirt::mirt(answers, dimensions, type, method = method, verbose = FALSE))
  list(
    seconds = run$seconds,
    log_likelihood = mirt::extract.mirt(run$fit, "logLik"),
    converged = mirt::extract.mirt(run$fit, "converged")
  )
}

fit_tam <- function(answers, model, dimensions) {
  loadNamespace("TAM")
  run <- timed(TAM::tam.mml.2pl(answers, irtmodel = "2PL", verbose = FALSE))
  list(
    seconds = run$seconds,
    log_likelihood = -run$fit$deviance / 2,
    converged = run$fit$iter < run$fit$control$maxiter
  )
}

openmx_items <- function(answers, model, dimensions) {
  steps <- max(answers) - min(answers)
  slopes <- outer(seq_len(dimensions), seq_along(answers), function(m, j) {
    ifelse(j < m, 0, ifelse(m == 1, 1, 0.5 * cos(m * j)))
  })
  rest <- if (model == "3pl") c(0, qlogis(0.2), Inf) else qlogis(steps:1 / (steps + 1))
  values <- rbind(slopes, matrix(rest, length(rest), ncol(answers)))
  dimnames(values) <- list(
    c(paste0("a", seq_len(dimensions)), paste0("d", seq_along(rest))), names(answers)
  )
  free <- is.finite(values) & (row(values) > dimensions | values != 0)
  # Slopes are otherwise kept positive, which several factors cannot allow.
  lowest <- ifelse(row(values) <= dimensions & dimensions > 1, -100, NA)
  item <- if (model == "3pl") rpf::rpf.drm() else rpf::rpf.grm(steps + 1, dimensions)
  list(
    matrix = OpenMx::mxMatrix(name = "item", values = values, free = free, lbound = lowest),
    specs = rep(list(item), ncol(answers))
  )
}

fit_openmx <- function(answers, model, dimensions) {
  suppressMessages(library(OpenMx))
  OpenMx::mxOption(NULL, "Number of Threads", 1)
  items <- openmx_items(answers, model, dimensions)
  ordered <- OpenMx::mxFactor(answers, levels = min(answers):max(answers))
  # One factor runs fastest on 21 points; several keep the default grid.
  grid <- if (dimensions == 1) list(qpoints = 21, qwidth = 4) else list()
  job <- OpenMx::mxModel(
    "fit", items$matrix, OpenMx::mxData(ordered, "raw"),
    do.call(OpenMx::mxExpectationBA81, c(list(items$specs), grid)), OpenMx::mxFitFunctionML(),
    OpenMx::mxComputeEM("expectation", "scores", OpenMx::mxComputeNewtonRaphson())
  )
  run <- timed(OpenMx::mxRun(job, silent = TRUE, suppressWarnings = TRUE))
  list(
    seconds = run$seconds,
    log_likelihood = -run$fit$output$fit / 2,
    converged = run$fit$output$status$code %in% c(0, 1)
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
peers <- list(
  mirt = fit_mirt,
  mhrm = function(...) fit_mirt(..., method = "MHRM"),
  tam = fit_tam,
  openmx = fit_openmx
)
answers <- read.csv(arguments[4])
answers <- answers[!names(answers) %in% c("id", "X")]
result <- peers[[arguments[1]]](answers, arguments[2], as.integer(arguments[3]))
cat(sprintf(
  "seconds,%.3f\nlog_likelihood,%.3f\nconverged,%d\n",
  result$seconds, result$log_likelihood, result$converged
))
