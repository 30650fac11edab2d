# Finds the regions into which a model cuts one or two predictors. Everything
# here is in the engine's units: numbers, and codes for levels.

# Cells along an axis whose cuts are too many to draw one by one.
finest_grid <- 200L

# The same for an oblique tree, whose slanting borders must look straight.
oblique_grid <- 600L

#' Predict a model on a grid
#'
#' @param fit A model.
#' @param columns From [schema_columns()], for the used and shown predictors.
#' @param shown The indices of one or two predictors.
#' @param held From [typical_values()].
#' @return A list: the cells' `edges` on each axis, and `values`, a matrix with
#'   a row per cell, the first axis varying fastest.
#' @noRd
predict_grid <- function(fit, columns, shown, held) {
  cuts <- model_cuts(fit, shown)
  edges <- Map(
    axis_edges, columns[shown], fit$schema$predictors$levels[shown], cuts
  )
  middles <- lapply(edges, function(at) at[-1L] / 2 + at[-length(at)] / 2)
  cells <- expand.grid(middles)
  coded <- fit$schema$predictors$kind[shown] != "number"
  cells[coded] <- lapply(cells[coded], as.integer)
  grid <- lapply(held, rep, nrow(cells))
  grid[shown] <- cells
  attr(grid, "rows") <- nrow(cells)
  list(edges = edges, values = predict_values(fit, grid))
}

# The cuts on each shown predictor, with NA for those that are oblique.
model_cuts <- function(fit, shown) {
  by_tree <- lapply(seq_len(model_size(fit)), function(i) {
    splits <- tree_splits(model_tree(fit, i))
    oblique <- if (any(splits$kind == "linear")) NA
    lapply(shown, function(variable) {
      own <- splits$variable %in% variable
      c(
        splits$cut[own & splits$kind == "cut"],
        unlist(splits$keys[own & splits$kind == "intervals"]), oblique
      )
    })
  })
  lapply(seq_along(shown), function(i) unlist(lapply(by_tree, `[[`, i)))
}

axis_edges <- function(x, levels, cuts) {
  if (!is.null(levels)) {
    return(0:length(levels) + 0.5)
  }
  limits <- padded_range(x)
  cuts <- unique(cuts[is.na(cuts) | cuts > limits[1L] & cuts < limits[2L]])
  even <- function(cells) seq(limits[1L], limits[2L], length.out = cells + 1L)
  if (length(cuts) > finest_grid) {
    return(unique(even(finest_grid)))
  }
  sort(unique(c(limits, cuts, if (anyNA(cuts)) even(oblique_grid))))
}

padded_range <- function(x) {
  limits <- chart_limits(as.numeric(x))
  pad <- 0.04 * limits[2L] - 0.04 * limits[1L]
  limits + c(-1, 1) * if (pad > 0) pad else max(0.5, 0.04 * abs(limits[1L]))
}

# The median or most common level of each predictor, or NULL if it is not read.
# The median is a value that occurs, so that it keeps its column's type.
typical_values <- function(schema, columns) {
  Map(function(x, kind) {
    if (is.null(x)) {
      return(NULL)
    }
    known <- sort(as.vector(unclass(x)))
    if (kind == "nominal" && length(known) > 0L) {
      which.max(tabulate(known))
    } else {
      known[max(1L, ceiling(length(known) / 2))]
    }
  }, columns, schema$predictors$kind)
}

#' Join the cells of a grid into runs along its first axis
#'
#' @param x,y The cells' edges.
#' @param key A value per cell. Neighbours with equal keys are joined.
#' @return A data frame of rectangles, each with the index of its first `cell`.
#' @noRd
join_cells <- function(x, y, key) {
  key <- matrix(key, length(x) - 1L)
  first <- which(row(key) == 1L | c(TRUE, key[-1L] != key[-length(key)]))
  last <- c(first[-1L] - 1L, length(key))
  data.frame(
    left = x[row(key)[first]], right = x[row(key)[last] + 1L],
    bottom = y[col(key)[first]], top = y[col(key)[first] + 1L], cell = first
  )
}

# The rectangles that one prediction fills alone, from region_table()'s runs.
whole_regions <- function(regions) {
  value <- unique(regions$prediction)
  group <- match(regions$prediction, value)
  over <- function(x, f) unname(vapply(split(x, group), f, 0))
  whole <- data.frame(
    left = over(regions$left, min), right = over(regions$right, max),
    bottom = over(regions$bottom, min), top = over(regions$top, max),
    prediction = value
  )
  area <- function(x) (x$right - x$left) * (x$top - x$bottom)
  whole[which(over(area(regions), sum) > 0.999 * area(whole)), ]
}

# The lines between neighbouring cells whose keys differ.
cell_borders <- function(x, y, key) {
  key <- matrix(key, length(x) - 1L)
  changes <- function(key) {
    differs <- key[-1L, , drop = FALSE] != key[-nrow(key), , drop = FALSE]
    which(differs, arr.ind = TRUE)
  }
  upright <- changes(key)
  level <- changes(t(key))
  list(
    x0 = c(x[upright[, 1L] + 1L], x[level[, 2L]]),
    x1 = c(x[upright[, 1L] + 1L], x[level[, 2L] + 1L]),
    y0 = c(y[upright[, 2L]], y[level[, 1L] + 1L]),
    y1 = c(y[upright[, 2L] + 1L], y[level[, 1L] + 1L])
  )
}
