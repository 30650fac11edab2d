// A tree fitted to the Newton steps, weighted by the hessians, is the usual
// second-order tree: its gain is G^2 / (H + l2) and its leaves -G / (H + l2).
#include "ensemble/boost.h"

#include <string.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "grow/grow.h"
#include "model/predict.h"

enum { ROWS_PER_BLOCK = 1 << 15 };

// About the bytes that each tree takes and frees while it grows.
static const size_t SCRATCH_PER_ROW = 96;

// A smaller fall in the validation loss, relatively, is no gain.
static const double LEAST_GAIN = 1e-9;

typedef struct {
  const Boosting *boosting;
  Standing standing;
  Sample sample;
  Random random;
  Tree **trees; // by output
} Round;

// A leaf's step, and the rows that take it, ascending.
typedef struct {
  double step;
  uint32_t *rows;
  size_t size;
} Move;

typedef struct {
  const Round *round;
  double *margins; // of one output
  Stack *moves;    // by worker
} Update;

// Signs say where to split, but only the residuals say how far to step.
static double median_residual(Worker *worker, const Update *update,
                              const Cases *cases) {
  const double *y = update->round->boosting->response.numbers;
  Ranked *items = NEW(worker, Ranked, cases->size);
  for (uint32_t i = 0; i < cases->size; i++) {
    items[i] = (Ranked){y[cases->row[i]] - update->margins[cases->row[i]], i};
  }
  const double median =
      weighted_median(worker, items, cases->size, case_weights(cases));
  release(worker, items);
  return median;
}

static void take_step(Worker *worker, Node *leaf, const Search *search,
                      void *data) {
  const Update *update = data;
  const Boosting *boosting = update->round->boosting;
  const Cases cases = search->cases;
  const double step =
      boosting->learn_rate * (boosting->loss == LOSS_ABSOLUTE
                                  ? median_residual(worker, update, &cases)
                                  : leaf->value[0]);
  leaf->value[0] = step;
  // A leaf's weight is its rows', not its hessians'.
  const double *weights = boosting->response.weights;
  leaf->weight = weights == NULL ? leaf->n : 0;
  for (size_t i = 0; weights != NULL && i < cases.size; i++) {
    leaf->weight += weights[cases.row[i]] * one_or(cases.count, i);
  }
  if (boosting->bagging != NULL) {
    return;
  }
  const Move move = {step, NEW(worker, uint32_t, cases.size), cases.size};
  memcpy(move.rows, cases.row, cases.size * sizeof(uint32_t));
  PUSH(worker, &update->moves[worker->id], Move) = move;
}

static size_t rows_before(const Move *move, size_t row) {
  size_t low = 0;
  for (size_t high = move->size; low < high;) {
    const size_t middle = (low + high) / 2;
    low = move->rows[middle] < row ? middle + 1 : low;
    high = move->rows[middle] < row ? high : middle;
  }
  return low;
}

// Leaves' rows interleave, so a block of margins takes all its steps at once.
static void move_block(Worker *worker, size_t block, void *data) {
  const Update *update = data;
  double *margins = update->margins;
  for (int id = 0; id < worker->context->threads; id++) {
    for (size_t m = 0; m < update->moves[id].size; m++) {
      const Move move = ((const Move *)update->moves[id].items)[m];
      const size_t end = rows_before(&move, (block + 1) * ROWS_PER_BLOCK);
      for (size_t i = rows_before(&move, block * ROWS_PER_BLOCK); i < end;
           i++) {
        margins[move.rows[i]] += move.step;
      }
    }
  }
  worker_tick(worker, ROWS_PER_BLOCK);
}

static void make_moves(Worker *worker, Update *update) {
  const size_t rows = update->round->standing.rows;
  parallel_for(worker, blocks_of(rows, ROWS_PER_BLOCK), rows, move_block,
               update);
  for (int id = 0; id < worker->context->threads; id++) {
    Stack *moves = &update->moves[id];
    while (moves->size > 0) {
      release(worker, POP(moves, Move).rows);
    }
    release(worker, moves->items);
  }
  release(worker, update->moves);
}

