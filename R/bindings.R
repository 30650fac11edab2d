# Writes what a formula takes from its environment as code that needs only base
# R and installed packages. A model then works in another process, yet holds no
# environment and none of its neighbours there.

#' Code for each outside object that `code` uses
#'
#' @param bound Names that are not outside objects, such as columns.
#' @param enclosing The functions being written, by name, to end recursion.
#' @return A named list of code. Base R's objects, and names that do not exist,
#'   are left out.
#' @noRd
outside_bindings <- function(code, env, bound = character(),
                             enclosing = list()) {
  free <- free_names(code, bound)
  bindings <- list()
  for (name in union(free$values, free$functions)) {
    mode <- if (name %in% free$values) "any" else "function"
    value <- get0(name, env, mode = mode)
    is_known <- identical(value, get0(name, baseenv())) ||
      identical(value, enclosing[[name]])
    if (!is_known || is.null(value) && exists(name, env, mode = mode)) {
      bindings[name] <- list(object_code(value, name, enclosing))
    }
  }
  bindings
}

object_code <- function(value, name, enclosing) {
  if (is.language(value)) {
    return(call("quote", value))
  }
  if (typeof(value) != "closure") {
    return(value)
  }
  home <- environment(value)
  if (isNamespace(home)) {
    is_exported <- name %in% getNamespaceExports(home) &&
      identical(value, getExportedValue(home, name))
    package <- as.name(getNamespaceName(home))
    return(if (is_exported) call("::", package, as.name(name)) else value)
  }
  enclosing[[name]] <- value
  code <- without_source(call("function", formals(value), body(value)))
  bindings <- outside_bindings(code, home, enclosing = enclosing)
  bindings[[name]] <- code
  with_bindings(as.name(name), bindings)
}

with_bindings <- function(code, bindings) {
  if (length(bindings) == 0L) {
    return(code)
  }
  assignments <- lapply(names(bindings), function(name) {
    call("<-", as.name(name), bindings[[name]])
  })
  call("local", as.call(c(as.name("{"), assignments, code)))
}

# Source references hold an environment with the whole of the user's script.
without_source <- function(code) {
  if (!is.call(code) || !any(c("function", "{") %in% all.names(code))) {
    return(code)
  }
  parts <- lapply(as.list(code), without_source)
  if (call_name(code) == "function") {
    parts <- parts[1:3]
    parts[2L] <- list(as.pairlist(lapply(parts[[2L]], without_source)))
  }
  as.call(parts)
}

#' The names that code reads before it assigns them
#'
#' @return A list of two character vectors, `values` and `functions`.
#' @noRd
free_names <- function(code, bound = character()) {
  found <- new.env(parent = emptyenv())
  found$values <- found$functions <- found$local <- character()
  visit_names(code, found)
  list(values = setdiff(found$values, bound), functions = found$functions)
}

visit_names <- function(code, found, role = "values") {
  if (is.name(code)) {
    name <- as.character(code)
    if (!name %in% c("", "...", found$local)) {
      found[[role]] <- union(found[[role]], name)
    }
  } else if (is.call(code)) {
    visit_names(code[[1L]], found, "functions")
    visit_arguments(call_name(code), as.list(code)[-1L], found)
  }
}

visit_arguments <- function(operator, arguments, found) {
  visit <- function(parts) lapply(parts, visit_names, found)
  if (operator == "function") {
    outer <- found$local
    found$local <- c(outer, names(arguments[[1L]]))
    visit(c(as.list(arguments[[1L]]), arguments[2L]))
    found$local <- outer
  } else if (operator %in% c("<-", "=", "for") && is.name(arguments[[1L]])) {
    visit(arguments[2L])
    found$local <- c(found$local, as.character(arguments[[1L]]))
    visit(arguments[-(1:2)])
  } else if (operator %in% c("$", "@")) {
    visit(arguments[1L])
  } else if (!operator %in% c("::", ":::", "quote")) {
    visit(arguments)
  }
}

#' Puts bindings in place of their names
#'
#' @param columns Column names, which hide outside values but not functions.
#' @noRd
inline_bindings <- function(code, bindings, columns) {
  if (is.name(code)) {
    name <- as.character(code)
    is_outside <- name %in% names(bindings) && !name %in% columns
    return(if (is_outside) bindings[[name]] else code)
  }
  if (!is.call(code)) {
    return(code)
  }
  operator <- call_name(code)
  if (operator %in% c("::", ":::")) {
    return(if (identical(code[[2L]], quote(base))) code[[3L]] else code)
  }
  if (operator %in% scoping_calls) {
    used <- intersect(unlist(free_names(code, columns)), names(bindings))
    return(with_bindings(code, bindings[used]))
  }
  parts <- as.list(code)
  parts[1L] <- list(inline_bindings(parts[[1L]], bindings, character()))
  at <- if (operator %in% c("$", "@")) 2L else seq_along(parts)[-1L]
  parts[at] <- lapply(parts[at], inline_bindings, bindings, columns)
  as.call(parts)
}

# Calls whose arguments cannot be evaluated, or replaced, one by one.
scoping_calls <- c("function", "{", "local", "quote", "~")
