# Writes a plan as base R. The trees become a table with a test for each node,
# since R's parser nests only 50 levels and its compiler is slow on long code.

r_export <- function(plan) {
  fit <- plan$fit
  used <- model_used(fit)
  predictors <- fit$schema$predictors
  names <- make.names(gsub("[^ -~]", "_", predictors$name[used], perl = TRUE))
  # Unlike any name that a test uses for something else.
  names <- make.unique(paste0("x_", substr(names, 1L, 40L), recycle0 = TRUE))
  values <- replace(predictors$name, used, sprintf("%s[i]", names))
  c(
    "# Written by the R package dtree.",
    "local(envir = new.env(parent = baseenv()), {",
    r_node_table(plan, r_syntax(fit$schema, values)), "",
    r_function("read_column", exported_read_column), "",
    r_function("add_trees", exported_add_trees), "",
    "  function(data) {",
    paste0("    ", c(
      "data <- as.data.frame(data)", r_predictors(fit, names),
      sprintf(
        "score <- add_trees(nodes, x, nrow(data), base = %s)",
        r_vector(r_number(plan$base %||% numeric(score_count(plan))))
      ),
      sprintf("score <- score / %d", plan$divisor), r_finish(plan)
    )),
    "  }", "})"
  )
}

r_function <- function(name, fun) {
  rlang::local_options(scipen = 0)
  lines <- sub(" +$", "", deparse(fun, width.cutoff = 70L))
  paste0("  ", c(paste(name, "<-", lines[1L], lines[2L]), lines[-(1:2)]))
}

# A call with many arguments, `across` of them to a line.
r_long_call <- function(head, items, across, tail = "") {
  count <- length(items)
  ends <- ifelse(seq_len(count) %% across == 0L, ",\n      ", ", ")
  body <- paste0(items, replace(ends, count, ""), collapse = "")
  paste0("    ", head, "(\n      ", body, "\n    )", tail)
}

r_node_table <- function(plan, syntax) {
  nodes <- plan$nodes
  at <- which(!is.na(nodes$parent))
  tests <- function(name, at, text) {
    text <- replace(rep("TRUE", length(nodes$leaf)), at, text)
    r_long_call(paste(name, "= expression"), text, 1L)
  }
  whole <- function(x) sprintf("%d", replace(x, is.na(x), 0L))
  values <- plan$values[nodes$leaf, , drop = FALSE]
  parts <- c(
    r_long_call("parent = c", whole(nodes$parent), 10L),
    r_long_call("last = c", whole(nodes$last), 10L),
    tests("test", at, edge_tests(plan, syntax, at)),
    if (is_fractional(plan$fit)) {
      inner <- which(!nodes$leaf)
      unknown <- no_branch_tests(plan, syntax, nodes$split[inner])
      c(
        tests("unknown", inner, unknown),
        r_long_call("share = c", r_number(fractional_shares(nodes)), 3L)
      )
    },
    r_long_call(
      "leaves = matrix(c", r_number(t(values)), 3L,
      sprintf(", nrow = %d)", ncol(values))
    )
  )
  c(
    "  # Depth first. Of the rows i at its parent, a node gets those that pass",
    "  # its test.", "  nodes <- list(", paste(parts, collapse = ",\n"), "  )"
  )
}

# Statements that put the predictors in a list `x`, under `names`.
r_predictors <- function(fit, names) {
  used <- model_used(fit)
  for (j in used) check_writable(fit$schema, j)
  columns <- source_columns(fit)
  reads <- vapply(columns, function(column) {
    is_input <- column$name %in% names(fit$schema$inputs)
    arguments <- c(
      r_string(c(column$name, column$class)),
      if (column$class %in% c("POSIXct", "difftime")) r_string(column$unit),
      if (is_input && column$class == "factor") {
        c(
          paste("levels =", r_vector(r_string(column$levels))),
          paste("ordered =", column$kind == "ordered")
        )
      }
    )
    sprintf(
      "columns[[%s]] <- read_column(data, %s)", arguments[1L],
      toString(arguments)
    )
  }, "")
  c(
    "columns <- list()", reads, "x <- list()",
    sprintf(
      "x$%s <- evalq(%s, columns, baseenv())", names, r_values(fit$schema, used)
    )
  )
}

# A package's private function, or an environment, has no source text.
check_writable <- function(schema, variable) {
  is_writable <- function(code) {
    if (is.call(code) || is.list(code)) {
      return(all(vapply(as.list(code), is_writable, NA)))
    }
    is.null(code) || is.name(code) || is.atomic(code) || is.primitive(code)
  }
  if (!is_writable(schema_expression(schema, variable))) {
    stop_export(c(
      "{.code {schema$predictors$name[variable]}} uses an object that cannot be
       written as code.",
      i = "Compute it as a column of the data before fitting."
    ))
  }
}

