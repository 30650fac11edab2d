// From a table, scores the bins' boundaries, opens each bin whose bound reaches
// the best gain so far, and scans again with those bins' cases sorted in. From
// sorted cases, just scans. Either way the winner is the lowest cut that ties
// with the best, so the path never changes the tree.
#include "search/threshold.h"

#include <string.h>

#include "search/bound.h"
#include "search/cases.h"
#include "search/median.h"
#include "search/order.h"

// One predictor's known values in order: slots, some of them opened into
// entries, or with no table just entries.
typedef struct {
  int variable, direction;
  const double *table;
  size_t bins;
  const uint32_t *opened; // by bin, how many entries it has; or NULL
  const uint32_t *entries;
  size_t known; // entries

  // The statistics of the missing (or NULL), and of the cases being split.
  const double *missing, *total;
  double *scratch;
  int routes; // 2 if the missing are tried on each side
  double min_side, margin;
} Line;

static void note_missing(Worker *worker, const Search *search, Line *line) {
  const size_t lanes = search->problem->objective.lanes;
  const bool any = line->table != NULL
                       ? line->table[line->bins * lanes + WEIGHT] > 0
                       : line->known < search->cases.size;
  line->total = search->total;
  line->routes = any && search_learns_missing(search) ? 2 : 1;
  if (!any) {
    return;
  }
  line->scratch = ZEROS(worker, double, 2 * lanes);
  line->missing =
      line->table != NULL ? line->table + line->bins * lanes : line->scratch;
  for (size_t i = line->known; line->table == NULL && i < search->cases.size;
       i++) {
    add_case(search, line->scratch, line->entries[i] & ENTRY_CASE);
  }
  if (line->routes == 1) {
    stats_subtract(line->scratch + lanes, search->total, line->missing, lanes);
    line->total = line->scratch + lanes;
  }
}

INLINE Line line_of(Worker *worker, const Search *search, int variable,
                    const double *table, const uint32_t *entries) {
  const Problem *problem = search->problem;
  Line line = {.variable = variable,
               .table = table,
               .entries = entries,
               .min_side = problem->min_leaf};
  if (variable >= 0 && problem->monotone != NULL) {
    line.direction = problem->monotone[variable];
  }
  if (table != NULL) {
    line.bins = (size_t)problem->codes->columns[variable].bins.count;
  } else {
    line.known = count_known(entries, search->cases.size);
  }
  note_missing(worker, search, &line);
  return line;
}

// Route 0 puts the missing after the last group, where the last cut parts them
// from the rest. Route 1 puts them before the first.
static double score_route(Worker *worker, const Search *search,
                          const Line *line, int route, Cuts *cuts) {
  cuts_begin(search, cuts, route == 1 ? line->missing : NULL, line->total);
  if (line->table == NULL) {
    cuts_add_entries(search, cuts, line->entries, line->known);
    if (search->problem->objective.criterion == CRITERION_ABSOLUTE) {
      median_terms(worker, search, cuts, line->entries, line->known,
                   line->routes == 1 ? NO_BRANCH : 1 - route);
    }
  } else {
    const uint32_t *entries = line->entries;
    size_t closed = 0;
    for (size_t bin = 0; line->opened != NULL && bin < line->bins; bin++) {
      if (line->opened[bin] > 0) {
        cuts_add_slots(search, cuts, line->table, closed, bin);
        cuts_add_entries(search, cuts, entries, line->opened[bin]);
        entries += line->opened[bin];
        closed = bin + 1;
      }
    }
    cuts_add_slots(search, cuts, line->table, closed, line->bins);
  }
  return cuts_score(search, cuts, line->min_side, line->direction);
}

static size_t locate_by_margin(const Cuts *cuts, double margin) {
  size_t leader = cuts->first;
  double to_beat = margin;
  for (size_t k = cuts->first; k < cuts->end; k++) {
    if (cuts->gain[k] > to_beat) {
      leader = k;
      to_beat = cuts->gain[k] + margin;
    }
  }
  return leader;
}

