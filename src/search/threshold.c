// From a table, scores the bins' boundaries, opens each bin whose bound reaches
// the best gain so far, and scans again with those bins' cases sorted in. From
// sorted cases, scans; if they are many, stretches of them stand in for bins.
// Either way the winner is the lowest cut that ties with the best, so the path
// never changes the tree.
#include "search/threshold.h"

#include <string.h>

#include "search/bound.h"
#include "search/line.h"
#include "search/order.h"
#include "search/stretch.h"

static void mark_reaching(const Cuts *cuts, const Bounds *bounds, double wanted,
                          uint8_t *open) {
  for (size_t k = 1; k < cuts->size; k++) {
    open[cuts->at[k] & ENTRY_CASE] |= bound_reaches(bounds, k, wanted);
  }
}

// Under a margin, any cut that beats those before it may sway the choice. The
// slots that hold the first and last cuts allowed are opened to count them.
static void mark_records(const Cuts *cuts, const Bounds *bounds, double slack,
                         uint8_t *open) {
  double record = -INFINITY;
  for (size_t k = 1; k < cuts->size; k++) {
    open[cuts->at[k] & ENTRY_CASE] |=
        k == cuts->end || bound_reaches(bounds, k, record - slack);
    if (k >= cuts->first && k < cuts->end) {
      record = larger(cuts->gain[k], record);
    }
  }
}

// Scores the boundaries by each route. With `open`, marks the bins that could
// hold a cut worth `floor`.
static Survey survey_line(Worker *worker, const Search *search,
                          const Line *line, double floor, uint8_t *open) {
  const Coding *coding = &search->problem->codes->columns[line->variable];
  const double slack = TIES_IN_REACH * search->tolerance;
  Survey survey = {-INFINITY, -INFINITY};
  Cuts cuts = cuts_reserve(worker, search, line->bins);
  for (int route = 0; route < line->routes; route++) {
    survey.at_least =
        larger(line_score(worker, search, line, route, &cuts), survey.at_least);
    survey.at_most = larger(survey.at_least, survey.at_most);
    if (!coding->divisible) {
      continue;
    }
    Bounds bounds = bounds_make(worker, search, &cuts, line->table);
    survey.at_most = larger(bounds.most, survey.at_most);
    if (open != NULL && line->margin > 0) {
      mark_records(&cuts, &bounds, slack, open);
    } else if (open != NULL) {
      mark_reaching(&cuts, &bounds, larger(floor, survey.at_least) - slack,
                    open);
    }
    bounds_release(worker, &bounds);
  }
  cuts_release(worker, &cuts);
  survey.at_most += slack;
  return survey;
}

Survey threshold_survey(Worker *worker, const Search *search, int variable,
                        const double *table) {
  const Line line = line_of(worker, search, variable, table, NULL);
  const Survey survey = survey_line(worker, search, &line, 0, NULL);
  release(worker, line.scratch);
  return survey;
}

INLINE size_t choose_open(const uint32_t *row, size_t size, CodeView view,
                          const uint8_t *open, uint32_t *chosen) {
  size_t count = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < size; i++) {
    chosen[count] = (uint32_t)i;
    count += open[view_code(view, row, i, size)];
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
      view_is_plain(view)
          ? choose_open(row, cases->size, plain_view(view), open, chosen)
          : choose_open(row, cases->size, view, open, chosen);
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

static void choose_from_table(Worker *worker, const Search *search, Line line,
                              double floor, Proposal *proposal) {
  const Coding *coding = &search->problem->codes->columns[line.variable];
  uint32_t *entries = NULL;
  uint32_t opened[MOST_BINS];
  if (coding->divisible) {
    uint8_t open[MOST_BINS + 1] = {0};
    if (survey_line(worker, search, &line, floor, open).at_most < floor) {
      proposal->verdict = VERDICT_ABSENT;
      return;
    }
    for (size_t bin = 0; bin < line.bins; bin++) {
      open[bin] &= bin_is_divisible(&coding->bins, bin);
    }
    if (memchr(open, 1, line.bins) != NULL) {
      entries = open_bins(worker, search, &line, open, opened);
    }
  }
  line_choose(worker, search, &line, floor, proposal);
  proposal->cases_sorted = line.known;
  release(worker, entries);
}

static void choose_from_list(Worker *worker, const Search *search, Line line,
                             double floor, Proposal *proposal) {
  if (!stretches_pay(search, line.variable, line.known)) {
    line_choose(worker, search, &line, floor, proposal);
    return;
  }
  const uint32_t *list = line.entries;
  Stretches stretches = stretches_make(worker, search, list, line.known);
  uint8_t *open = ZEROS(worker, uint8_t, stretches.count);
  uint32_t *opened = NEW(worker, uint32_t, stretches.count + line.known);
  uint32_t *entries = opened + stretches.count;
  line.table = stretches.table;
  line.bins = stretches.count;
  line.inside = stretches.inside;
  survey_line(worker, search, &line, floor, open);
  line.known = 0;
  for (size_t slot = 0; slot < stretches.count; slot++) {
    const uint32_t start = stretches.start[slot];
    opened[slot] = open[slot] * (stretches.start[slot + 1] - start);
    memcpy(entries + line.known, list + start, opened[slot] * sizeof(uint32_t));
    line.known += opened[slot];
  }
  line.opened = opened;
  line.entries = entries;
  line_choose(worker, search, &line, floor, proposal);
  release(worker, opened);
  release(worker, open);
  stretches_release(worker, &stretches);
}

void threshold_propose(Worker *worker, const Search *search, int variable,
                       const Track *track, double floor, Proposal *proposal) {
  uint32_t *owned = NULL;
  const double *table = track->table;
  const uint32_t *list = table != NULL || track->list != NULL
                             ? track->list
                             : order_column(worker, search, variable, &owned);
  const Line line = line_of(worker, search, variable, table, list);
  if (table != NULL) {
    choose_from_table(worker, search, line, floor, proposal);
  } else {
    choose_from_list(worker, search, line, floor, proposal);
  }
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
  choose_from_list(worker, search, line, -INFINITY, proposal);
  release(worker, owned);
  release(worker, line.scratch);
}

void threshold_of_entries(Worker *worker, const Search *search,
                          const uint32_t *entries, double floor,
                          Proposal *proposal) {
  const Line line = line_of(worker, search, -1, NULL, entries);
  line_choose(worker, search, &line, floor, proposal);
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
