#include "grow/bud.h"

#include <string.h>

#include "base/parallel.h"
#include "grow/ballot.h"
#include "grow/estimate.h"
#include "grow/partition.h"
#include "model/route.h"
#include "search/cases.h"
#include "search/surrogate.h"
#include "search/table.h"

static void bud_release(Worker *worker, Bud *bud) {
  search_release(worker, &bud->search);
  release(worker, bud);
}

void bud_end_as_leaf(Worker *worker, Growth *growth, Bud *bud, Stop why) {
  const Plan *plan = growth->plan;
  Node *leaf = bud->node;
  if (why != STOP_EMPTY) {
    if (estimate_rereads(&plan->problem.objective)) {
      estimate_leaf(&bud->search, leaf);
    }
    why = leaf->impurity == 0 ? STOP_PURE : why;
    if (plan->on_leaf != NULL) {
      plan->on_leaf(worker, leaf, &bud->search, plan->leaf_data);
    }
  }
  leaf->stop = why;
  worker->progress += (size_t)leaf->n;
  bud_release(worker, bud);
}

// Why a node need not be searched at all.
static Stop foregone(const Plan *plan, const Bud *bud) {
  const Node *node = bud->node;
  if (bud->search.cases.size == 0) {
    return STOP_EMPTY;
  }
  if (node->depth >= plan->max_depth) {
    return STOP_MAX_DEPTH;
  }
  if (node->n + COUNT_SLACK < plan->min_split) {
    return STOP_MIN_SPLIT;
  }
  if (node->n + 2 * COUNT_SLACK < 2 * plan->problem.min_leaf) {
    return STOP_NO_SPLIT;
  }
  return bud->search.impurity == 0 ? STOP_PURE : STOP_NONE;
}

static void summarise(Worker *worker, Growth *growth, Bud *bud) {
  if (bud->search.cases.size > 0) {
    search_summarise(worker, &bud->search);
    estimate_node(worker, growth->tree, &bud->search, bud->node);
  }
}

Bud *bud_root(Worker *worker, Growth *growth, const Sample *sample,
              Random random) {
  Bud *bud = NEW(worker, Bud, 1);
  *bud = (Bud){.node = growth->tree->root,
               .search = search_root(worker, &growth->plan->problem, sample),
               .random = random};
  summarise(worker, growth, bud);
  const Stop why = foregone(growth->plan, bud);
  if (why != STOP_NONE) {
    bud_end_as_leaf(worker, growth, bud, why);
    return NULL;
  }
  return bud;
}

static int *deck_of(Worker *worker, Growth *growth) {
  int **deck = &growth->decks[worker->id];
  if (*deck == NULL) {
    const int width = growth->plan->problem.codes->frame->width;
    *deck = NEW(worker, int, width);
    for (int variable = 0; variable < width; variable++) {
      (*deck)[variable] = variable;
    }
  }
  return *deck;
}

// Tries max_features predictors at a time, shuffled to the front of the deck.
static Stop search_for_split(Worker *worker, Growth *growth, Bud *bud) {
  const Plan *plan = growth->plan;
  Search *search = &bud->search;
  const size_t width = (size_t)plan->problem.codes->frame->width;
  const bool shuffles = plan->max_features < width;
  int *deck = deck_of(worker, growth);
  Proposal *proposals = NEW(worker, Proposal, plan->max_features);
  Random random = bud->random;
  Stop why = STOP_NO_SPLIT;
  size_t drawn = 0;
  while (why != STOP_NONE && drawn < width &&
         (drawn == 0 || plan->draws_again)) {
    const Ballot ballot = {min_size(plan->max_features, width - drawn),
                           deck + drawn, proposals};
    for (size_t at = drawn; shuffles && at < drawn + ballot.count; at++) {
      const size_t other = at + random_below(&random, width - at);
      const int variable = deck[other];
      deck[other] = deck[at];
      deck[at] = variable;
    }
    drawn += ballot.count;
    const size_t sorted = ballot_gather(worker, plan, search, &ballot, false);
    why = ballot_decide(worker, plan, search, &ballot, &bud->choice);
    // On noise no bound rules much out, and sorting once for all is cheaper.
    search->sorts |= !shuffles && plan->path == PATH_ANY &&
                     5 * sorted > 2 * search->cases.size * width;
  }
  for (size_t at = 0; shuffles && at < drawn; at++) {
    if ((size_t)deck[at] >= drawn) {
      deck[deck[at]] = deck[at];
    }
    deck[at] = (int)at;
  }
  release(worker, proposals);
  return why;
}

static bool gains_enough(const Growth *growth, const Bud *bud) {
  const Objective *objective = &growth->plan->problem.objective;
  const double tolerance = bud->search.tolerance * objective->gain_scale;
  const double gain = bud->choice.split.gain;
  return gain + tolerance >=
             growth->plan->min_gain * growth->tree->root->weight &&
         (!objective->newton || gain > tolerance);
}

bool bud_examine(Worker *worker, Growth *growth, Bud *bud) {
  ballot_prepare(worker, growth->plan, &bud->search);
  Stop why = search_for_split(worker, growth, bud);
  if (why == STOP_NONE && !gains_enough(growth, bud)) {
    split_release(worker, &bud->choice.split);
    why = STOP_MIN_GAIN;
  }
  if (why != STOP_NONE) {
    bud_end_as_leaf(worker, growth, bud, why);
  }
  return why == STOP_NONE;
}

