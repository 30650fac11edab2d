# The look of every vignette.

knitr::opts_chunk$set(
  comment = "", fig.width = 7, fig.height = 4, fig.show = "hold", dpi = 120,
  dev.args = list(pointsize = 10), out.width = "100%",
  out.extra = 'style="border: none"'
)

# A progress bar would appear only on a slow machine.
options(width = 80, digits = 4, cli.progress_show_after = Inf)
