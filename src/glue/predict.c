// Sends new rows through a model.
#include "model/predict.h"

#include "base/parallel.h"
#include "glue/entries.h"
#include "glue/trees.h"
#include "model/route.h"

enum { ROWS_PER_CHUNK = 1 << 18 };

typedef struct {
  const Model *model;
  const double *base; // by column, or NULL for zeros
  double *sums;
} Summing;

// Threads share this, since a first write to a page costs more than a walk.
static void start_sums(Worker *worker, size_t chunk, void *data) {
  const Summing *job = data;
  const Model *model = job->model;
  const size_t rows = model->mould.frame->rows;
  const size_t end = min_size((chunk + 1) * ROWS_PER_CHUNK, rows);
  for (size_t k = 0; k < model->groups * (size_t)model->mould.width; k++) {
    const double base = job->base == NULL ? 0 : job->base[k];
    double *sums = job->sums + k * rows;
    SIMD for (size_t row = chunk * ROWS_PER_CHUNK; row < end; row++) {
      sums[row] = base;
    }
    worker_tick(worker, ROWS_PER_CHUNK / 4);
  }
}

static void add_batch(Worker *worker, Tree *const *trees, size_t count,
                      size_t first, void *data) {
  const Summing *job = data;
  predict_add(worker, trees, count, first, job->model->groups,
              job->model->mould.frame, job->sums);
}

// Starts from `base`, and ends by dividing by `divisor`.
SEXP sum_trees(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  const size_t rows = model.mould.frame->rows;
  const size_t columns = model.groups * (size_t)model.mould.width;
  const double *base = doubles_field(worker, arguments, "base", columns);
  SEXP matrix = PROTECT(Rf_allocMatrix(REALSXP, (int)rows, (int)columns));
  Summing job = {&model, base, REAL(matrix)};
  memory_prefer_huge_pages((char *)job.sums, rows * columns * sizeof(double));
  parallel_for(worker, blocks_of(rows, ROWS_PER_CHUNK), rows * columns,
               start_sums, &job);
  visit_trees(worker, &model, add_batch, &job);
  const double divisor = number_field(arguments, "divisor", 1);
  for (size_t at = 0; divisor != 1 && at < rows * columns; at++) {
    job.sums[at] /= divisor;
  }
  UNPROTECT(1);
  return matrix;
}

// Each row's leaf or, with `decide`, that leaf's class.
SEXP find_leaves(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  const Frame *frame = model.mould.frame;
  Tree *tree = read_tree(worker, &model);
  SEXP result = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)frame->rows));
  int *answers = INTEGER(result);
  predict_leaves(worker, tree, frame, &(Sample){.size = frame->rows}, answers);
  const bool decide = number_field(arguments, "decide", 0) != 0;
  int *by_leaf = ZEROS(worker, int, tree->size);
  for (size_t row = 0; row < frame->rows; row++) {
    const int id = answers[row];
    if (by_leaf[id] == 0) {
      by_leaf[id] = 1 + (decide ? decide_class(tree->nodes[id]->value, 1,
                                               tree->width, model.costs)
                                : id);
    }
    answers[row] = by_leaf[id];
  }
  UNPROTECT(1);
  return result;
}

SEXP route_rows(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  const Tree *tree = read_tree(worker, &model);
  const bool every_node = number_field(arguments, "every_node", 0) != 0;
  Stack visits = {0};
  for (size_t row = 0; row < model.mould.frame->rows; row++) {
    route_row(worker, tree, model.mould.frame, row, every_node, &visits);
  }
  const char *names[] = {"row", "node", "share", every_node ? "via" : "", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  int *row = set_integers(result, 0, visits.size);
  int *node = set_integers(result, 1, visits.size);
  double *share = set_doubles(result, 2, visits.size);
  int *via = every_node ? set_integers(result, 3, visits.size) : NULL;
  for (size_t i = 0; i < visits.size; i++) {
    const Visit *visit = (const Visit *)visits.items + i;
    row[i] = (int)visit->row + 1;
    node[i] = visit->node->id + 1;
    share[i] = visit->share;
    if (via != NULL) {
      via[i] = visit->via;
    }
  }
  UNPROTECT(1);
  return result;
}

// For each row of the matrix `prob`.
SEXP decide_classes(Worker *worker, SEXP arguments) {
  SEXP matrix = field(arguments, "prob");
  const size_t rows = (size_t)Rf_nrows(matrix);
  const size_t classes = (size_t)Rf_ncols(matrix);
  const double *prob = doubles_field(worker, arguments, "prob", rows * classes);
  const double *costs =
      doubles_field(worker, arguments, "costs", classes * classes);
  SEXP result = Rf_allocVector(INTSXP, (R_xlen_t)rows);
  int *decisions = INTEGER(result);
  for (size_t row = 0; row < rows; row++) {
    decisions[row] =
        classes == 0 || is_nan(prob[row])
            ? NA_INTEGER
            : 1 + decide_class(prob + row, rows, (int)classes, costs);
  }
  return result;
}
