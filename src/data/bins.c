#include "data/bins.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"

enum { SAMPLE_SIZE = 2048, ROWS_PER_BIN = 4, CELLS_PER_BIN = 8, PLACES = 256 };

// Edges and known ranges, before they are indexed.
typedef struct {
  int count;
  double edge[MOST_BINS], low[MOST_BINS], high[MOST_BINS];
} Draft;

static Ramp ramp_over(double low, double high, double steps) {
  const double scale = steps / (high - low);
  return is_finite(scale) && scale > 0 ? (Ramp){low, scale} : (Ramp){0, 0};
}

INLINE int ramp_step(Ramp ramp, double x, int steps) {
  return (int)clamp((x - ramp.start) * ramp.scale, 0, steps - 1);
}

static void index_edges(Worker *worker, Bins *bins, const double *edge) {
  const int edges = bins->count - 1;
  bins->cells = CELLS_PER_BIN * bins->count;
  bins->grid = edges > 1 ? ramp_over(edge[0], edge[edges - 1], bins->cells)
                         : (Ramp){0, 0};
  bins->cell_bin = NEW(worker, uint8_t, bins->cells);
  int filled = 0;
  for (int first = 0, end = 0; first < edges; first = end) {
    const int cell = ramp_step(bins->grid, edge[first], bins->cells);
    while (end < edges &&
           ramp_step(bins->grid, edge[end], bins->cells) == cell) {
      end++;
    }
    while (1 << bins->steps <= end - first) {
      bins->steps++;
    }
    memset(bins->cell_bin + filled, first, (size_t)(cell + 1 - filled));
    filled = cell + 1;
  }
  memset(bins->cell_bin + filled, edges, (size_t)(bins->cells - filled));
}

// `least` and `greatest` need not be the column's true extremes.
static Bins finish(Worker *worker, const Draft *draft, bool atomic,
                   double least, double greatest) {
  Bins bins = {.count = draft->count, .atomic = atomic};
  index_edges(worker, &bins, draft->edge);
  const size_t count = (size_t)bins.count;
  const size_t padded = count + ((size_t)1 << bins.steps);
  bins.edge = NEW(worker, double, padded + 2 * count);
  bins.low = memcpy(bins.edge + padded, draft->low, count * sizeof(double));
  bins.high = memcpy(bins.low + count, draft->high, count * sizeof(double));
  for (size_t bin = 0; bin < padded; bin++) {
    bins.edge[bin] = bin + 1 < count ? draft->edge[bin] : INFINITY;
  }
  bins.ramps = ZEROS(worker, Ramp, count + 1);
  for (size_t bin = 0; bin < count && !atomic; bin++) {
    bins.ramps[bin] =
        ramp_over(bin == 0 ? least : bins.edge[bin - 1],
                  bin + 1 == count ? greatest : bins.edge[bin], PLACES);
  }
  return bins;
}

Bins bins_of_levels(Worker *worker, int levels) {
  Draft draft = {.count = levels > 0 ? levels : 1};
  for (int bin = 0; bin < draft.count; bin++) {
    draft.edge[bin] = draft.low[bin] = draft.high[bin] = bin + 1;
  }
  return finish(worker, &draft, true, 0, 0);
}

static size_t draw_sample(Worker *worker, const Column *column, size_t rows,
                          Ranked *sample) {
  Random random = {0};
  size_t size = 0;
  for (size_t i = 0; i < min_size(rows, SAMPLE_SIZE); i++) {
    const double value = column_value(
        column, rows > SAMPLE_SIZE ? random_below(&random, rows) : i);
    sample[size].value = value;
    size += !is_nan(value);
  }
  sort_by_value(worker, sample, size);
  return size;
}

static size_t end_of_run(const Ranked *sorted, size_t start, size_t size) {
  size_t end = start + 1;
  while (end < size && sorted[end].value == sorted[start].value) {
    end++;
  }
  return end;
}

// A bin that holds one sampled value, repeated, probably holds no other. It is
// drafted with that value as its range, for the coder to confirm.
static void draft_from_sample(Draft *draft, const Ranked *sample, size_t size) {
  size_t distinct = 0;
  for (size_t i = 0; i < size; i = end_of_run(sample, i, size)) {
    distinct++;
  }
  const bool bin_each = distinct <= MOST_BINS && 2 * distinct <= size;
  const size_t most = min_size(MOST_BINS, size / ROWS_PER_BIN + 1);
  draft->count = 0;
  for (size_t start = 0, end = 0; start < size; start = end) {
    const size_t left = most - (size_t)draft->count;
    const size_t wanted = bin_each ? 1 : blocks_of(size - start, left);
    const size_t first_run = end = end_of_run(sample, start, size);
    while (end < size && end - start < wanted) {
      const size_t next = end_of_run(sample, end, size);
      if (next - end >= wanted && left > 1) {
        break;
      }
      end = next;
    }
    const int bin = draft->count++;
    const bool lone = end == first_run && (bin_each || end - start > 1);
    draft->edge[bin] = sample[end - 1].value;
    draft->low[bin] = draft->high[bin] = lone ? sample[start].value : NAN;
    if (lone && bin > 0 && is_nan(draft->low[bin - 1])) {
      draft->edge[bin - 1] = nextafter(sample[start].value, -INFINITY);
    }
  }
}

