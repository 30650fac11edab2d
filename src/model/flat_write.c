#include "model/flat.h"

// In a compact tree of classes, a leaf's slot is its class if it is pure.
// Otherwise it is 0, and the leaf has the next column of values.
static int pure_class(const Node *leaf, int width) {
  int found = 0;
  for (int k = 0; k < width && width > 1; k++) {
    if (leaf->value[k] != 0 && (leaf->value[k] != 1 || found > 0)) {
      return 0;
    }
    found = leaf->value[k] == 1 ? k + 1 : found;
  }
  return found;
}

static void set_lengths(Flat *flat, FlatField first, FlatField last,
                        size_t length) {
  for (FlatField field = first; field <= last; field++) {
    flat->length[field] = length;
  }
}

Flat flat_measure(const Tree *tree, bool compact) {
  size_t splits = 0;
  size_t entries = 0;
  size_t leaves = 0;
  size_t mixed = 0;
  bool weighted = false;
  bool unknown = false;
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    if (node->branches == 0) {
      leaves++;
      mixed += compact && pure_class(node, tree->width) == 0;
      weighted |= node->weight != node->n;
      continue;
    }
    for (int rank = 0; rank <= node->surrogates; rank++, splits++) {
      entries += (size_t)node->splits[rank].entries;
      unknown |= node->splits[rank].unknown > 0;
    }
  }
  Flat flat = {.compact = compact};
  flat.length[FLAT_BRANCHES] = tree->size;
  flat.length[FLAT_TARGETS] = flat.length[FLAT_KEYS] = entries;
  set_lengths(&flat, FLAT_KIND, FLAT_ENTRIES, splits);
  if (compact) {
    flat.length[FLAT_SLOT] = tree->width > 1 ? leaves : 0;
    flat.length[FLAT_N] = weighted ? leaves : 0;
    flat.length[FLAT_WEIGHT] = leaves;
    flat.length[FLAT_VALUE] = mixed * (size_t)tree->width;
    flat.length[FLAT_CUT] = splits;
    flat.length[FLAT_UNKNOWN] = unknown ? splits : 0;
  } else {
    set_lengths(&flat, FLAT_SURROGATES, FLAT_ORIGIN, tree->size);
    set_lengths(&flat, FLAT_N, FLAT_IMPURITY, tree->size);
    set_lengths(&flat, FLAT_VALUE, FLAT_OBSERVED,
                tree->size * (size_t)tree->width);
    set_lengths(&flat, FLAT_CUT, FLAT_ADJUSTED, splits);
    flat.length[FLAT_FILLS] = entries;
  }
  return flat;
}

// Each appends to its field, unless the tree lacks that field.
INLINE void put_integer(Flat *flat, FlatField field, int value) {
  if (flat->length[field] > 0) {
    *flat->integers[field]++ = value;
  }
}

INLINE void put_double(Flat *flat, FlatField field, double value) {
  if (flat->length[field] > 0) {
    *flat->doubles[field]++ = value;
  }
}

static void put_split(Flat *flat, const Split *split) {
  put_integer(flat, FLAT_KIND, (int)split->kind);
  put_integer(flat, FLAT_VARIABLE, split->variable + 1);
  put_integer(flat, FLAT_MISSING, split->missing + 1);
  put_integer(flat, FLAT_ENTRIES, split->entries);
  put_double(flat, FLAT_CUT, split->cut);
  put_double(flat, FLAT_LOW, split->low);
  put_double(flat, FLAT_HIGH, split->high);
  put_double(flat, FLAT_UNKNOWN, split->unknown);
  put_double(flat, FLAT_GAIN, split->gain);
  put_double(flat, FLAT_STATISTIC, split->statistic);
  put_double(flat, FLAT_ADJUSTED, split->adjusted);
  for (int entry = 0; entry < split->entries; entry++) {
    put_double(flat, FLAT_KEYS, split->keys[entry]);
    put_integer(flat, FLAT_TARGETS, split->targets[entry] + 1);
    put_double(flat, FLAT_FILLS,
               split->fills != NULL ? split->fills[entry] : NAN);
  }
}

static void put_statistics(Flat *flat, const Node *node, int width) {
  const int slot = flat->compact ? pure_class(node, width) : 0;
  put_integer(flat, FLAT_SURROGATES, node->surrogates);
  put_integer(flat, FLAT_STOP, (int)node->stop);
  put_integer(flat, FLAT_ORIGIN, node->origin + 1);
  put_integer(flat, FLAT_SLOT, slot);
  put_double(flat, FLAT_N, node->n);
  put_double(flat, FLAT_WEIGHT, node->weight);
  put_double(flat, FLAT_IMPURITY, node->impurity);
  for (int k = 0; k < width && slot == 0; k++) {
    put_double(flat, FLAT_VALUE, node->value[k]);
    put_double(flat, FLAT_OBSERVED, node->observed[k]);
  }
}

void flat_write(const Tree *tree, const Flat *flat) {
  Flat cursor = *flat;
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    put_integer(&cursor, FLAT_BRANCHES, node->branches);
    if (!flat->compact || node->branches == 0) {
      put_statistics(&cursor, node, tree->width);
    }
    for (int rank = 0; node->branches > 0 && rank <= node->surrogates; rank++) {
      put_split(&cursor, &node->splits[rank]);
    }
  }
}
