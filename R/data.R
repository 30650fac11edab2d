#' Quinlan's weather table
#'
#' Fourteen Saturday mornings, and whether each suited a game: the table on
#' which ID3 and C4.5 are usually taught. `weather_numeric` gives temperature
#' and humidity as numbers.
#'
#' @format Data frames with 14 rows and 5 columns:
#' \describe{
#'   \item{outlook}{A factor: sunny, overcast, rainy.}
#'   \item{temperature}{A factor: hot, mild, cool. In `weather_numeric`,
#'     degrees Fahrenheit.}
#'   \item{humidity}{A factor: high, normal. In `weather_numeric`, per cent.}
#'   \item{windy}{A factor: TRUE, FALSE.}
#'   \item{play}{The response, a factor: yes, no.}
#' }
#' @source Quinlan, J. R. (1986). Induction of decision trees. *Machine
#'   Learning*, 1, 81-106. The names, the order of levels and the numeric
#'   version are those of Weka's examples.
#' @family data sets
#' @examples
#' dtree(play ~ ., data = weather, algorithm = "id3")
#' dtree(play ~ ., data = weather_numeric, algorithm = "c45")
"weather"

#' @rdname weather
#' @format NULL
"weather_numeric"

#' Li Hang's loan applications
#'
#' Fifteen applicants, and whether each was given a loan. `loan_zh` is the
#' same table with Chinese names and levels, in the same order. The book's row
#' number is left out.
#'
#' @format Data frames with 15 rows and 5 factors:
#' \describe{
#'   \item{age}{young, middle, old.}
#'   \item{has_job}{no, yes.}
#'   \item{owns_house}{no, yes.}
#'   \item{credit}{fair, good, excellent.}
#'   \item{loan}{The response: yes, no.}
#' }
#' @source Li Hang (2012). *Statistical Learning Methods*, chapter 5. Tsinghua
#'   University Press.
#' @family data sets
#' @examples
#' dtree(loan ~ ., data = loan, algorithm = "id3")
#'
#' # The Chinese table, with its response in the last column
#' dtree(loan_zh[-5], loan_zh[[5]], algorithm = "id3")
"loan"

#' @rdname loan
#' @format NULL
"loan_zh"

#' Zhou Zhihua's watermelons
#'
#' Seventeen watermelons, and whether each was good, in three versions:
#'
#' * `watermelon` is data set 2.0 (the book's table 4.1).
#' * `watermelon_missing` is 2.0 alpha (table 4.4), with 13 values missing.
#' * `watermelon_numeric` is 3.0 (table 4.3), which adds density and sugar.
#'
#' The tables ending in `_zh` have the Chinese names and levels, in the same
#' order. The book's row number is left out. Its pruning example (table 4.2)
#' validates on rows 4, 5, 8, 9, 11, 12 and 13, and trains on the rest.
#'
#' @format Data frames with 17 rows:
#' \describe{
#'   \item{colour}{A factor: green, dark, light.}
#'   \item{root}{A factor: curly, slightly curly, straight.}
#'   \item{sound}{A factor: muffled, dull, crisp.}
#'   \item{texture}{A factor: clear, slightly blurry, blurry.}
#'   \item{navel}{A factor: hollow, slightly hollow, flat.}
#'   \item{surface}{A factor: hard, soft.}
#'   \item{density, sugar}{Numbers, in `watermelon_numeric` only.}
#'   \item{good}{The response, a factor: yes, no.}
#' }
#' @source Zhou Zhihua (2016). *Machine Learning*, chapter 4. Tsinghua
#'   University Press.
#' @family data sets
#' @examples
#' dtree(good ~ ., data = watermelon, algorithm = "id3")
#' dtree(good ~ ., data = watermelon_missing, algorithm = "c45")
#' dtree(good ~ ., data = watermelon_numeric, algorithm = "c45")
"watermelon"

#' @rdname watermelon
#' @format NULL
"watermelon_missing"

#' @rdname watermelon
#' @format NULL
"watermelon_numeric"

#' @rdname watermelon
#' @format NULL
"watermelon_zh"

#' @rdname watermelon
#' @format NULL
"watermelon_missing_zh"

#' @rdname watermelon
#' @format NULL
"watermelon_numeric_zh"
