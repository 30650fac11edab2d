# Frameworks that keep a register of models learn of ours whichever package
# loads first. dtree never loads them itself.

framework_hooks <- function() {
  list(parsnip = register_parsnip, mlr3 = register_mlr3)
}

.onLoad <- function(libname, pkgname) {
  hooks <- framework_hooks()
  for (package in names(hooks)) {
    setHook(packageEvent(package, "onLoad"), hooks[[package]])
    if (isNamespaceLoaded(package)) hooks[[package]]()
  }
}

.onUnload <- function(libpath) {
  hooks <- framework_hooks()
  for (package in names(hooks)) {
    event <- packageEvent(package, "onLoad")
    ours <- vapply(getHook(event), identical, NA, hooks[[package]])
    setHook(event, getHook(event)[!ours], "replace")
  }
}
