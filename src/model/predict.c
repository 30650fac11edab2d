#include "model/predict.h"

#include "base/parallel.h"
#include "model/route.h"
#include "model/walk.h"

// Compiling pays once the rows take a step for every this many nodes.
enum { NODES_PER_ROW = 16, FEW_ROWS = 8, BLOCKS_PER_TASK = 8 };

typedef struct {
  const Tree *const *trees;
  size_t count, first, groups;
  Layout layout;
  Walk *walks;
  int *leaf_ids;
  double *sums;
} Prediction;

static void compile_tree(Worker *worker, size_t t, void *data) {
  Prediction *job = data;
  const Tree *tree = job->trees[t];
  const size_t rows = job->layout.rows.size;
  job->walks[t] = rows > FEW_ROWS + tree->size / NODES_PER_ROW
                      ? walk_compile(worker, tree, &job->layout)
                      : (Walk){.tree = tree};
}

INLINE void add_value(const Prediction *job, double *sums, size_t row,
                      const double *value, int width, double share) {
  const size_t rows = job->layout.rows.size;
  for (int k = 0; k < width; k++) {
    sums[(size_t)k * rows + row] += share * value[k];
  }
}

static void by_router(Worker *worker, const Prediction *job, const Tree *tree,
                      size_t start, size_t end, double *sums) {
  Stack visits = {0};
  for (size_t row = start; row < end; row++) {

    visits.size = 0;
    route_row(worker, tree, job->layout.frame,
              sample_row(&job->layout.rows, row), false, &visits);
    double largest = 0;
    for (size_t i = 0; i < visits.size; i++) {
      const Visit *visit = (const Visit *)visits.items + i;
      if (sums != NULL) {
        add_value(job, sums, row, visit->node->value, tree->width,
                  visit->share);
      } else if (visit->share > largest) {
        largest = visit->share;
        job->leaf_ids[row] = visit->node->id;
      }
    }
  }
  release(worker, visits.items);
}

static void by_walk(const Prediction *job, const Walk *walk, const Sheet *sheet,
                    double *sums) {
  const int width = walk->tree->width;
  uint32_t ends[SHEET_ROWS];
  walk_rows(walk, sheet, ends);
  if (sums != NULL && !walk->has_dead_ends) {
    const Operand *operands = walk->operands;
    double *own = sums + sheet->start;
    const size_t singles = width == 1 ? sheet->rows : 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < singles; i++) {
      own[i] += operands[ends[i]].number;
    }
    for (size_t i = 0; width > 1 && i < sheet->rows; i++) {
      add_value(job, sums, sheet->start + i, walk->operands[ends[i]].value,
                width, 1);
    }
    return;
  }
  for (size_t i = 0; i < sheet->rows; i++) {
    const size_t row = sheet->start + i;
    const Node *leaf = walk->nodes[ends[i]];
    if (walk->has_dead_ends) {
      leaf = route_whole(leaf, job->layout.frame,
                         sample_row(&job->layout.rows, row));
    }
    if (sums != NULL) {
      add_value(job, sums, row, leaf->value, width, 1);
    } else {
      job->leaf_ids[row] = leaf->id;
    }
  }
}

static void predict_block(Worker *worker, const Prediction *job, size_t start) {
  const size_t rows = job->layout.rows.size;
  Sheet sheet = {0};
  for (size_t t = 0; t < job->count; t++) {
    const Walk *walk = &job->walks[t];
    const size_t column =
        (job->first + t) % job->groups * (size_t)walk->tree->width;
    double *sums = job->sums == NULL ? NULL : job->sums + column * rows;
    if (walk->steps != NULL && sheet.cells == NULL) {
      sheet = sheet_load(worker, &job->layout, start);
    }
    if (walk->steps == NULL || !walk_suits(walk, &sheet)) {
      by_router(worker, job, walk->tree, start,
                min_size(start + SHEET_ROWS, rows), sums);
      continue;
    }
    by_walk(job, walk, &sheet, sums);
    worker_tick(worker, SHEET_ROWS * (size_t)(walk->depth + 1));
  }
  release(worker, sheet.cells);
}

static void predict_blocks(Worker *worker, size_t task, void *data) {
  const Prediction *job = data;
  const size_t span = (size_t)SHEET_ROWS * BLOCKS_PER_TASK;
  const size_t end = min_size((task + 1) * span, job->layout.rows.size);
  for (size_t start = task * span; start < end; start += SHEET_ROWS) {
    predict_block(worker, job, start);
  }
}

static void predict(Worker *worker, Prediction *job, const Frame *frame,
                    const Sample *rows) {
  job->layout = layout_make(worker, frame, rows, job->trees, job->count);
  job->walks = NEW(worker, Walk, job->count);
  parallel_for(worker, job->count, job->count * job->trees[0]->size * 8,
               compile_tree, job);
  parallel_for(worker,
               blocks_of(rows->size, (size_t)SHEET_ROWS * BLOCKS_PER_TASK),
               rows->size * job->count * 8, predict_blocks, job);
  for (size_t t = 0; t < job->count; t++) {
    walk_release(worker, &job->walks[t]);
  }
  release(worker, job->walks);
  layout_release(worker, &job->layout);
}

void predict_leaves(Worker *worker, const Tree *tree, const Frame *frame,
                    const Sample *rows, int *leaf_ids) {
  Prediction job = {.trees = &tree, .count = 1, .groups = 1};
  job.leaf_ids = leaf_ids;
  predict(worker, &job, frame, rows);
}

void predict_add(Worker *worker, Tree *const *trees, size_t count, size_t first,
                 size_t groups, const Frame *frame, double *sums) {
  Prediction job = {.trees = (const Tree *const *)trees,
                    .count = count,
                    .first = first,
                    .groups = groups};
  job.sums = sums;
  predict(worker, &job, frame, &(Sample){.size = frame->rows});
}
