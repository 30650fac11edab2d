// Every predictor as one-byte codes, made once and shared by all the trees of
// a fit.
#ifndef DTREE_DATA_CODES_H
#define DTREE_DATA_CODES_H

#include "data/bins.h"

typedef struct {
  Bins bins;
  bool by_level; // a factor with a bin for each level
  bool has_missing;
  bool divisible; // some bin may hold values that a cut could part
  bool *blurred;  // by bin: may different values have the same key?
  bool any_blurred;
  size_t first_slot; // of its bins.count + 1 in a table of all predictors
  int list;          // its place among the sorted lists; -1 if by_level
} Coding;

typedef struct {
  const Frame *frame;
  Coding *columns;
  size_t slots;
  int lists;
  // Totalling reads whole rows, and splitting one column: both are kept.
  uint8_t *by_row, *by_column;
  // By row, 1 if all bins are atomic; else 2, and the codes are whole keys.
  size_t code_bytes;
} Codes;

// With `bins` of 0 the search is exact. For `kass`, see quantile_bins().
Codes codes_make(Worker *worker, const Frame *frame, const Response *response,
                 int bins, bool kass);

// One predictor's code for row r is at first[r * stride].
typedef struct {
  const uint8_t *first;
  size_t stride;
  bool cold; // most reads will miss the cache
} CodeView;

// The usual view, whose loops are worth specialising with plain_view().
INLINE bool view_is_plain(CodeView view) {
  return view.stride == 1 && !view.cold;
}

INLINE CodeView plain_view(CodeView view) {
  return (CodeView){view.first, 1, false};
}

enum { CODES_AHEAD = 64 };

// The code of row[i], in a pass over `count` rows.
INLINE uint8_t view_code(CodeView view, const uint32_t *row, size_t i,
                         size_t count) {
  if (view.cold) {
    __builtin_prefetch(view.first +
                       row[min_size(i + CODES_AHEAD, count - 1)] * view.stride);
  }
  return view.first[row[i] * view.stride];
}

// Which byte of a code by row is its bin.
INLINE size_t bin_byte(size_t code_bytes) {
  return code_bytes == 2 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}

INLINE uint16_t codes_key(const Codes *codes, size_t row, int variable) {
  const size_t at = row * (size_t)codes->frame->width + (size_t)variable;
  return codes->code_bytes == 2 ? ((const uint16_t *)codes->by_row)[at]
                                : (uint16_t)(codes->by_row[at] << 8);
}

// A dense node is best read by column, and a sparse one by row: the sooner, if
// the columns are too long to stay in cache.
INLINE CodeView codes_view(const Codes *codes, int variable, size_t cases) {
  const size_t bytes = codes->code_bytes;
  const size_t rows = codes->frame->rows;
  const bool cold = rows >= 2000000 && 16 * cases < rows;
  if ((rows < 500000 ? 256 : 64) * cases < rows) {
    return (CodeView){codes->by_row + (size_t)variable * bytes +
                          bin_byte(bytes),
                      (size_t)codes->frame->width * bytes, cold};
  }
  return (CodeView){codes->by_column + (size_t)variable * rows, 1, cold};
}

#endif
