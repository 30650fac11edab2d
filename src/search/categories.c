#include "search/categories.h"

#include "search/cases.h"
#include "search/order.h"
#include "search/table.h"

// Returns whether any value is missing.
static bool from_table(Worker *worker, const Search *search,
                       Categories *categories, bool by_level) {
  const Codes *codes = search->problem->codes;
  const int variable = categories->variable;
  const size_t lanes = search->problem->objective.lanes;
  const size_t bins = (size_t)(by_level ? codes->frame->columns[variable].levels
                                        : codes->columns[variable].bins.count);
  double *owned = by_level ? table_of_levels(worker, search, variable) : NULL;
  const double *table =
      by_level ? owned : table_column(worker, search, variable, &owned);
  int *code = categories->code;
  size_t found = 0;
  for (size_t bin = 0; bin <= bins; bin++) {
    code[found] = (int)bin;
    found += table[bin * lanes + WEIGHT] > 0;
  }
  for (size_t i = 0; i < found; i++) {
    stats_copy(categories->stats + i * lanes, table + (size_t)code[i] * lanes,
               lanes);
  }
  const bool any_missing = table[bins * lanes + WEIGHT] > 0;
  categories->known = found - any_missing;
  release(worker, owned);
  return any_missing;
}

static bool from_order(Worker *worker, const Search *search,
                       Categories *categories) {
  const size_t lanes = search->problem->objective.lanes;
  const size_t size = search->cases.size;
  uint32_t *owned = NULL;
  const uint32_t *entries =
      order_column(worker, search, categories->variable, &owned);
  const size_t known = count_known(entries, size);
  size_t found = 0;
  for (size_t i = 0; i < size; i++) {
    if (i < known && entries[i] < ENTRY_TIED) {
      categories->code[found++] =
          (int)entry_value(search, categories->variable, entries[i]) - 1;
    }
    add_case(search, categories->stats + (found - (i < known)) * lanes,
             entries[i] & ENTRY_CASE);
  }
  categories->known = found;
  release(worker, owned);
  return known < size;
}

Categories categories_make(Worker *worker, const Search *search, int variable) {
  const Codes *codes = search->problem->codes;
  const Column *column = &codes->frame->columns[variable];
  const Coding *coding = &codes->columns[variable];
  const size_t lanes = search->problem->objective.lanes;
  const size_t size = search->cases.size;
  const size_t possible =
      (size_t)(column->nominal ? column->levels : coding->bins.count);
  const size_t most = min_size(possible + 1, size);
  Categories categories = {.variable = variable,
                           .code = NEW(worker, int, most + 1),
                           .total = ZEROS(worker, double, (most + 1) * lanes)};
  categories.stats = categories.total + lanes;
  // A table that would be mostly empty costs more than a sort.
  const bool uncoded = column->nominal && !coding->by_level;
  const bool sparse =
      (search->table == NULL || uncoded) && possible * lanes > 16 * size;
  const bool any_missing =
      column->nominal && sparse
          ? from_order(worker, search, &categories)
          : from_table(worker, search, &categories, uncoded);

  categories.count = categories.known;
  stats_copy(categories.total, search->total, lanes);
  if (any_missing) {
    const double *missing = categories.stats + categories.known * lanes;
    categories.unknown = search_count(search, missing);
    if (search_learns_missing(search)) {
      categories.count++;
    } else {
      stats_subtract(categories.total, search->total, missing, lanes);
    }
  }
  return categories;
}

void categories_propose(Worker *worker, const Categories *categories,
                        const int *branch, int branches, Proposal *proposal) {
  *proposal =
      (Proposal){.verdict = VERDICT_ELIGIBLE,
                 .branches = branches,
                 .split = split_blank(SPLIT_LEVELS, categories->variable)};
  Split *split = &proposal->split;
  split_reserve(worker, split, (int)categories->known);
  for (size_t i = 0; i < categories->known; i++) {
    split->keys[i] = categories->code[i] + 1;
    split->targets[i] = branch[i];
  }
  split->unknown = categories->unknown;
  if (categories->count > categories->known) {
    split->missing = branch[categories->known];
  }
}
