// A group goes by the index of its first category. In a floating predictor the
// missing category stands aside until the known ones have merged.
#include "search/merge.h"

#include <string.h>

#include "search/categories.h"
#include "search/significance.h"

typedef struct {
  const Search *search;
  const Categories *categories;
  Scale scale;
  size_t count, lanes;
  size_t in_play;  // the categories that may merge at present
  size_t *group;   // by category
  double *stats;   // by group
  double *alike;   // by pair of groups: their log p, or NaN until needed
  size_t *partner; // by group: its most similar; `count` until needed
  const double **tested;
  double *scratch;
} Merger;

static bool exceeds(double log_p, double other) {
  return log_p > (is_finite(other) ? other + SAME_LOG_P * fabs(other) : other);
}

static void start_over(Merger *merger) {
  const size_t count = merger->count;
  memcpy(merger->stats, merger->categories->stats,
         count * merger->lanes * sizeof(double));
  for (size_t i = 0; i < count; i++) {
    merger->group[i] = i;
    merger->partner[i] = count;
  }
  for (size_t i = 0; i < count * count; i++) {
    merger->alike[i] = NAN;
  }
}

static double *stats_of(const Merger *merger, size_t group) {
  return merger->stats + group * merger->lanes;
}

static double alike(Merger *merger, size_t a, size_t b) {
  double *known = &merger->alike[a * merger->count + b];
  if (is_nan(*known)) {
    const double *pair[] = {stats_of(merger, min_size(a, b)),
                            stats_of(merger, max_size(a, b))};
    *known = merger->alike[b * merger->count + a] =
        test_groups(merger->search, pair, 2, merger->scratch).log_p;
  }
  return *known;
}

// Lists the groups in play in `tested`, and returns how many.
static size_t list_groups(Merger *merger) {
  size_t groups = 0;
  for (size_t i = 0; i < merger->in_play; i++) {
    if (merger->group[i] == i) {
      merger->tested[groups++] = stats_of(merger, i);
    }
  }
  return groups;
}

static Test test_all(Merger *merger) {
  return test_groups(merger->search, merger->tested, list_groups(merger),
                     merger->scratch);
}

static bool may_join(const Merger *merger, size_t a, size_t b) {
  const size_t later = max_size(a, b);
  return a != b && merger->group[b] == b &&
         (merger->scale == SCALE_NOMINAL ||
          later == merger->categories->known ||
          merger->group[later - 1] == min_size(a, b));
}

// The first most similar group that `a` may join. There must be one.
static size_t partner_of(Merger *merger, size_t a) {
  size_t best = merger->count;
  for (size_t b = 0; b < merger->in_play; b++) {
    if (may_join(merger, a, b) &&
        (best == merger->count ||
         exceeds(alike(merger, a, b), alike(merger, a, best)))) {
      best = b;
    }
  }
  return best;
}

static void join(Merger *merger, size_t a, size_t b) {
  const size_t kept = min_size(a, b);
  const size_t gone = max_size(a, b);
  const size_t count = merger->count;
  stats_add(stats_of(merger, kept), stats_of(merger, gone), merger->lanes);
  for (size_t i = 0; i < count; i++) {
    merger->group[i] = merger->group[i] == gone ? kept : merger->group[i];
    merger->alike[kept * count + i] = merger->alike[i * count + kept] = NAN;
  }
}

// After a join, forgets the partners that may have changed.
static void review_partners(Merger *merger, size_t kept, size_t gone) {
  for (size_t i = 0; i < merger->in_play; i++) {
    const size_t partner = merger->partner[i];
    if (merger->group[i] == i && partner != merger->count &&
        (i == kept || partner == kept || partner == gone ||
         (may_join(merger, i, kept) &&
          !exceeds(alike(merger, i, partner), alike(merger, i, kept))))) {
      merger->partner[i] = merger->count;
    }
  }
}

// Joins the most similar pair if their log p exceeds `needed`.
static bool join_most_alike(Merger *merger, double needed) {
  size_t best = merger->count;
  double best_p = -INFINITY;
  for (size_t a = 0; a < merger->in_play; a++) {
    if (merger->group[a] != a) {
      continue;
    }
    if (merger->partner[a] == merger->count) {
      merger->partner[a] = partner_of(merger, a);
    }
    const double log_p = alike(merger, a, merger->partner[a]);
    if (best == merger->count || exceeds(log_p, best_p)) {
      best = a;
      best_p = log_p;
    }
  }
  if (needed > -INFINITY && best_p <= needed) {
    return false;
  }
  const size_t other = merger->partner[best];
  join(merger, best, other);
  review_partners(merger, min_size(best, other), max_size(best, other));
  return true;
}

// Exhaustive CHAID merges down to two groups, then goes back to the most
// significant stage.
static void merge_in_play(Worker *worker, Merger *merger) {
  const ChaidOptions *options = &merger->search->problem->chaid;
  const double needed =
      options->exhaustive ? -INFINITY : log(options->alpha_merge);
  size_t *best_stage = NEW(worker, size_t, merger->count);
  double best_p = INFINITY;
  size_t groups = merger->in_play;
  do {
    const double log_p = options->exhaustive ? test_all(merger).log_p : 0;
    if (!options->exhaustive || best_p == INFINITY || exceeds(best_p, log_p)) {
      best_p = log_p;
      memcpy(best_stage, merger->group, merger->count * sizeof(size_t));
    }
    worker_tick(worker, 256 * merger->count);
  } while (groups-- > 2 && join_most_alike(merger, needed));
  if (options->exhaustive) {
    start_over(merger);
    for (size_t i = 0; i < merger->count; i++) {
      if (best_stage[i] != i) {
        join(merger, best_stage[i], i);
      }
    }
  }
  release(worker, best_stage);
}

