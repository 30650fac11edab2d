#include "data/codes.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "data/quantiles.h"

// A tile is this many columns of BIN_BLOCK rows.
enum { TILE_WIDTH = 64 };

typedef struct {
  Codes *codes;
  const Response *response;
  int bins;
  bool kass;
} Coder;

static void choose_bins(Worker *worker, size_t variable, void *data) {
  const Coder *coder = data;
  const size_t rows = coder->codes->frame->rows;
  const Column *column = &coder->codes->frame->columns[variable];
  Coding *coding = &coder->codes->columns[variable];
  coding->by_level = column->nominal && column->levels <= MOST_BINS;
  if (coding->by_level) {
    coding->bins = bins_of_levels(worker, column->levels);
  } else if (coder->bins == 0 || column->nominal) {
    coding->bins = bins_from_sample(worker, column, rows);
  } else {
    const int most = column->levels > 0 ? MOST_BINS : coder->bins;
    coding->bins =
        quantile_bins(worker, column, rows, coder->response, most, coder->kass);
  }
  worker_tick(worker, 8 * min_size(rows, 4096));
}

static void code_tile(Worker *worker, size_t tile, void *data) {
  const Codes *codes = data;
  const Frame *frame = codes->frame;
  const size_t width = (size_t)frame->width;
  const size_t across = blocks_of(width, TILE_WIDTH);
  const size_t start = tile / across * BIN_BLOCK;
  const size_t count = min_size(BIN_BLOCK, frame->rows - start);
  const size_t first = tile % across * TILE_WIDTH;
  uint16_t keys[BIN_BLOCK];
  for (size_t j = first; j < min_size(first + TILE_WIDTH, width); j++) {
    bins_keys(&codes->columns[j].bins, &frame->columns[j], start, count, keys);
    uint8_t *in_column = codes->by_column + j * frame->rows + start;
    uint8_t *in_row = codes->by_row + start * width + j;
    for (size_t i = 0; i < count; i++) {
      in_column[i] = in_row[i * width] = (uint8_t)(keys[i] >> 8);
    }
    if (codes->places != NULL) {
      uint8_t *places = codes->places + start * width + j;
      for (size_t i = 0; i < count; i++) {
        places[i * width] = (uint8_t)keys[i];
      }
    }
    worker_tick(worker, count);
  }
}

// Notes missing values, and withdraws a bin's drafted lone value if it turned
// out to hold others.
static void inspect_column(Worker *worker, size_t variable, void *data) {
  const Codes *codes = data;
  const size_t rows = codes->frame->rows;
  const uint8_t *code = codes->by_column + variable * rows;
  Coding *coding = &codes->columns[variable];
  Bins *bins = &coding->bins;
  coding->has_missing = memchr(code, bins->count, rows) != NULL;
  bool any_lone = false;
  for (int bin = 0; bin < bins->count && !bins->atomic; bin++) {
    any_lone |= !bin_is_divisible(bins, (size_t)bin);
  }
  coding->divisible = !bins->atomic && !any_lone;
  if (!any_lone) {
    return;
  }
  // Reading low[count] for a missing value is harmless: high[] follows it.
  bool mixed[MOST_BINS + 1] = {false};
  const Column *column = &codes->frame->columns[variable];
  for (size_t row = 0; row < rows; row++) {
    mixed[code[row]] |= column_value(column, row) != bins->low[code[row]];
  }
  for (int bin = 0; bin < bins->count; bin++) {
    if (mixed[bin]) {
      bins->low[bin] = bins->high[bin] = NAN;
      coding->divisible = true;
    }
  }
  worker_tick(worker, rows);
}

Codes codes_make(Worker *worker, const Frame *frame, const Response *response,
                 int bins, bool kass) {
  const size_t width = (size_t)frame->width;
  const size_t values = frame->rows * width;
  Codes codes = {.frame = frame, .columns = NEW(worker, Coding, width)};
  codes.by_row = NEW(worker, uint8_t, values);
  codes.by_column = NEW(worker, uint8_t, values);
  Coder coder = {&codes, response, bins, kass};
  parallel_for(worker, width, values, choose_bins, &coder);
  for (size_t j = 0; j < width; j++) {
    Coding *coding = &codes.columns[j];
    coding->first_slot = codes.slots;
    codes.slots += (size_t)coding->bins.count + 1;
    coding->list = coding->by_level ? -1 : codes.lists++;
    if (!coding->bins.atomic && codes.places == NULL) {
      codes.places = NEW(worker, uint8_t, values);
    }
  }
  const size_t tiles =
      blocks_of(frame->rows, BIN_BLOCK) * blocks_of(width, TILE_WIDTH);
  parallel_for(worker, tiles, values, code_tile, &codes);
  parallel_for(worker, width, values, inspect_column, &codes);
  return codes;
}
