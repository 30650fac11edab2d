#include "glue/engine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include <R_ext/Utils.h>

#include "base/parallel.h"

enum { DEFAULT_THREADS = 8, CHECK_THREADS = 2, MOST_THREADS = 256 };

// In seconds. Short calls never visit R.
static const double POLL_INTERVAL = 0.05;
static const double PROGRESS_DELAY = 0.5;

static pid_t loading_process;

void engine_load(void) { loading_process = getpid(); }

typedef struct {
  Context context;
  Entry entry;
  SEXP arguments, result, progress;
  SEXP jump; // where R was going when it interrupted
  double started, polled;
  Status status;
} Call;

static double now(void) {
  struct timeval time;
  gettimeofday(&time, NULL);
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// A forked child would hang on its parent's threads.
static int thread_count(double requested) {
  if (getpid() != loading_process) {
    return 1;
  }
  const double count = requested > 0
                           ? smaller(requested, MOST_THREADS)
                           : smaller(parallel_processors(), DEFAULT_THREADS);
  const bool checking = getenv("_R_CHECK_PACKAGE_NAME_") != NULL ||
                        getenv("_R_CHECK_LIMIT_CORES_") != NULL;
  return (int)(checking ? smaller(count, CHECK_THREADS) : count);
}

// Asking for more than the machine has gets a process killed, not refused.
static double physical_memory(void) {
  static double bytes = 0;
#ifdef _SC_PHYS_PAGES
  if (bytes == 0) {
    bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  }
#endif
  return bytes > 0 ? bytes : INFINITY;
}

static SEXP visit_r(void *data) {
  Call *call = data;
  R_CheckUserInterrupt();
  if (call->progress != R_NilValue && call->context.progress_goal > 0 &&
      call->polled > call->started + PROGRESS_DELAY) {
    const double share =
        (double)call->context.progress / call->context.progress_goal;
    SEXP report = PROTECT(Rf_lang2(call->progress, Rf_ScalarReal(share)));
    Rf_eval(report, R_BaseEnv);
    UNPROTECT(1);
  }
  return R_NilValue;
}

static void catch_jump(void *landing, Rboolean jumping) {
  if (jumping) {
    longjmp(*(jmp_buf *)landing, 1);
  }
}

// R's jump is held back until the other threads have stopped.
static bool poll_r(Context *context) {
  Call *call = context->host;
  const double time = now();
  if (fabs(time - call->polled) < POLL_INTERVAL) {
    return true;
  }
  call->polled = time;
  jmp_buf landing;
  if (setjmp(landing) != 0) {
    return false;
  }
  R_UnwindProtect(visit_r, call, catch_jump, &landing, call->jump);
  return true;
}

static void run_entry(Worker *worker, void *data) {
  Call *call = data;
  call->result = call->entry(worker, call->arguments);
}

static SEXP run_context(void *data) {
  Call *call = data;
  call->status = context_run(&call->context, run_entry, call);
  return call->result;
}

static void close_context(void *data, Rboolean jumping) {
  (void)jumping;
  context_close(&((Call *)data)->context);
}

static void raise_failure(Status status) {
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("dtree"))));
  SEXP cause =
      PROTECT(Rf_mkString(status == STATUS_NO_MEMORY ? "memory" : "model"));
  Rf_eval(PROTECT(Rf_lang2(Rf_install("stop_engine"), cause)), package);
  UNPROTECT(4);
}

SEXP engine_run(SEXP host, Entry entry, SEXP arguments) {
  const double limit = number_field(host, "memory_limit", physical_memory());
  Call call = {
      .context = {.threads = thread_count(number_field(host, "threads", 0)),
                  .poll = poll_r,
                  .memory_lock = ATOMIC_FLAG_INIT,
                  .memory_limit =
                      (size_t)smaller(limit, (double)(SIZE_MAX / 4))},
      .entry = entry,
      .arguments = arguments,
      .result = R_NilValue,
      .progress = field(host, "progress"),
      .jump = PROTECT(R_MakeUnwindCont())};
  call.context.host = &call;
  call.started = call.polled = now();
  SEXP result = R_UnwindProtect(run_context, &call, close_context, &call, NULL);
  if (call.status == STATUS_INTERRUPTED) {
    R_ContinueUnwind(call.jump);
  }
  if (call.status != STATUS_OK) {
    raise_failure(call.status);
  }
  UNPROTECT(1);
  return result;
}

SEXP field(SEXP list, const char *name) {
  SEXP names =
      TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

double number_field(SEXP list, const char *name, double otherwise) {
  SEXP value = field(list, name);
  const double number = Rf_isNumeric(value) ? Rf_asReal(value) : NAN;
  return is_nan(number) ? otherwise : number;
}

static SEXP checked_field(Worker *worker, SEXP list, const char *name, int type,
                          size_t length) {
  SEXP value = field(list, name);
  if (value != R_NilValue &&
      (TYPEOF(value) != type || (size_t)XLENGTH(value) != length)) {
    worker_fail(worker, STATUS_DAMAGED_MODEL);
  }
  return value;
}

const double *doubles_field(Worker *worker, SEXP list, const char *name,
                            size_t length) {
  SEXP value = checked_field(worker, list, name, REALSXP, length);
  return value == R_NilValue ? NULL : REAL_RO(value);
}

const int *integers_field(Worker *worker, SEXP list, const char *name,
                          size_t length) {
  SEXP value = checked_field(worker, list, name, INTSXP, length);
  return value == R_NilValue ? NULL : INTEGER_RO(value);
}

double *set_doubles(SEXP list, R_xlen_t place, size_t length) {
  return REAL(
      SET_VECTOR_ELT(list, place, Rf_allocVector(REALSXP, (R_xlen_t)length)));
}

int *set_integers(SEXP list, R_xlen_t place, size_t length) {
  return INTEGER(
      SET_VECTOR_ELT(list, place, Rf_allocVector(INTSXP, (R_xlen_t)length)));
}

void set_copy(SEXP list, R_xlen_t place, const double *values, size_t length) {
  double *copy = set_doubles(list, place, length);
  for (size_t i = 0; i < length; i++) {
    copy[i] = values[i];
  }
}

SEXP zero_matrix(size_t rows, size_t columns) {
  SEXP matrix = Rf_allocMatrix(REALSXP, (int)rows, (int)columns);
  if (rows * columns > 0) {
    memset(REAL(matrix), 0, rows * columns * sizeof(double));
  }
  return matrix;
}
