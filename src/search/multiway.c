#include "search/multiway.h"

#include "search/categories.h"

static int levels_of(const Search *search, int variable) {
  return search->problem->codes->frame->columns[variable].levels;
}

void multiway_propose(Worker *worker, const Search *search, int variable,
                      bool every_branch, Proposal *proposal) {
  Categories categories = categories_make(worker, search, variable);
  const int levels = levels_of(search, variable);
  const bool missing_branch = categories.count > categories.known;
  const double all = search->total[WEIGHT];
  *proposal = (Proposal){.verdict = VERDICT_ELIGIBLE,
                         .branches = levels + missing_branch,
                         .gain = -search_purity(search, categories.total),
                         .split_info =
                             xlogx(all) - xlogx(all - categories.total[WEIGHT]),
                         .split = split_blank(SPLIT_LEVELS, variable)};
  proposal->split.unknown = categories.unknown;
  proposal->split.missing = missing_branch ? levels : NO_BRANCH;
  size_t large = 0;
  for (size_t i = 0; i < categories.count; i++) {
    const double *stats =
        categories.stats + i * search->problem->objective.lanes;
    proposal->gain += search_purity(search, stats);
    proposal->split_info -= xlogx_by(search->logs, stats[WEIGHT]);
    large +=
        search_count(search, stats) >= search->problem->min_leaf - COUNT_SLACK;
  }
  if (categories.count < 2) {
    proposal->verdict = VERDICT_ABSENT;
  } else if (large < 2) {
    proposal->verdict = VERDICT_ONE_LARGE_BRANCH;
  } else if (every_branch && large < categories.count) {
    proposal->verdict = VERDICT_SMALL_BRANCH;
  }
  categories_release(worker, &categories);
}

void multiway_settle(Worker *worker, const Search *search, Proposal *proposal) {
  Split *split = &proposal->split;
  split_reserve(worker, split, levels_of(search, split->variable));
  for (int level = 0; level < split->entries; level++) {
    split->keys[level] = level + 1;
    split->targets[level] = level;
  }
}
