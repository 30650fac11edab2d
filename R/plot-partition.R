# Draws a model's regions over one or two predictors, with the data on top.

plot_partition <- function(fit, data, variables, main, legend) {
  if (is.null(data) || NROW(data) == 0L) {
    stop_argument(c(
      "A partition plot needs {.arg data} with at least one row.",
      i = "A model does not keep the predictors that it was trained on."
    ))
  }
  schema <- fit$schema
  shown <- partition_variables(fit, variables)
  read <- sort(union(model_used(fit), shown))
  columns <- schema_columns(schema, data, read, "data")
  held <- replace(typical_values(schema, columns), shown, list(NULL))
  grid <- predict_grid(fit, columns, shown, held)
  classes <- model_classes(fit)
  response <- partition_response(fit, data)
  axes <- Map(predictor_axis, shown, columns[shown], grid$edges, list(schema))
  if (length(shown) == 1L) {
    axes[[2L]] <- response_axis(schema, classes, response, grid$values)
  }

  invisible(warn_glyphs_once({
    partition_frame(axes, main, held_settings(schema, held))
    if (is.null(classes)) {
      draw_value_regions(fit, grid, axes, response, legend)
    } else {
      draw_class_regions(fit, grid, axes, response, legend)
    }
  }))
}

partition_variables <- function(fit, variables) {
  names <- fit$schema$predictors$name
  if (is.null(variables)) {
    used <- model_used(fit)
    if (length(used) > 2L) {
      used <- sort(match(dt_importance(fit)$variable[1:2], names))
    }
    return(if (length(used) > 0L) used else 1L)
  }
  if (!is.character(variables) || !length(variables) %in% 1:2 ||
        anyDuplicated(variables)) {
    stop_argument("{.arg variables} must name one or two different predictors.")
  }
  match(check_names(variables, names, "variables", "predictor"), names)
}

# NULL when the data have no response, or a boosted model's tree does not
# predict it.
partition_response <- function(fit, data) {
  needed <- all.vars(schema_formula(fit$schema)[[2L]])
  if (all(needed %in% colnames(data)) &&
        !identical(fit$member$model, "dboost")) {
    schema_response(fit$schema, data)
  }
}

# An axis has a `title`, the `edges` of its cells, a `scale` for chart_frame(),
# and the position of each row `at` it.
predictor_axis <- function(variable, x, edges, schema) {
  levels <- schema$predictors$levels[[variable]]
  scale <- range(edges)
  if (!is.null(levels)) {
    scale <- factor(character(), levels)
  } else if (schema$predictors$class[variable] == "Date") {
    scale <- .Date(scale)
  } else if (schema$predictors$class[variable] == "POSIXct") {
    scale <- .POSIXct(scale, schema$predictors$unit[[variable]])
  }
  list(
    title = schema$predictors$name[variable], edges = edges, scale = scale,
    at = as.numeric(unclass(x))
  )
}

response_axis <- function(schema, classes, response, values) {
  edges <- axis_edges(c(response, values), classes, numeric())
  list(
    title = schema$response$name, edges = edges, at = response,
    scale = if (is.null(classes)) edges else factor(character(), classes)
  )
}

held_settings <- function(schema, held) {
  vapply(which(lengths(held) > 0L), function(i) {
    paste(schema$predictors$name[i], "=", format_values(schema, i, held[[i]]))
  }, "")
}

partition_frame <- function(axes, main, settings) {
  chart_frame(
    axes[[1L]]$scale, axes[[2L]]$scale, axes[[1L]]$title, axes[[2L]]$title,
    main,
    padded = FALSE
  )
  if (length(settings) == 0L) {
    return()
  }
  room <- graphics::par("pin")[1L]
  used <- cumsum(
    graphics::strwidth(single_line(settings), "inches", cex = 0.8)
  )
  named <- max(1L, sum(used < 1.6 * room - 8 * margin_line()))
  caption <- fit_lines(
    paste("Held fixed:", comma_list(settings, named)),
    0.8 * graphics::par("ps") * graphics::par("cex"), 1L, room,
    most = 2L
  )
  graphics::title(
    sub = paste(caption, collapse = "\n"), line = 2.3 + 0.8 * length(caption),
    cex.sub = 0.8, col.sub = plot_colours$muted
  )
}

draw_class_regions <- function(fit, grid, axes, response, legend) {
  classes <- model_classes(fit)
  colours <- class_colours(length(classes))
  class <- decide(fit, grid$values)
  chance <- 1 / max(length(classes), 2L)
  sure <- grid$values[cbind(seq_along(class), class)]
  lead <- pmax(sure - chance, 0) / (1 - chance)
  fill <- distinct_colours(class + lead / 2, function(at) {
    tint(colours[class[at]], 0.08 + 0.27 * lead[at])
  })
  regions <- draw_regions(
    grid, axes, factor(classes, classes)[class], fill,
    outline = if (inherits(fit, "dtree")) class + sure / 2 else class
  )
  symbols <- rep_len(c(21L, 24L, 22L, 23L, 25L), length(classes))
  draw_rows(axes, colours[response], symbols[response])
  if (legend) class_legend(classes, class, symbols)
  regions
}

