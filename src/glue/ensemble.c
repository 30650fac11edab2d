// Grows forests and boosted models.
#include "ensemble/boost.h"
#include "ensemble/forest.h"
#include "glue/entries.h"
#include "glue/plan.h"
#include "glue/trees.h"

static Bagging read_bagging(Worker *worker, SEXP list, const Response *response,
                            size_t rows) {
  return bagging_make(worker, response->counts, rows,
                      number_field(list, "sample_size", 1),
                      number_field(list, "replace", 0) != 0);
}

typedef struct {
  SEXP trees;
  size_t first;
  // A forest's importance, by predictor and block of trees.
  double *importance;
  size_t width, block;
} Store;

static void store_tree(Worker *worker, size_t index, const Member *member,
                       void *data) {
  (void)worker;
  const Store *store = data;
  const size_t place = index - store->first;
  SET_VECTOR_ELT(store->trees, (R_xlen_t)place, write_member(member));
  if (store->importance != NULL) {
    stats_add(store->importance + place / store->block * store->width,
              member->gains, store->width);
  }
}

SEXP fit_forest(Worker *worker, SEXP arguments) {
  SEXP list = field(arguments, "plan");
  const Plan plan = read_plan(worker, arguments);
  const Frame *frame = plan.problem.codes->frame;
  const Bagging bagging =
      read_bagging(worker, list, &plan.problem.response, frame->rows);
  const size_t count = (size_t)number_field(arguments, "count", 1);
  worker->context->progress_goal = (double)count * (double)bagging.draws;
  const char *names[] = {"trees", "importance", ""};
  SEXP forest = PROTECT(Rf_mkNamed(VECSXP, names));
  Store store = {.trees = SET_VECTOR_ELT(
                     forest, 0, Rf_allocVector(VECSXP, (R_xlen_t)count)),
                 .first = (size_t)number_field(arguments, "first", 0),
                 .width = (size_t)frame->width,
                 .block = (size_t)number_field(arguments, "block", 1)};
  store.importance = REAL(SET_VECTOR_ELT(
      forest, 1, zero_matrix(store.width, blocks_of(count, store.block))));
  forest_grow(worker, &plan, &bagging, read_seed(list), store.first, count,
              (Harvest){store_tree, &store});
  UNPROTECT(1);
  return forest;
}

typedef struct {
  OutOfBag out;
  double *errors;
} Bagged;

static void add_batch(Worker *worker, Tree *const *trees, size_t count,
                      size_t first, void *data) {
  Bagged *bagged = data;
  out_of_bag_add(worker, &bagged->out, trees, count, first,
                 bagged->errors + first);
}

SEXP out_of_bag(Worker *worker, SEXP arguments) {
  SEXP bags = field(arguments, "bags");
  const Model model = read_model(worker, arguments);
  const size_t rows = model.mould.frame->rows;
  const size_t width = (size_t)model.mould.width;
  const char *names[] = {"value", "error", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  Bagged bagged = {
      .out = {.frame = model.mould.frame,
              .response = read_response(worker, field(arguments, "data"),
                                        model.classes, rows),
              .random = read_seed(bags),
              .costs = model.costs},
      .errors = set_doubles(result, 1, model.count)};
  OutOfBag *out = &bagged.out;
  out->bagging = read_bagging(worker, bags, &out->response, rows);
  out_of_bag_begin(worker, out, model.mould.width);
  visit_trees(worker, &model, add_batch, &bagged);
  double *value = REAL(SET_VECTOR_ELT(result, 0, zero_matrix(rows, width)));
  for (size_t row = 0; row < rows; row++) {
    for (size_t k = 0; k < width; k++) {
      value[k * rows + row] = out->trees[row] > 0
                                  ? out->sums[row * width + k] / out->trees[row]
                                  : NA_REAL;
    }
  }
  UNPROTECT(1);
  return result;
}

SEXP fit_boost(Worker *worker, SEXP arguments) {
  SEXP list = field(arguments, "plan");
  SEXP validation = field(arguments, "validation");
  const Plan plan = read_plan(worker, arguments);
  const Frame *frame = plan.problem.codes->frame;
  const Response *response = &plan.problem.response;
  const Bagging bagging = read_bagging(worker, list, response, frame->rows);
  Boosting boosting = {
      .plan = &plan,
      .response = *response,
      .loss = (Loss)(number_field(arguments, "loss", 1) - 1),
      .learn_rate = number_field(arguments, "learn_rate", 1),
      .bagging = bagging.draws < bagging.copies ? &bagging : NULL,
      .random = read_seed(list),
      .rounds = (size_t)number_field(arguments, "rounds", 1),
      .patience = (size_t)number_field(arguments, "patience", 1)};
  if (validation != R_NilValue) {
    boosting.validation =
        read_frame(worker, field(list, "predictors"), validation);
    boosting.validation_response = read_response(
        worker, validation, response->classes, boosting.validation->rows);
  }
  const size_t outputs = loss_outputs(boosting.loss, response->classes);
  const size_t most = boosting.rounds * outputs;
  worker->context->progress_goal = (double)most * (double)bagging.draws;
  const char *names[] = {"trees",      "base",       "train",   "validation",
                         "importance", "best_round", "margins", ""};
  SEXP model = PROTECT(Rf_mkNamed(VECSXP, names));
  Store store = {.trees = SET_VECTOR_ELT(
                     model, 0, Rf_allocVector(VECSXP, (R_xlen_t)most))};
  const Boosted boosted =
      boost_grow(worker, &boosting, (Harvest){store_tree, &store});
  set_copy(model, 1, boosted.base, outputs);
  set_copy(model, 2, boosted.training_loss, boosted.rounds);
  set_copy(model, 3, boosted.validation_loss, boosted.rounds);
  set_copy(model, 4, boosted.importance, (size_t)frame->width);
  *set_integers(model, 5, 1) = (int)boosted.best_round;
  set_copy(model, 6, boosted.margins, outputs * frame->rows);
  UNPROTECT(1);
  return model;
}
