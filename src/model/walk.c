#include "model/walk.h"

#include <string.h>

#include "model/route.h"

// Rows in flight at once: enough to hide the latency of each one's loads.
enum { LANES = 8, LATER_STRIDE = 3, MOST_LEVELS = 4096 };

// Columns of a sheet are staggered, or they would share cache sets.
enum { COLUMN_STRIDE = WALK_ROWS + 8 };

Layout layout_make(Worker *worker, const Frame *frame, const Sample *rows,
                   const Tree *const *trees, size_t count) {
  Layout layout = {.frame = frame,
                   .rows = *rows,
                   .columns = 1,
                   .variable = NEW(worker, int, frame->width + 1),
                   .column = ZEROS(worker, int, frame->width)};
  for (size_t t = 0; t < count; t++) {
    for (size_t id = 0; id < trees[t]->size; id++) {
      const Node *node = trees[t]->nodes[id];
      const int variable = node->branches > 0 ? node->splits->variable : -1;
      if (variable >= 0 && layout.column[variable] == 0) {
        layout.variable[layout.columns] = variable;
        layout.column[variable] = layout.columns++;
      }
    }
  }
  return layout;
}

void layout_release(Worker *worker, Layout *layout) {
  release(worker, layout->variable);
  release(worker, layout->column);
}

// Returns whether any value is missing.
VECTORISED static bool copy_values(const double *from, size_t count,
                                   double *to) {
  Mask4 missing = {0};
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const Double4 x = AT4(from + i);
    __builtin_prefetch(from + i + WALK_ROWS);
    missing |= (Mask4)(x != AT4(from + i));
    AT4(to + i) = x;
  }
  for (; i < count; i++) {
    missing[0] |= isnan(from[i]);
    to[i] = from[i];
  }
  return (missing[0] | missing[1] | missing[2] | missing[3]) != 0;
}

static const double *gather(const Column *column, const uint32_t *rows,
                            size_t count, double *to) {
  const Column own = *column;
  for (size_t i = 0; i < count; i++) {
    to[i] = column_value(&own, rows[i]);
  }
  return to;
}

Sheet sheet_load(Worker *worker, const Layout *layout, size_t start) {
  Sheet sheet = {
      .start = start,
      .rows = min_size(WALK_ROWS, layout->rows.size - start),
      .values = NEW(worker, double, (size_t)layout->columns *COLUMN_STRIDE)};
  // Dead ends read the blank column, and NaN is greater than no cut.
  for (size_t i = 0; i < WALK_ROWS; i++) {
    sheet.values[i] = NAN;
  }
  for (int at = 1; at < layout->columns; at++) {
    double *to = sheet.values + (size_t)at * COLUMN_STRIDE;
    const Column *column = &layout->frame->columns[layout->variable[at]];
    const double *from =
        layout->rows.rows == NULL
            ? column_block(column, start, sheet.rows, to)
            : gather(column, layout->rows.rows + start, sheet.rows, to);
    sheet.has_missing |= copy_values(from, sheet.rows, to);
    memset(to + sheet.rows, 0, (WALK_ROWS - sheet.rows) * sizeof(double));
  }
  return sheet;
}

static size_t compile_levels(Worker *worker, const Split *split, int levels,
                             Stack *seconds) {
  const size_t first = 64 * seconds->size;
  for (int bit = 0; bit <= levels; bit += 64) {
    PUSH(worker, seconds, uint64_t) = split->missing == 1 ? UINT64_MAX : 0;
  }
  uint64_t *words = seconds->items;
  for (int entry = 0; entry < split->entries; entry++) {
    const size_t bit = first + (size_t)split->keys[entry];
    words[bit / 64] ^= (uint64_t)(split->targets[entry] != split->missing)
                       << bit % 64;
  }
  return first;
}

// Returns whether rows can walk on through the node.
static bool compile_node(Worker *worker, Walk *walk, const Layout *layout,
                         size_t at) {
  const Node *node = walk->nodes[at];
  Step *step = &walk->steps[at];
  *step = (Step){.value = node->value, .next = (uint32_t)at};
  if (walk->tree->width == 1) {
    step->number = node->value[0];
  }
  walk->flags[at] = 0;
  if (node->branches != 2 || node->surrogates > 0) {
    return false;
  }
  const Split *split = node->splits;
  const int levels = split->kind == SPLIT_LEVELS
                         ? layout->frame->columns[split->variable].levels
                         : 0;
  if (split->kind == SPLIT_CUT) {
    step->cut = split->cut;
    walk->flags[at] = split->missing == 1 ? STEP_MISSING_SECOND : 0;
  } else if (levels > 0 && levels <= MOST_LEVELS && !walk->tree->fractional) {
    step->first_bit = compile_levels(worker, split, levels, &walk->seconds);
    walk->flags[at] = STEP_LEVELS;
    walk->has_levels = true;
  } else {
    return false;
  }
  step->input = (uint32_t)layout->column[split->variable] * COLUMN_STRIDE;
  return true;
}

