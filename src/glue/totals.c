// Checks and totals long vectors of codes in one pass, where R takes several.
#include "base/memory.h"
#include "glue/entries.h"

// Whether a code is not from 1 to `count`. NA is not.
INLINE bool is_outside(int code, unsigned count) {
  return (unsigned)code - 1 >= count;
}

// Whether the integers `codes` are all from 1 to `count`.
SEXP are_codes(Worker *worker, SEXP arguments) {
  const size_t length = (size_t)Rf_xlength(field(arguments, "codes"));
  const int *codes = integers_field(worker, arguments, "codes", length);
  const unsigned count = (unsigned)number_field(arguments, "count", 0);
  int faults = 0;
  for (size_t i = 0; i < length; i++) {
    faults |= is_outside(codes[i], count);
  }
  return Rf_ScalarLogical(faults == 0);
}

// A matrix of `rows` by `columns`, with the total `weight` of each pair of
// codes in `row` and `column`. Both `column` and `weight` may be NULL, for
// ones. A pair outside the matrix is left out.
SEXP total_by_cell(Worker *worker, SEXP arguments) {
  const size_t length = (size_t)Rf_xlength(field(arguments, "row"));
  const int *row = integers_field(worker, arguments, "row", length);
  const int *column = integers_field(worker, arguments, "column", length);
  const double *weight = doubles_field(worker, arguments, "weight", length);
  const unsigned rows = (unsigned)number_field(arguments, "rows", 0);
  const unsigned columns = (unsigned)number_field(arguments, "columns", 0);
  SEXP matrix = zero_matrix(rows, columns);
  double *totals = REAL(matrix);
  for (size_t i = 0; i < length; i++) {
    const int across = column == NULL ? 1 : column[i];
    if (!is_outside(row[i], rows) && !is_outside(across, columns)) {
      totals[(size_t)(across - 1) * rows + (size_t)(row[i] - 1)] +=
          weight == NULL ? 1 : weight[i];
    }
  }
  return matrix;
}
