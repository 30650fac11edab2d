#include "glue/trees.h"

#include <string.h>

#include "base/parallel.h"
#include "glue/entries.h"

enum { BATCH_NODES = 1 << 16, BATCH_TREES = 512, BATCH_TREE_ROWS = 1 << 25 };

// In the order of FlatField.
static const char *FIELD_NAMES[] = {
    "branches",  "surrogates", "stop",     "origin",  "slot",
    "kind",      "variable",   "missing",  "entries", "targets",
    "n",         "weight",     "impurity", "value",   "observed",
    "cut",       "low",        "high",     "unknown", "gain",
    "statistic", "adjusted",   "keys",     "fills",   ""};

// Points `flat` at the new vectors. A compact tree has no empty ones.
static SEXP allocate_tree(Flat *flat, int width) {
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, FIELD_NAMES));
  for (FlatField at = 0; at < FLAT_FIELDS; at++) {
    const size_t length = flat->length[at];
    if (flat->compact && length == 0) {
      continue;
    }
    if (at < FLAT_FIRST_DOUBLE) {
      flat->integers[at] = set_integers(list, at, length);
    } else if (at == FLAT_VALUE || at == FLAT_OBSERVED) {
      const int columns = (int)(length / (size_t)width);
      flat->doubles[at] = REAL(
          SET_VECTOR_ELT(list, at, Rf_allocMatrix(REALSXP, width, columns)));
    } else {
      flat->doubles[at] = set_doubles(list, at, length);
    }
  }
  UNPROTECT(1);
  return list;
}

SEXP write_tree(const Tree *tree) {
  Flat flat = flat_measure(tree, false);
  SEXP list = allocate_tree(&flat, tree->width);
  flat_write(tree, &flat);
  return list;
}

SEXP write_member(const Member *member) {
  const Flat *from = &member->flat;
  Flat to = *from;
  SEXP list = allocate_tree(&to, member->width);
  for (FlatField at = 0; at < FLAT_FIELDS; at++) {
    const size_t length = from->length[at];
    if (length > 0 && at < FLAT_FIRST_DOUBLE) {
      memcpy(to.integers[at], from->integers[at], length * sizeof(int));
    } else if (length > 0) {
      memcpy(to.doubles[at], from->doubles[at], length * sizeof(double));
    }
  }
  return list;
}

// The engine only reads through these pointers.
static Flat read_flat(Worker *worker, SEXP list) {
  if (TYPEOF(list) != VECSXP || XLENGTH(list) != FLAT_FIELDS) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  Flat flat = {.compact = VECTOR_ELT(list, FLAT_STOP) == R_NilValue};
  for (FlatField at = 0; at < FLAT_FIELDS; at++) {
    SEXP values = VECTOR_ELT(list, at);
    if (values == R_NilValue) {
      continue;
    }
    if (TYPEOF(values) != (at < FLAT_FIRST_DOUBLE ? INTSXP : REALSXP)) {
      worker_fail(worker, STATUS_DAMAGED_MODEL);
    }
    flat.length[at] = (size_t)XLENGTH(values);
    if (at < FLAT_FIRST_DOUBLE) {
      flat.integers[at] = (int *)INTEGER_RO(values);
    } else {
      flat.doubles[at] = (double *)REAL_RO(values);
    }
  }
  return flat;
}

Model read_model(Worker *worker, SEXP arguments) {
  SEXP list = field(arguments, "model");
  const int classes = (int)number_field(list, "classes", 0);
  const size_t outputs = (size_t)number_field(list, "outputs", 0);
  const Model model = {
      .trees = field(list, "trees"),
      .count = (size_t)Rf_xlength(field(list, "trees")),
      .groups = max_size(outputs, 1),
      .classes = classes,
      .mould = {.width = outputs > 0 || classes == 0 ? 1 : classes,
                .fractional = number_field(list, "fractional", 0) != 0,
                .frame = read_frame(worker, field(list, "predictors"),
                                    field(arguments, "data"))},
      .costs = doubles_field(worker, list, "costs",
                             (size_t)classes * (size_t)classes)};
  if (TYPEOF(model.trees) != VECSXP || model.count == 0 ||
      model.count % model.groups != 0) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  return model;
}