static void propose_cut(const Search *search, const Line *line, int route,
                        const Cuts *cuts, size_t cut, Proposal *proposal) {
  *proposal =
      (Proposal){.verdict = VERDICT_ELIGIBLE,
                 .branches = 2,
                 .cuts_tried = cuts->end - cuts->first,
                 .below = cuts->at[cut],
                 .above = cut + 1 < cuts->size ? cuts->at[cut + 1] : UINT32_MAX,
                 .split = split_blank(SPLIT_CUT, line->variable)};
  // If this cut wins, its neighbours' values will be read from far away.
  if (line->table == NULL && line->variable >= 0 && cut + 1 < cuts->size) {
    entry_prefetch(search, line->variable, proposal->below);
    entry_prefetch(search, line->variable, proposal->above);
  }
  if (line->missing != NULL) {
    proposal->split.unknown = search_count(search, line->missing);
    proposal->split.missing = line->routes == 2 ? 1 - route : NO_BRANCH;
  }
  if (search->problem->needs_split_info) {
    proposal->split_info = binary_split_info(
        cuts->weight[cut], line->total[WEIGHT], search->total[WEIGHT]);
  }
}

// On a tie between routes the lower cut wins, then the route that puts the
// missing with more of the known rows.
static void choose_cut(Worker *worker, const Search *search, const Line *line,
                       double floor, Proposal *proposal) {
  const double tolerance = search->tolerance;
  Cuts cuts = cuts_reserve(worker, search, line->bins + line->known);
  double gain = -INFINITY;
  double rows_below = INFINITY;
  proposal->verdict = VERDICT_ABSENT;
  for (int route = 0; route < line->routes; route++) {
    const double best = score_route(worker, search, line, route, &cuts);
    if (best == -INFINITY || best < floor - 2 * tolerance ||
        best < gain - tolerance) {
      continue;
    }
    const size_t cut = line->margin > 0 ? locate_by_margin(&cuts, line->margin)
                                        : cuts_locate(search, &cuts, best);
    const double below = cuts.count[cut] - cuts.count[0];
    const bool heavier = 2 * below >= cuts.count[cuts.size - 1] - cuts.count[0];
    if (best > gain + tolerance ||
        below < rows_below + (heavier ? COUNT_SLACK : -COUNT_SLACK)) {
      propose_cut(search, line, route, &cuts, cut, proposal);
      rows_below = below;
    }
    gain = line->margin > 0 ? cuts.gain[cut] : larger(gain, best);
    proposal->gain = gain;
  }
  cuts_release(worker, &cuts);
}

// Scores the boundaries by each route. With `open`, marks the bins that could
// hold a cut worth `floor`.
static Survey survey_line(Worker *worker, const Search *search,
                          const Line *line, double floor, uint8_t *open) {
  const Coding *coding = &search->problem->codes->columns[line->variable];
  Survey survey = {-INFINITY, -INFINITY};
  Cuts cuts = cuts_reserve(worker, search, line->bins);
  for (int route = 0; route < line->routes; route++) {
    survey.at_least = larger(score_route(worker, search, line, route, &cuts),
                             survey.at_least);
    survey.at_most = larger(survey.at_least, survey.at_most);
    if (!coding->divisible) {
      continue;
    }
    Bounds bounds = bounds_make(worker, search, &cuts, line->table);
    survey.at_most = larger(bounds.most, survey.at_most);
    const double wanted =
        larger(floor, survey.at_least) - TIES_IN_REACH * search->tolerance;
    for (size_t k = 1; open != NULL && k < cuts.size; k++) {
      const size_t bin = cuts.at[k] & ENTRY_CASE;
      open[bin] |= bound_reaches(&bounds, k, wanted) &&
                   bin_is_divisible(&coding->bins, bin);
    }
    bounds_release(worker, &bounds);
  }
  cuts_release(worker, &cuts);
  survey.at_most += TIES_IN_REACH * search->tolerance;
  return survey;
}

Survey threshold_survey(Worker *worker, const Search *search, int variable,
                        const double *table) {
  const Line line = line_of(worker, search, variable, table, NULL);
  const Survey survey = survey_line(worker, search, &line, 0, NULL);
  release(worker, line.scratch);
  return survey;
}

INLINE size_t choose_open(const uint32_t *row, size_t size,
                          const uint8_t *codes, size_t stride,
                          const uint8_t *open, uint32_t *chosen) {
  size_t count = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < size; i++) {
    chosen[count] = (uint32_t)i;
    count += open[codes[row[i] * stride]];
  }
  return count;
}

