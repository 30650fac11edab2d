#include "ensemble/forest.h"

#include "base/parallel.h"
#include "grow/grow.h"
#include "model/predict.h"

// A batch has at least this many trees for each thread, so that little time is
// lost waiting for the last, and more if they are small.
enum { LEAST_BATCH = 4, MOST_BATCH = 64, ROWS_PER_BATCH = 1 << 21 };
enum { ROWS_PER_BLOCK = 4096 };

static Random bag_stream(Random random, size_t tree) {
  return random_stream(random, 2 * tree);
}

typedef struct {
  const Plan *plan;
  const Bagging *bagging;
  Random random;
  size_t first;
  Member *members;
} Batch;

static void grow_member(Worker *worker, size_t place, void *data) {
  const Batch *batch = data;
  const size_t index = batch->first + place;
  Sample bag =
      bagging_sample(worker, batch->bagging, bag_stream(batch->random, index));
  Tree *tree = grow_tree(worker, batch->plan, &bag,
                         random_stream(batch->random, 2 * index + 1));
  sample_release(worker, &bag);
  batch->members[place] =
      member_of(worker, tree, batch->plan->problem.codes->frame->width);
}

void forest_grow(Worker *worker, const Plan *plan, const Bagging *bagging,
                 Random random, size_t first, size_t count, Harvest harvest) {
  const size_t most =
      (size_t)worker->context->threads *
      min_size(max_size(ROWS_PER_BATCH / bagging->rows, LEAST_BATCH),
               MOST_BATCH);
  Batch batch = {plan, bagging, random, first, NEW(worker, Member, most)};
  for (; batch.first < first + count; batch.first += most) {
    const size_t size = min_size(most, first + count - batch.first);
    parallel_for(worker, size, 32 * size * bagging->rows * plan->max_features,
                 grow_member, &batch);
    for (size_t place = 0; place < size; place++) {
      harvest.take(worker, batch.first + place, &batch.members[place],
                   harvest.data);
      member_release(worker, &batch.members[place]);
    }
  }
  release(worker, batch.members);
}

void out_of_bag_begin(Worker *worker, OutOfBag *out, int width) {
  const size_t rows = out->frame->rows;
  out->sums = ZEROS(worker, double, rows *(size_t)width);
  out->trees = ZEROS(worker, double, rows);
  out->miss = ZEROS(worker, double, rows);
}

// One tree's predictions for the rows that it did not draw.
typedef struct {
  uint32_t *rows; // ascending
  const double **values;
  double *shares; // NULL: 1 each
  size_t *block_start;
} LeftOut;

typedef struct {
  OutOfBag *out;
  Tree *const *trees;
  size_t count, first;
  LeftOut *left_out; // by tree
  double *changes;   // by block, then tree: to the loss, and to the weight
} Round;

static void walk_left_out(Worker *worker, size_t place, void *data) {
  const Round *round = data;
  const OutOfBag *out = round->out;
  const Tree *tree = round->trees[place];
  const size_t rows = out->frame->rows;
  const size_t blocks = blocks_of(rows, ROWS_PER_BLOCK);
  double *shares = bagging_left_out(
      worker, &out->bagging, bag_stream(out->random, round->first + place));
  LeftOut left = {.rows = NEW(worker, uint32_t, rows),
                  .block_start = ZEROS(worker, size_t, blocks + 1)};
  size_t count = 0;
  for (size_t block = 0; block < blocks; block++) {
    const size_t end = min_size((block + 1) * ROWS_PER_BLOCK, rows);
    for (size_t row = block * ROWS_PER_BLOCK; row < end; row++) {
      left.rows[count] = (uint32_t)row;
      shares[count] = shares[row];
      count += shares[row] > 0;
    }
    left.block_start[block + 1] = count;
  }
  int *leaves = NEW(worker, int, count);
  predict_leaves(worker, tree, out->frame,
                 &(Sample){.size = count, .rows = left.rows}, leaves);
  left.values = NEW(worker, const double *, count);
  for (size_t i = 0; i < count; i++) {
    left.values[i] = tree->nodes[leaves[i]]->value;
  }
  if (out->response.counts != NULL) {
    left.shares = shares;
  } else {
    release(worker, shares);
  }
  round->left_out[place] = left;
  release(worker, leaves);
}

// Returns the row's loss with the leaf added.
static double add_leaf(const OutOfBag *out, size_t row, const double *value,
                       int width, double share) {
  double *sums = out->sums + row * (size_t)width;
  for (int k = 0; k < width; k++) {
    sums[k] += share * value[k];
  }
  out->trees[row] += share;
  if (out->response.classes > 0) {
    return decide_class(sums, 1, width, out->costs) + 1 !=
           out->response.labels[row];
  }
  const double error = sums[0] / out->trees[row] - out->response.numbers[row];
  return error * error;
}

static void add_block(Worker *worker, size_t block, void *data) {
  const Round *round = data;
  const OutOfBag *out = round->out;
  const int width = round->trees[0]->width;
  for (size_t place = 0; place < round->count; place++) {
    const LeftOut left = round->left_out[place];
    const size_t start = left.block_start[block];
    const size_t end = left.block_start[block + 1];
    Double2 change = {0};
    for (size_t i = start; i < end; i++) {
      __builtin_prefetch(left.values[min_size(i + 8, end - 1)]);
      const size_t row = left.rows[i];
      const bool is_new = out->trees[row] == 0;
      const double miss =
          add_leaf(out, row, left.values[i], width, one_or(left.shares, i));
      change += row_weight(&out->response, row) *
                (Double2){miss - out->miss[row], is_new};
      out->miss[row] = miss;
    }
    AT2(round->changes + 2 * (block * round->count + place)) = change;
    worker_tick(worker, (end - start) * (size_t)width);
  }
}

void out_of_bag_add(Worker *worker, OutOfBag *out, Tree *const *trees,
                    size_t count, size_t first, double *errors) {
  const size_t rows = out->frame->rows;
  const size_t blocks = blocks_of(rows, ROWS_PER_BLOCK);
  Round round = {.out = out,
                 .trees = trees,
                 .count = count,
                 .first = first,
                 .left_out = NEW(worker, LeftOut, count),
                 .changes = NEW(worker, double, 2 * blocks * count)};
  parallel_for(worker, count, 16 * count * rows, walk_left_out, &round);
  parallel_for(worker, blocks, 4 * count * rows, add_block, &round);
  for (size_t place = 0; place < count; place++) {
    for (size_t block = 0; block < blocks; block++) {
      out->loss += round.changes[2 * (block * count + place)];
      out->weight += round.changes[2 * (block * count + place) + 1];
    }
    errors[place] = out->weight > 0 ? larger(out->loss, 0) / out->weight : NAN;
    release(worker, round.left_out[place].rows);
    release(worker, (void *)round.left_out[place].values);
    release(worker, round.left_out[place].shares);
    release(worker, round.left_out[place].block_start);
  }
  release(worker, round.left_out);
  release(worker, round.changes);
}
