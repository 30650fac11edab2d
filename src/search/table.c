#include "search/table.h"

#include "base/parallel.h"
#include "search/cases.h"

// Rows are scattered, so their codes are fetched this many cases ahead.
enum { AHEAD = 24, CASES_PER_CHUNK = 4096 };

typedef struct {
  const Search *search;
  double **tables; // by worker
} Totalling;

// `lanes` is 0 by class. A slot's address is start[j] + code * lanes.
INLINE void total_rows(const Search *search, size_t first, size_t end,
                       double *const *start, size_t lanes, size_t bytes) {
  const Cases cases = search->cases;
  const double *weights = case_weights(&cases);
  const uint8_t *by_row = search->problem->codes->by_row + bin_byte(bytes);
  const size_t width = (size_t)search->problem->codes->frame->width;
  const size_t class_lanes = search->problem->objective.lanes;
  for (size_t i = first; i < end; i++) {
    const uint8_t *ahead =
        by_row + cases.row[min_size(i + AHEAD, cases.size - 1)] * width * bytes;
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + (width - 1) * bytes);
    const uint8_t *code = by_row + cases.row[i] * width * bytes;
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
    const Double4 wide = AT4(own);
    const Double2 narrow = AT2(own);
#pragma GCC unroll 4
    for (size_t j = 0; j < width; j++) {
      if (lanes == WIDE_LANES) {
        AT4(start[j] + code[j * bytes] * lanes) += wide;
      } else {
        AT2(start[j] + code[j * bytes] * lanes) += narrow;
      }
    }
  }
}

INLINE void total_by_objective(const Search *search, size_t first, size_t end,
                               double *const *start, size_t bytes) {
  const Objective *objective = &search->problem->objective;
  if (objective->by_class) {
    total_rows(search, first, end, start, 0, bytes);
  } else if (objective->lanes == WIDE_LANES) {
    total_rows(search, first, end, start, WIDE_LANES, bytes);
  } else {
    total_rows(search, first, end, start, 2, bytes);
  }
}

VECTORISED static void total_chunk(Worker *worker, size_t chunk, void *data) {
  const Totalling *job = data;
  const Search *search = job->search;
  const Problem *problem = search->problem;
  const size_t width = (size_t)problem->codes->frame->width;
  double **table = &job->tables[worker->id];
  if (*table == NULL) {
    *table = ZEROS(worker, double, table_size(problem));
  }
  double **start = NEW(worker, double *, width);
  for (size_t j = 0; j < width; j++) {
    start[j] = *table +
               problem->codes->columns[j].first_slot * problem->objective.lanes;
  }
  const size_t first = chunk * CASES_PER_CHUNK;
  const size_t end = min_size(first + CASES_PER_CHUNK, search->cases.size);
  if (problem->codes->code_bytes == 1) {
    total_by_objective(search, first, end, start, 1);
  } else {
    total_by_objective(search, first, end, start, 2);
  }
  release(worker, start);
  worker_tick(worker, (end - first) * width);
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

INLINE void total_column(const Search *search, CodeView view, double *table,
                         const double *weights, size_t lanes) {
  const Cases cases = search->cases;
  const size_t slot_size = lanes > 0 ? lanes : search->problem->objective.lanes;
  for (size_t i = 0; i < cases.size; i++) {
    double *slot = table + view.first[cases.row[i] * view.stride] * slot_size;
    if (lanes == 0) {
      add_class(slot, &cases, weights, i);
    } else {
      add_moments(slot, &cases, weights, i, lanes);
    }
  }
}

VECTORISED static void fill_column(const Search *search, int variable,
                                   double *table) {
  const Problem *problem = search->problem;
  const CodeView view =
      codes_view(problem->codes, variable, search->cases.size);
  const double *weights = case_weights(&search->cases);
  if (problem->objective.by_class) {
    total_column(search, view, table, weights, 0);
  } else if (problem->objective.lanes == WIDE_LANES) {
    total_column(search, view, table, weights, WIDE_LANES);
  } else if (weights != NULL) {
    total_column(search, view, table, weights, 2);
  } else {
    total_column(search, view, table, NULL, 2);
  }
}

const double *table_column(Worker *worker, const Search *search, int variable,
                           double **owned) {
  const Coding *coding = &search->problem->codes->columns[variable];
  const size_t lanes = search->problem->objective.lanes;
  if (search->table != NULL) {
    *owned = NULL;
    return search->table + coding->first_slot * lanes;
  }
  *owned = ZEROS(worker, double, ((size_t)coding->bins.count + 1) * lanes);
  fill_column(search, variable, *owned);
  return *owned;
}

VECTORISED double *table_of_levels(Worker *worker, const Search *search,
                                   int variable) {
  const Search own = *search;
  const Column column = own.problem->codes->frame->columns[variable];
  const size_t lanes = own.problem->objective.lanes;
  double *table = ZEROS(worker, double, ((size_t)column.levels + 1) * lanes);
  for (size_t i = 0; i < own.cases.size; i++) {
    add_case(&own, table + column_level(&column, own.cases.row[i]) * lanes, i);
  }
  return table;
}
