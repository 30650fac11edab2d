# Writes a plan as one C99 file. Users' text appears only in string literals.
# In the templates here, @ stands for the prefix of the names.

c_export <- function(plan, name) {
  if (!is_string(name) || !grepl("^[A-Za-z]\\w*\\z", name, perl = TRUE)) {
    stop_argument(
      "{.arg name} must be a letter followed by letters, digits or underscores,
       not {describe_value(name)}."
    )
  }
  columns <- c_columns(plan$fit)
  syntax <- with_predictors(c_syntax(), plan, columns)
  scores <- if (is_fractional(plan$fit)) c_fractional else c_trees
  scores <- scores(plan, syntax)
  lines <- c(
    "/* Written by the R package dtree. */",
    "#include <math.h>", "#include <string.h>", "",
    "#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__",
    "#error \"A missing value is NAN: compile without -ffast-math.\"",
    "#endif", "",
    c_inputs(columns), c_levels(columns), c_classes(plan), scores$definitions,
    c_predict(plan, scores$statements)
  )
  gsub("@", name, lines, fixed = TRUE)
}

# The source columns, each with its `index` in C and the levels that matter.
c_columns <- function(fit) {
  columns <- source_columns(fit)
  predictors <- fit$schema$predictors
  used <- model_used(fit)
  for (j in used[!is.na(predictors$term[used])]) {
    for (name in fit$schema$terms[[predictors$term[j]]]$inputs) {
      if (columns[[name]]$class %in% c("character", "factor")) {
        columns[[name]]$levels <-
          union(columns[[name]]$levels, predictors$levels[[j]])
      }
    }
  }
  plain <- gsub("[^A-Za-z0-9]+", "_", names(columns), perl = TRUE)
  plain <- make.unique(substr(plain, 1L, 40L), sep = "_")
  Map(function(column, x) c(column, index = paste0("@_x_", x)), columns, plain)
}

# How C writes tests and predictors: see export-terms.R.
c_syntax <- function() {
  read <- function(column) sprintf("x[%s]", column$index)
  list(
    target = "C", number = c_double, constant = c_double, true = "1",
    false = "0", equal = "==", unequal = "!=", missing = "NAN",
    both = "(%s && %s)", defer = "(%s || (%s && %s))", unknown = "isnan(%s)",
    known = "!isnan(%s)", or_unknown = "(isnan(%s) || %s)",
    fill = "(isnan(%1$s) ? %2$s : %1$s)", computed = "(%s)", operand = "%s",
    absolute = "fabs(%s)", divide = "(%s / %s)", read_number = read,
    choose = function(tests, values, otherwise) {
      arms <- Map(sprintf, "%s ? %s :", tests, values, USE.NAMES = FALSE)
      sprintf("(%s %s)", do.call(paste, arms), otherwise)
    },
    among = function(value, labels, negate) {
      tests <- join_shallow(paste(value, "==", labels), " || ")
      if (length(labels) == 1L && !negate) {
        return(tests)
      }
      paste0(if (negate) "!", "(", tests, ")")
    },
    read_levels = function(column, levels) {
      codes <- match(levels, column$levels) - (column$class == "logical")
      list(value = read(column), labels = sprintf("%d", codes))
    }
  )
}

c_double <- function(x) {
  by_distinct(as.double(x), function(x) {
    sub("^(-?[0-9]+)$", "\\1.0", format_exact(x))
  })
}

# Octal escapes mean the same to every compiler, and leave no trigraph.
c_string <- function(x) {
  x <- enc2utf8(x)
  odd <- grep("[^ -~]|[\"\\\\?@]", x, perl = TRUE)
  x[odd] <- vapply(x[odd], function(one) {
    bytes <- as.integer(charToRaw(one))
    is_plain <- bytes %in% setdiff(32:126, utf8ToInt("\"\\?@"))
    text <- ifelse(is_plain, intToUtf8(bytes, TRUE), sprintf("\\%03o", bytes))
    paste(text, collapse = "")
  }, "")
  sprintf("\"%s\"", x)
}

c_strings <- function(declaration, x) {
  c(
    paste0(declaration, "[] = {"), sprintf("  %s,", c_string(x)), "  NULL",
    "};", ""
  )
}

