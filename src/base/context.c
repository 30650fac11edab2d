#include "base/context.h"

#include <stdlib.h>

#include "base/memory.h"

Status context_run(Context *context, Job job, void *data) {
  context->workers = calloc((size_t)context->threads, sizeof(Worker));
  if (context->workers == NULL) {
    return STATUS_NO_MEMORY;
  }
  for (int id = 0; id < context->threads; id++) {
    context->workers[id].context = context;
    context->workers[id].id = id;
  }
  jmp_buf escape;
  context->workers->escape = &escape;
  if (setjmp(escape) == 0) {
    job(context->workers, data);
  }
  context->workers->escape = NULL;
  return (Status)atomic_load(&context->status);
}

void context_close(Context *context) {
  memory_release_all(context);
  free(context->workers);
  context->workers = NULL;
}

void worker_fail(Worker *worker, Status status) {
  int first = STATUS_OK;
  atomic_compare_exchange_strong(&worker->context->status, &first, status);
  longjmp(*worker->escape, 1);
}

void worker_check(Worker *worker) {
  Context *context = worker->context;
  worker->work = 0;
  if (worker->progress > 0) {
    atomic_fetch_add(&context->progress, worker->progress);
    worker->progress = 0;
  }
  const Status status = (Status)atomic_load(&context->status);
  if (status != STATUS_OK) {
    worker_fail(worker, status);
  }
  if (worker->id == 0 && !context->poll(context)) {
    worker_fail(worker, STATUS_INTERRUPTED);
  }
}
