# Runs exported code, and gives its result in the shape that predict() does.

as_prediction <- function(columns, fit, type) {
  if (length(columns) > 1L || type == "prob") {
    return(matrix(
      as.double(unlist(columns)),
      ncol = length(columns), dimnames = list(NULL, model_classes(fit))
    ))
  }
  if (type == "class") {
    factor(columns[[1L]], model_classes(fit))
  } else {
    as.vector(columns[[1L]], if (type == "node") "integer" else "double")
  }
}

run_r <- function(fit, data, type, ...) {
  code <- dt_export(fit, "r", type = type, ...)
  eval(str2lang(code), baseenv())(data)
}

# The program reads a line per value: a number, or a label in hexadecimal.
c_driver <- function(code, type, count) {
  result <- if (grepl("void model_predict", code, fixed = TRUE)) {
    "double out[model_class_count]; model_predict(x, out);
     for (int k = 0; k < model_class_count; k++) printf(\"%a \", out[k]);"
  } else if (type == "class") {
    "for (const char *c = model_classes[model_predict(x)]; *c; c++)
       printf(\"%02x\", (unsigned char)*c);
     printf(\"-\");"
  } else {
    "printf(\"%a\", (double)model_predict(x));"
  }
  has_levels <- grepl("double model_level", code, fixed = TRUE)
  c(
    code, "#include <stdio.h>", "#include <stdlib.h>", "int main(void) {",
    "double x[model_input_count + 1] = {0}; char line[999];",
    sprintf("for (int row = 0; row < %d; row++) {", count),
    "for (int i = 0; model_inputs[i] && scanf(\"%998s\", line) == 1; i++) {",
    "x[i] = strtod(line, NULL);",
    if (has_levels) {
      "char label[500] = {0}; unsigned byte;
       for (int k = 0; sscanf(line + 1 + 2 * k, \"%2x\", &byte) == 1; k++)
         label[k] = (char)byte;
       if (line[0] == 't') x[i] = model_level(i, label);"
    },
    "}", result, "puts(\"\"); } return 0; }"
  )
}

to_hex <- function(x) {
  vapply(enc2utf8(x), function(one) paste(charToRaw(one), collapse = ""), "")
}

from_hex <- function(x) {
  text <- vapply(regmatches(x, gregexpr("[[:xdigit:]]{2}", x)), function(hex) {
    rawToChar(as.raw(strtoi(hex, 16L)))
  }, "")
  `Encoding<-`(text, "UTF-8")
}

is_text <- function(x) is.character(x) || is.factor(x)

c_compiler <- function() {
  compiler <- Sys.which(c("gcc", "clang"))
  skip_if(!any(nzchar(compiler)), "No C compiler")
  compiler[nzchar(compiler)][[1L]]
}

run_c <- function(fit, data, type, ...) {
  files <- tempfile(fileext = c(".c", ".exe"))
  on.exit(unlink(files))
  code <- dt_export(fit, "c", type = type, ...)
  writeLines(c_driver(code, type, nrow(data)), files[1L])
  flags <- "-std=c99 -pedantic -Wall -Wextra -Werror"
  run_command(c_compiler(), c(flags, files[1L], "-o", files[2L], "-lm"))
  cells <- lapply(data[names(source_columns(fit))], function(x) {
    text <- if (is_text(x)) {
      paste0("t", to_hex(as.character(x)))
    } else {
      sprintf("%a", as.double(x))
    }
    replace(text, is.na(x), "nan")
  })
  lines <- run_command(files[2L], input = c(do.call(rbind, unname(cells)), ""))
  columns <- if (type == "class") {
    list(from_hex(lines))
  } else {
    utils::read.table(text = lines, colClasses = "character")
  }
  as_prediction(columns, fit, type)
}

run_command <- function(command, arguments = character(), input = "") {
  file <- tempfile()
  on.exit(unlink(file))
  writeLines(enc2utf8(input), file, useBytes = TRUE)
  output <- suppressWarnings(
    system2(command, arguments, stdout = TRUE, stderr = TRUE, stdin = file)
  )
  if (!is.null(attr(output, "status"))) {
    stop(paste(substr(utils::tail(output, 8L), 1L, 300L), collapse = "\n"))
  }
  `Encoding<-`(output, "UTF-8")
}

#' Expects that exported code gives what predict() does, on every row
#'
#' @param run A function like `run_r()`.
#' @param types By default, every type that has code.
expect_export <- function(run, fit, data, types = NULL, ...) {
  is_class <- !is.null(model_classes(fit))
  types <- types %||% c(
    if (is_class) c("class", "prob") else "response",
    if (is_class && inherits(fit, "dboost")) "link"
  )
  for (type in types) {
    expected <- suppressWarnings(predict(fit, data, type = type, ...))
    found <- suppressWarnings(run(fit, data, type, ...))
    if (is.double(expected)) {
      expect_identical(attributes(found), attributes(expected))
      expect_lte(max(abs(found - expected)), 1e-13 * max(abs(expected)))
    } else {
      expect_identical(found, expected)
    }
  }
}
