// A model may have been edited or damaged, so nothing is trusted.
#include <string.h>

#include "model/flat.h"

typedef struct {
  Worker *worker;
  const Flat *flat;
  Mould mould;
  Tree *tree;
  Split *splits;
  int *targets;
  double *one_hot; // width - 1 zeros, a one, and as many zeros again
  size_t split, entry, record, value; // the next of each to read
} Reader;

INLINE void require(const Reader *reader, bool holds) {
  if (!holds) {
    worker_fail(reader->worker, STATUS_DAMAGED_MODEL);
  }
}

INLINE double optional(const Reader *reader, FlatField field, size_t at,
                       double otherwise) {
  return reader->flat->length[field] > 0 ? reader->flat->doubles[field][at]
                                         : otherwise;
}

// A compact tree may lack the fields that are not `essential`.
static void require_lengths(const Reader *reader, FlatField first,
                            FlatField last, size_t length, bool essential) {
  const Flat *flat = reader->flat;
  for (FlatField field = first; field <= last; field++) {
    require(reader,
            flat->length[field] == length ||
                (flat->compact && !essential && flat->length[field] == 0));
  }
}

static void check_lengths(const Reader *reader) {
  const Flat *flat = reader->flat;
  const size_t nodes = flat->length[FLAT_BRANCHES];
  const size_t records = flat->length[FLAT_WEIGHT];
  const size_t splits = flat->length[FLAT_KIND];
  const size_t entries = flat->length[FLAT_KEYS];
  const size_t full = flat->compact ? 0 : 1;
  require(reader, nodes > 0 && nodes < INT_MAX && records > 0 &&
                      (flat->compact || records == nodes));
  require_lengths(reader, FLAT_SURROGATES, FLAT_ORIGIN, full * nodes, true);
  require_lengths(reader, FLAT_SLOT, FLAT_SLOT, (1 - full) * records, false);
  require_lengths(reader, FLAT_N, FLAT_IMPURITY, records, false);
  require_lengths(reader, FLAT_OBSERVED, FLAT_OBSERVED,
                  full * flat->length[FLAT_VALUE], true);
  require_lengths(reader, FLAT_KIND, FLAT_ENTRIES, splits, true);
  require_lengths(reader, FLAT_CUT, FLAT_CUT, splits, true);
  require_lengths(reader, FLAT_LOW, FLAT_ADJUSTED, splits, false);
  require_lengths(reader, FLAT_TARGETS, FLAT_TARGETS, entries, true);
  require_lengths(reader, FLAT_FILLS, FLAT_FILLS, full * entries, true);
}

// Takes an index from 1, which may be anything, and returns one from 0.
INLINE int index_below(const Reader *reader, int index, int count) {
  require(reader, index >= 1 && index <= count);
  return index - 1;
}

INLINE int read_variable(const Reader *reader, int index) {
  const Frame *frame = reader->mould.frame;
  const int variable = index_below(reader, index, frame->width);
  require(reader, frame->rows == 0 ||
                      frame->columns[variable].numbers != NULL ||
                      frame->columns[variable].integers != NULL);
  return variable;
}

static void read_entries(Reader *reader, Split *split, int branches) {
  const Flat *flat = reader->flat;
  const bool linear = split->kind == SPLIT_LINEAR;
  require(reader, split->entries > 0 &&
                      (size_t)split->entries <=
                          flat->length[FLAT_KEYS] - reader->entry &&
                      !(linear && flat->compact));
  split->keys = flat->doubles[FLAT_KEYS] + reader->entry;
  split->fills =
      flat->compact ? NULL : flat->doubles[FLAT_FILLS] + reader->entry;
  split->targets = reader->targets + reader->entry;
  for (int entry = 0; entry < split->entries; entry++) {
    const int target = flat->integers[FLAT_TARGETS][reader->entry++];
    const double key = split->keys[entry];
    split->targets[entry] = linear ? read_variable(reader, target)
                                   : index_below(reader, target, branches);
    require(reader, !is_nan(key) &&
                        (linear || entry == 0 || split->keys[entry - 1] < key));
    if (split->kind == SPLIT_LEVELS) {
      const Column *column = &reader->mould.frame->columns[split->variable];
      require(reader, key >= 1 && key <= column->levels && key == (int)key);
    }
  }
}

