#include "search/linear.h"

#include "model/route.h"
#include "search/direction.h"
#include "search/order.h"
#include "search/threshold.h"

// With many classes, this many of the largest are each set against the rest.
enum { MOST_TARGETS = 3 };

static Split split_along(Worker *worker, const Problem *problem,
                         const Direction *direction) {
  Split split = split_blank(SPLIT_LINEAR, -1);
  split_reserve(worker, &split, direction->terms);
  split.fills = NEW(worker, double, direction->terms);
  for (int term = 0; term < direction->terms; term++) {
    const int variable = split.targets[term] = direction->variable[term];
    split.keys[term] = direction->coefficient[term];
    split.fills[term] = problem->fills == NULL ? NAN : problem->fills[variable];
  }
  return split;
}

static void cut_along(Worker *worker, const Search *search, Split split,
                      double floor, Proposal *proposal) {
  const Cases *cases = &search->cases;
  const Frame *frame = search->problem->codes->frame;
  Ranked *items = NEW(worker, Ranked, cases->size);
  uint32_t *entries = NEW(worker, uint32_t, cases->size);
  size_t known = 0;
  size_t missing = cases->size;
  for (uint32_t i = 0; i < cases->size; i++) {
    const double value = split_value(&split, frame, cases->row[i]);
    if (is_nan(value)) {
      entries[--missing] = i | ENTRY_MISSING;
    } else {
      items[known++] = (Ranked){value, i};
    }
  }
  entries_by_value(worker, items, known, entries);
  threshold_of_entries(worker, search, entries, floor, proposal);
  if (proposal->verdict == VERDICT_ELIGIBLE && proposal->above != UINT32_MAX) {
    split.missing = proposal->split.missing;
    split.unknown = proposal->split.unknown;
    split.low =
        split_value(&split, frame, cases->row[proposal->below & ENTRY_CASE]);
    split.high =
        split_value(&split, frame, cases->row[proposal->above & ENTRY_CASE]);
    split.cut = cut_between(split.low, split.high);
  } else {
    proposal->verdict = VERDICT_ABSENT;
  }
  proposal->split = split;
  release(worker, items);
  release(worker, entries);
}

// Writes the classes to set against the rest, and returns how many.
static int choose_targets(Worker *worker, const Search *search, int *targets) {
  const Objective *objective = &search->problem->objective;
  if (!objective->by_class) {
    targets[0] = 1;
    return 1;
  }
  Ranked *classes = NEW(worker, Ranked, objective->classes);
  size_t present = 0;
  for (uint32_t k = 0; k < (uint32_t)objective->classes; k++) {
    classes[present] = (Ranked){-search->total[FIRST_CLASS + k], k};
    present += classes[present].value < 0;
  }
  sort_by_value(worker, classes, present);
  const int count = present == 2 ? 1 : (int)min_size(present, MOST_TARGETS);
  for (int t = 0; t < count; t++) {
    targets[t] = (int)classes[t].index;
  }
  release(worker, classes);
  return count;
}

void linear_propose(Worker *worker, const Search *search, const int *variables,
                    size_t count, double to_beat, Proposal *proposal) {
  int targets[MOST_TARGETS];
  const int target_count = choose_targets(worker, search, targets);
  *proposal = (Proposal){.verdict = VERDICT_ABSENT};
  for (int t = 0; t < target_count; t++) {
    const Direction direction =
        direction_fit(worker, search, variables, count, targets[t]);
    if (direction.terms == 0) {
      continue;
    }
    Proposal trial;
    cut_along(worker, search, split_along(worker, search->problem, &direction),
              to_beat, &trial);
    const bool better = trial.verdict == VERDICT_ELIGIBLE &&
                        trial.gain > to_beat + search->tolerance;
    split_release(worker, better ? &proposal->split : &trial.split);
    if (better) {
      *proposal = trial;
      to_beat = trial.gain;
    }
  }
}
