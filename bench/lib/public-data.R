# The public data sets of the quality comparison, by package: each one's
# response, then the columns to leave out as names or as leaks of the response.

public_sets <- list(
  mlbench = list(
    BreastCancer = c("Class", "Id"), Glass = "Type", HouseVotes84 = "Class",
    Ionosphere = c("Class", "V2"), PimaIndiansDiabetes2 = "diabetes",
    Satellite = "classes", Sonar = "Class", Vehicle = "Class",
    Vowel = c("Class", "V1"), Ozone = "V4", Servo = "Class"
  ),
  modeldata = list(
    attrition = "Attrition", cells = c("class", "case"), credit_data = "Status",
    hpc_data = "class", mlc_churn = "churn", penguins = "species",
    wa_churn = "churn", biomass = c("HHV", "sample", "dataset"),
    car_prices = "Price", concrete = "compressive_strength",
    Sacramento = c("price", "zip")
  ),
  ISLR2 = list(
    Default = "default", OJ = "Purchase", Auto = c("mpg", "name"),
    Bikeshare = c("bikers", "casual", "registered"), Boston = "medv",
    Carseats = "Sales", College = "Outstate", Credit = "Balance",
    Hitters = "Salary", Wage = c("logwage", "wage", "region")
  )
)

# At most `most` rows, in random order.
public_set <- function(package, name, most) {
  frame <- get(data(list = name, package = package, envir = environment()))
  columns <- public_sets[[package]][[name]]
  frame <- as.data.frame(frame)[!is.na(frame[[columns[1]]]), ]
  set.seed(1)
  frame <- droplevels(frame[head(sample(nrow(frame)), most), ])
  x <- frame[setdiff(names(frame), columns)]
  # Not every peer takes every name.
  names(x) <- paste0("x", seq_along(x))
  workload(x, frame[[columns[1]]])
}

all_public_sets <- function(most) {
  do.call(c, lapply(names(public_sets), function(package) {
    sapply(names(public_sets[[package]]), simplify = FALSE, function(name) {
      public_set(package, name, most)
    })
  }))
}

# The mean loss of `learner`, a function of the training data and the held-out
# predictors that returns predictions, over `repeats` five-fold partitions.
held_out_loss <- function(learner, data, repeats) {
  rows <- length(data$y)
  mean(vapply(seq_len(repeats), function(seed) {
    set.seed(seed)
    folds <- integer(rows)
    folds[order(data$y, sample(rows))] <- rep_len(1:5, rows)
    losses <- vapply(1:5, function(fold) {
      held <- folds == fold
      train <- workload(data$x[!held, ], data$y[!held])
      loss(suppressWarnings(learner(train, data$x[held, ])), data$y[held])
    }, numeric(1))
    weighted.mean(losses, tabulate(folds))
  }, numeric(1)))
}

geometric_mean <- function(x) {
  exp(mean(log(x)))
}