r_finish <- function(plan) {
  classes <- r_vector(r_string(as.character(plan$classes)))
  highest <- "score[cbind(seq_len(nrow(score)), max.col(score, \"first\"))]"
  as_class <- function(code) {
    sprintf("structure(%s, levels = %s, class = \"factor\")", code, classes)
  }
  c(
    if (plan$softmax) {
      c(
        if (score_count(plan) < length(plan$classes)) {
          "score <- cbind(numeric(nrow(score)), score)"
        },
        sprintf("score <- exp(score - %s)", highest),
        "score <- score / rowSums(score)"
      )
    },
    if (!is.null(plan$costs)) {
      sprintf(
        "score <- -score %%*%% matrix(%s, %d)", r_vector(r_number(plan$costs)),
        nrow(plan$costs)
      )
    },
    switch(plan$finish,
      label = as_class("as.integer(score)"),
      cut = as_class(sprintf(
        "c(%dL, %dL)[1 + (score[, 1] > %s)]", plan$sides[1L], plan$sides[2L],
        r_number(plan$cut)
      )),
      best = c(
        sprintf("best <- score >= %s - %s", highest, r_number(plan$tolerance)),
        as_class("max.col(best, \"first\")")
      ),
      none = if (is_per_class(plan)) {
        c(sprintf("colnames(score) <- %s", classes), "score")
      } else if (plan$type == "node") {
        "as.integer(score)"
      } else {
        "score[, 1]"
      }
    )
  )
}

# The functions below are copied into the export, so they use only base R.

exported_read_column <- function(data, name, class, unit = NULL, levels = NULL,
                                 ordered = FALSE) {
  if (sum(names(data) == name) != 1) {
    stop("The data must have one column named ", name, ".", call. = FALSE)
  }
  x <- data[[name]]
  if (inherits(x, "haven_labelled_spss")) {
    range <- c(attr(x, "na_range"), NA, NA)
    declared <- attr(x, "na_values")
    x <- as.vector(unclass(x))
    x[which(x %in% declared | x >= range[1] & x <= range[2])] <- NA
  }
  fits <- switch(class,
    character = ,
    factor = is.character(x) || is.factor(x),
    logical = is.logical(x),
    Date = ,
    difftime = inherits(x, class),
    POSIXct = inherits(x, "POSIXt"),
    other = TRUE,
    is.numeric(x)
  )
  if (!fits && !all(is.na(x))) {
    stop("The column ", name, " must be of class ", class, ".", call. = FALSE)
  }
  if (!fits) x <- rep(if (class == "logical") NA else NA_real_, NROW(x))
  if (!is.null(levels)) {
    x <- as.character(x)
    return(factor(x, union(levels, if (!ordered) x), ordered = ordered))
  }
  switch(class,
    character = ,
    factor = as.character(x),
    Date = .Date(as.numeric(x)),
    POSIXct = .POSIXct(as.numeric(x), unit),
    difftime = .difftime(as.numeric(x, units = unit), unit),
    x
  )
}

exported_add_trees <- function(nodes, x, n, base) {
  score <- matrix(rep(base, each = n), n, length(base))
  width <- nrow(nodes$leaves)
  leaf <- cumsum(nodes$last == seq_along(nodes$last))
  tree <- cumsum(nodes$parent == 0) - 1
  scope <- list2env(x, parent = baseenv())
  reached <- vector("list", length(leaf))
  node <- 1
  while (node <= length(leaf)) {
    parent <- nodes$parent[node]
    at <- list(rows = seq_len(n), share = rep(1, n))
    if (parent > 0) {
      at <- reached[[parent]]
      if (nodes$last[node] == nodes$last[parent]) reached[parent] <- list(NULL)
    }
    scope$i <- at$rows
    share <- at$share * eval(nodes$test[[node]], scope)
    if (!is.null(at$unknown)) {
      share <- share + at$share * at$unknown * nodes$share[node]
    }
    at <- list(rows = at$rows[share > 0], share = share[share > 0])
    if (nodes$last[node] == node) {
      k <- (tree[node] * width) %% length(base) + seq_len(width)
      value <- rep(nodes$leaves[, leaf[node]], each = length(at$rows))
      score[at$rows, k] <- score[at$rows, k] + at$share * value
    } else {
      scope$i <- at$rows
      at$unknown <- eval(nodes$unknown[[node]], scope)
      reached[[node]] <- at
    }
    if (length(at$rows) == 0) {
      node <- nodes$last[node]
    }
    node <- node + 1
  }
  score
}
