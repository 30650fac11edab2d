// A tree as parallel vectors, which is how R keeps it. Indices count from 1.
//
// A compact tree, for ensembles, has only what routing needs and its leaves'
// statistics. A field that it lacks has no length.
#ifndef DTREE_MODEL_FLAT_H
#define DTREE_MODEL_FLAT_H

#include "data/frame.h"
#include "model/tree.h"

// Integers, then doubles. CONTRIBUTING.md describes each.
typedef enum {
  FLAT_BRANCHES,
  FLAT_SURROGATES,
  FLAT_STOP,
  FLAT_ORIGIN,
  FLAT_SLOT,
  FLAT_KIND,
  FLAT_VARIABLE,
  FLAT_MISSING,
  FLAT_ENTRIES,
  FLAT_TARGETS,
  FLAT_N,
  FLAT_WEIGHT,
  FLAT_IMPURITY,
  FLAT_VALUE,
  FLAT_OBSERVED,
  FLAT_CUT,
  FLAT_LOW,
  FLAT_HIGH,
  FLAT_UNKNOWN,
  FLAT_GAIN,
  FLAT_STATISTIC,
  FLAT_ADJUSTED,
  FLAT_KEYS,
  FLAT_FILLS,
  FLAT_FIELDS,
  FLAT_FIRST_DOUBLE = FLAT_N
} FlatField;

typedef struct {
  bool compact;
  size_t length[FLAT_FIELDS];
  int *integers[FLAT_FIELDS];
  double *doubles[FLAT_FIELDS];
} Flat;

// Sets the lengths, for the caller to allocate before flat_write().
Flat flat_measure(const Tree *tree, bool compact);
void flat_write(const Tree *tree, const Flat *flat);

// What a tree must fit.
typedef struct {
  int width;
  bool fractional;
  const Frame *frame; // if it has rows, it must hold the columns used
} Mould;

// Checks everything that it reads, and fails with STATUS_DAMAGED_MODEL. The
// tree borrows the vectors' memory. A compact tree's inner nodes get no values.
Tree *flat_read(Worker *worker, const Flat *flat, Mould mould);

#endif
