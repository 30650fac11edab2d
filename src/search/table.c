#include "search/table.h"

#include "base/parallel.h"
#include "search/cases.h"

// Rows are scattered, so their codes are fetched this many cases ahead.
enum { AHEAD = 24 };

// A chunk's count fits in the bits that a sum on the grid leaves free.
enum { COUNT_BITS = 12, CASES_PER_CHUNK = (1 << COUNT_BITS) - 1 };

typedef struct {
  const Search *search;
  double **tables; // by worker
} Totalling;

INLINE void add_lanes(double *slot, const double *own, size_t lanes) {
  if (lanes == WIDE_LANES) {
    AT4(slot) += AT4(own);
  } else {
    AT2(slot) += AT2(own);
  }
}

// The codes of case i, `bytes` apart.
INLINE const uint8_t *codes_of_case(const uint8_t *by_row, size_t width,
                                    const Cases *cases, size_t i,
                                    size_t bytes) {
  const size_t later = cases->row[min_size(i + AHEAD, cases->size - 1)];
  __builtin_prefetch(by_row + later * width * bytes);
  __builtin_prefetch(by_row + (later + 1) * width * bytes - 1);
  return by_row + cases->row[i] * width * bytes + bin_byte(bytes);
}

// `lanes` is 0 by class. A slot's address is start[j] + code * lanes.
INLINE void total_rows(const Search *search, size_t first, size_t end,
                       double *const *start, size_t lanes, size_t bytes) {
  const Cases cases = search->cases;
  const double *weights = case_weights(&cases);
  const uint8_t *by_row = search->problem->codes->by_row;
  const size_t width = (size_t)search->problem->codes->frame->width;
  const size_t class_lanes = search->problem->objective.lanes;
  for (size_t i = first; i < end; i++) {
    const uint8_t *code = codes_of_case(by_row, width, &cases, i, bytes);
    if (lanes == 0) {
      const double weight = one_or(weights, i);
      const Double2 size = {weight, one_or(cases.count, i)};
      const size_t class_lane = FIRST_CLASS + cases.label[i];
      for (size_t j = 0; j < width; j++) {
        double *slot = start[j] + code[j * bytes] * class_lanes;
        AT2(slot) += size;
        slot[class_lane] += weight;
      }
      continue;
    }
    double own[WIDE_LANES] = {-0.0, -0.0, -0.0, -0.0};
    add_moments(own, &cases, weights, i, lanes);
#pragma GCC unroll 4
    for (size_t j = 0; j < width; j++) {
      add_lanes(start[j] + code[j * bytes] * lanes, own, lanes);
    }
  }
}

// Unweighted cases total faster as integers: the sum in steps of the grid,
// above the count.
INLINE void total_packed(Worker *worker, const Search *search, size_t first,
                         size_t end, double *table, double step, size_t bytes) {
  const Codes codes = *search->problem->codes;
  const Cases cases = search->cases;
  const size_t width = (size_t)codes.frame->width;
  const double scale = (1 << COUNT_BITS) / step;
  int64_t *packed = ZEROS(worker, int64_t, codes.slots);
  int64_t **start = NEW(worker, int64_t *, width);
  for (size_t j = 0; j < width; j++) {
    start[j] = packed + codes.columns[j].first_slot;
  }
  for (size_t i = first; i < end; i++) {
    const uint8_t *code = codes_of_case(codes.by_row, width, &cases, i, bytes);
    const int64_t own = (int64_t)(cases.sum[i] * scale) + 1;
#pragma GCC unroll 4
    for (size_t j = 0; j < width; j++) {
      start[j][code[j * bytes]] += own;
    }
  }
  for (size_t slot = 0; slot < codes.slots; slot++) {
    AT2(table + 2 * slot) +=
        (Double2){(double)(packed[slot] & CASES_PER_CHUNK),
                  (double)(packed[slot] >> COUNT_BITS) * step};
  }
  release(worker, (void *)start);
  release(worker, packed);
}

INLINE void total_by_objective(Worker *worker, const Search *search,
                               size_t first, size_t end, double *table,
                               size_t bytes) {
  const Codes *codes = search->problem->codes;
  const Objective *objective = &search->problem->objective;
  const size_t width = (size_t)codes->frame->width;
  const double step = objective->classes == 2 ? 1 : search->grid.sum_step;
  if (objective->lanes == 2 && case_weights(&search->cases) == NULL &&
      step > 0x1p-900 && (end - first) * width > 8 * codes->slots) {
    total_packed(worker, search, first, end, table, step, bytes);
    return;
  }
  double **start = NEW(worker, double *, width);
  for (size_t j = 0; j < width; j++) {
    start[j] = table + codes->columns[j].first_slot * objective->lanes;
  }
  if (objective->by_class) {
    total_rows(search, first, end, start, 0, bytes);
  } else if (objective->lanes == WIDE_LANES) {
    total_rows(search, first, end, start, WIDE_LANES, bytes);
  } else {
    total_rows(search, first, end, start, 2, bytes);
  }
  release(worker, (void *)start);
}

