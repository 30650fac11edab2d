// Grows one tree, and finds the fills and folds that it needs.
#include "data/impute.h"
#include "ensemble/crossval.h"
#include "ensemble/draw.h"
#include "glue/entries.h"
#include "glue/plan.h"
#include "glue/prune.h"
#include "grow/grow.h"

enum { FIT_GROWN, FIT_LEAVES, FIT_PATH, FIT_RAISED };

// Leaves are numbered as they are finished, since their ids come later.
typedef struct {
  int *leaf; // by row
  const Node **leaves;
  atomic_size_t count;
} Homes;

static void note_homes(Worker *worker, Node *leaf, const Search *search,
                       void *data) {
  (void)worker;
  Homes *homes = data;
  const int number = (int)homes->count++;
  homes->leaves[number] = leaf;
  const Cases cases = search->cases;
  for (size_t i = 0; i < cases.size; i++) {
    homes->leaf[cases.row[i]] = number;
  }
}

// Where growth's own routing is final, it says where each row ends.
static bool growth_places_rows(const Plan *plan) {
  return plan->rule->finish == NULL &&
         (plan->problem.missing == MISSING_LEARN ||
          plan->problem.missing == MISSING_IMPUTE);
}

static Tree *grow_and_place(Worker *worker, Plan plan, Random random,
                            SEXP fit) {
  const size_t rows = plan.problem.codes->frame->rows;
  const Sample all = sample_of_all(&plan.problem.response, rows);
  if (!growth_places_rows(&plan)) {
    return grow_tree(worker, &plan, &all, random);
  }
  Homes homes = {.leaf = set_integers(fit, FIT_LEAVES, rows),
                 .leaves = NEW(worker, const Node *, rows)};
  plan.on_leaf = note_homes;
  plan.leaf_data = &homes;
  Tree *tree = grow_tree(worker, &plan, &all, random);
  int *ids = NEW(worker, int, homes.count);
  for (size_t number = 0; number < homes.count; number++) {
    ids[number] = homes.leaves[number]->id + 1;
  }
  for (size_t row = 0; row < rows; row++) {
    homes.leaf[row] = ids[homes.leaf[row]];
  }
  release(worker, ids);
  release(worker, (void *)homes.leaves);
  return tree;
}

// Releases the tree, whose memory the folds can use.
static SEXP validated_path(Worker *worker, const Plan *plan, Tree *tree,
                           SEXP pruning, Random random) {
  const Response *response = &plan->problem.response;
  const size_t rows = plan->problem.codes->frame->rows;
  const size_t shrinks = (size_t)XLENGTH(field(pruning, "shrink"));
  CrossValidation design = {
      .plan = plan,
      .stump = tree_stump(worker, tree),
      .folds = {.count = (int)number_field(pruning, "folds", 0),
                .ids = integers_field(worker, pruning, "fold_ids", rows)},
      .yardstick = read_yardstick(worker, pruning, response->classes),
      .shrinks = doubles_field(worker, pruning, "shrink", shrinks),
      .shrink_count = shrinks,
      .random = random_stream(random, UINT32_MAX)};
  if (design.folds.ids == NULL) {
    design.folds = folds_stratified(worker, response, rows, design.folds.count,
                                    0, read_seed(pruning));
  }
  double *complexity = complexity_by_node(worker, tree, design.yardstick);
  design.path = complexity_path(worker, tree, design.yardstick, complexity);
  release(worker, complexity);
  tree_release(worker, tree);
  SEXP path = PROTECT(write_path(design.path));
  const size_t cells = design.path.size * shrinks;
  double *loss = set_doubles(path, PATH_CV, cells);
  cross_validate(worker, &design, loss, set_doubles(path, PATH_CV_SE, cells));
  UNPROTECT(1);
  return path;
}

SEXP fit_tree(Worker *worker, SEXP arguments) {
  SEXP pruning = field(arguments, "pruning");
  const Plan plan = read_plan(worker, arguments);
  const Problem *problem = &plan.problem;
  const Frame *frame = problem->codes->frame;
  const Random random = read_seed(field(arguments, "plan"));
  const double folds = number_field(pruning, "folds", 1);
  worker->context->progress_goal =
      folds * total_count(problem->response.counts, frame->rows);
  const char *names[] = {"grown", "leaves", "path", "raised", ""};
  SEXP fit = PROTECT(Rf_mkNamed(VECSXP, names));
  Tree *tree = grow_and_place(worker, plan, random, fit);
  SET_VECTOR_ELT(fit, FIT_GROWN, write_tree(tree));
  if (folds > 1) {
    SET_VECTOR_ELT(fit, FIT_PATH,
                   validated_path(worker, &plan, tree, pruning, random));
  } else if (number_field(pruning, "raise", 0) != 0) {
    prune_with_raising(worker, tree, read_pessimism(pruning), frame,
                       &problem->response);
    SET_VECTOR_ELT(fit, FIT_RAISED, write_tree(tree));
  }
  UNPROTECT(1);
  return fit;
}

SEXP held_out_counts(Worker *worker, SEXP arguments) {
  const size_t rows = (size_t)XLENGTH(field(arguments, "y"));
  const int count = (int)number_field(arguments, "folds", 2);
  const Response response = read_response(
      worker, arguments, (int)number_field(arguments, "classes", 0), rows);
  const Folds folds = folds_stratified(
      worker, &response, rows, count,
      (size_t)number_field(arguments, "wanted", 0), read_seed(arguments));
  SEXP matrix = Rf_allocMatrix(INTSXP, (int)rows, count);
  int *copies = INTEGER(matrix);
  for (int fold = 0; fold < count; fold++) {
    for (size_t row = 0; row < rows; row++) {
      *copies++ =
          (int)folds_held_out(&folds, row, one_or(response.counts, row), fold);
    }
  }
  return matrix;
}

SEXP find_fills(Worker *worker, SEXP arguments) {
  SEXP data = field(arguments, "data");
  const Frame *frame = read_frame(worker, field(arguments, "predictors"), data);
  const Response response = read_response(
      worker, data, (int)number_field(arguments, "classes", 0), frame->rows);
  SEXP fills = PROTECT(Rf_allocVector(REALSXP, frame->width));
  impute_find_fills(worker, frame, &response, REAL(fills));
  UNPROTECT(1);
  return fills;
}