# Of many classes, only those that some region has `predicted` are named.
class_legend <- function(classes, predicted, symbols) {
  named <- which(length(classes) <= 8L | seq_along(classes) %in% predicted)
  others <- length(classes) - length(named)
  chart_legend(
    c(classes[named], if (others > 0L) sprintf("+%d more", others)),
    c(class_colours(length(classes))[named], if (others > 0L) NA),
    symbols[named]
  )
}

draw_value_regions <- function(fit, grid, axes, response, legend) {
  value <- grid$values[, 1L]
  if (length(grid$edges) == 1L) {
    return(draw_steps(grid, axes, value))
  }
  limits <- chart_limits(c(response, value))
  colour <- function(x) value_colours(share_of_range(x, limits))
  fill <- distinct_colours(value, function(at) tint(colour(value[at]), 0.45))
  regions <- draw_regions(
    grid, axes, value, fill,
    outline = if (inherits(fit, "dtree")) value else numeric(length(value))
  )
  known <- is.finite(response)
  colours <- replace(rep(NA, length(known)), known, colour(response[known]))
  draw_rows(axes, colours, 21L)
  if (inherits(fit, "dtree")) label_regions(whole_regions(regions))
  if (legend) {
    ticks <- panel_ticks(limits)
    chart_legend(
      c(paste0(fit$schema$response$name, ":"), ticks$labels),
      c(NA, value_colours(ticks$share))
    )
  }
  regions
}

# A fine grid has few distinct keys. `colour` is given the first cell of each.
distinct_colours <- function(key, colour) {
  first <- which(!duplicated(key))
  colour(first)[match(key, key[first])]
}

# Writes each prediction in the top left corner of its region, if that has room.
label_regions <- function(regions) {
  text <- format_column(regions$prediction, 3L)
  pad <- graphics::xyinch(0.2 * margin_line())
  width <- graphics::strwidth(text, cex = 0.75, font = 2L)
  height <- graphics::strheight("0", cex = 0.75, font = 2L)
  fits <- regions$right - regions$left > width + 1.5 * pad[1L] &
    regions$top - regions$bottom > height + 2 * pad[2L]
  if (any(fits)) {
    graphics::text(
      regions$left[fits] + pad[1L], regions$top[fits] - pad[2L], text[fits],
      adj = c(0, 1), cex = 0.75, font = 2L, col = plot_colours$text
    )
  }
}

# With one predictor, each region is a band of the full height.
region_edges <- function(grid, axes) {
  y <- axes[[2L]]$edges
  list(x = grid$edges[[1L]], y = if (length(grid$edges) == 1L) range(y) else y)
}

region_table <- function(edges, prediction, key = prediction) {
  regions <- join_cells(edges$x, edges$y, key)
  regions$prediction <- prediction[regions$cell]
  regions
}

# A number for each distinct pair.
pair_codes <- function(a, b) {
  match(unclass(a), unclass(a)) + as.double(length(a)) * match(b, b)
}

draw_regions <- function(grid, axes, prediction, fill, outline) {
  edges <- region_edges(grid, axes)
  regions <- region_table(edges, prediction, pair_codes(prediction, fill))
  fill <- fill[regions$cell]
  graphics::rect(
    regions$left, regions$bottom, regions$right, regions$top,
    col = fill, border = fill
  )
  borders <- cell_borders(edges$x, edges$y, outline)
  do.call(graphics::segments, c(borders, col = plot_colours$muted))
  regions[names(regions) != "cell"]
}

draw_steps <- function(grid, axes, value) {
  regions <- region_table(region_edges(grid, axes), value)
  draw_rows(axes, tint(plot_colours$accent, 0.55), 21L)
  x <- rbind(regions$left, regions$right, if (is.factor(axes[[1L]]$scale)) NA)
  chart_series(
    c(x), rep(regions$prediction, each = nrow(x)), plot_colours$text
  )
  regions[names(regions) != "cell"]
}

# Rows of an unknown response are grey, and a crowd is drawn small.
draw_rows <- function(axes, colours, symbols) {
  if (is.null(axes[[2L]]$at)) {
    return()
  }
  rows <- length(axes[[1L]]$at)
  # Steps of the plastic number fill a cell evenly, without random numbers.
  at <- Map(function(axis, step) {
    spread <- (seq_len(rows) * step) %% 1 - 0.5
    axis$at + if (is.factor(axis$scale)) 0.7 * spread else 0
  }, axes, c(0.7548776662, 0.5698402910))
  or_else <- function(x, other) {
    if (length(x) > 0L) replace(x, is.na(x), other) else other
  }
  graphics::points(
    at[[1L]], at[[2L]],
    pch = or_else(symbols, 21L), bg = or_else(colours, plot_colours$line),
    col = plot_colours$paper, lwd = 0.5,
    cex = min(1.1, max(0.4, 4 / rows^0.25))
  )
}
