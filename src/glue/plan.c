#include "glue/plan.h"

#include "data/impute.h"

// In the order of `algorithms` in R/algorithms.R.
static const Rule *const RULES[] = {&RULE_CART, &RULE_C45, &RULE_ID3,
                                    &RULE_CHAID};

static bool flag_field(SEXP list, const char *name) {
  return number_field(list, name, 0) != 0;
}

static int choice_field(SEXP list, const char *name) {
  return (int)number_field(list, name, 1) - 1;
}

// Surrogates and medians need every predictor's cases in order.
static SearchPath path_of(const Plan *plan, SearchPath forced) {
  if (plan->rule->path != PATH_ANY) {
    return plan->rule->path;
  }
  const bool needs_order =
      plan->problem.missing == MISSING_SURROGATE ||
      plan->problem.objective.criterion == CRITERION_ABSOLUTE;
  return needs_order ? PATH_SORTED : forced;
}

static Problem read_problem(Worker *worker, SEXP list, SEXP data,
                            const Rule *rule) {
  const Frame *frame = read_frame(worker, field(list, "predictors"), data);
  const size_t width = (size_t)frame->width;
  const int classes = (int)number_field(list, "classes", 0);
  SEXP options = field(list, "options");
  Problem problem = {
      .response = read_response(worker, data, classes, frame->rows),
      .missing = (MissingMethod)choice_field(list, "missing"),
      .min_leaf = number_field(list, "min_leaf", 1),
      .monotone = integers_field(worker, list, "monotone", width),
      .linear = integers_field(worker, list, "linear", width),
      .fills = doubles_field(worker, list, "fills", width),
      .needs_split_info = flag_field(list, "by_ratio"),
      .charges_levels = flag_field(list, "charges_levels"),
      .chaid = {number_field(options, "alpha_merge", 0),
                number_field(options, "alpha_split", 0),
                flag_field(options, "exhaustive"),
                flag_field(list, "likelihood_ratio")}};
  const double bins = number_field(list, "bins", INFINITY);
  if (problem.fills != NULL) {
    frame = impute_frame(worker, frame, problem.fills);
  }
  Codes *codes = NEW(worker, Codes, 1);
  *codes = codes_make(worker, frame, &problem.response,
                      bins > MOST_BINS ? 0 : (int)bins, rule->tests);
  problem.codes = codes;

  const bool weighted = problem.response.weights != NULL;
  const bool newton = flag_field(list, "newton");
  problem.objective = objective_make(
      (Criterion)choice_field(list, "criterion"), newton ? 0 : classes,
      weighted || (newton && classes > 0), rule->tests, bins > MOST_BINS);
  problem.objective.newton = newton;
  problem.objective.l2 = number_field(list, "l2", 0);
  if (!weighted) {
    const double copies = total_count(problem.response.counts, frame->rows);
    objective_tabulate_logs(
        worker, &problem.objective,
        ceil(copies * larger(number_field(list, "sample_size", 1), 1)));
  }
  return problem;
}

Plan read_plan(Worker *worker, SEXP arguments) {
  SEXP list = field(arguments, "plan");
  const Rule *rule = RULES[choice_field(list, "algorithm")];
  Plan plan = {.problem =
                   read_problem(worker, list, field(arguments, "data"), rule),
               .rule = rule,
               .max_depth = number_field(list, "max_depth", INFINITY),
               .max_leaves = number_field(list, "max_leaves", INFINITY),
               .min_split = number_field(list, "min_split", 2),
               .min_gain = number_field(list, "min_gain", 0),
               .draws_again = flag_field(list, "draws_again")};
  const double width = plan.problem.codes->frame->width;
  plan.max_features = (size_t)larger(
      smaller(number_field(list, "max_features", width), width), 1);
  plan.path = path_of(&plan, (SearchPath)choice_field(list, "path"));
  return plan;
}

Random read_seed(SEXP list) {
  return (Random){(uint64_t)(int64_t)number_field(list, "seed", 0)};
}
