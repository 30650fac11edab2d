// One call into the engine: its threads, its memory and its way out.
//
// Engine functions return no status. A failure or an interrupt leaves by a
// jump to the start of the thread's task, and context_close() frees whatever
// was held, so no function has a clean-up path.
#ifndef DTREE_BASE_CONTEXT_H
#define DTREE_BASE_CONTEXT_H

#include <setjmp.h>
#include <stdatomic.h>

#include "base/compiler.h"

typedef enum {
  STATUS_OK,
  STATUS_NO_MEMORY,
  STATUS_INTERRUPTED,
  STATUS_DAMAGED_MODEL
} Status;

enum { SIZE_CLASSES = 64, CACHE_LINE = 64 };

typedef struct Context Context;
typedef struct Block Block;

// A thread's handle on the context. Worker 0 is the calling thread.
typedef struct Worker {
  Context *context;
  int id;
  bool in_team; // inside parallel_for(), which does not nest
  jmp_buf *escape;
  size_t work;     // since the last check
  size_t progress; // not yet added to the context's
  Block *spare[SIZE_CLASSES];
  char *slab;
  size_t slab_left;
  _Atomic(Block *) returned; // its small blocks that other threads released
  char padding[CACHE_LINE];
} Worker;

struct Context {
  int threads;
  Worker *workers;
  atomic_int status;

  // Called on worker 0 only; false stops the work.
  bool (*poll)(Context *context);
  void *host;
  atomic_size_t progress;
  double progress_goal;

  atomic_flag memory_lock;
  Block *blocks;
  Block *spare[SIZE_CLASSES];
  size_t spare_bytes, held_bytes, memory_limit;
  size_t reused_bytes; // a hint: about this much is freed and taken repeatedly
};

typedef void (*Job)(Worker *worker, void *data);

// Runs `job` on a context whose threads, poll, host and memory_limit are set
// and whose other fields are zero.
Status context_run(Context *context, Job job, void *data);
void context_close(Context *context);

__attribute__((noreturn)) void worker_fail(Worker *worker, Status status);

// Leaves if any thread has failed or the user has interrupted.
void worker_check(Worker *worker);

// Reports about `work` simple steps; checks every few milliseconds.
INLINE void worker_tick(Worker *worker, size_t work) {
  worker->work += work;
  if (worker->work > (size_t)1 << 20) {
    worker_check(worker);
  }
}

INLINE void lock(atomic_flag *flag) {
  while (atomic_flag_test_and_set_explicit(flag, memory_order_acquire)) {
  }
}

INLINE void unlock(atomic_flag *flag) {
  atomic_flag_clear_explicit(flag, memory_order_release);
}

#endif
