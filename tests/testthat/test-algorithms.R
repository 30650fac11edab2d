test_that("an algorithm is a name, a function or its value", {
  for (algorithm in list("c45", dt_c45, dt_c45(0.25))) {
    expect_identical(check_algorithm(algorithm), dt_c45())
  }
})

test_that("an algorithm prints as the call that makes it", {
  made <- list(dt_cart(TRUE), dt_c45(0.1), dt_id3(), dt_chaid(0.2))
  for (algorithm in made) {
    call <- str2lang(utils::capture.output(print(algorithm)))
    expect_identical(eval(call), algorithm)
  }
})

test_that("an algorithm's options are checked, even after editing", {
  fails <- function(code, text) expect_error(code, text, class = "dtree_error")
  fails(dt_cart(NA), "oblique")
  fails(dt_c45(1), "confidence")
  fails(dt_chaid(alpha_split = 2), "alpha_split")
  fails(dt_chaid(statistic = "f"), "likelihood_ratio")
  edited <- utils::modifyList(dt_c45(), list(confidence = -1))
  fails(dtree(play ~ ., weather, algorithm = edited), "confidence")
})