// The missing join the group most like them, if that is more significant.
static void place_missing(Worker *worker, Merger *merger) {
  const size_t missing = merger->categories->known;
  merger->in_play = merger->count;
  const size_t partner = partner_of(merger, missing);
  const double apart = test_all(merger).log_p;
  double *joined = ZEROS(worker, double, merger->lanes);
  stats_add(joined, stats_of(merger, partner), merger->lanes);
  stats_add(joined, stats_of(merger, missing), merger->lanes);
  const size_t groups = list_groups(merger) - 1;
  for (size_t g = 0; g < groups; g++) {
    if (merger->tested[g] == stats_of(merger, partner)) {
      merger->tested[g] = joined;
    }
  }
  const Test together =
      test_groups(merger->search, merger->tested, groups, merger->scratch);
  if (groups > 1 && !exceeds(together.log_p, apart)) {
    join(merger, partner, missing);
  }
  release(worker, joined);
}

static void absorb_small_groups(Worker *worker, Merger *merger) {
  const Search *search = merger->search;
  for (size_t groups = list_groups(merger); groups > 1; groups--) {
    size_t smallest = merger->count;
    double rows = search->problem->min_leaf - COUNT_SLACK;
    for (size_t i = 0; i < merger->count; i++) {
      if (merger->group[i] == i &&
          search_count(search, stats_of(merger, i)) < rows) {
        smallest = i;
        rows = search_count(search, stats_of(merger, i));
      }
    }
    if (smallest == merger->count) {
      return;
    }
    join(merger, smallest, partner_of(merger, smallest));
    worker_tick(worker, 256 * merger->count);
  }
}

// Turns a level for each bin into an upper bound for each group.
static void levels_to_intervals(Worker *worker, const Bins *bins,
                                Split *split) {
  int intervals = 0;
  split->fills = NEW(worker, double, split->entries);
  for (int i = 0; i < split->entries; i++) {
    const bool last = i + 1 == split->entries;
    if (last || split->targets[i] != split->targets[i + 1]) {
      const int next_bin = (int)split->keys[i];
      split->fills[intervals] = last ? NAN : bins->low[next_bin];
      split->keys[intervals] = last ? INFINITY : bins->edge[next_bin - 1];
      split->targets[intervals++] = split->targets[i];
    }
  }
  split->kind = SPLIT_INTERVALS;
  split->entries = intervals;
}

static void propose_groups(Worker *worker, Merger *merger, Proposal *proposal) {
  const Search *search = merger->search;
  const Problem *problem = search->problem;
  const Categories *categories = merger->categories;
  int *branch = NEW(worker, int, merger->count);
  int branches = 0;
  double gain = -search_purity(search, categories->total);
  for (size_t i = 0; i < merger->count; i++) {
    const bool leads = merger->group[i] == i;
    branch[i] = leads ? branches++ : branch[merger->group[i]];
    gain += leads ? search_purity(search, stats_of(merger, i)) : 0;
  }
  if (branches > 1) {
    categories_propose(worker, categories, branch, branches, proposal);
    Split *split = &proposal->split;
    if (merger->scale != SCALE_NOMINAL) {
      levels_to_intervals(
          worker, &problem->codes->columns[split->variable].bins, split);
    }
    const Test test = test_all(merger);
    const double multiplier =
        log_bonferroni(worker, merger->scale, problem->chaid.exhaustive,
                       merger->count, (size_t)branches);
    proposal->gain = gain;
    split->statistic = test.statistic;
    split->adjusted = smaller(test.log_p + multiplier, 0);
  }
  release(worker, branch);
}

void merge_propose(Worker *worker, const Search *search, int variable,
                   Proposal *proposal) {
  Categories categories = categories_make(worker, search, variable);
  const size_t count = categories.count;
  const size_t lanes = search->problem->objective.lanes;
  proposal->verdict = VERDICT_ABSENT;
  if (count > 1) {
    Merger merger = {
        .search = search,
        .categories = &categories,
        .scale = count > categories.known ? SCALE_FLOATING : SCALE_ORDINAL,
        .count = count,
        .lanes = lanes,
        .in_play = categories.known,
        .group = NEW(worker, size_t, 2 * count),
        .stats = NEW(worker, double, (count + 1) * lanes + count * count),
        .tested = NEW(worker, const double *, count)};
    merger.partner = merger.group + count;
    merger.scratch = merger.stats + count * lanes;
    merger.alike = merger.scratch + lanes;
    if (search->problem->codes->frame->columns[variable].nominal) {
      merger.scale = SCALE_NOMINAL;
      merger.in_play = count;
    }
    start_over(&merger);
    merge_in_play(worker, &merger);
    if (merger.scale == SCALE_FLOATING) {
      place_missing(worker, &merger);
    }
    absorb_small_groups(worker, &merger);
    propose_groups(worker, &merger, proposal);
    release(worker, merger.group);
    release(worker, merger.stats);
    release(worker, (void *)merger.tested);
  }
  categories_release(worker, &categories);
}
