// A node's cases in order of one predictor.
//
// An entry is a case's index and two flags. Equal values keep the order of the
// cases. Missing values come last, and are not tied.
#ifndef DTREE_SEARCH_ORDER_H
#define DTREE_SEARCH_ORDER_H

#include "base/sort.h"
#include "search/search.h"

static const uint32_t ENTRY_TIED = 1U << 31; // as SAME_KEY, but of values
static const uint32_t ENTRY_MISSING = 1U << 30;
static const uint32_t ENTRY_CASE = (1U << 30) - 1;

// Sorts the `count` cases in `chosen`, or all if that is NULL. Returns the
// flags that occur.
uint32_t order_cases(Worker *worker, const Search *search, int variable,
                     const uint32_t *chosen, size_t count, uint32_t *entries);

// Sorts by value and turns the items, whose indices are cases, into entries.
void entries_by_value(Worker *worker, Ranked *items, size_t count,
                      uint32_t *entries);

uint32_t flags_among(const uint32_t *entries, size_t count);

// A list is a word with every flag that may occur in it, its entries, and a
// spare word.
INLINE Lists lists_reserve(Worker *worker, const Codes *codes, size_t cases) {
  return (Lists){NEW(worker, uint32_t, (size_t)codes->lists * (cases + 2)),
                 cases + 2};
}

INLINE uint32_t *list_entries(Lists lists, size_t list) {
  return lists.entries + list * lists.stride + 1;
}

Lists lists_make(Worker *worker, const Search *search);

// All the cases in order: the search's list, or else a list made here in memory
// that is returned in `owned`, to be released.
const uint32_t *order_column(Worker *worker, const Search *search, int variable,
                             uint32_t **owned);

INLINE size_t count_known(const uint32_t *entries, size_t count) {
  while (count > 0 && (entries[count - 1] & ENTRY_MISSING) != 0) {
    count--;
  }
  return count;
}

INLINE size_t end_of_tie(const uint32_t *entries, size_t start, size_t count) {
  size_t end = start + 1;
  while (end < count && (entries[end] & ENTRY_TIED) != 0) {
    end++;
  }
  return end;
}

INLINE double entry_value(const Search *search, int variable, uint32_t entry) {
  return column_value(&search->problem->codes->frame->columns[variable],
                      search->cases.row[entry & ENTRY_CASE]);
}

INLINE void entry_prefetch(const Search *search, int variable, uint32_t entry) {
  column_prefetch(&search->problem->codes->frame->columns[variable],
                  search->cases.row[entry & ENTRY_CASE]);
}

#endif
