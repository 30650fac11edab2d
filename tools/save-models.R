# Saves small models of the installed package's format, with their predictions,
# for the tests of every later version to open. Run it once for each format:
#
#     Rscript tools/save-models.R

library(dtree)

set.seed(1)
n <- 120
data <- data.frame(
  a = runif(n), b = runif(n), day = as.Date("2024-01-01") + sample(90, n, TRUE),
  town = sample(c("Z\u00fcrich", "\u5317\u4eac", "Oslo", "Lima"), n, TRUE),
  grade = ordered(sample(c("low", "high"), n, TRUE), c("low", "high"))
)
data$number <- 3 * (data$a + data$b > 1) + 2 * (data$town == "Oslo") +
  (data$day > "2024-02-15") + (data$grade == "high") + rnorm(n, sd = 0.3)
data$class <- cut(data$number, 3, c("small", "medium", "large"))
data[1:5] <- lapply(data[1:5], function(x) replace(x, sample(n, 6), NA))

classes <- class ~ . - number
numbers <- number ~ . - class
models <- list(
  cart = dtree(classes, data, max_depth = 4),
  surrogate = dtree(numbers, data, missing = "surrogate", max_depth = 3),
  oblique = dtree(numbers, data, algorithm = dt_cart(TRUE), max_depth = 2),
  c45 = dtree(classes, data, algorithm = "c45"),
  chaid = dtree(classes, data, algorithm = "chaid"),
  terms = dtree(number ~ scale(a) + log(b), data, missing = "impute"),
  forest = dforest(classes, data, trees = 3, max_depth = 4, seed = 1),
  forest_number = dforest(numbers, data, trees = 3, max_depth = 3, seed = 1),
  boost = dboost(classes, data, trees = 2, max_depth = 2),
  boost_binary = dboost(number > 3 ~ a + b + town, data, trees = 2),
  boost_number = dboost(numbers, data, trees = 2, max_depth = 2)
)

predictions <- lapply(models, function(fit) {
  types <- c(
    "response", "node", if (is.factor(fitted(fit))) "prob",
    if (inherits(fit, "dboost")) "link"
  )
  sapply(types, predict, object = fit, newdata = data, simplify = FALSE)
})

path <- sprintf("tests/testthat/fixtures/models-%d.rds", models$cart$format)
if (file.exists(path)) {
  stop(path, " exists, and stands for the models that users have saved.")
}
saveRDS(
  list(data = data, models = models, predictions = predictions), path,
  compress = "xz"
)
