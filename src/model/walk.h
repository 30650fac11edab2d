// A tree compiled so that a block of rows can walk it without branching.
//
// The steps hold the router's own answers for cuts and small two-way level
// sets. Any other split is a dead end, from which the router takes over.
#ifndef DTREE_MODEL_WALK_H
#define DTREE_MODEL_WALK_H

#include "data/frame.h"
#include "model/tree.h"

enum { WALK_ROWS = 256 };

typedef struct {
  union {
    double cut;
    uint64_t second; // bit v: level v takes branch 1; bit 0: missing does
    double number;   // a leaf's value, in a tree of width 1
  };
  uint32_t next;  // the first child, or itself at a dead end
  uint32_t input; // where its column starts in a Sheet
} Step;

typedef enum { STEP_MISSING_SECOND = 1, STEP_LEVELS = 2 } StepFlag;

typedef struct {
  const Tree *tree;
  Step *steps; // NULL: only the router will do
  uint8_t *flags;
  const Node **nodes; // by step
  int usual_depth, depth;
  bool has_levels, has_dead_ends;
} Walk;

// The columns that some trees use, for one block of rows, side by side.
typedef struct {
  const Frame *frame;
  int columns;
  int *variable; // by column; column 0 is blank
  int *column;   // by variable
} Layout;

typedef struct {
  size_t start, rows;
  double *values;
  bool has_missing;
} Sheet;

Layout layout_make(Worker *worker, const Frame *frame, Tree *const *trees,
                   size_t count);
void layout_release(Worker *worker, Layout *layout);

Sheet sheet_load(Worker *worker, const Layout *layout, size_t start);

Walk walk_compile(Worker *worker, const Tree *tree, const Layout *layout);
void walk_release(Worker *worker, Walk *walk);

// Writes the step at which each row of the sheet ends. Rows marked in `skip`,
// if given, are not walked.
void walk_rows(const Walk *walk, const Sheet *sheet, const bool *skip,
               uint32_t *ends);

#endif
