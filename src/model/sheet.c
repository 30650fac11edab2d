#include "model/sheet.h"

#include <string.h>

Layout layout_make(Worker *worker, const Frame *frame, const Sample *rows,
                   const Tree *const *trees, size_t count) {
  Layout layout = {.frame = frame,
                   .rows = *rows,
                   .columns = 1,
                   .variable = NEW(worker, int, frame->width + 1),
                   .column = ZEROS(worker, int, frame->width)};
  for (size_t t = 0; t < count; t++) {
    for (size_t id = 0; id < trees[t]->size && layout.columns <= frame->width;
         id++) {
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

// Flips a negative number's bits, and a positive one's sign. Callers first add
// 0, which makes the two zeros one.
#define RANK_OF(bits) ((bits) ^ (-((bits) >> 63) | (uint64_t)1 << 63))

uint64_t sheet_rank(double x) {
  const double plain = x + 0.0;
  uint64_t bits = 0;
  memcpy(&bits, &plain, sizeof(bits));
  return RANK_OF(bits);
}

// Of a whole sheet's rows. Returns whether any value is missing.
VECTORISED static bool rank_values(const double *values, uint64_t *ranks) {
  Bits4 known = ~(Bits4){0};
  for (size_t i = 0; i < SHEET_ROWS; i += 4) {
    __builtin_prefetch(values + i + SHEET_ROWS);
    const Double4 plain = AT4(values + i) + 0.0;
    const Bits4 is_number = (Bits4)(plain <= INFINITY);
    *(Bits4 *)(ranks + i) = RANK_OF((Bits4)plain) & is_number;
    known &= is_number;
  }
  return (known[0] & known[1] & known[2] & known[3]) == 0;
}

static bool load_ranks(Column column, Sample rows, const Sheet *sheet,
                       uint64_t *ranks) {
  if (column.numbers != NULL && rows.rows == NULL &&
      sheet->rows == SHEET_ROWS) {
    return rank_values(column.numbers + sheet->start, ranks);
  }
  double values[SHEET_ROWS];
  for (size_t i = 0; i < sheet->rows; i++) {
    const size_t at = sheet->start + i;
    column_prefetch(
        &column, sample_row(&rows, min_size(at + SHEET_ROWS, rows.size - 1)));
    values[i] = column_value(&column, sample_row(&rows, at));
  }
  memset(values + sheet->rows, 0, (SHEET_ROWS - sheet->rows) * sizeof(double));
  return rank_values(values, ranks);
}

static void load_levels(Column column, Sample rows, const Sheet *sheet,
                        uint64_t *levels) {
  const size_t count = sheet->rows;
  const size_t start = sheet->start;
  for (size_t i = 0; i < count; i++) {
    levels[i] = column_level(&column, sample_row(&rows, start + i));
  }
  memset(levels + count, 0, (SHEET_ROWS - count) * sizeof(uint64_t));
}

Sheet sheet_load(Worker *worker, const Layout *layout, size_t start) {
  Sheet sheet = {
      .start = start,
      .rows = min_size(SHEET_ROWS, layout->rows.size - start),
      .cells = NEW(worker, uint64_t, SHEET_STRIDE * (size_t)layout->columns)};
  memset(sheet.cells, 0, SHEET_ROWS * sizeof(uint64_t));
  for (int at = 1; at < layout->columns; at++) {
    uint64_t *cells = sheet.cells + (size_t)at * SHEET_STRIDE;
    const Column *column = &layout->frame->columns[layout->variable[at]];
    if (column->nominal) {
      load_levels(*column, layout->rows, &sheet, cells);
    } else {
      sheet.has_missing |= load_ranks(*column, layout->rows, &sheet, cells);
    }
  }
  return sheet;
}
