// Runs engine code for R, and reads and makes R's lists.
//
// Every entry point takes a `host` (threads, memory limit and a progress
// function) and a named list of arguments.
#ifndef DTREE_GLUE_ENGINE_H
#define DTREE_GLUE_ENGINE_H

#define R_NO_REMAP
#include <Rinternals.h>

#include "base/memory.h"

// Runs on the calling thread, and may use R outside parallel_for().
typedef SEXP (*Entry)(Worker *worker, SEXP arguments);

// However this returns or jumps, the engine's memory is freed first.
SEXP engine_run(SEXP host, Entry entry, SEXP arguments);

// Notes which process loaded the package.
void engine_load(void);

// An element by name, or NULL.
SEXP field(SEXP list, const char *name);

// A number or flag, or `otherwise` if there is none.
double number_field(SEXP list, const char *name, double otherwise);

// NULL for R's NULL. Any other type or length means a damaged model.
const double *doubles_field(Worker *worker, SEXP list, const char *name,
                            size_t length);
const int *integers_field(Worker *worker, SEXP list, const char *name,
                          size_t length);

// Each makes a vector, and stores it at a place in `list`.
double *set_doubles(SEXP list, R_xlen_t place, size_t length);
int *set_integers(SEXP list, R_xlen_t place, size_t length);
void set_copy(SEXP list, R_xlen_t place, const double *values, size_t length);

SEXP zero_matrix(size_t rows, size_t columns);

#endif