c_inputs <- function(columns) {
  meanings <- vapply(columns, function(column) {
    switch(column$class,
      character = ,
      factor = "from @_level()",
      logical = "0 or 1",
      Date = "days since 1970-01-01",
      POSIXct = "seconds since 1970-01-01 UTC",
      difftime = intersect(column$unit, names(seconds_per_unit))[1L],
      "a number"
    )
  }, "")
  c(
    "/* The elements of x. Any of them may be NAN, for a missing value. */",
    "enum {",
    sprintf("  %s, /* %s */", vapply(columns, `[[`, "", "index"), meanings),
    "  @_input_count", "};", "",
    c_strings("const char *const @_inputs", as.character(names(columns)))
  )
}

c_levels <- function(columns) {
  columns <- Filter(function(x) x$class %in% c("character", "factor"), columns)
  if (length(columns) == 0L) {
    return(NULL)
  }
  arrays <- sprintf("@_levels_%d", seq_along(columns))
  c(
    unlist(use.names = FALSE, Map(
      c_strings, paste("static const char *const", arrays),
      lapply(columns, `[[`, "levels")
    )),
    "/* The number for a level in UTF-8: NAN if it is NULL or unknown. */",
    "double @_level(int input, const char *label) {",
    "  const char *const *levels = NULL;",
    sprintf(
      "  if (input == %s) levels = %s;", vapply(columns, `[[`, "", "index"),
      arrays
    ),
    "  for (int i = 0; label && levels && levels[i]; i++) {",
    "    if (strcmp(label, levels[i]) == 0) return i + 1;",
    "  }", "  return NAN;", "}", ""
  )
}

c_classes <- function(plan) {
  if (!is.null(plan$classes)) {
    c(
      sprintf("enum { @_class_count = %d };", length(plan$classes)), "",
      c_strings("const char *const @_classes", plan$classes)
    )
  }
}

c_predict <- function(plan, statements) {
  head <- if (is_per_class(plan)) {
    c(
      "/* Fills out with a value for each of @_classes. */",
      "void @_predict(const double *x, double *out) {"
    )
  } else if (plan$type == "class") {
    c("/* An index into @_classes. */", "int @_predict(const double *x) {")
  } else {
    type <- if (plan$type == "node") "int" else "double"
    paste(type, "@_predict(const double *x) {")
  }
  c(head, paste0("  ", c(statements, c_finish(plan))), "}")
}

c_finish <- function(plan) {
  if (plan$finish == "label" || plan$type == "node") {
    return(NULL)
  }
  count <- length(plan$classes)
  each <- "for (int k = 0; k < @_class_count; k++)"
  highest <- function(name) {
    c(
      sprintf("double %s = score[0];", name),
      sprintf("%s if (score[k] > %2$s) %2$s = score[k];", each, name)
    )
  }
  if (plan$softmax && score_count(plan) < count) {
    return(c("out[1] = 1 / (1 + exp(-score[0]));", "out[0] = 1 - out[1];"))
  }
  c(
    if (plan$softmax) {
      c(
        highest("top"), "double total = 0;",
        paste(each, "total += score[k] = exp(score[k] - top);"),
        paste(each, "score[k] /= total;")
      )
    },
    if (!is.null(plan$costs)) c_costs(plan$costs, each),
    switch(plan$finish,
      cut = sprintf(
        "return score[0] <= %s ? %d : %d;", c_double(plan$cut),
        plan$sides[1L] - 1L, plan$sides[2L] - 1L
      ),
      best = c(
        highest("best"), "int first = 0;",
        sprintf(
          "while (score[first] < best - %s) first++;", c_double(plan$tolerance)
        ),
        "return first;"
      ),
      none = if (is_per_class(plan)) {
        paste(each, "out[k] = score[k];")
      } else {
        "return score[0];"
      }
    )
  )
}

# Turns probabilities into expected costs, negated so that the highest is best.
c_costs <- function(costs, each) {
  rows <- apply(costs, 1L, function(row) toString(c_double(row)))
  c(
    "static const double costs[][@_class_count] = {", sprintf("  {%s},", rows),
    "};", "double gain[@_class_count] = {0};",
    "for (int truth = 0; truth < @_class_count; truth++) {",
    paste(" ", each, "gain[k] -= score[truth] * costs[truth][k];"), "}",
    "memcpy(score, gain, sizeof gain);"
  )
}
