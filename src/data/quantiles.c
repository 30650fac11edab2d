// Totals the weight under each 16-bit key, and sorts only the values whose keys
// lie next to a quantile.
#include "data/quantiles.h"

#include "base/memory.h"
#include "base/sort.h"

typedef struct {
  double weight;
  size_t key;
} Point;

typedef struct {
  size_t keys;
  uint16_t *row_key;
  double *before; // the weight under all smaller keys; keys + 1 of them
  bool *wanted;
  Stack values, points; // Ranked, whose index is into the points
} Census;

static void count_keys(Worker *worker, Census *census, const Column *column,
                       size_t rows, const Response *response) {
  Bins rough = bins_from_sample(worker, column, rows);
  // More keys than rows would only cost time to look through.
  int coarser = 0;
  while (coarser < 8 && (size_t)rough.count << (8 - coarser) > 2 * rows) {
    coarser++;
  }
  census->keys = (size_t)rough.count << (8 - coarser);
  census->row_key = NEW(worker, uint16_t, rows);
  census->before = ZEROS(worker, double, census->keys + 2);
  for (size_t start = 0; start < rows; start += BIN_BLOCK) {
    const size_t count = min_size(BIN_BLOCK, rows - start);
    bins_keys(&rough, column, start, count, census->row_key + start);
    for (size_t row = start; row < start + count; row++) {
      census->row_key[row] >>= coarser;
      census->before[census->row_key[row] + 1] += row_weight(response, row);
    }
    worker_tick(worker, count);
  }
  for (size_t key = 0; key < census->keys; key++) {
    census->before[key + 1] += census->before[key];
  }
  bins_release(worker, &rough);
}

// The slack keeps a share that is exactly on a quantile from rounding past it.
static int bin_at(double weight, double total, int most) {
  return (int)clamp(ceil(most * weight / total - 1e-10), 1, most);
}

// Returns whether every key is wanted, since there may be few values.
static bool choose_keys(Worker *worker, Census *census, int most) {
  const double *before = census->before;
  const double total = before[census->keys];
  size_t occupied = 0;
  for (size_t key = 0; key < census->keys; key++) {
    occupied += before[key + 1] > before[key];
  }
  const bool few = occupied <= (size_t)most;
  census->wanted = ZEROS(worker, bool, census->keys + 1);
  size_t previous = 0;
  int bin = 1;
  bool crossed = false;
  for (size_t key = 0; key < census->keys; key++) {
    if (before[key + 1] > before[key]) {
      census->wanted[key] = few || crossed;
      const int reached = most * before[key + 1] > bin * total
                              ? bin_at(before[key + 1], total, most)
                              : bin;
      crossed = reached > bin;
      census->wanted[key] |= crossed;
      census->wanted[previous] |= crossed;
      bin = reached;
      previous = key;
    }
  }
  return few;
}

static void collect_values(Worker *worker, Census *census, const Column *column,
                           size_t rows, const Response *response) {
  // A repeat of the latest value under a key only adds weight.
  uint32_t *latest = ZEROS(worker, uint32_t, census->keys);
  for (size_t row = 0; row < rows; row++) {
    const size_t key = census->row_key[row];
    if (!census->wanted[key]) {
      continue;
    }
    const double value = column_value(column, row);
    const Ranked *values = census->values.items;
    if (latest[key] == 0 || values[latest[key] - 1].value != value) {
      PUSH(worker, &census->values, Ranked) =
          (Ranked){value, (uint32_t)census->points.size};
      PUSH(worker, &census->points, Point) = (Point){0, key};
      latest[key] = (uint32_t)census->points.size;
    }
    ((Point *)census->points.items)[latest[key] - 1].weight +=
        row_weight(response, row);
  }
  release(worker, latest);
  sort_by_value(worker, census->values.items, census->values.size);
}

// Leaves one point per distinct value, and returns how many.
static size_t merge_repeats(Census *census) {
  Ranked *values = census->values.items;
  Point *points = census->points.items;
  size_t distinct = 0;
  for (size_t i = 0; i < census->values.size; i++) {
    if (distinct > 0 && values[distinct - 1].value == values[i].value) {
      points[values[distinct - 1].index].weight +=
          points[values[i].index].weight;
    } else {
      values[distinct++] = values[i];
    }
  }
  return distinct;
}

Bins quantile_bins(Worker *worker, const Column *column, size_t rows,
                   const Response *response, int most, bool kass) {
  Census census = {0};
  count_keys(worker, &census, column, rows, response);
  const bool all_collected = choose_keys(worker, &census, most);
  collect_values(worker, &census, column, rows, response);
  const size_t distinct = merge_repeats(&census);
  const bool bin_each = all_collected && distinct <= (size_t)most;

  const Ranked *values = census.values.items;
  const Point *points = census.points.items;
  const double total = census.before[census.keys];
  double below[MOST_BINS];
  double above[MOST_BINS];
  int cuts = 0;
  int last_bin = 0;
  double through = 0;
  Point last = {0, SIZE_MAX};
  for (size_t i = 0; i < distinct && cuts + 1 < most; i++) {
    const Point point = points[values[i].index];
    through = (point.key == last.key ? through : census.before[point.key]) +
              point.weight;
    const int bin = bin_at(through, total, most);
    const bool after_common = !kass && last.weight * most >= 2 * total;
    if (i > 0 && (bin_each || bin > last_bin || after_common)) {
      below[cuts] = values[i - 1].value;
      above[cuts++] = values[i].value;
    }
    last_bin = bin;
    last = point;
  }
  release(worker, census.row_key);
  release(worker, census.before);
  release(worker, census.wanted);
  release(worker, census.values.items);
  release(worker, census.points.items);
  return bins_between(worker, below, above, cuts, !kass);
}