Walk walk_compile(Worker *worker, const Tree *tree, const Layout *layout) {
  Walk walk = {.tree = tree};

  walk.steps = NEW(worker, Step, tree->size);
  walk.flags = NEW(worker, uint8_t, tree->size);
  walk.nodes = NEW(worker, const Node *, tree->size);
  uint32_t *step_of = ZEROS(worker, uint32_t, tree->size);
  walk.nodes[0] = tree->root;
  size_t used = 1;
  double weight = 0;
  double weighted_depth = 0;
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    const size_t at = step_of[id];
    if (id > 0 && at == 0) {
      continue;
    }
    if (compile_node(worker, &walk, layout, at)) {
      walk.steps[at].next = (uint32_t)used;
      for (int branch = 0; branch < 2; branch++) {
        step_of[node->children[branch].id] = (uint32_t)used;
        walk.nodes[used++] = &node->children[branch];
      }
    } else {
      walk.has_dead_ends |= node->branches > 0;
      walk.depth = node->depth > walk.depth ? node->depth : walk.depth;
      weight += node->weight;
      weighted_depth += node->weight * node->depth;
    }
  }
  walk.usual_depth = (int)clamp(weighted_depth / weight, 0, walk.depth);
  if (walk.depth <= walk.usual_depth + 2) {
    walk.usual_depth = walk.depth;
  }
  release(worker, step_of);
  // So that no code, however wrong, reads past the end.
  for (int bit = 0; walk.has_levels && bit <= MOST_LEVELS; bit += 64) {
    PUSH(worker, &walk.seconds, uint64_t) = 0;
  }
  return walk;
}

void walk_release(Worker *worker, Walk *walk) {
  release(worker, walk->steps);
  release(worker, walk->flags);
  release(worker, walk->seconds.items);
  release(worker, (void *)walk->nodes);
}

typedef enum { PLAIN, WITH_MISSING, WITH_LEVELS } Terrain;

// A whole number below 2^32 is the low bits of its sum with 2^52. Unlike a
// cast, this is defined for any x.
INLINE uint32_t whole_or_zero(double x) {
  const double shifted = larger(x, 0) + 0x1p52;
  uint64_t bits = 0;
  memcpy(&bits, &shifted, sizeof(bits));
  return (uint32_t)bits;
}

INLINE size_t take_step(const Walk *walk, size_t at, const double *row,
                        Terrain terrain) {
  const Step *step = &walk->steps[at];
  const double x = row[step->input];
  size_t second = x > step->cut;
  if (terrain != PLAIN) {
    second |= (size_t)(isnan(x) != 0) & walk->flags[at];
  }
  if (terrain == WITH_LEVELS) {
    const size_t by_level = walk->flags[at] / STEP_LEVELS;
    const size_t level = min_size((size_t)whole_or_zero(x), MOST_LEVELS);
    const size_t bit = (step->first_bit + level) & -by_level;
    const uint64_t word = ((const uint64_t *)walk->seconds.items)[bit / 64];
    second = (second & ~by_level) | (word >> bit % 64 & by_level);
  }
  return step->next + second;
}

// Takes `stride` steps with each of the `count` rows in `active`, or with the
// first `count` rows from the root if that is NULL.
INLINE void advance(const Walk *walk, const Sheet *sheet,
                    const uint32_t *active, size_t count, int stride,
                    uint32_t *ends, Terrain terrain) {
  const Walk own = *walk;
  for (size_t first = 0; first < count; first += LANES) {
    size_t at[LANES];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++) {
      at[lane] = active == NULL ? 0 : ends[active[first + lane]];
    }
    const double *rows = sheet->values + (active == NULL ? first : 0);
    for (int taken = 0; taken < stride; taken++) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < LANES; lane++) {
        const size_t row = active == NULL ? lane : active[first + lane];
        at[lane] = take_step(&own, at[lane], rows + row, terrain);
      }
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++) {
      ends[active == NULL ? first + lane : active[first + lane]] =
          (uint32_t)at[lane];
    }
  }
}

// All rows go to the usual depth together; then only those still on their way.
INLINE void walk_terrain(const Walk *walk, const Sheet *sheet, uint32_t *ends,
                         Terrain terrain) {
  advance(walk, sheet, NULL, sheet->rows, walk->usual_depth, ends, terrain);
  if (walk->usual_depth == walk->depth) {
    return;
  }
  uint32_t active[WALK_ROWS + LANES];
  size_t count = 0;
  for (uint32_t row = 0; row < sheet->rows; row++) {
    active[count] = row;
    count += walk->steps[ends[row]].input != 0;
  }
  while (count > 0) {
    for (size_t lane = 0; lane < LANES; lane++) {
      active[count + lane] = active[count - 1];
    }
    advance(walk, sheet, active, count, LATER_STRIDE, ends, terrain);
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t row = active[i];
      active[left] = row;
      left += walk->steps[ends[row]].input != 0;
    }
    count = left;
  }
}

void walk_rows(const Walk *walk, const Sheet *sheet, uint32_t *ends) {
  if (walk->has_levels) {
    walk_terrain(walk, sheet, ends, WITH_LEVELS);
  } else if (sheet->has_missing) {
    walk_terrain(walk, sheet, ends, WITH_MISSING);
  } else {
    walk_terrain(walk, sheet, ends, PLAIN);
  }
}
