// The engine's only use of threads.
#ifndef DTREE_BASE_PARALLEL_H
#define DTREE_BASE_PARALLEL_H

#include "base/context.h"

typedef void (*Task)(Worker *worker, size_t index, void *data);

// How many threads would share about `work` simple steps.
size_t parallel_threads(const Worker *worker, size_t work);

// Runs tasks 0 to count - 1, which total about `work` simple steps, in any
// order. Small work, and work inside another task, stays on this thread.
void parallel_for(Worker *worker, size_t count, size_t work, Task task,
                  void *data);

// One turn of waiting for other threads.
void parallel_pause(Worker *worker);

// The processors that this process may use; 1 without OpenMP.
int parallel_processors(void);

#endif
