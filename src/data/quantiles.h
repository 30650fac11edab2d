// Bins at a column's exact quantiles.
#ifndef DTREE_DATA_QUANTILES_H
#define DTREE_DATA_QUANTILES_H

#include "data/bins.h"

// Value v falls in bin ceil(most * F(v)), unless there are few enough values
// for a bin each. With `kass`, that is the whole rule and a bin closes at its
// largest value. Without, it closes halfway to the next, and a value that fills
// two bins' share also ends its bin, so that a mostly zero column can be cut.
Bins quantile_bins(Worker *worker, const Column *column, size_t rows,
                   const Response *response, int most, bool kass);

#endif
