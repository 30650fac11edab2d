#include "search/stretch.h"

#include "search/cases.h"
#include "search/order.h"

static const size_t SHORTEST_LIST = 400;

// A predictor with a bin for each value has few cuts to score anyway, and the
// absolute criterion has no bound.
bool stretches_pay(const Search *search, int variable, size_t known) {
  const Problem *problem = search->problem;
  return known >= SHORTEST_LIST + 20 * (size_t)problem->objective.classes &&
         problem->codes->columns[variable].divisible &&
         problem->objective.criterion != CRITERION_ABSOLUTE;
}

VECTORISED static uint32_t count_untied(const uint32_t *entries, size_t count) {
  uint32_t untied = 0;
  SIMD_SUM(untied)
  for (size_t i = 0; i < count; i++) {
    untied += entries[i] < ENTRY_TIED;
  }
  return untied;
}

// Chance alone moves a sum over n cases by about sqrt(n), so a stretch of that
// length loosens a bound only a little.
Stretches stretches_make(Worker *worker, const Search *search,
                         const uint32_t *entries, size_t known) {
  const size_t lanes = search->problem->objective.lanes;
  const size_t length = (size_t)sqrt((double)known);
  const size_t most = blocks_of(known, length);
  Stretches stretches = {.table = ZEROS(worker, double, most *lanes),
                         .start = NEW(worker, uint32_t, 2 * most + 1)};
  stretches.inside = stretches.start + most + 1;
  for (size_t start = 0, end = 0; start < known; start = end) {
    end = end_of_tie(entries, min_size(start + length, known) - 1, known);
    add_entries(search, stretches.table + stretches.count * lanes,
                entries + start, end - start);
    stretches.inside[stretches.count] =
        count_untied(entries + start, end - start) - 1;
    stretches.start[stretches.count++] = (uint32_t)start;
  }
  stretches.start[stretches.count] = (uint32_t)known;
  return stretches;
}