static void grow_output(Worker *worker, size_t output, void *data) {
  const Round *round = data;
  const Standing *standing = &round->standing;
  const size_t start = output * standing->rows;
  Update update = {round, standing->margins + start,
                   ZEROS(worker, Stack, worker->context->threads)};
  Plan plan = *round->boosting->plan;
  plan.problem.response =
      (Response){.numbers = standing->steps + start,
                 .weights = standing->hessians != NULL
                                ? standing->hessians + start
                                : round->boosting->response.weights};
  plan.on_leaf = take_step;
  plan.leaf_data = &update;
  round->trees[output] = grow_tree(worker, &plan, &round->sample,
                                   random_stream(round->random, output + 1));
  make_moves(worker, &update);
}

static void grow_round(Worker *worker, Round *round, size_t number) {
  const Boosting *boosting = round->boosting;
  const Standing *standing = &round->standing;
  round->random = random_stream(boosting->random, number);
  round->sample = boosting->bagging == NULL
                      ? sample_of_all(&boosting->response, standing->rows)
                      : bagging_sample(worker, boosting->bagging,
                                       random_stream(round->random, 0));
  parallel_for(worker, standing->outputs,
               4 * standing->outputs * (standing->rows + 1024) *
                   boosting->plan->max_features,
               grow_output, round);
  if (boosting->bagging != NULL) {
    sample_release(worker, &round->sample);
    predict_add(worker, round->trees, standing->outputs, 0, standing->outputs,
                boosting->plan->problem.codes->frame, standing->margins);
  }
}

static Standing start_at(Worker *worker, Loss loss, const Response *response,
                         size_t rows, const double *base) {
  Standing standing = {.loss = loss,
                       .rows = rows,
                       .outputs = loss_outputs(loss, response->classes),
                       .response = response};
  standing.margins = NEW(worker, double, standing.outputs *rows);
  for (size_t at = 0; at < standing.outputs * rows; at++) {
    standing.margins[at] = base[at / rows];
  }
  return standing;
}

Boosted boost_grow(Worker *worker, const Boosting *boosting, Harvest harvest) {
  const Frame *frame = boosting->plan->problem.codes->frame;
  const Response *response = &boosting->response;
  const size_t outputs = loss_outputs(boosting->loss, response->classes);
  Boosted result = {.base = NEW(worker, double, outputs),
                    .training_loss = NEW(worker, double, boosting->rounds),
                    .validation_loss = NEW(worker, double, boosting->rounds),
                    .importance = ZEROS(worker, double, frame->width)};
  loss_base(worker, boosting->loss, response, frame->rows, result.base);
  Round round = {.boosting = boosting,
                 .standing = start_at(worker, boosting->loss, response,
                                      frame->rows, result.base),
                 .trees = NEW(worker, Tree *, outputs)};
  round.standing.steps = NEW(worker, double, outputs * frame->rows);
  if (response->classes > 0) {
    round.standing.hessians = NEW(worker, double, outputs * frame->rows);
  }
  result.margins = round.standing.margins;
  Standing held_out = {0};
  if (boosting->validation != NULL) {
    held_out = start_at(worker, boosting->loss, &boosting->validation_response,
                        boosting->validation->rows, result.base);
  }
  double *importance = ZEROS(worker, double, frame->width);
  double least = INFINITY;
  worker->context->reused_bytes = SCRATCH_PER_ROW * frame->rows;
  loss_assess(worker, &round.standing);
  while (result.rounds < boosting->rounds &&
         result.rounds < result.best_round + boosting->patience) {
    const size_t number = result.rounds++;
    grow_round(worker, &round, number);
    result.training_loss[number] = loss_assess(worker, &round.standing);
    double loss = NAN;
    if (boosting->validation != NULL) {
      predict_add(worker, round.trees, outputs, 0, outputs,
                  boosting->validation, held_out.margins);
      loss = loss_assess(worker, &held_out);
    }
    result.validation_loss[number] = loss;
    for (size_t output = 0; output < outputs; output++) {
      Member member = member_of(worker, round.trees[output], frame->width);
      stats_add(importance, member.gains, (size_t)frame->width);
      harvest.take(worker, number * outputs + output, &member, harvest.data);
      member_release(worker, &member);
    }
    if (!(loss >= least * (1 - LEAST_GAIN))) {
      least = loss;
      result.best_round = result.rounds;
      memcpy(result.importance, importance,
             (size_t)frame->width * sizeof(double));
    }
  }
  return result;
}
