// Registers the entry points with R.
#include "glue/entries.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "base/sift.h"

#define DEFINE_CALL(name)                                                      \
  static SEXP call_##name(SEXP host, SEXP arguments) {                         \
    return engine_run(host, name, arguments);                                  \
  }
FOR_EACH_ENTRY(DEFINE_CALL)

#define REGISTER_CALL(name) {#name, (DL_FUNC)call_##name, 2},
static const R_CallMethodDef CALLS[] = {
    FOR_EACH_ENTRY(REGISTER_CALL){NULL, NULL, 0}};

attribute_visible void R_init_dtree(DllInfo *dll) {
  R_registerRoutines(dll, NULL, CALLS, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  engine_load();
  sift_prepare();
}