INLINE void read_split(Reader *reader, int branches, bool surrogate) {
  const Flat *flat = reader->flat;
  const size_t at = reader->split++;
  require(reader, at < flat->length[FLAT_KIND]);
  const SplitKind kind =
      (SplitKind)(1 + index_below(reader, flat->integers[FLAT_KIND][at],
                                  SPLIT_LINEAR));
  const double cut = flat->doubles[FLAT_CUT][at];
  Split *split = &reader->splits[at];
  *split = (Split){
      .kind = kind,
      .variable =
          kind == SPLIT_LINEAR
              ? -1
              : read_variable(reader, flat->integers[FLAT_VARIABLE][at]),
      .missing =
          surrogate
              ? NO_BRANCH
              : index_below(reader, flat->integers[FLAT_MISSING][at], branches),
      .entries = flat->integers[FLAT_ENTRIES][at],
      .cut = cut,
      .keys = NULL,
      .targets = NULL,
      .fills = NULL,
      .low = optional(reader, FLAT_LOW, at, cut),
      .high = optional(reader, FLAT_HIGH, at, cut),
      .unknown = optional(reader, FLAT_UNKNOWN, at, 0),
      .gain = optional(reader, FLAT_GAIN, at, NAN),
      .statistic = optional(reader, FLAT_STATISTIC, at, NAN),
      .adjusted = optional(reader, FLAT_ADJUSTED, at, NAN)};
  if (kind == SPLIT_CUT || kind == SPLIT_LINEAR) {
    require(reader, branches == 2 && !is_nan(cut));
  }
  if (kind == SPLIT_CUT) {
    require(reader, split->entries == 0);
  } else {
    read_entries(reader, split, branches);
  }
}

INLINE void read_statistics(Reader *reader, Node *node) {
  const Flat *flat = reader->flat;
  const int width = reader->mould.width;
  const size_t at = reader->record++;
  require(reader, at < flat->length[FLAT_WEIGHT]);
  node->weight = flat->doubles[FLAT_WEIGHT][at];
  node->n = optional(reader, FLAT_N, at, node->weight);
  node->impurity = optional(reader, FLAT_IMPURITY, at, NAN);
  require(reader, node->weight >= 0 && node->n >= 0 &&
                      node->weight + node->n < INFINITY);
  const int slot =
      flat->length[FLAT_SLOT] > 0 ? flat->integers[FLAT_SLOT][at] : 0;
  if (slot != 0) {
    node->observed = node->value =
        reader->one_hot + width - 1 - index_below(reader, slot, width);
    return;
  }
  require(reader, reader->value + (size_t)width <= flat->length[FLAT_VALUE]);
  node->value = flat->doubles[FLAT_VALUE] + reader->value;
  node->observed = flat->compact ? node->value
                                 : flat->doubles[FLAT_OBSERVED] + reader->value;
  reader->value += (size_t)width;
}

INLINE void read_node(Reader *reader, Node *node) {
  const Flat *flat = reader->flat;
  node->stop = node->branches == 0 ? STOP_NO_SPLIT : STOP_NONE;
  node->origin = node->id;
  node->observed = node->value = reader->one_hot;
  if (!flat->compact) {
    const int stop = flat->integers[FLAT_STOP][node->id];
    node->surrogates = flat->integers[FLAT_SURROGATES][node->id];
    require(reader, stop >= 0 && stop <= STOP_PRUNED && node->surrogates >= 0 &&
                        (node->branches > 0 || node->surrogates == 0));
    node->stop = (Stop)stop;
  }
  if (!flat->compact || node->branches == 0) {
    read_statistics(reader, node);
  }
  node->splits = reader->splits + reader->split;
  for (int rank = 0; node->branches > 0 && rank <= node->surrogates; rank++) {
    read_split(reader, node->branches, rank > 0);
  }
}

// A split must have somewhere to send a divided row.
static void total_weights(const Reader *reader) {
  for (size_t id = reader->tree->size; id-- > 0;) {
    Node *node = reader->tree->nodes[id];
    double weight = 0;
    double n = 0;
    for (int branch = 0; branch < node->branches; branch++) {
      weight += node->children[branch].weight;
      n += node->children[branch].n;
    }
    require(reader, node->branches == 0 || (weight > 0 && weight < INFINITY));
    if (node->branches > 0 && reader->flat->compact) {
      node->weight = weight;
      node->n = n;
    }
  }
}

Tree *flat_read(Worker *worker, const Flat *flat, Mould mould) {
  Reader reader = {.worker = worker, .flat = flat, .mould = mould};
  check_lengths(&reader);
  Tree *tree = reader.tree =
      tree_of_shape(worker, flat->integers[FLAT_BRANCHES],
                    flat->length[FLAT_BRANCHES], mould.width, mould.fractional);
  reader.splits = TREE_NEW(worker, tree, Split, flat->length[FLAT_KIND]);
  reader.targets = TREE_NEW(worker, tree, int, flat->length[FLAT_KEYS]);
  const size_t hot = 2 * (size_t)mould.width;
  reader.one_hot =
      memset(TREE_NEW(worker, tree, double, hot), 0, hot * sizeof(double));
  reader.one_hot[mould.width - 1] = 1;
  for (size_t id = 0; id < tree->size; id++) {
    read_node(&reader, tree->nodes[id]);
  }
  require(&reader, reader.split == flat->length[FLAT_KIND] &&
                       reader.entry == flat->length[FLAT_KEYS] &&
                       reader.record == flat->length[FLAT_WEIGHT] &&
                       reader.value == flat->length[FLAT_VALUE]);
  if (flat->compact || mould.fractional) {
    total_weights(&reader);
  }
  worker_tick(worker, 8 * tree->size);
  return tree;
}
