#include "ensemble/crossval.h"

#include <string.h>

#include "base/parallel.h"
#include "ensemble/draw.h"
#include "grow/grow.h"

// Folds are added up in order, this many at a time.
enum { FOLDS_PER_BATCH = 32 };

// From here up, threads share each fold, since folds side by side would take
// more memory than the data.
static const size_t ROWS_TO_SHARE = 750000;

typedef struct {
  const CrossValidation *design;
  Plan plan;
  // For each step, last first: a penalty typical of those that choose it.
  double *penalties;
  size_t cells; // steps times shrinkages
  size_t first_fold;
  double *results; // by fold in the batch: losses, then squares
} Trial;

// The first step of the path at which a node of this complexity is split.
static size_t step_of(const Trial *trial, double complexity) {
  const size_t steps = trial->design->path.size;
  return steps - count_below(trial->penalties, steps, complexity);
}

// Lists, for each step, the nodes that it splits: a chain from first[step]
// through next[], ending in -1.
static int *chain_splits(Worker *worker, const Trial *trial, const Tree *tree) {
  const CrossValidation *design = trial->design;
  const size_t steps = design->path.size;
  double *complexity = complexity_by_node(worker, tree, design->yardstick);
  // A fold's penalties shrink with its share of the weight, as in rpart.
  const double scale = design->stump->root->weight / tree->root->weight;
  int *first = NEW(worker, int, steps + 1 + tree->size);
  int *next = first + steps + 1;
  memset(first, -1, (steps + 1) * sizeof(int));
  for (size_t id = tree->size; id-- > 0;) {
    if (complexity[id] > 0) {
      const size_t step = step_of(trial, complexity[id] * scale);
      next[id] = first[step];
      first[step] = (int)id;
    }
  }
  release(worker, complexity);
  return first;
}

static void score_path(Worker *worker, const Trial *trial, const Tree *tree,
                       const Sample *held_out, double *results) {
  const CrossValidation *design = trial->design;
  const Problem *problem = &trial->plan.problem;
  const size_t steps = design->path.size;
  Stack arrivals = arrivals_of(worker, tree, problem->codes->frame,
                               &problem->response, held_out);
  int *first = chain_splits(worker, trial, tree);
  const int *next = first + steps + 1;
  for (size_t s = 0; s < design->shrink_count; s++) {
    double *values = tree_shrunk_values(worker, tree, design->shrinks[s]);
    Scorer scorer = scorer_make(worker, tree, values, design->yardstick,
                                &problem->response, &arrivals);
    scorer_enter(&scorer, tree->root, 1);
    for (size_t step = 0; step < steps; step++) {
      for (int id = first[step]; id >= 0; id = next[id]) {
        scorer_split(&scorer, tree->nodes[id], 1);
      }
      results[s * steps + step] = scorer_loss(&scorer);
      results[trial->cells + s * steps + step] = scorer_square(&scorer);
    }
    scorer_release(worker, &scorer);
    release(worker, values);
  }
  release(worker, first);
  release(worker, arrivals.items);
}

static void run_fold(Worker *worker, size_t place, void *data) {
  const Trial *trial = data;
  const CrossValidation *design = trial->design;
  const double *counts = trial->plan.problem.response.counts;
  const size_t rows = trial->plan.problem.codes->frame->rows;
  const size_t fold = trial->first_fold + place;
  double *copies = NEW(worker, double, rows);
  for (size_t row = 0; row < rows; row++) {
    copies[row] =
        folds_held_out(&design->folds, row, one_or(counts, row), (int)fold);
  }
  Sample held_out = sample_of_copies(worker, copies, rows);
  for (size_t row = 0; row < rows; row++) {
    copies[row] = one_or(counts, row) - copies[row];
  }
  Sample kept = sample_of_copies(worker, copies, rows);
  release(worker, copies);
  Tree *tree = grow_tree(worker, &trial->plan, &kept,
                         random_stream(design->random, fold));
  score_path(worker, trial, tree, &held_out,
             trial->results + place * 2 * trial->cells);
  tree_release(worker, tree);
  sample_release(worker, &kept);
  sample_release(worker, &held_out);
}

static double root_loss(Worker *worker, const CrossValidation *design) {
  const Problem *problem = &design->plan->problem;
  const Frame *frame = problem->codes->frame;
  const Tree *stump = design->stump;
  const Sample all = sample_of_all(&problem->response, frame->rows);
  Stack arrivals = arrivals_of(worker, stump, frame, &problem->response, &all);
  Scorer scorer = scorer_make(worker, stump, stump->root->value,
                              design->yardstick, &problem->response, &arrivals);
  scorer_enter(&scorer, stump->root, 1);
  const double loss = scorer_loss(&scorer);
  scorer_release(worker, &scorer);
  release(worker, arrivals.items);
  return loss;
}

void cross_validate(Worker *worker, const CrossValidation *design, double *loss,
                    double *standard_error) {
  const Path *path = &design->path;
  const size_t folds = (size_t)design->folds.count;
  const size_t cells = path->size * design->shrink_count;
  Trial trial = {.design = design,
                 .plan = *design->plan,
                 .penalties = NEW(worker, double, path->size),
                 .cells = cells,
                 .results = NEW(worker, double,
                                min_size(folds, FOLDS_PER_BATCH) * 2 * cells)};
  trial.plan.on_leaf = NULL;
  for (size_t step = 0; step < path->size; step++) {
    trial.penalties[path->size - 1 - step] =
        step == 0 ? INFINITY
                  : sqrt(path->penalty[step]) * sqrt(path->penalty[step - 1]);
  }
  double *squares = memset(standard_error, 0, cells * sizeof(double));
  memset(loss, 0, cells * sizeof(double));
  const size_t rows = trial.plan.problem.codes->frame->rows;
  const size_t work =
      rows >= ROWS_TO_SHARE ? 0 : 8 * rows * trial.plan.max_features;
  for (; trial.first_fold < folds; trial.first_fold += FOLDS_PER_BATCH) {
    const size_t batch = min_size(FOLDS_PER_BATCH, folds - trial.first_fold);
    parallel_for(worker, batch, batch * work, run_fold, &trial);
    for (size_t place = 0; place < batch; place++) {
      stats_add(loss, trial.results + place * 2 * cells, cells);
      stats_add(squares, trial.results + (place * 2 + 1) * cells, cells);
    }
  }
  const double weight = design->stump->root->weight;
  const double root = root_loss(worker, design);
  const double scale = root > 0 ? 1 / root : 1;
  for (size_t cell = 0; cell < cells; cell++) {
    const double spread = squares[cell] - loss[cell] / weight * loss[cell];
    standard_error[cell] = sqrt(larger(spread, 0)) * scale;
    loss[cell] = larger(loss[cell], 0) * scale;
  }
  release(worker, trial.penalties);
  release(worker, trial.results);
}
