#include "grow/ballot.h"

#include "base/parallel.h"
#include "search/linear.h"
#include "search/order.h"
#include "search/skim.h"
#include "search/table.h"
#include "search/threshold.h"

// In doubles. A larger table would leave the cache, and one is kept for each
// node that waits its turn.
static const size_t LARGEST_TABLE = (size_t)1 << 20;

// Keeping every predictor's totals or order up to date pays only if this many
// in each hundred are tried at a node.
static const size_t PERCENT_TO_KEEP = 40;

static size_t width_of(const Plan *plan) {
  return (size_t)plan->problem.codes->frame->width;
}

static bool keeps_all(const Plan *plan) {
  return 100 * plan->max_features >= PERCENT_TO_KEEP * width_of(plan);
}

// A table costs by its slots, and sorted cases by their number.
static bool should_sort(const Plan *plan, const Search *search) {
  if (plan->path != PATH_ANY) {
    return plan->path == PATH_SORTED;
  }
  const Problem *problem = &plan->problem;
  size_t tenths_per_slot = keeps_all(plan) ? 30 : 15;
  if (problem->codes->code_bytes == 1) {
    tenths_per_slot = 5;
  }
  if (problem->objective.by_class) {
    tenths_per_slot += 3 * (size_t)problem->objective.classes;
  }
  return search->sorts || 10 * search->cases.size * width_of(plan) <
                              tenths_per_slot * problem->codes->slots;
}

bool ballot_wants_table(const Plan *plan, const Search *search) {
  return plan->path != PATH_COLUMNS && !should_sort(plan, search) &&
         keeps_all(plan) && table_size(&plan->problem) <= LARGEST_TABLE;
}

void ballot_prepare(Worker *worker, const Plan *plan, Search *search) {
  search->sorts = should_sort(plan, search);
  if (search->table == NULL && ballot_wants_table(plan, search)) {
    search->table = table_make(worker, search);
  }
  const bool needs_all = plan->problem.missing == MISSING_SURROGATE;
  if (search->lists.entries == NULL && search->sorts &&
      (keeps_all(plan) || needs_all)) {
    search->lists = lists_make(worker, search);
  }
}

// What is known of one predictor before any bin is opened.
typedef struct {
  const double *table;
  double *owned;
  Survey survey;
  double promise; // a guess at its gain
} Prospect;

static const Prospect UNSURVEYED = {.survey = {-INFINITY, INFINITY},
                                    .promise = -INFINITY};

typedef struct {
  const Plan *plan;
  const Search *search;
  const Ballot *ballot;
  bool shares_floor;
  Prospect *prospects; // NULL unless surveyed
  size_t leader;       // proposes first, as it sets the highest floor
  _Atomic double floor;
} Poll;

static bool needs_table(const Poll *poll, int variable) {
  return !poll->search->sorts && poll->plan->path != PATH_COLUMNS &&
         !poll->plan->problem.codes->frame->columns[variable].nominal;
}

static void survey(Worker *worker, size_t place, void *data) {
  const Poll *poll = data;
  const int variable = poll->ballot->variables[place];
  Prospect *prospect = &poll->prospects[place];
  *prospect = UNSURVEYED;
  if (needs_table(poll, variable)) {
    prospect->table =
        table_column(worker, poll->search, variable, &prospect->owned);
    prospect->survey =
        threshold_survey(worker, poll->search, variable, prospect->table);
    prospect->promise = prospect->survey.at_least;
    worker_tick(worker, poll->search->cases.size);
  }
}

// The list of a predictor that can be skimmed, or NULL.
static const uint32_t *list_to_skim(const Search *search, int variable) {
  const Codes *codes = search->problem->codes;
  if (codes->frame->columns[variable].nominal) {
    return NULL;
  }
  const uint32_t *list =
      list_entries(search->lists, (size_t)codes->columns[variable].list);
  return (list[search->cases.size - 1] & ENTRY_MISSING) == 0 ? list : NULL;
}

static void skim(Worker *worker, size_t group, void *data) {
  const Poll *poll = data;
  const size_t first = group * SKIM_LISTS;
  const size_t end = min_size(first + SKIM_LISTS, poll->ballot->count);
  const uint32_t *lists[SKIM_LISTS];
  Prospect *prospects[SKIM_LISTS];
  size_t count = 0;
  for (size_t place = first; place < end; place++) {
    poll->prospects[place] = UNSURVEYED;
    prospects[count] = &poll->prospects[place];
    lists[count] = list_to_skim(poll->search, poll->ballot->variables[place]);
    count += lists[count] != NULL;
  }
  if (count == 0) {
    return;
  }
  for (size_t lane = count; lane < SKIM_LISTS; lane++) {
    lists[lane] = lists[0];
  }
  double at_most[SKIM_LISTS];
  skim_lists(poll->search, lists, at_most);
  for (size_t lane = 0; lane < count; lane++) {
    prospects[lane]->survey.at_most = prospects[lane]->promise = at_most[lane];
  }
  worker_tick(worker, count * poll->search->cases.size);
}

