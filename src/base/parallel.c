#include "base/parallel.h"

#ifdef _OPENMP
#include <omp.h>
#include <sched.h>
#endif

// A thread must have this many steps to do, to repay waking it.
static const size_t WORK_PER_THREAD = 50000;

size_t parallel_threads(const Worker *worker, size_t work) {
  if (worker->in_team) {
    return 1;
  }
  return min_size((size_t)worker->context->threads,
                  max_size(work / WORK_PER_THREAD, 1));
}

#ifdef _OPENMP

typedef struct {
  Task task;
  void *data;
  size_t count;
  atomic_size_t next, finished;
} Team;

static void take_tasks(Worker *worker, Team *team) {
  for (size_t index = atomic_fetch_add(&team->next, 1); index < team->count;
       index = atomic_fetch_add(&team->next, 1)) {
    team->task(worker, index, team->data);
    atomic_fetch_add(&team->finished, 1);
  }
  // The calling thread keeps watch for interrupts while others finish.
  while (worker->id == 0 && atomic_load(&team->finished) < team->count) {
    parallel_pause(worker);
  }
}

// A jump may not leave an OpenMP region, so each thread lands here.
static void join_team(Worker *worker, Team *team) {
  jmp_buf *outer = worker->escape;
  jmp_buf escape;
  worker->escape = &escape;
  worker->in_team = true;
  if (setjmp(escape) == 0) {
    take_tasks(worker, team);
  }
  worker->in_team = false;
  worker->escape = outer;
}

#endif

void parallel_for(Worker *worker, size_t count, size_t work, Task task,
                  void *data) {
#ifdef _OPENMP
  if (count > 1 && parallel_threads(worker, work) > 1) {
    Team team = {.task = task, .data = data, .count = count};
    Worker *workers = worker->context->workers;
#pragma omp parallel num_threads(                                              \
    min_size(count, parallel_threads(worker, work)))
    join_team(workers + omp_get_thread_num(), &team);
    worker_check(worker);
    return;
  }
#else
  (void)work;
#endif
  for (size_t index = 0; index < count; index++) {
    task(worker, index, data);
  }
}

void parallel_pause(Worker *worker) {
  worker_check(worker);
#ifdef _OPENMP
  sched_yield();
#endif
}

int parallel_processors(void) {
#ifdef _OPENMP
  const int processors = omp_get_num_procs();
  const int limit = omp_get_thread_limit();
  return processors < limit ? processors : limit;
#else
  return 1;
#endif
}
