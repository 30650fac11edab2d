// Moves trees between R and the engine.
#ifndef DTREE_GLUE_TREES_H
#define DTREE_GLUE_TREES_H

#include "ensemble/member.h"
#include "glue/data.h"

SEXP write_tree(const Tree *tree);
SEXP write_member(const Member *member);

// The `model` argument of an entry point, with the frame of its `data`.
typedef struct {
  SEXP trees;
  size_t count;
  size_t groups; // tree t adds to output t % groups
  int classes;
  Mould mould;
  const double *costs;
} Model;

Model read_model(Worker *worker, SEXP arguments);

// The model's one tree.
Tree *read_tree(Worker *worker, const Model *model);

// Reads the trees in batches that fit in cache, and visits each batch in turn.
typedef void (*BatchVisitor)(Worker *worker, Tree *const *trees, size_t count,
                             size_t first, void *data);
void visit_trees(Worker *worker, const Model *model, BatchVisitor visit,
                 void *data);

#endif
