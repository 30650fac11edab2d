// For a number or two classes, some prefix of the levels in order of their mean
// is best (Breiman and others, 1984). Medians are ordered the same way, without
// that guarantee. Many classes have no such order: few levels are searched in
// full, and many by ordering them along their first principal component
// (Coppersmith, Hong and Hosking, 1999) and then moving single levels.
#include "search/subset.h"

#include <string.h>

#include "search/categories.h"
#include "search/median.h"
#include "search/order.h"

enum { POWER_ITERATIONS = 12, MOST_SWEEPS = 8 };

// By chance alone, a number's best cut gains about as much as this many levels.
enum { FREE_LEVELS = 5 };

typedef struct {
  const Search *search;
  Categories categories;
  size_t lanes;
  int *side; // by category
  double gain;
} Division;

static const double *stats_of(const Division *division, size_t category) {
  return division->categories.stats + category * division->lanes;
}

// Takes the best cut of the categories laid out as in `order`.
static void take_best_prefix(Division *division, Cuts *cuts,
                             const Ranked *order) {
  const Search *search = division->search;
  division->gain = cuts_score(search, cuts, search->problem->min_leaf, 0);
  const size_t cut = division->gain > -INFINITY
                         ? cuts_locate(search, cuts, division->gain)
                         : 0;
  for (size_t i = 0; i < division->categories.count; i++) {
    division->side[order[i].index] = i >= cut;
  }
}

static void divide_in_order(Worker *worker, Division *division, Ranked *order) {
  const Search *search = division->search;
  const Categories *categories = &division->categories;
  sort_by_value(worker, order, categories->count);
  Cuts cuts = cuts_reserve(worker, search, categories->count);
  cuts_begin(search, &cuts, NULL, categories->total);
  const size_t lanes = division->lanes;
  double *ordered = NEW(worker, double, categories->count *lanes);
  for (size_t i = 0; i < categories->count; i++) {
    stats_copy(ordered + i * lanes, stats_of(division, order[i].index), lanes);
  }
  cuts_add_slots(search, &cuts, ordered, 0, categories->count);
  take_best_prefix(division, &cuts, order);
  release(worker, ordered);
  cuts_release(worker, &cuts);
}

static void divide_by_mean(Worker *worker, Division *division, Ranked *order) {
  for (uint32_t i = 0; i < division->categories.count; i++) {
    const double *stats = stats_of(division, i);
    order[i] = (Ranked){stats[SUM] / stats[WEIGHT], i};
  }
  divide_in_order(worker, division, order);
}

static void divide_by_median(Worker *worker, Division *division,
                             Ranked *order) {
  const Search *search = division->search;
  const Categories *categories = &division->categories;
  const size_t size = search->cases.size;
  uint32_t *owned = NULL;
  const uint32_t *by_level =
      order_column(worker, search, categories->variable, &owned);
  size_t *start = ZEROS(worker, size_t, categories->count + 1);
  Ranked *items = NEW(worker, Ranked, size);
  for (uint32_t i = 0; i < categories->count; i++) {
    start[i + 1] =
        i < categories->known ? end_of_tie(by_level, start[i], size) : size;
    for (size_t at = start[i]; at < start[i + 1]; at++) {
      const uint32_t index = by_level[at] & ENTRY_CASE;
      items[at] =
          (Ranked){search->ranking.value[search->ranking.rank[index]], index};
    }
    order[i] = (Ranked){weighted_median(worker, items + start[i],
                                        start[i + 1] - start[i],
                                        case_weights(&search->cases)),
                        i};
  }
  sort_by_value(worker, order, categories->count);

  uint32_t *entries =
      memcpy(NEW(worker, uint32_t, size), by_level, size * sizeof(uint32_t));
  size_t placed = 0;
  for (size_t i = 0; i < categories->count; i++) {
    const size_t first = start[order[i].index];
    for (size_t at = first; at < start[order[i].index + 1]; at++) {
      entries[placed++] = items[at].index | (at > first ? ENTRY_TIED : 0);
    }
  }
  Cuts cuts = cuts_reserve(worker, search, categories->count);
  cuts_begin(search, &cuts, NULL, categories->total);
  cuts_add_entries(search, &cuts, entries, placed);
  median_terms(worker, search, &cuts, entries, placed, NO_BRANCH);
  take_best_prefix(division, &cuts, order);
  cuts_release(worker, &cuts);
  release(worker, entries);
  release(worker, items);
  release(worker, start);
  release(worker, owned);
}

