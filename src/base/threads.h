// Loops over several threads.
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include "base/error.h"

#include <stddef.h>

enum {
    THREAD_LIMIT = 1024
};

// The cores that this process may use.
int threads_available(void);

// `worker` is below the thread count, and no two calls that overlap have the same one.
typedef void ParallelTask(void *context, size_t index, int worker);

// Calls `task` for each index below `count`, handing indices out in order, and returns when all are done.
// The calling thread is worker 0. If the system gives fewer threads than asked for, those do all the work.
void parallel_for(int thread_count, size_t count, ParallelTask *task, void *context);

typedef bool FallibleTask(void *context, size_t index, Error *error);

// The same for tasks that can fail. The error is that of the lowest index that failed, and later ones may not
// run.
bool parallel_try(int thread_count, size_t count, FallibleTask *task, void *context, Error *error);

// Seconds on a clock that never goes back.
double clock_seconds(void);

#endif
