// A small node is sorted by 16-bit key, and its values are read only where keys
// are equal. In a large one most would be, so it is sorted a bin at a time.
#include "search/order.h"

#include "base/parallel.h"

static const size_t CROWDED_NODE = 8192;
static const size_t PREFETCHED_TIES = 16;

enum { VALUES_AHEAD = 32 };

void entries_by_value(Worker *worker, Ranked *items, size_t count,
                      uint32_t *entries) {
  sort_by_value(worker, items, count);
  for (size_t i = 0; i < count; i++) {
    const bool tied = i > 0 && items[i].value == items[i - 1].value;
    entries[i] = items[i].index | (tied ? ENTRY_TIED : 0);
  }
}

VECTORISED uint32_t flags_among(const uint32_t *entries, size_t count) {
  uint32_t flags = 0;
  SIMD_ANY(flags)
  for (size_t i = 0; i < count; i++) {
    flags |= entries[i];
  }
  return flags & ~ENTRY_CASE;
}

// Returns whether any entries are still tied.
static bool resolve_equal_keys(Worker *worker, const Search *search,
                               int variable, uint32_t *entries, size_t count) {
  const Codes *codes = search->problem->codes;
  uint32_t *ties = NEW(worker, uint32_t, count);
  size_t found = 0;
  for (uint32_t i = 1; i < count; i++) {
    ties[found] = i;
    found += entries[i] >= ENTRY_TIED;
  }
  for (size_t tie = 0; tie < min_size(found, PREFETCHED_TIES); tie++) {
    entry_prefetch(search, variable, entries[ties[tie] - 1]);
    entry_prefetch(search, variable, entries[ties[tie]]);
  }
  Ranked *items = NEW(worker, Ranked, found + 1);
  uint32_t flags = 0;
  for (size_t tie = 0, length = 0; tie < found; tie += length - 1) {
    uint32_t *run = entries + ties[tie] - 1;
    length = (size_t)(entries + end_of_tie(entries, ties[tie], count) - run);
    const size_t bin = codes_key(codes, search->cases.row[*run], variable) >> 8;
    if (!codes->columns[variable].blurred[bin]) {
      flags |= ENTRY_TIED;
      continue;
    }
    for (size_t i = 0; i < length; i++) {
      items[i] =
          (Ranked){entry_value(search, variable, run[i]), run[i] & ENTRY_CASE};
    }
    entries_by_value(worker, items, length, run);
    flags |= flags_among(run, length);
  }
  release(worker, items);
  release(worker, ties);
  return flags >= ENTRY_TIED;
}

static uint32_t order_by_key(Worker *worker, const Search *search, int variable,
                             const uint32_t *chosen, size_t count,
                             uint32_t *entries) {
  const Codes *codes = search->problem->codes;
  const Coding *coding = &codes->columns[variable];

  const uint32_t *row = search->cases.row;
  uint16_t *keys = keys_reserve(worker, count);
  for (size_t i = 0; i < count; i++) {
    keys[i] = codes_key(codes, row[chosen == NULL ? i : chosen[i]], variable);
  }
  bool tied = sort_by_key(worker, keys, count, entries);
  size_t known = count;
  while (coding->has_missing && known > 0 &&
         keys[entries[known - 1] & ENTRY_CASE] >> 8 == coding->bins.count) {
    known--;
  }
  release(worker, keys);
  for (size_t i = 0; chosen != NULL && i < count; i++) {
    entries[i] = chosen[entries[i] & ENTRY_CASE] | (entries[i] & ENTRY_TIED);
  }
  if (tied && coding->any_blurred) {
    tied = resolve_equal_keys(worker, search, variable, entries, known);
  }
  for (size_t i = known; i < count; i++) {
    entries[i] = (entries[i] & ENTRY_CASE) | ENTRY_MISSING;
  }
  return (tied ? ENTRY_TIED : 0) | (known < count ? ENTRY_MISSING : 0);
}

static uint32_t order_by_bin(Worker *worker, const Search *search, int variable,
                             const uint32_t *chosen, size_t count,
                             uint32_t *entries) {
  const Codes *codes = search->problem->codes;
  const Column column = codes->frame->columns[variable];
  const size_t bins = (size_t)codes->columns[variable].bins.count;
  const CodeView view = codes_view(codes, variable, search->cases.size);
  const uint32_t *row = search->cases.row;
  uint32_t next[MOST_BINS + 2] = {0};
  for (size_t i = 0; i < count; i++) {
    next[view.first[row[chosen == NULL ? i : chosen[i]] * view.stride] + 1]++;
  }
  for (size_t bin = 0; bin < bins; bin++) {
    next[bin + 1] += next[bin];
  }
  Ranked *items = NEW(worker, Ranked, count);
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t index = chosen == NULL ? i : chosen[i];
    const size_t later = min_size(i + VALUES_AHEAD, count - 1);
    column_prefetch(&column, row[chosen == NULL ? later : chosen[later]]);
    items[next[view.first[row[index] * view.stride]]++] =
        (Ranked){column_value(&column, row[index]), index};
  }
  size_t known = 0;
  for (size_t bin = 0; bin < bins; known = next[bin++]) {
    entries_by_value(worker, items + known, next[bin] - known, entries + known);
  }
  for (size_t i = known; i < count; i++) {
    entries[i] = items[i].index | ENTRY_MISSING;
  }
  release(worker, items);
  return flags_among(entries, count);
}

uint32_t order_cases(Worker *worker, const Search *search, int variable,
                     const uint32_t *chosen, size_t count, uint32_t *entries) {
  const Coding *coding = &search->problem->codes->columns[variable];
  const bool crowded =
      search->cases.size >= CROWDED_NODE && coding->any_blurred;
  return (crowded ? order_by_bin : order_by_key)(worker, search, variable,
                                                 chosen, count, entries);
}

typedef struct {
  const Search *search;
  Lists lists;
} Listing;

static void make_list(Worker *worker, size_t variable, void *data) {
  const Listing *job = data;
  const Search *search = job->search;
  const int list = search->problem->codes->columns[variable].list;
  if (list >= 0) {
    uint32_t *entries = list_entries(job->lists, (size_t)list);
    entries[-1] = order_cases(worker, search, (int)variable, NULL,
                              search->cases.size, entries);
    worker_tick(worker, 4 * search->cases.size);
  }
}

Lists lists_make(Worker *worker, const Search *search) {
  const Codes *codes = search->problem->codes;
  Listing job = {search, lists_reserve(worker, codes, search->cases.size)};
  parallel_for(worker, (size_t)codes->frame->width,
               2 * search->cases.size * (size_t)codes->lists, make_list, &job);
  return job.lists;
}

const uint32_t *order_column(Worker *worker, const Search *search, int variable,
                             uint32_t **owned) {
  const int list = search->problem->codes->columns[variable].list;
  if (search->lists.entries != NULL && list >= 0) {
    *owned = NULL;
    return list_entries(search->lists, (size_t)list);
  }
  uint32_t *own = *owned = NEW(worker, uint32_t, search->cases.size + 1);
  own[0] =
      order_cases(worker, search, variable, NULL, search->cases.size, own + 1);
  return own + 1;
}
