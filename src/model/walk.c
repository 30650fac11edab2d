#include "model/walk.h"

// Rows in flight at once: enough to hide the latency of each one's loads.
enum { LANES = 16, LATER_STRIDE = 4, MOST_LEVELS = 4096 };

static size_t compile_levels(Worker *worker, const Split *split, int levels,
                             Stack *seconds) {
  const size_t first = 64 * seconds->size;
  do {
    PUSH(worker, seconds, uint64_t) = split->missing == 1 ? UINT64_MAX : 0;
  } while (64 * seconds->size <= first + (size_t)levels);
  uint64_t *words = seconds->items;
  for (int entry = 0; entry < split->entries; entry++) {
    const size_t bit = first + (size_t)split->keys[entry] - 1;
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
  Operand *operand = &walk->operands[at];
  *step = (Step){.next = (uint32_t)at};
  *operand = (Operand){.value = node->value};
  if (walk->tree->width == 1) {
    operand->number = node->value[0];
  }
  walk->flags[at] = 0;
  if (node->branches != 2 || node->surrogates > 0) {
    return false;
  }
  const Split *split = node->splits;
  if (split->kind == SPLIT_LINEAR) {
    return false;
  }
  const Column *column = &layout->frame->columns[split->variable];
  if (split->kind == SPLIT_CUT && !column->nominal) {
    operand->cut = sheet_rank(split->cut);
    walk->flags[at] = split->missing == 1 ? STEP_MISSING_SECOND : 0;
  } else if (split->kind == SPLIT_LEVELS && column->nominal &&
             column->levels <= MOST_LEVELS && !walk->tree->fractional) {
    operand->first_bit =
        compile_levels(worker, split, column->levels, &walk->seconds);
    walk->flags[at] = STEP_LEVELS;
    walk->has_levels = true;
  } else {
    return false;
  }
  step->input = (uint32_t)layout->column[split->variable] * SHEET_STRIDE;
  return true;
}

Walk walk_compile(Worker *worker, const Tree *tree, const Layout *layout) {
  Walk walk = {.tree = tree};
  walk.steps = NEW(worker, Step, tree->size);
  walk.operands = NEW(worker, Operand, tree->size);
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
  return walk;
}

void walk_release(Worker *worker, Walk *walk) {
  release(worker, walk->steps);
  release(worker, walk->operands);
  release(worker, walk->flags);
  release(worker, walk->seconds.items);
  release(worker, (void *)walk->nodes);
}

typedef enum { PLAIN, WITH_MISSING, WITH_LEVELS } Terrain;

// A dead end reads the column that is all missing, and so stays where it is.
INLINE size_t take_step(const Walk *walk, size_t at, const uint64_t *rows,
                        size_t row, Terrain terrain) {
  const Step step = walk->steps[at];
  const uint64_t x = (rows + step.input)[row];
  size_t second = x > walk->operands[at].cut;
  if (terrain != PLAIN) {
    second |= (size_t)(x == 0) & walk->flags[at];
  }
  if (terrain == WITH_LEVELS) {
    const size_t by_level = walk->flags[at] / STEP_LEVELS;
    const size_t bit = (walk->operands[at].first_bit + x) & -by_level;
    const uint64_t word = ((const uint64_t *)walk->seconds.items)[bit / 64];
    second = (second & ~by_level) | (word >> bit % 64 & by_level);
  }
  return step.next + second;
}

// Takes `stride` steps with each of the `count` rows in `active`, or with the
// first `count` rows from the root if that is NULL.
INLINE void advance(const Walk *walk, const Sheet *sheet,
                    const uint32_t *active, size_t count, int stride,
                    uint32_t *ends, Terrain terrain) {
  const Walk own = *walk;
  const uint64_t *rows = sheet->cells;
  for (size_t first = 0; first < count;
       first += LANES, rows += active == NULL ? LANES : 0) {
    size_t at[LANES];
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane++) {
      at[lane] = active == NULL ? 0 : ends[active[first + lane]];
    }

    for (int taken = 0; taken < stride; taken++) {
#pragma GCC unroll 16
      for (size_t lane = 0; lane < LANES; lane++) {
        const size_t row = active == NULL ? lane : active[first + lane];
        at[lane] = take_step(&own, at[lane], rows, row, terrain);
      }
    }
#pragma GCC unroll 16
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
  uint32_t active[SHEET_ROWS + LANES];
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
