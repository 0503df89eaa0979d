# Rasch joint maximum likelihood by TAM: tam_jml.R RESPONSES OUT.
# Prints, last, the CPU seconds of a fit with TAM's default settings. OUT gets the difficulties of a
# second fit that is comparable with Tailor's: converged, without extreme scores, uncorrected.
suppressMessages(library(TAM))
arguments <- commandArgs(trailingOnly = TRUE)
answers <- as.matrix(read.csv(arguments[1]))

used <- system.time(tam.jml(answers, verbose = FALSE))

share <- rowMeans(answers, na.rm = TRUE)
fit <- tam.jml(answers[share > 0 & share < 1, ], bias = FALSE, verbose = FALSE,
               control = list(conv = 1e-7, convD = 1e-7, convM = 1e-7))
write.csv(data.frame(b = round(fit$xsi, 5), se = round(fit$errorP, 5)), arguments[2],
          row.names = FALSE, quote = FALSE)
cat("\n", used[["user.self"]] + used[["sys.self"]], "\n")