static void *copy_to_tree(Worker *worker, Tree *tree, void *items, int count,
                          size_t size) {
  if (items == NULL) {
    return NULL;
  }
  const size_t bytes = (size_t)count * size;
  void *copy = memcpy(TREE_NEW(worker, tree, char, bytes), items, bytes);
  release(worker, items);
  return copy;
}

// Writes the chosen split and its surrogates into the node.
static Assignment record_split(Worker *worker, Growth *growth, Bud *bud) {
  Tree *tree = growth->tree;
  Node *node = bud->node;
  const Search *search = &bud->search;
  const int branches = bud->choice.branches;
  Split splits[1 + MOST_SURROGATES];
  splits[0] = bud->choice.split;
  Assignment assignment = assign_by_split(worker, search, splits, branches);
  if (search->problem->missing == MISSING_SURROGATE) {
    node->surrogates = surrogates_find(worker, search, splits,
                                       assignment.branch, branches, splits + 1);
  }
  node->splits = TREE_NEW(worker, tree, Split, 1 + node->surrogates);
  for (int rank = 0; rank <= node->surrogates; rank++) {
    Split split = splits[rank];
    const int count = split.entries;
    split.keys = copy_to_tree(worker, tree, split.keys, count, sizeof(double));
    split.fills =
        copy_to_tree(worker, tree, split.fills, count, sizeof(double));
    split.targets =
        copy_to_tree(worker, tree, split.targets, count, sizeof(int));
    node->splits[rank] = split;
  }
  tree_sprout(worker, tree, node, branches);
  assign_the_rest(worker, search, node, &assignment);
  return assignment;
}

// Unless it was learned: where the imputed value goes, or the largest child.
static void choose_missing_route(const Problem *problem, const Node *node) {
  Split *split = node->splits;
  if (problem->missing == MISSING_IMPUTE && split->kind != SPLIT_LINEAR) {
    split->missing = split_branch(split, problem->fills[split->variable]);
  } else if (problem->missing != MISSING_LEARN) {
    split->missing = NO_BRANCH;
  }
  if (split->missing == NO_BRANCH) {
    split->missing = node_largest_branch(node);
  }
}

// Totals the smaller child, and gets the larger's table by subtraction.
static void pass_on_table(Worker *worker, const Plan *plan, Search *parent,
                          Search *smaller, Search *larger) {
  if (parent->table == NULL || parent->grid.has_fractions ||
      !ballot_wants_table(plan, larger) ||
      larger->grid.version != parent->grid.version ||
      smaller->grid.version != parent->grid.version) {
    return;
  }
  smaller->table = table_make(worker, smaller);
  table_subtract(&plan->problem, parent->table, smaller->table);
  larger->table = parent->table;
  parent->table = NULL;
  if (!ballot_wants_table(plan, smaller)) {
    release(worker, smaller->table);
    smaller->table = NULL;
  }
}

typedef struct {
  Growth *growth;
  Bud **buds;
} Brood;

static void summarise_child(Worker *worker, size_t branch, void *data) {
  const Brood *brood = data;
  summarise(worker, brood->growth, brood->buds[branch]);
}

void bud_divide(Worker *worker, Growth *growth, Bud *bud, Stack *buds) {
  const Plan *plan = growth->plan;
  Search *parent = &bud->search;
  Assignment assignment = record_split(worker, growth, bud);
  const int branches = assignment.branches;
  Brood brood = {growth, NEW(worker, Bud *, branches)};
  Search **searches = NEW(worker, Search *, branches);
  for (int branch = 0; branch < branches; branch++) {
    Bud *child = brood.buds[branch] = NEW(worker, Bud, 1);
    child->node = &bud->node->children[branch];
    child->random = random_stream(bud->random, (uint64_t)branch);
    child->search = search_below(parent);
    searches[branch] = &child->search;
  }
  partition_cases(worker, parent, &assignment, searches);
  parallel_for(worker, (size_t)branches, assignment.cases / 2, summarise_child,
               &brood);
  estimate_bounds(bud->node, searches);
  choose_missing_route(&plan->problem, bud->node);

  const bool plain = partition_is_plain(&assignment);
  const int smaller = plain ? partition_smaller(&assignment) : 1;
  if (plain && foregone(plan, brood.buds[1 - smaller]) == STOP_NONE) {
    pass_on_table(worker, plan, parent, searches[smaller],
                  searches[1 - smaller]);
  }
  const size_t waiting = buds->size;
  for (int turn = 0; turn < branches; turn++) {
    const int branch = smaller == 0 ? 1 - turn : turn;
    const Stop why = foregone(plan, brood.buds[branch]);
    if (why == STOP_NONE) {
      PUSH(worker, buds, Bud *) = brood.buds[branch];
    } else {
      bud_end_as_leaf(worker, growth, brood.buds[branch], why);
      searches[branch] = NULL;
    }
  }
  if (parent->lists.entries != NULL && buds->size > waiting) {
    partition_lists(worker, parent, &assignment, searches);
  }
  release(worker, (void *)searches);
  release(worker, (void *)brood.buds);
  assignment_release(worker, &assignment);
  bud_release(worker, bud);
}