// Moves a category into (1) or out of (-1) the statistics of the first side,
// and returns the two sides' purity; -INFINITY if one is too small.
INLINE double purity_after_move(const Division *division, double *first,
                                size_t category, double sign) {
  const Search *search = division->search;
  const bool entropy =
      search->problem->objective.criterion == CRITERION_ENTROPY;
  const double *total = division->categories.total;
  const double *moved = stats_of(division, category);
  AT2(first) += sign * AT2(moved);
  double first_terms = 0;
  double second_terms = 0;
  for (size_t lane = FIRST_CLASS; lane < division->lanes; lane++) {
    first[lane] += sign * moved[lane];
    first_terms += class_term(entropy, search->logs, first[lane]);
    second_terms +=
        class_term(entropy, search->logs, total[lane] - first[lane]);
  }
  const double rows = search_count(search, first);
  if (smaller(rows, search_count(search, total) - rows) <
      search->problem->min_leaf - COUNT_SLACK) {
    return -INFINITY;
  }
  return purity_of_terms(entropy, search->logs, first_terms, first[WEIGHT]) +
         purity_of_terms(entropy, search->logs, second_terms,
                         total[WEIGHT] - first[WEIGHT]);
}

// In Gray-code order, so that each subset moves one level.
static void divide_every_way(Worker *worker, Division *division) {
  const size_t count = division->categories.count;
  double *first = ZEROS(worker, double, division->lanes);
  double best = -INFINITY;
  unsigned best_members = 0;
  for (unsigned step = 1, members = 0; step < 1U << (count - 1); step++) {
    const int moved = __builtin_ctz(step);
    members ^= 1U << moved;
    const double purity = purity_after_move(
        division, first, (size_t)moved, (members >> moved & 1U) != 0 ? 1 : -1);
    if (purity > best + division->search->tolerance) {
      best = purity;
      best_members = members;
    }
  }
  for (size_t i = 0; i < count; i++) {
    division->side[i] = (best_members >> i & 1U) == 0;
  }
  division->gain =
      best - search_purity(division->search, division->categories.total);
  release(worker, first);
  worker_tick(worker, division->lanes << count);
}

// Scores each category along the direction in which class shares vary most, by
// power iteration from the category that departs furthest from the whole.
static void score_by_component(Worker *worker, const Division *division,
                               Ranked *order) {
  const size_t count = division->categories.count;
  const size_t classes = division->lanes - FIRST_CLASS;
  const double *total = division->categories.total;
  double *departure = NEW(worker, double, (count + 1) * classes);
  double *axis = departure + count * classes;
  size_t furthest = 0;
  for (uint32_t i = 0; i < count; i++) {
    const double *stats = stats_of(division, i);
    order[i] = (Ranked){0, i};
    for (size_t k = 0; k < classes; k++) {
      const double d = stats[FIRST_CLASS + k] / stats[WEIGHT] -
                       total[FIRST_CLASS + k] / total[WEIGHT];
      departure[i * classes + k] = d;
      order[i].value += stats[WEIGHT] * d * d;
    }
    furthest = order[i].value > order[furthest].value ? i : furthest;
  }
  memcpy(axis, departure + furthest * classes, classes * sizeof(double));
  for (int round = 0; round < POWER_ITERATIONS; round++) {
    double scale = 0;
    for (size_t i = 0; i < count; i++) {
      double score = 0;
      for (size_t k = 0; k < classes; k++) {
        score += departure[i * classes + k] * axis[k];
      }
      order[i].value = score;
      scale = larger(fabs(score), scale);
    }
    memset(axis, 0, classes * sizeof(double));
    for (size_t i = 0; i < count && scale > 0; i++) {
      const double pull =
          stats_of(division, i)[WEIGHT] * order[i].value / scale;
      for (size_t k = 0; k < classes; k++) {
        axis[k] += pull * departure[i * classes + k];
      }
    }
    worker_tick(worker, count * classes);
  }
  release(worker, departure);
}