// Sorts the cases of the open bins into the line, and returns its entries.
static uint32_t *open_bins(Worker *worker, const Search *search, Line *line,
                           const uint8_t *open, uint32_t *opened) {
  const Cases *cases = &search->cases;
  const uint32_t *row = cases->row;
  const CodeView view =
      codes_view(search->problem->codes, line->variable, cases->size);
  uint32_t *chosen = NEW(worker, uint32_t, cases->size + 1);
  const size_t count =
      view.stride == 1
          ? choose_open(row, cases->size, view.first, 1, open, chosen)
          : choose_open(row, cases->size, view.first, view.stride, open,
                        chosen);
  memset(opened, 0, line->bins * sizeof(uint32_t));
  for (size_t i = 0; i < count; i++) {
    opened[view.first[row[chosen[i]] * view.stride]]++;
  }
  uint32_t *entries = NEW(worker, uint32_t, count);
  order_cases(worker, search, line->variable, chosen, count, entries);
  release(worker, chosen);
  line->opened = opened;
  line->entries = entries;
  line->known = count;
  return entries;
}

void threshold_propose(Worker *worker, const Search *search, int variable,
                       const Track *track, double floor, Proposal *proposal) {
  uint32_t *owned = NULL;
  const double *table = track->table;
  const uint32_t *list = table != NULL || track->list != NULL
                             ? track->list
                             : order_column(worker, search, variable, &owned);
  Line line = line_of(worker, search, variable, table, list);
  uint32_t opened[MOST_BINS];
  if (table != NULL && search->problem->codes->columns[variable].divisible) {
    uint8_t open[MOST_BINS + 1] = {0};
    const Survey survey = survey_line(worker, search, &line, floor, open);
    if (survey.at_most < floor) {
      line.routes = 0;
    } else if (memchr(open, 1, line.bins) != NULL) {
      owned = open_bins(worker, search, &line, open, opened);
    }
  }
  choose_cut(worker, search, &line, floor, proposal);
  proposal->cases_sorted = table != NULL ? line.known : 0;
  release(worker, owned);
  release(worker, line.scratch);
}

void threshold_propose_c45(Worker *worker, const Search *search, int variable,
                           double margin, Proposal *proposal) {
  const Problem *problem = search->problem;
  uint32_t *owned = NULL;
  Line line = line_of(worker, search, variable, NULL,
                      order_column(worker, search, variable, &owned));
  const double tenth =
      0.1 * search_count(search, line.total) / problem->objective.classes;
  line.min_side = larger(smaller(tenth, 25), problem->min_leaf);
  line.margin = margin;
  choose_cut(worker, search, &line, -INFINITY, proposal);
  release(worker, owned);
  release(worker, line.scratch);
}

void threshold_of_entries(Worker *worker, const Search *search,
                          const uint32_t *entries, double floor,
                          Proposal *proposal) {
  const Line line = line_of(worker, search, -1, NULL, entries);
  choose_cut(worker, search, &line, floor, proposal);
  release(worker, line.scratch);
}

static double value_at(const Search *search, int variable, uint32_t at) {
  const Bins *bins = &search->problem->codes->columns[variable].bins;
  return (at & AT_SLOT) != 0 ? bins->low[at & ENTRY_CASE]
                             : entry_value(search, variable, at);
}

void threshold_settle(const Search *search, Proposal *proposal) {
  Split *split = &proposal->split;
  const Bins *bins = &search->problem->codes->columns[split->variable].bins;
  if (proposal->above == UINT32_MAX) {
    split->low = split->high = split->cut = INFINITY;
  } else if (bins->atomic) {
    const size_t bin =
        (proposal->below & AT_SLOT) != 0
            ? proposal->below & ENTRY_CASE
            : count_below(bins->edge, (size_t)bins->count,
                          value_at(search, split->variable, proposal->below));
    split->low = bins->high[bin];
    split->high = bins->low[bin + 1];
    split->cut = bins->edge[bin];
  } else {
    split->low = value_at(search, split->variable, proposal->below);
    split->high = value_at(search, split->variable, proposal->above);
    split->cut = cut_between(split->low, split->high);
  }
}