Bins bins_from_sample(Worker *worker, const Column *column, size_t rows) {
  Ranked *sample = NEW(worker, Ranked, min_size(rows, SAMPLE_SIZE) + 1);
  size_t size = draw_sample(worker, column, rows, sample);
  if (size == 0) {
    sample[size++].value = 0;
  }
  Draft draft;
  draft_from_sample(&draft, sample, size);
  const Bins bins =
      finish(worker, &draft, false, sample[0].value, sample[size - 1].value);
  release(worker, sample);
  return bins;
}

INLINE void find_keys(const Bins *bins, const double *values, size_t count,
                      uint16_t *keys, int steps) {
  const Ramp grid = bins->grid;
  const double *edge = bins->edge;
  const Ramp *ramps = bins->ramps;
  const uint8_t *cell_bin = bins->cell_bin;
  const size_t missing = (size_t)bins->count;
  const Double4 last_cell = ALL4(bins->cells - 1);
  const Double4 last_place = ALL4(PLACES - 1);
  const Double4 zero = {0};
  for (size_t i = 0; i < count; i += 4) {
    const Double4 x = AT4(values + i);
    __builtin_prefetch(values + i + BIN_BLOCK, 0, 2);
    Double4 along = (x - grid.start) * grid.scale;
    along = MAX4(along, zero);
    const Int4 cell = __builtin_convertvector(MIN4(along, last_cell), Int4);
    size_t bin[4];
#pragma GCC unroll 4
    for (size_t lane = 0; lane < 4; lane++) {
      const double value = values[i + lane];
      size_t found = cell_bin[cell[lane]];
      for (size_t span = ((size_t)1 << steps) / 2; span > 0; span /= 2) {
        found += span * (value > edge[found + span - 1]);
      }
      bin[lane] = found + (missing & -(size_t)is_nan(value));
    }
    const Double4 start = {ramps[bin[0]].start, ramps[bin[1]].start,
                           ramps[bin[2]].start, ramps[bin[3]].start};
    const Double4 scale = {ramps[bin[0]].scale, ramps[bin[1]].scale,
                           ramps[bin[2]].scale, ramps[bin[3]].scale};
    along = (x - start) * scale;
    along = MAX4(along, zero);
    const Int4 place = __builtin_convertvector(MIN4(along, last_place), Int4);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < 4; lane++) {
      keys[i + lane] = (uint16_t)(bin[lane] * PLACES + (size_t)place[lane]);
    }
  }
}

// NaN lands in cell 0 and passes no edge, so it is in bin 0 until moved.
VECTORISED static void find_keys_by_fours(const Bins *bins,
                                          const double *values, size_t count,
                                          uint16_t *keys) {
  if (bins->steps == 1) {
    find_keys(bins, values, count, keys, 1);
  } else if (bins->steps == 2) {
    find_keys(bins, values, count, keys, 2);
  } else {
    find_keys(bins, values, count, keys, bins->steps);
  }
}

uint16_t bins_key(const Bins *bins, double x) {
  const size_t bin = is_nan(x)
                         ? (size_t)bins->count
                         : count_below(bins->edge, (size_t)bins->count, x);
  return (uint16_t)(bin * PLACES +
                    (size_t)ramp_step(bins->ramps[bin], x, PLACES));
}

void bins_keys_of(const Bins *bins, const double *values, size_t count,
                  uint16_t *keys) {
  const size_t whole = count / 4 * 4;
  find_keys_by_fours(bins, values, whole, keys);
  for (size_t i = whole; i < count; i++) {
    keys[i] = bins_key(bins, values[i]);
  }
}

void bins_keys(const Bins *bins, const Column *column, size_t start,
               size_t count, uint16_t *keys) {
  double buffer[BIN_BLOCK];
  buffer[0] = 0;
  bins_keys_of(bins, column_block(column, start, count, buffer), count, keys);
}

void bins_release(Worker *worker, Bins *bins) {
  release(worker, bins->edge);
  release(worker, bins->cell_bin);
  release(worker, bins->ramps);
}

Bins bins_between(Worker *worker, const double *below, const double *above,
                  int cuts, bool halfway) {
  Draft draft = {.count = cuts + 1};
  draft.low[0] = draft.high[cuts] = NAN;
  for (int cut = 0; cut < cuts; cut++) {
    draft.high[cut] = below[cut];
    draft.low[cut + 1] = above[cut];
    draft.edge[cut] =
        halfway ? cut_between(below[cut], above[cut]) : below[cut];
  }
  return finish(worker, &draft, true, 0, 0);
}
