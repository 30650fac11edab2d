test_that("trees look as they did", {
  announce_pictures(
    "classes", "teaching", "regression", "horizontal", "folded", "multiway"
  )
  flowers <- dtree(Species ~ ., iris, max_leaves = 3, prune = "none")
  expect_picture("classes", flowers)
  expect_picture("teaching", flowers, details = TRUE, highlight = iris[60L, ])
  ozone <- dtree(Ozone ~ ., airquality, max_leaves = 6, prune = "none")
  expect_picture("regression", ozone)
  expect_picture("horizontal", ozone, horizontal = TRUE, missing = TRUE)
  expect_picture("folded", dtree(class ~ ., awkward_data(), prune = "none"))
  titanic <- as.data.frame(Titanic)
  expect_picture(
    "multiway", dtree(Survived ~ ., titanic, counts = Freq, algorithm = "chaid")
  )
})

test_that("charts look as they did", {
  announce_pictures("partition", "importance", "complexity", "roc", "confusion")
  fit <- dtree(Species ~ ., iris)
  expect_picture("partition", fit, type = "partition", data = iris)
  expect_picture("importance", dt_importance(fit))
  expect_picture("complexity", dt_complexity(fit))
  scores <- dt_evaluate(fit, iris)
  expect_picture("roc", scores)
  expect_picture("confusion", scores, type = "confusion")
})
