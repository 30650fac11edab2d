// Reads the data that R/bridge.R passes.
#ifndef DTREE_GLUE_DATA_H
#define DTREE_GLUE_DATA_H

#include "data/frame.h"
#include "glue/engine.h"

// From `columns` and `rows`, as described by the schema's `predictors`.
const Frame *read_frame(Worker *worker, SEXP predictors, SEXP data);

// From `y`, `weights` and `counts`.
Response read_response(Worker *worker, SEXP data, int classes, size_t rows);

#endif
