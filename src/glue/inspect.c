// The search's own arithmetic, for dt_splits().
#include "glue/entries.h"
#include "glue/plan.h"
#include "glue/trees.h"
#include "grow/ballot.h"
#include "search/cases.h"

enum {
  REPORT_VERDICT,
  REPORT_PENALTY,
  REPORT_EDGES,
  REPORT_STUMPS,
  REPORT_CHOSEN
};

// A tree of just this split, for R to describe and to route rows through.
static SEXP write_stump(Worker *worker, const Plan *plan, const Search *search,
                        const Sample *all, Proposal *proposal) {
  plan->rule->settle(worker, search, proposal);
  const int classes = plan->problem.objective.classes;
  Tree *stump = tree_new(worker, classes > 0 ? classes : 1, false);
  Split *split = stump->root->splits = &proposal->split;
  split->gain = proposal->gain;
  split->missing = split->missing == NO_BRANCH ? 0 : split->missing;
  tree_sprout(worker, stump, stump->root, proposal->branches);
  tree_index(worker, stump);
  double *zeros = ZEROS(worker, double, stump->width);
  for (size_t id = 0; id < stump->size; id++) {
    Node *node = stump->nodes[id];
    node->observed = node->value = zeros;
    node->n = node->weight = 1;
  }
  // An error at the root keeps the stump from being collapsed.
  stump->root->weight = 2 * proposal->branches;
  if (plan->rule->finish != NULL) {
    plan->rule->finish(worker, &plan->problem, all, stump);
  }
  SEXP written = write_tree(stump);
  release(worker, zeros);
  tree_release(worker, stump);
  return written;
}

static Sample read_node_rows(Worker *worker, SEXP node) {
  const size_t size = (size_t)XLENGTH(field(node, "row"));
  const int *row = integers_field(worker, node, "row", size);
  uint32_t *rows = NEW(worker, uint32_t, size);
  for (size_t i = 0; i < size; i++) {
    rows[i] = (uint32_t)row[i] - 1;
  }
  return (Sample){size, rows, doubles_field(worker, node, "count", size)};
}

SEXP inspect_node(Worker *worker, SEXP arguments) {
  const Plan plan = read_plan(worker, arguments);
  const Frame *frame = plan.problem.codes->frame;
  const size_t width = (size_t)frame->width;
  const Sample all = {.size = frame->rows};
  const Sample sample = read_node_rows(worker, field(arguments, "node"));
  Search search = search_root(worker, &plan.problem, &sample);
  search.training_rows = total_count(plan.problem.response.counts, frame->rows);
  search_summarise(worker, &search);
  ballot_prepare(worker, &plan, &search);
  int *variables = NEW(worker, int, width);
  for (int variable = 0; variable < frame->width; variable++) {
    variables[variable] = variable;
  }
  const Ballot ballot = {width, variables, ZEROS(worker, Proposal, width)};
  ballot_gather(worker, &plan, &search, &ballot, true);

  const char *names[] = {"verdict", "penalty", "edges", "stumps", "chosen", ""};
  SEXP report = PROTECT(Rf_mkNamed(VECSXP, names));
  *set_integers(report, REPORT_CHOSEN, 1) =
      plan.rule->choose(&search, &ballot) + 1;
  int *verdict = set_integers(report, REPORT_VERDICT, width);
  double *penalty = set_doubles(report, REPORT_PENALTY, width);
  SEXP edges = SET_VECTOR_ELT(report, REPORT_EDGES,
                              Rf_allocVector(VECSXP, frame->width));
  SEXP stumps = SET_VECTOR_ELT(report, REPORT_STUMPS,
                               Rf_allocVector(VECSXP, frame->width));
  for (int variable = 0; variable < frame->width; variable++) {
    Proposal *proposal = &ballot.proposals[variable];
    verdict[variable] = (int)proposal->verdict + 1;
    penalty[variable] = proposal->penalty / search.total[WEIGHT];
    const Bins *bins = &plan.problem.codes->columns[variable].bins;
    if (bins->atomic) {
      set_copy(edges, variable, bins->edge, (size_t)bins->count);
    }
    if (proposal->verdict != VERDICT_ABSENT) {
      SET_VECTOR_ELT(stumps, variable,
                     write_stump(worker, &plan, &search, &all, proposal));
    }
  }
  UNPROTECT(1);
  return report;
}

// For each column of a matrix of class weights.
SEXP class_impurity(Worker *worker, SEXP arguments) {
  SEXP matrix = field(arguments, "weights");
  const size_t classes = (size_t)Rf_nrows(matrix);
  const size_t count = (size_t)Rf_ncols(matrix);
  const double *weights =
      doubles_field(worker, arguments, "weights", classes * count);
  const Criterion criterion = number_field(arguments, "entropy", 0) != 0
                                  ? CRITERION_ENTROPY
                                  : CRITERION_SQUARES;
  double *shares = NEW(worker, double, classes);
  SEXP impurity = Rf_allocVector(REALSXP, (R_xlen_t)count);
  for (size_t column = 0; column < count; column++, weights += classes) {
    const double total = total_count(weights, classes);
    for (size_t k = 0; k < classes; k++) {
      shares[k] = total > 0 ? one_or(weights, k) / total : 0;
    }
    REAL(impurity)[column] = share_impurity(criterion, shares, (int)classes);
  }
  return impurity;
}
