#include "data/codes.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "data/lookup.h"
#include "data/quantiles.h"

// A tile is this many columns of BIN_BLOCK rows.
enum { TILE_WIDTH = 64 };

// What the tiles need of one column, and what they find out.
typedef struct {
  Lookup lookup;
  // If some bins were drafted with a lone value: which of them got another.
  atomic_bool *mixed;
} Draft;

typedef struct {
  Codes *codes;
  const Response *response;
  int bins;
  bool kass;
  Draft *drafts;
} Coder;

static void choose_bins(Worker *worker, size_t variable, void *data) {
  const Coder *coder = data;
  const size_t rows = coder->codes->frame->rows;
  const Column *column = &coder->codes->frame->columns[variable];
  Coding *coding = &coder->codes->columns[variable];
  Bins *bins = &coding->bins;
  coding->by_level = column->nominal && column->levels <= MOST_BINS;
  if (coding->by_level) {
    *bins = bins_of_levels(worker, column->levels);
  } else if (coder->bins == 0 || column->nominal) {
    *bins = bins_from_sample(worker, column, rows);
  } else {
    const int most = column->levels > 0 ? MOST_BINS : coder->bins;
    *bins =
        quantile_bins(worker, column, rows, coder->response, most, coder->kass);
  }
  Draft *draft = &coder->drafts[variable];
  *draft = (Draft){.lookup = lookup_make(worker, bins, column, rows)};
  for (int bin = 0; bin < bins->count && draft->mixed == NULL; bin++) {
    if (!bins->atomic && !bin_is_divisible(bins, (size_t)bin)) {
      draft->mixed = ZEROS(worker, atomic_bool, bins->count + 1);
    }
  }
  worker_tick(worker, 8 * min_size(rows, 4096));
}

// Reading low[count] for a missing value is harmless: high[] follows it.
static void note_mixed(const Bins *bins, const Column *column, size_t start,
                       size_t count, const uint16_t *keys, atomic_bool *mixed) {
  for (size_t i = 0; mixed != NULL && i < count; i++) {
    const size_t bin = keys[i] >> 8;
    if ((column_value(column, start + i) != bins->low[bin]) >
        atomic_load_explicit(&mixed[bin], memory_order_relaxed)) {
      atomic_store_explicit(&mixed[bin], true, memory_order_relaxed);
    }
  }
}

VECTORISED static void store_keys(const Codes *codes, size_t variable,
                                  size_t start, size_t count,
                                  const uint16_t *keys) {
  const size_t width = (size_t)codes->frame->width;
  uint8_t *in_column = codes->by_column + variable * codes->frame->rows + start;
  SIMD for (size_t i = 0; i < count; i++) {
    in_column[i] = (uint8_t)(keys[i] >> 8);
  }
  if (codes->code_bytes == 1) {
    uint8_t *in_row = codes->by_row + start * width + variable;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
      in_row[i * width] = in_column[i];
    }
  } else {
    uint16_t *in_row = (uint16_t *)codes->by_row + start * width + variable;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
      in_row[i * width] = keys[i];
    }
  }
}

static void code_tile(Worker *worker, size_t tile, void *data) {
  const Coder *coder = data;
  const Codes *codes = coder->codes;
  const size_t width = (size_t)codes->frame->width;
  const size_t across = blocks_of(width, TILE_WIDTH);
  const size_t start = tile / across * BIN_BLOCK;
  const size_t count = min_size(BIN_BLOCK, codes->frame->rows - start);
  const size_t first = tile % across * TILE_WIDTH;
  uint16_t keys[BIN_BLOCK];
  for (size_t j = first; j < min_size(first + TILE_WIDTH, width); j++) {
    const Column *column = &codes->frame->columns[j];
    const Bins *bins = &codes->columns[j].bins;
    const Draft *draft = &coder->drafts[j];
    if (draft->lookup.keys != NULL) {
      lookup_keys(&draft->lookup, column, start, count, keys, draft->mixed);
    } else {
      bins_keys(bins, column, start, count, keys);
      note_mixed(bins, column, start, count, keys, draft->mixed);
    }
    store_keys(codes, j, start, count, keys);
    worker_tick(worker, count);
  }
}

// Notes missing values, and withdraws a bin's drafted lone value if it turned
// out to hold others.
static void settle_column(Worker *worker, size_t variable, void *data) {
  const Coder *coder = data;
  const size_t rows = coder->codes->frame->rows;
  const Draft *draft = &coder->drafts[variable];
  Coding *coding = &coder->codes->columns[variable];
  Bins *bins = &coding->bins;
  coding->has_missing = memchr(coder->codes->by_column + variable * rows,
                               bins->count, rows) != NULL;
  coding->blurred = ZEROS(worker, bool, bins->count);
  lookup_find_shared(&draft->lookup, bins, coding->blurred);
  coding->divisible = coding->any_blurred = false;
  for (size_t bin = 0; bin < (size_t)bins->count; bin++) {
    if (bin_is_divisible(bins, bin)) {
      coding->blurred[bin] |= draft->lookup.keys == NULL;
    } else if (draft->mixed != NULL && draft->mixed[bin]) {
      bins->low[bin] = bins->high[bin] = NAN;
      coding->blurred[bin] = true;
    }
    coding->any_blurred |= coding->blurred[bin];
    coding->divisible |= bin_is_divisible(bins, bin);
  }
  release(worker, draft->lookup.keys);
  release(worker, (void *)draft->mixed);
}

Codes codes_make(Worker *worker, const Frame *frame, const Response *response,
                 int bins, bool kass) {
  const size_t width = (size_t)frame->width;
  const size_t values = frame->rows * width;
  Codes codes = {.frame = frame,
                 .columns = NEW(worker, Coding, width),
                 .code_bytes = 1,
                 .by_column = NEW(worker, uint8_t, values)};
  Coder coder = {&codes, response, bins, kass, NEW(worker, Draft, width)};
  parallel_for(worker, width, 2 * values + 4096 * width, choose_bins, &coder);
  for (size_t j = 0; j < width; j++) {
    Coding *coding = &codes.columns[j];
    coding->first_slot = codes.slots;
    codes.slots += (size_t)coding->bins.count + 1;
    coding->list = coding->by_level ? -1 : codes.lists++;
    codes.code_bytes = coding->bins.atomic ? codes.code_bytes : 2;
  }
  codes.by_row = allocate(worker, values, codes.code_bytes);
  const size_t tiles =
      blocks_of(frame->rows, BIN_BLOCK) * blocks_of(width, TILE_WIDTH);
  parallel_for(worker, tiles, values, code_tile, &coder);
  parallel_for(worker, width, values / 16, settle_column, &coder);
  release(worker, coder.drafts);
  return codes;
}
