// Stands a column's mean or commonest level in for its missing values.
#ifndef DTREE_DATA_IMPUTE_H
#define DTREE_DATA_IMPUTE_H

#include "base/context.h"
#include "data/frame.h"

// By predictor, over its finite values; 1 if it has none.
void impute_find_fills(Worker *worker, const Frame *frame,
                       const Response *response, double *fills);

// The frame with a filled copy of each column that lacks a value.
const Frame *impute_frame(Worker *worker, const Frame *frame,
                          const double *fills);

#endif
