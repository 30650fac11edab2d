#include "glue/data.h"

#include <string.h>

static void read_values(Worker *worker, SEXP values, size_t rows,
                        Column *column) {
  if (values == R_NilValue) {
    return;
  }
  if ((TYPEOF(values) != REALSXP && TYPEOF(values) != INTSXP) ||
      (size_t)XLENGTH(values) != rows) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  if (TYPEOF(values) == REALSXP) {
    column->numbers = REAL_RO(values);
  } else {
    column->integers = INTEGER_RO(values);
  }
}

const Frame *read_frame(Worker *worker, SEXP predictors, SEXP data) {
  SEXP kinds = field(predictors, "kind");
  SEXP levels = field(predictors, "levels");
  SEXP values = field(data, "columns");
  const R_xlen_t width = Rf_xlength(kinds);
  const double rows = number_field(data, "rows", 0);
  if (TYPEOF(kinds) != STRSXP || TYPEOF(levels) != VECSXP ||
      XLENGTH(levels) != width || rows < 0 || rows > INT_MAX ||
      (rows > 0 && (TYPEOF(values) != VECSXP || XLENGTH(values) != width))) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  Column *columns = NEW(worker, Column, width);
  for (R_xlen_t j = 0; j < width; j++) {
    columns[j] =
        (Column){.levels = Rf_length(VECTOR_ELT(levels, j)),
                 .nominal = strcmp(CHAR(STRING_ELT(kinds, j)), "nominal") == 0};
    if (rows > 0) {
      read_values(worker, VECTOR_ELT(values, j), (size_t)rows, &columns[j]);
    }
  }
  Frame *frame = NEW(worker, Frame, 1);
  *frame = (Frame){(size_t)rows, (int)width, columns};
  return frame;
}

Response read_response(Worker *worker, SEXP data, int classes, size_t rows) {
  Response response = {.classes = classes,
                       .weights = doubles_field(worker, data, "weights", rows),
                       .counts = doubles_field(worker, data, "counts", rows)};
  bool valid = true;
  if (classes == 0) {
    response.numbers = doubles_field(worker, data, "y", rows);
    valid = response.numbers != NULL;
  } else {
    response.labels = integers_field(worker, data, "y", rows);
    valid = response.labels != NULL;
    for (size_t row = 0; valid && row < rows; row++) {
      valid = response.labels[row] >= 1 && response.labels[row] <= classes;
    }
  }
  if (!valid) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  return response;
}
