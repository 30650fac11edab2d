test_that("no text of a chart overlaps or is clipped, however long", {
  data <- awkward_data(400L)
  names(data)[4L] <- strrep("long_name_", 12L)
  title <- strrep("A long title ", 12L)
  classes <- dtree(class ~ ., data, max_leaves = 8, prune = "none")
  many <- dtree(state ~ ., data, max_leaves = 8, prune = "none")
  numbers <- dtree(amount * 1e6 ~ ., data, max_leaves = 8, prune = "none")
  for (page in list(c(4.5, 4), c(7, 7))) {
    for (fit in list(classes, many, numbers)) {
      expect_legible(plot(dt_importance(fit), main = title), page)
      expect_legible(plot(dt_evaluate(fit, data), main = title), page)
      for (variables in list("state", names(data)[3:4], c("size", "state"))) {
        variables <- setdiff(variables, fit$schema$response$name)
        if (length(variables) == 0L) next
        expect_legible(
          plot(fit, "partition", data = data, variables = variables), page
        )
      }
    }
    for (fit in list(classes, many)) {
      for (type in c("confusion", "pr")) {
        expect_legible(plot(dt_evaluate(fit, data), type, main = title), page)
      }
    }
  }
})

test_that("categories shrink rather than go missing", {
  fit <- dtree(weight ~ feed, chickwts)
  drawn <- drawn_text(plot(fit, "partition", data = chickwts), 4.7, 4)
  expect_true(all(levels(chickwts$feed) %in% drawn$text))
})
