# Fits, prints and plots a tree: what `make demo` shows.

library(dtree)

fit <- dtree(Species ~ ., data = iris)
print(fit)

picture <- file.path(".build", "demo.png")
dir.create(dirname(picture), showWarnings = FALSE)
png(picture, width = 7, height = 5, units = "in", res = 150)
plot(fit)
invisible(dev.off())
cat("\nThe plot is in ", picture, "\n", sep = "")
