# Classed errors, warnings and messages. `message` is a cli template: users'
# text enters it only through `{}` interpolation, so that it stays text.

stop_dtree <- function(message, class = NULL, call = NULL,
                       envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(class, "dtree_error"), call = call, .envir = envir
  )
}

warn_dtree <- function(message, class = NULL, envir = parent.frame()) {
  cli::cli_warn(message, class = c(class, "dtree_warning"), .envir = envir)
}

inform_dtree <- function(message, class = NULL, envir = parent.frame()) {
  cli::cli_inform(message, class = c(class, "dtree_message"), .envir = envir)
}
