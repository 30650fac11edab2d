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
  return !should_sort(plan, search) && keeps_all(plan) &&
         table_size(&plan->problem) <= LARGEST_TABLE;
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
  Track track;
  void *owned;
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

// Readies the tracks of up to TABLE_GROUP predictors from `first`.
static void lay_tracks(Worker *worker, const Poll *poll, size_t first,
                       size_t count, Prospect *prospects) {
  const Search *search = poll->search;
  const Codes *codes = search->problem->codes;
  int untotalled[TABLE_GROUP];
  Prospect *waiting[TABLE_GROUP];
  size_t waiting_count = 0;
  for (size_t i = 0; i < count; i++) {
    const int variable = poll->ballot->variables[first + i];
    Prospect *prospect = &prospects[i];
    *prospect = UNSURVEYED;
    if (codes->frame->columns[variable].nominal) {
      continue;
    }
    prospect->track.bins = (size_t)codes->columns[variable].bins.count;
    if (search->sorts) {
      uint32_t *owned = NULL;
      prospect->track.list = order_column(worker, search, variable, &owned);
      prospect->owned = owned;
    } else if (search->table != NULL) {
      prospect->track.table = table_part(search, variable);
    } else {
      untotalled[waiting_count] = variable;
      waiting[waiting_count++] = prospect;
    }
  }
  if (waiting_count > 0) {
    double *tables[TABLE_GROUP];
    table_columns(worker, search, untotalled, waiting_count, tables);
    for (size_t i = 0; i < waiting_count; i++) {
      waiting[i]->track.table = waiting[i]->owned = tables[i];
    }
  }
}

static bool can_skim(const Search *search, int variable, Track track) {
  const Problem *problem = search->problem;
  if (!skim_applies(&problem->objective)) {
    return false;
  }
  if (track.table != NULL) {
    return !problem->codes->columns[variable].divisible &&
           track.table[track.bins * problem->objective.lanes + WEIGHT] == 0;
  }
  return track.list != NULL &&
         (track.list[search->cases.size - 1] & ENTRY_MISSING) == 0;
}

static void survey(Worker *worker, size_t group, void *data) {
  _Static_assert((int)SKIM_WIDTH == (int)TABLE_GROUP, "one group serves both");
  const Poll *poll = data;
  const Search *search = poll->search;
  const size_t first = group * SKIM_WIDTH;
  const size_t end = min_size(first + SKIM_WIDTH, poll->ballot->count);
  lay_tracks(worker, poll, first, end - first, poll->prospects + first);
  Track tracks[SKIM_WIDTH];
  Prospect *skimmed[SKIM_WIDTH];
  size_t count = 0;
  for (size_t place = first; place < end; place++) {
    const int variable = poll->ballot->variables[place];
    Prospect *prospect = &poll->prospects[place];
    if (can_skim(search, variable, prospect->track)) {
      tracks[count] = prospect->track;
      skimmed[count++] = prospect;
    } else if (prospect->track.table != NULL) {
      prospect->survey =
          threshold_survey(worker, search, variable, prospect->track.table);
      prospect->promise = prospect->survey.at_least;
    }
  }
  worker_tick(worker, SKIM_WIDTH * search->cases.size);
  if (count == 0) {
    return;
  }
  for (size_t spare = count; spare < SKIM_WIDTH; spare++) {
    tracks[spare] = tracks[0];
  }
  double at_most[SKIM_WIDTH];
  skim_tracks(search, tracks, at_most);
  for (size_t t = 0; t < count; t++) {
    skimmed[t]->survey.at_most = skimmed[t]->promise = at_most[t];
  }
}

// Surveys pay from tables, and from lists that can be skimmed. They hold every
// track that they make until its turn comes.
static bool wants_surveys(const Poll *poll) {
  const Search *search = poll->search;
  const Objective *objective = &search->problem->objective;
  const size_t count = poll->ballot->count;
  if (search->sorts) {
    return skim_applies(objective) && count > 2 &&
           (search->lists.entries != NULL ||
            count * search->cases.size <= 8 * LARGEST_TABLE);
  }
  return search->table != NULL ||
         count * MOST_BINS * objective->lanes <= 4 * LARGEST_TABLE;
}

static void find_leader(Worker *worker, Poll *poll, size_t work) {
  const size_t count = poll->ballot->count;
  const Prospect *prospects = poll->prospects = NEW(worker, Prospect, count);
  parallel_for(worker, blocks_of(count, SKIM_WIDTH), work, survey, poll);
  double promise = -INFINITY;
  double floor = -INFINITY;
  for (size_t place = 0; place < count; place++) {
    poll->leader = prospects[place].promise > promise ? place : poll->leader;
    promise = larger(prospects[place].promise, promise);
    floor = larger(prospects[place].survey.at_least, floor);
  }
  atomic_init(&poll->floor, floor);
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
  } else if (!search->sorts) {
    lay_tracks(worker, poll, place, 1, &prospect);
  }
  proposal->verdict = VERDICT_ABSENT;
  proposal->cases_sorted = 0;
  if (search->problem->codes->frame->columns[variable].nominal) {
    rule->propose_nominal(worker, search, variable, floor, proposal);
  } else if (prospect.survey.at_most >= floor) {
    rule->propose_ordered(worker, search, variable, &prospect.track, floor,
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
  const size_t work = count * search->cases.size;
  Poll poll = {.plan = plan,
               .search = search,
               .ballot = ballot,
               .shares_floor = plan->rule->chooses_by_gain && !complete &&
                               !plan->problem.needs_split_info,
               .floor = -INFINITY};
  if (poll.shares_floor && wants_surveys(&poll)) {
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
