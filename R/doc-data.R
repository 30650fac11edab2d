#' What each kind of column means
#'
#' [dtree()], [dforest()] and [dboost()] read data in the same way. They take a
#' data frame (a tibble or data.table too) or a matrix, and never change it.
#'
#' @section Predictors:
#' | Column | Meaning |
#' |---|---|
#' | double, integer, integer64 | A number, even `Inf`. `NaN` is missing. |
#' | Date, POSIXct, difftime | A number, printed as a date, time or duration. |
#' | haven's labelled | Its codes, printed with their labels. |
#' | factor, character, logical | Categories, matched by label. |
#' | ordered factor | Categories that are split in their training order. |
#' | matrix | One predictor per column. |
#' | list, complex, raw | An error. |
#'
#' The levels of a character column are in the order of their Unicode code
#' points, whatever the locale. A factor level that is `NA`, and a code that
#' SPSS declares missing, count as missing. The text `"NA"` does not.
#'
#' @section The response:
#' A factor, character or logical response means classification, with a
#' probability for each declared level. Any other means regression, even if it
#' holds only 0 and 1; dates and times are predicted as plain numbers. Rows
#' where it is missing are left out; an infinite value is an error.
#'
#' @section Formulas:
#' Join predictors with `+` and remove them with `-`. Trees find interactions
#' themselves, so `a:b` and `a * b` are errors, as is `offset()`.
#'
#' A dot stands for every column but the response and those given as `weights`,
#' `counts` or `folds`. It also leaves out, with a message, two kinds of
#' identifier. Name such a column in the formula to keep it.
#'
#' * Unordered categories that are distinct in 90% of at least ten rows.
#' * Whole numbers that are consecutive, or equal the row names, under a name
#'   such as `id`, `customer_id`, `X` or `...1`.
#'
#' Terms such as `log(x)`, `poly(x, 2)`, `scale(x)` and `I(x - mean(x))` learn
#' their parameters from the training rows and apply them to new data. A term
#' that cannot, such as `rank(x)` or `cut(x, 3)`, is an error. The model keeps a
#' copy of each function and constant that the formula names, and nothing else
#' from your workspace.
#'
#' @section Data read from files:
#' File readers disagree about some cells. Where that could change the tree,
#' you are told.
#'
#' * Text that mostly holds numbers or dates, as a decimal comma, a unit or a
#'   stray `"n/a"` leaves it, is an error if it has over 12 distinct values.
#'   With fewer it is categorical, with a message unless all are plain whole
#'   numbers. Use `factor()` to say that you mean categories.
#' * Blank text and text with spaces around it are kept as they are, with a
#'   message. `read.csv()` leaves them, where readr gives `NA` and trims.
#' * Text that is not valid in its encoding is an error.
#' * A row of totals is an ordinary row. Remove it before fitting.
#'
#' @section New data:
#' Columns are matched by name, and only those that the model uses are needed.
#' An absent one is an error. A level that no training row had is treated as
#' missing, with one warning. If the training factor declared it, there are two
#' exceptions: an ordered factor gives it its place in the order, and C4.5 and
#' ID3 give it a branch that predicts as its parent does.
#'
#' A column of another type is converted when that is exact: hours to days,
#' midnights to dates, text that holds only numbers or year-month-day dates,
#' 0 and 1 to logical values, and any column that is all `NA`. Otherwise it is
#' an error, as is a labelled column that gives a label another code.
#'
#' @section Conditions:
#' Errors have class `dtree_error`, warnings `dtree_warning` and messages
#' `dtree_message`. To silence one kind of message, give
#' `suppressMessages(classes = )` one of `"dtree_message_identifier"`,
#' `"dtree_message_text"` and `"dtree_message_spaces"`.
#'
#' @name dtree-data
#' @seealso [dtree-limits] for how large data may be.
#' @examples
#' sales <- data.frame(
#'   id = 1:60,
#'   day = as.Date("2024-01-01") + 0:59,
#'   shop = c("north", "south"),
#'   units = rep(c(10, 25), each = 30)
#' )
#' fit <- dtree(units ~ ., data = sales)
#' fit
#' predict(fit, data.frame(day = "2024-03-01"))
#'
#' # Decimal commas, read as text
#' sales$price <- paste0(1:60, ",5")
#' try(dtree(units ~ price, data = sales))
NULL