VECTORISED static void total_chunk(Worker *worker, size_t chunk, void *data) {
  const Totalling *job = data;
  const Search *search = job->search;
  const Problem *problem = search->problem;
  double **table = &job->tables[worker->id];
  if (*table == NULL) {
    *table = ZEROS(worker, double, table_size(problem));
  }
  const size_t first = chunk * CASES_PER_CHUNK;
  const size_t end = min_size(first + CASES_PER_CHUNK, search->cases.size);
  if (problem->codes->code_bytes == 1) {
    total_by_objective(worker, search, first, end, *table, 1);
  } else {
    total_by_objective(worker, search, first, end, *table, 2);
  }
  worker_tick(worker, (end - first) * (size_t)problem->codes->frame->width);
}

VECTORISED static void add_multiple(double *to, const double *table,
                                    size_t size, double sign) {
  SIMD for (size_t i = 0; i < size; i++) { to[i] += sign * table[i]; }
}

double *table_make(Worker *worker, const Search *search) {
  const int threads = worker->context->threads;
  const size_t cases = search->cases.size;
  Totalling job = {search, ZEROS(worker, double *, threads)};
  // Fractions do not add exactly, so their order must not vary.
  const size_t work =
      search->grid.has_fractions
          ? 0
          : cases * (size_t)search->problem->codes->frame->width / 2;
  parallel_for(worker, blocks_of(cases, CASES_PER_CHUNK), work, total_chunk,
               &job);
  double *table = NULL;
  for (int id = 0; id < threads; id++) {
    if (table == NULL) {
      table = job.tables[id];
    } else if (job.tables[id] != NULL) {
      add_multiple(table, job.tables[id], table_size(search->problem), 1);
      release(worker, job.tables[id]);
    }
  }
  release(worker, job.tables);
  return table;
}

void table_subtract(const Problem *problem, double *parent,
                    const double *child) {
  add_multiple(parent, child, table_size(problem), -1);
}

INLINE void total_columns(const Search *search, const int *variables,
                          double *const *tables, size_t count,
                          const double *weights, size_t lanes) {
  const Cases cases = search->cases;
  const size_t slot_size = lanes > 0 ? lanes : search->problem->objective.lanes;
  CodeView view[TABLE_GROUP];
  double *table[TABLE_GROUP];
#pragma GCC unroll 4
  for (size_t j = 0; j < count; j++) {
    view[j] = codes_view(search->problem->codes, variables[j], cases.size);
    table[j] = tables[j];
  }
  for (size_t i = 0; i < cases.size; i++) {
    const size_t at = cases.row[i] * view->stride;
    double own[WIDE_LANES] = {-0.0, -0.0, -0.0, -0.0};
    if (lanes > 0) {
      add_moments(own, &cases, weights, i, lanes);
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
      double *slot = table[j] + view[j].first[at] * slot_size;
      if (lanes == 0) {
        add_class(slot, &cases, weights, i);
      } else {
        add_lanes(slot, own, lanes);
      }
    }
  }
}

INLINE void fill_by_objective(const Search *search, const int *variables,
                              double *const *tables, size_t count) {
  const Objective *objective = &search->problem->objective;
  const double *weights = case_weights(&search->cases);
  if (objective->by_class) {
    total_columns(search, variables, tables, count, weights, 0);
  } else if (objective->lanes == WIDE_LANES) {
    total_columns(search, variables, tables, count, weights, WIDE_LANES);
  } else {
    total_columns(search, variables, tables, count, weights, 2);
  }
}

VECTORISED void table_columns(Worker *worker, const Search *search,
                              const int *variables, size_t count,
                              double **tables) {
  const Problem *problem = search->problem;
  for (size_t j = 0; j < count; j++) {
    const size_t bins =
        (size_t)problem->codes->columns[variables[j]].bins.count;
    tables[j] = ZEROS(worker, double, (bins + 1) * problem->objective.lanes);
  }
  if (count == TABLE_GROUP) {
    fill_by_objective(search, variables, tables, TABLE_GROUP);
    return;
  }
  for (size_t j = 0; j < count; j++) {
    fill_by_objective(search, variables + j, tables + j, 1);
  }
}

const double *table_column(Worker *worker, const Search *search, int variable,
                           double **owned) {
  if (search->table != NULL) {
    *owned = NULL;
    return table_part(search, variable);
  }
  table_columns(worker, search, &variable, 1, owned);
  return *owned;
}

// `lanes` is 0 by class.
INLINE void total_levels(const Search *search, int variable, double *table,
                         size_t lanes) {
  const Cases cases = search->cases;
  const Column column = search->problem->codes->frame->columns[variable];
  const double *weights = case_weights(&cases);
  const size_t slot_size = lanes > 0 ? lanes : search->problem->objective.lanes;
  for (size_t i = 0; i < cases.size; i++) {
    double *slot = table + column_level(&column, cases.row[i]) * slot_size;
    if (lanes == 0) {
      add_class(slot, &cases, weights, i);
    } else {
      add_moments(slot, &cases, weights, i, lanes);
    }
  }
}

VECTORISED double *table_of_levels(Worker *worker, const Search *search,
                                   int variable) {
  const Objective *objective = &search->problem->objective;
  const size_t levels =
      (size_t)search->problem->codes->frame->columns[variable].levels;
  double *table = ZEROS(worker, double, (levels + 1) * objective->lanes);
  if (objective->by_class) {
    total_levels(search, variable, table, 0);
  } else if (objective->lanes == WIDE_LANES) {
    total_levels(search, variable, table, WIDE_LANES);
  } else {
    total_levels(search, variable, table, 2);
  }
  return table;
}
