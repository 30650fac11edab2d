// A block of rows, with the columns that some trees use side by side.
//
// A sheet holds integers, which compare faster than doubles: an unordered
// factor's level as column_level() gives it, and otherwise a value's rank.
#ifndef DTREE_MODEL_SHEET_H
#define DTREE_MODEL_SHEET_H

#include "data/frame.h"
#include "model/tree.h"

// Columns are staggered, or they would share cache sets.
enum { SHEET_ROWS = 256, SHEET_STRIDE = SHEET_ROWS + 8 };

typedef struct {
  const Frame *frame;
  Sample rows;
  int columns;
  int *variable; // by column; column 0 is all missing
  int *column;   // by variable
} Layout;

typedef struct {
  size_t start, rows; // among the layout's
  uint64_t *cells;
  bool has_missing; // among the ranks
} Sheet;

Layout layout_make(Worker *worker, const Frame *frame, const Sample *rows,
                   const Tree *const *trees, size_t count);
void layout_release(Worker *worker, Layout *layout);

Sheet sheet_load(Worker *worker, const Layout *layout, size_t start);

// Ranks are in the order of their values. A missing value's is 0, below all.
uint64_t sheet_rank(double x);

#endif
