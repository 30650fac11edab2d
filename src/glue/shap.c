// Explains new rows by SHAP values.
#include "model/shap.h"

#include "glue/entries.h"
#include "glue/trees.h"

static void explain_batch(Worker *worker, Tree *const *trees, size_t count,
                          size_t first, void *data) {
  shap_add(worker, trees, count, first, data);
}

// The trees' totals as a matrix with a column per row, laid out as in shap.h.
SEXP shap_sums(Worker *worker, SEXP arguments) {
  const Model model = read_model(worker, arguments);
  const Frame *frame = model.mould.frame;
  Attribution attribution =
      shap_layout(worker, frame, model.groups, model.mould.width);
  const size_t cells = attribution.outputs * attribution.lines;
  if (cells > INT_MAX) {
    worker_fail(worker, STATUS_NO_MEMORY);
  }
  SEXP matrix = PROTECT(zero_matrix(cells, frame->rows));
  attribution.values = REAL(matrix);
  worker->context->progress_goal = (double)model.count * (double)frame->rows;
  visit_trees(worker, &model, explain_batch, &attribution);
  UNPROTECT(1);
  return matrix;
}
