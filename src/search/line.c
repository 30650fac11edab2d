#include "search/line.h"

#include "search/cases.h"
#include "search/median.h"
#include "search/order.h"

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
  if (line->table == NULL) {
    add_entries(search, line->scratch, line->entries + line->known,
                search->cases.size - line->known);
  }
  if (line->routes == 1) {
    stats_subtract(line->scratch + lanes, search->total, line->missing, lanes);
    line->total = line->scratch + lanes;
  }
}

Line line_of(Worker *worker, const Search *search, int variable,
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

double line_score(Worker *worker, const Search *search, const Line *line,
                  int route, Cuts *cuts) {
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

static size_t count_cuts(const Line *line, const Cuts *cuts) {
  size_t count = cuts->end - cuts->first;
  for (size_t k = cuts->first; line->inside != NULL && k < cuts->end; k++) {
    const bool closed = (cuts->at[k] & AT_SLOT) != 0;
    count += closed ? line->inside[cuts->at[k] & ENTRY_CASE] : 0;
  }
  return count;
}

static void propose_cut(const Search *search, const Line *line, int route,
                        const Cuts *cuts, size_t cut, Proposal *proposal) {
  *proposal =
      (Proposal){.verdict = VERDICT_ELIGIBLE,
                 .branches = 2,
                 .cuts_tried = line->margin > 0 ? count_cuts(line, cuts) : 0,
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
void line_choose(Worker *worker, const Search *search, const Line *line,
                 double floor, Proposal *proposal) {
  const double tolerance = search->tolerance;
  Cuts cuts = cuts_reserve(worker, search, line->bins + line->known);
  double gain = -INFINITY;
  double rows_below = INFINITY;
  proposal->verdict = VERDICT_ABSENT;
  for (int route = 0; route < line->routes; route++) {
    const double best = line_score(worker, search, line, route, &cuts);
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
