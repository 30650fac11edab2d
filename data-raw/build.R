# Builds data/ from the CSV files here. Run it from the package's root:
#   Rscript data-raw/build.R

read_table <- function(name) {
  utils::read.csv(
    file.path("data-raw", paste0(name, ".csv")),
    encoding = "UTF-8", check.names = FALSE, na.strings = c("", "NA")
  )
}

save_table <- function(table, name) {
  assign(name, table)
  path <- file.path("data", paste0(name, ".rda"))
  save(list = name, file = path, compress = "bzip2", version = 2)
}

# The glossary gives each column's levels in order, and leaves out the row
# number.
translate <- function(table, glossary, suffix) {
  known <- intersect(names(table), glossary$column_zh)
  columns <- lapply(known, function(name) {
    entry <- glossary[glossary$column_zh == name, ]
    if (is.numeric(table[[name]])) {
      return(table[[name]])
    }
    factor(table[[name]], entry$level_zh, entry[[paste0("level", suffix)]])
  })
  rows <- match(known, glossary$column_zh)
  list2DF(stats::setNames(columns, glossary[[paste0("column", suffix)]][rows]))
}

glossary <- read_table("glossary")
for (name in c("loan", paste0("watermelon", c("", "_missing", "_numeric")))) {
  for (suffix in c("", "_zh")) {
    table <- translate(read_table(name), glossary, suffix)
    save_table(table, paste0(name, suffix))
  }
}

weather_levels <- list(
  outlook = c("sunny", "overcast", "rainy"),
  temperature = c("hot", "mild", "cool"),
  humidity = c("high", "normal"),
  windy = c("TRUE", "FALSE"),
  play = c("yes", "no")
)
for (name in c("weather", "weather_numeric")) {
  table <- read_table(name)
  table[] <- Map(
    function(x, levels) if (is.numeric(x)) as.double(x) else factor(x, levels),
    table, weather_levels
  )
  save_table(table, name)
}