static void move_single_levels(Worker *worker, Division *division) {
  const size_t count = division->categories.count;
  const size_t lanes = division->lanes;
  const double parent =
      search_purity(division->search, division->categories.total);
  double *first = ZEROS(worker, double, 2 * lanes);
  double *trial = first + lanes;
  for (size_t i = 0; i < count; i++) {
    if (division->side[i] == 0) {
      stats_add(first, stats_of(division, i), lanes);
    }
  }
  bool moved = true;
  for (int sweep = 0; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (size_t i = 0; i < count; i++) {
      stats_copy(trial, first, lanes);
      const double gain =
          purity_after_move(division, trial, i, 2 * division->side[i] - 1) -
          parent;
      if (gain > division->gain + division->search->tolerance) {
        stats_copy(first, trial, lanes);
        division->gain = gain;
        division->side[i] ^= 1;
        moved = true;
      }
    }
    worker_tick(worker, count * lanes);
  }
  release(worker, first);
}

static void divide(Worker *worker, Division *division) {
  const Objective *objective = &division->search->problem->objective;
  const size_t count = division->categories.count;
  Ranked *order = NEW(worker, Ranked, count);
  if (objective->criterion == CRITERION_ABSOLUTE) {
    divide_by_median(worker, division, order);
  } else if (!objective->by_class) {
    divide_by_mean(worker, division, order);
  } else if (count <= MOST_EXHAUSTIVE_LEVELS) {
    divide_every_way(worker, division);
  } else {
    score_by_component(worker, division, order);
    divide_in_order(worker, division, order);
    move_single_levels(worker, division);
  }
  // The lower mean comes first; with many classes, the first level. Missing
  // values alone always come second.
  size_t firsts = 0;
  for (size_t i = 0; i < division->categories.known; i++) {
    firsts += division->side[i] == 0;
  }
  if (firsts == 0 || (objective->by_class && division->side[0] == 1)) {
    for (size_t i = 0; i < count; i++) {
      division->side[i] ^= 1;
    }
  }
  release(worker, order);
}

// Each further level gains about one row's noise by chance, so a factor of many
// would crowd out the other predictors.
static double charge_for_levels(const Division *division) {
  const Search *search = division->search;
  const Objective *objective = &search->problem->objective;
  const size_t count = division->categories.count;
  if (!search->problem->charges_levels || count <= FREE_LEVELS ||
      division->gain <= 0) {
    return 0;
  }
  const double directions = objective->by_class ? objective->classes - 1 : 1;
  const double noise = larger(search->impurity - division->gain, 0) /
                       search_count(search, search->total) / directions;
  return smaller((double)(count - FREE_LEVELS) * noise, division->gain);
}

void subset_propose(Worker *worker, const Search *search, int variable,
                    double floor, Proposal *proposal) {
  Division division = {.search = search,
                       .categories = categories_make(worker, search, variable),
                       .lanes = search->problem->objective.lanes,
                       .gain = -INFINITY};
  const Categories *categories = &division.categories;
  division.side = NEW(worker, int, categories->count);
  if (categories->count > 1) {
    divide(worker, &division);
  }
  const double penalty = charge_for_levels(&division);
  division.gain -= penalty;
  proposal->verdict = VERDICT_ABSENT;
  if (division.gain > -INFINITY && division.gain >= floor - search->tolerance) {
    categories_propose(worker, categories, division.side, 2, proposal);
    proposal->gain = division.gain;
    proposal->penalty = penalty;
    if (search->problem->needs_split_info) {
      double first = 0;
      for (size_t i = 0; i < categories->count; i++) {
        first += division.side[i] == 0 ? stats_of(&division, i)[WEIGHT] : 0;
      }
      proposal->split_info = binary_split_info(first, categories->total[WEIGHT],
                                               search->total[WEIGHT]);
    }
  }
  release(worker, division.side);
  categories_release(worker, &division.categories);
}
