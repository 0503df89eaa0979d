# Writes fit-CASE-responses.csv, which is synthetic, and mirt's fits to them in fit-expected.csv.
# Run it in this folder: Rscript fits.R
suppressPackageStartupMessages(library(mirt))

simulate <- function(model, people, items, traits, categories, missing) {
  slopes <- matrix(runif(items * traits, 0, 0.3), items, traits)
  slopes[cbind(seq_len(items), rep_len(seq_len(traits), items))] <- runif(items, 1, 2)
  steps <- categories - 1
  intercepts <- outer(runif(items, -1, 1), (steps + 1) / 2 - seq_len(steps), "+")
  if (model == "3pl") {
    slopes <- slopes + 1
    intercepts <- intercepts - 1.5
  }
  if (model == "gpcm") intercepts <- cbind(0, t(apply(intercepts, 1, cumsum)))
  type <- switch(model, grm = "graded", gpcm = "gpcm", "dich")
  data <- mirt::simdata(slopes, intercepts, people, itemtype = type,
                        guess = if (model == "3pl") 0.2 else 0)
  data[runif(length(data)) < missing] <- NA
  colnames(data) <- paste0("q", seq_len(items))
  data
}

# Difficulties, thresholds or steps, with standard errors by the delta method.
one_trait <- function(fit, model) {
  values <- mirt::mod2values(fit)
  free <- values[values$est, ]
  covariance <- vcov(fit)
  figures <- function(x) {
    values$value[values$est] <- x
    unlist(lapply(setdiff(unique(values$item), "GROUP"), function(item) {
      own <- setNames(values$value, values$name)[values$item == item]
      d <- own[grep("^d[0-9]*$", names(own))]
      if (model == "gpcm") d <- diff(d)
      names(d) <- if (length(d) > 1) paste0("b", seq_along(d)) else "b"
      found <- c(a = own[["a1"]], -d / own[["a1"]], if (model == "3pl") c(c = plogis(own[["g"]])))
      setNames(found, paste(item, names(found)))
    }))
  }
  # mirt estimates the logit of an asymptote.
  x <- ifelse(free$name == "g", qlogis(pmin(pmax(free$value, 1e-9), 1 - 1e-9)), free$value)
  jacobian <- sapply(seq_along(x), function(k) {
    step <- 1e-6 * (seq_along(x) == k)
    (figures(x + step) - figures(x - step)) / 2e-6
  })
  found <- figures(x)
  errors <- sqrt(rowSums((jacobian %*% covariance) * jacobian))
  c(found, setNames(errors, paste0(names(found), "_se"))[errors > 0])
}

cases <- read.csv(text = "
case,model,people,items,traits,categories,missing
rasch,rasch,300,8,1,2,0
2pl,2pl,400,8,1,2,0
2pl-missing,2pl,500,10,1,2,0.3
3pl,3pl,1500,8,1,2,0
grm,grm,300,6,1,4,0
gpcm,gpcm,300,6,1,4,0.1
2pl-two,2pl,800,10,2,2,0
grm-two,grm,400,8,2,4,0
grm-three,grm,500,12,3,4,0")

rows <- lapply(seq_len(nrow(cases)), function(k) {
  case <- cases[k, ]
  set.seed(k)
  data <- do.call(simulate, case[-1])
  write.csv(data, paste0("fit-", case$case, "-responses.csv"), na = "", quote = FALSE,
            row.names = FALSE)
  type <- c(rasch = "Rasch", "2pl" = "2PL", "3pl" = "3PL", grm = "graded", gpcm = "gpcm")
  fit <- mirt(data, case$traits, type[[case$model]], SE = case$traits == 1, verbose = FALSE,
              TOL = if (case$traits == 1) 1e-7 else 1e-5, quadpts = c(121, 41, 21)[case$traits],
              technical = list(NCYCLES = 20000))
  stopifnot(extract.mirt(fit, "converged"))
  found <- if (case$traits == 1) {
    one_trait(fit, case$model)
  } else {
    setNames(MDISC(fit), paste(colnames(data), "mdisc"))
  }
  data.frame(case = case$case, model = case$model, dimensions = case$traits,
             item = c("", sub(" .*", "", names(found))),
             figure = c("log_likelihood", sub(".* ", "", names(found))),
             value = round(c(extract.mirt(fit, "logLik"), found), 5))
})
write.csv(do.call(rbind, rows), "fit-expected.csv", quote = FALSE, row.names = FALSE)