// Surveys the predictors where that is cheaper than hearing them all.
static void find_leader(Worker *worker, Poll *poll, size_t work) {
  const Search *search = poll->search;
  const size_t count = poll->ballot->count;
  // Surveys hold every table that they make until its turn comes.
  const bool tables_fit =
      search->table != NULL ||
      count * MOST_BINS * search->problem->objective.lanes <= 4 * LARGEST_TABLE;
  if (search->sorts ? !skim_applies(search) || count < 3 : !tables_fit) {
    return;
  }
  Prospect *prospects = poll->prospects = NEW(worker, Prospect, count);
  if (search->sorts) {
    parallel_for(worker, blocks_of(count, SKIM_LISTS), work, skim, poll);
  } else {
    parallel_for(worker, count, work, survey, poll);
  }
  size_t leader = 0;
  double promise = -INFINITY;
  for (size_t place = 0; place < count; place++) {
    leader = prospects[place].promise > promise ? place : leader;
    promise = larger(prospects[place].promise, promise);
  }
  poll->leader = leader;
  atomic_init(&poll->floor, prospects[leader].survey.at_least);
}

static void propose(Worker *worker, size_t turn, void *data) {
  Poll *poll = data;
  const Search *search = poll->search;
  const Rule *rule = poll->plan->rule;
  const size_t place = turn == 0 ? poll->leader : turn - (turn <= poll->leader);
  const int variable = poll->ballot->variables[place];
  Proposal *proposal = &poll->ballot->proposals[place];
  // Threads may see a stale floor, which costs time and changes nothing.
  const double floor = atomic_load_explicit(&poll->floor, memory_order_relaxed);
  Prospect prospect = UNSURVEYED;
  if (poll->prospects != NULL) {
    prospect = poll->prospects[place];
  } else if (needs_table(poll, variable)) {
    prospect.table = table_column(worker, search, variable, &prospect.owned);
  }
  proposal->verdict = VERDICT_ABSENT;
  proposal->cases_sorted = 0;
  if (search->problem->codes->frame->columns[variable].nominal) {
    rule->propose_nominal(worker, search, variable, floor, proposal);
  } else if (prospect.survey.at_most >= floor) {
    rule->propose_ordered(worker, search, variable, prospect.table, floor,
                          proposal);
  }
  release(worker, prospect.owned);
  if (poll->shares_floor && proposal->verdict == VERDICT_ELIGIBLE &&
      proposal->gain > floor) {
    atomic_store_explicit(&poll->floor, proposal->gain, memory_order_relaxed);
  }
  worker_tick(worker, 2 * search->cases.size + 16);
}

size_t ballot_gather(Worker *worker, const Plan *plan, const Search *search,
                     const Ballot *ballot, bool complete) {
  const size_t count = ballot->count;
  const size_t work = plan->rule->tests ? 0 : count * search->cases.size;
  Poll poll = {.plan = plan,
               .search = search,
               .ballot = ballot,
               .shares_floor = plan->rule->chooses_by_gain && !complete &&
                               !plan->problem.needs_split_info,
               .floor = -INFINITY};
  if (poll.shares_floor) {
    find_leader(worker, &poll, work);
  }
  parallel_for(worker, count, work, propose, &poll);
  release(worker, poll.prospects);
  size_t sorted = 0;
  for (size_t place = 0; place < count && !search->sorts; place++) {
    sorted += ballot->proposals[place].cases_sorted;
  }
  return sorted;
}

Stop ballot_decide(Worker *worker, const Plan *plan, const Search *search,
                   const Ballot *ballot, Proposal *winner) {
  const int chosen = plan->rule->choose(search, ballot);
  Stop why = STOP_NO_SPLIT;
  for (size_t place = 0; place < ballot->count; place++) {
    Proposal *proposal = &ballot->proposals[place];
    if (proposal->verdict != VERDICT_ABSENT && (int)place != chosen) {
      split_release(worker, &proposal->split);
    }
    if (proposal->verdict == VERDICT_NOT_SIGNIFICANT) {
      why = STOP_NOT_SIGNIFICANT;
    } else if (proposal->verdict == VERDICT_NO_GAIN && why == STOP_NO_SPLIT) {
      why = STOP_MIN_GAIN;
    }
  }
  if (chosen == NO_CHOICE) {
    return why;
  }
  *winner = ballot->proposals[chosen];
  plan->rule->settle(worker, search, winner);
  if (plan->problem.linear != NULL) {
    Proposal linear;
    linear_propose(worker, search, ballot->variables, ballot->count,
                   winner->gain, &linear);
    if (linear.verdict == VERDICT_ELIGIBLE) {
      split_release(worker, &winner->split);
      *winner = linear;
    }
  }
  winner->split.gain = larger(winner->gain + winner->penalty, 0) *
                       plan->problem.objective.gain_scale;
  return STOP_NONE;
}
