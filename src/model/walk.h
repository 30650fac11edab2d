// A tree compiled so that a block of rows can walk it without branching.
//
// The steps hold the router's own answers for cuts and two-way level sets.
// Any other split is a dead end, from which the router takes over.
#ifndef DTREE_MODEL_WALK_H
#define DTREE_MODEL_WALK_H

#include "model/sheet.h"

typedef union {
  uint64_t cut;        // as a rank
  size_t first_bit;    // in Walk.seconds
  double number;       // a leaf's value, in a tree of width 1
  const double *value; // in a wider tree
} Operand;

typedef struct {
  uint32_t input; // where its column starts in a Sheet
  uint32_t next;  // the first child, or itself at a dead end
} Step;

typedef enum { STEP_MISSING_SECOND = 1, STEP_LEVELS = 2 } StepFlag;

typedef struct {
  const Tree *tree;
  Step *steps; // NULL: only the router will do
               // By step.
  Operand *operands;
  uint8_t *flags;
  const Node **nodes;
  // A run of bits for each level set: does each level, and then a missing
  // value, take branch 1?
  Stack seconds;
  int usual_depth, depth;
  bool has_levels, has_dead_ends;
} Walk;

Walk walk_compile(Worker *worker, const Tree *tree, const Layout *layout);
void walk_release(Worker *worker, Walk *walk);

// A fractional tree divides a row that has no branch, which steps cannot do.
INLINE bool walk_suits(const Walk *walk, const Sheet *sheet) {
  return !walk->tree->fractional ||
         !(sheet->has_missing || walk->has_dead_ends);
}

// Writes the step at which each row of the sheet ends.
void walk_rows(const Walk *walk, const Sheet *sheet, uint32_t *ends);

#endif