Tree *read_tree(Worker *worker, const Model *model) {
  const Flat flat = read_flat(worker, VECTOR_ELT(model->trees, 0));
  return flat_read(worker, &flat, model->mould);
}

typedef struct {
  Mould mould;
  Flat *flats;
  Tree **trees;
} Batch;

static void read_member(Worker *worker, size_t place, void *data) {
  const Batch *batch = data;
  batch->trees[place] = flat_read(worker, &batch->flats[place], batch->mould);
}

void visit_trees(Worker *worker, const Model *model, BatchVisitor visit,
                 void *data) {
  const size_t rows = model->mould.frame->rows;
  const size_t threads = (size_t)worker->context->threads;
  const size_t most = min_size(min_size(model->count, BATCH_TREES),
                               BATCH_TREE_ROWS / (rows + 1) + threads);
  Batch batch = {model->mould, NEW(worker, Flat, most),
                 NEW(worker, Tree *, most)};
  for (size_t first = 0, count = 0; first < model->count; first += count) {
    size_t nodes = 0;
    for (count = 0; first + count < model->count && count < most &&
                    (nodes < BATCH_NODES || count % threads != 0);
         count++) {
      batch.flats[count] = read_flat(
          worker, VECTOR_ELT(model->trees, (R_xlen_t)(first + count)));
      nodes += batch.flats[count].length[FLAT_BRANCHES];
    }
    parallel_for(worker, count, 8 * nodes, read_member, &batch);
    visit(worker, batch.trees, count, first, data);
    for (size_t place = 0; place < count; place++) {
      tree_release(worker, batch.trees[place]);
    }
  }
  release(worker, batch.flats);
  release(worker, (void *)batch.trees);
}

static void visit_nothing(Worker *worker, Tree *const *trees, size_t count,
                          size_t first, void *data) {
  (void)worker, (void)trees, (void)count, (void)first, (void)data;
}

SEXP check_trees(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  visit_trees(worker, &model, visit_nothing, NULL);
  return R_NilValue;
}

SEXP complete_tree(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  Tree *tree = read_tree(worker, &model);
  for (size_t id = 0; id < tree->size && tree->width > 1; id++) {
    Node *node = tree->nodes[id];
    node->impurity = 1;
    for (int k = 0; k < tree->width; k++) {
      node->impurity -= node->observed[k] * node->observed[k];
    }
    if (node->branches == 0 && node->impurity == 0) {
      node->stop = STOP_PURE;
    }
  }
  tree_total_up(worker, tree);
  return write_tree(tree);
}

SEXP tree_shape(Worker *worker, SEXP branches) {
  if (TYPEOF(branches) != INTSXP) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  const Tree *tree = tree_of_shape(worker, INTEGER_RO(branches),
                                   (size_t)XLENGTH(branches), 1, false);
  const char *names[] = {"parent", "branch", "depth", "last", ""};
  SEXP shape = PROTECT(Rf_mkNamed(VECSXP, names));
  int *parent = set_integers(shape, 0, tree->size);
  int *branch = set_integers(shape, 1, tree->size);
  int *depth = set_integers(shape, 2, tree->size);
  int *last = set_integers(shape, 3, tree->size);
  for (size_t id = tree->size; id-- > 0;) {
    const Node *node = tree->nodes[id];
    parent[id] = id == 0 ? NA_INTEGER : node->parent->id + 1;
    branch[id] =
        id == 0 ? NA_INTEGER : (int)(node - node->parent->children) + 1;
    depth[id] = node->depth;
    last[id] = node->branches == 0
                   ? node->id + 1
                   : last[node->children[node->branches - 1].id];
  }
  UNPROTECT(1);
  return shape;
}
