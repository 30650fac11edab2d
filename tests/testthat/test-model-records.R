test_that("damage beside the trees is named as damage", {
  shared <- list(
    list(call = sum), list(given = 1), list(used = c(3L, 3L)),
    list(settings = list(min_leaf = c(1, 1))),
    list(schema = list(bindings = "text")),
    list(training = list(dropped = integer())),
    list(training = list(counts = "text")), list(training = list(weights = 1:2))
  )
  own <- list(
    dtree = list(
      list(path = list(cv_se = "text")), list(tree = list(origin = 1L)),
      list(settings = list(prune = NULL)),
      list(raised = list(tree = 1, leaves = list()))
    ),
    dforest = list(list(importance = NA), list(oob = list(value = 1))),
    dboost = list(list(rounds = NULL), list(curve = list(round = NULL)))
  )
  fits <- list(
    dtree = dtree(Species ~ ., iris),
    dforest = dforest(Species ~ ., iris, trees = 2, seed = 1),
    dboost = dboost(Species ~ ., iris, trees = 2)
  )
  for (kind in names(fits)) {
    for (edit in c(shared, own[[kind]])) {
      damaged <- utils::modifyList(fits[[kind]], edit)
      expect_error(summary(damaged), class = "dtree_error_model")
    }
  }
})
