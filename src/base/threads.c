#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

// A batch of paths lies on its thread's stack, and some C libraries give a thread too little for that. Much
// more would be too large for glibc to keep for the next threads.
enum {
    STACK_SIZE = 2 << 20
};

typedef struct {
    ParallelTask *task;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_int next_worker;
} Loop;

int threads_available(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void work(Loop *loop, int worker) {
    for (size_t index = loop->next_index++; index < loop->count; index = loop->next_index++) {
        loop->task(loop->context, index, worker);
    }
}

static void *start_worker(void *argument) {
    Loop *loop = argument;
    work(loop, loop->next_worker++);
    return NULL;
}

void parallel_for(int thread_count, size_t count, ParallelTask *task, void *context) {
    Loop loop = {.task = task, .context = context, .count = count, .next_worker = 1};
    pthread_t threads[THREAD_LIMIT];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int started = 0;
    while (started + 1 < thread_count && started + 1 < THREAD_LIMIT && (size_t)started + 1 < count &&
           pthread_create(&threads[started], &attributes, start_worker, &loop) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    work(&loop, 0);
    for (int index = 0; index < started; index++) {
        pthread_join(threads[index], NULL);
    }
}

typedef struct {
    FallibleTask *task;
    void *context;
    pthread_mutex_t lock;
    atomic_size_t first_failure;
    Error *error;
} Attempt;

static void attempt_one(void *context, size_t index, int worker) {
    (void)worker;
    Attempt *attempt = context;
    Error error;
    if (index > attempt->first_failure || attempt->task(attempt->context, index, &error)) {
        return;
    }
    pthread_mutex_lock(&attempt->lock);
    if (index < attempt->first_failure) {
        attempt->first_failure = index;
        *attempt->error = error;
    }
    pthread_mutex_unlock(&attempt->lock);
}

bool parallel_try(int thread_count, size_t count, FallibleTask *task, void *context, Error *error) {
    Attempt attempt = {task, context, PTHREAD_MUTEX_INITIALIZER, count, error};
    parallel_for(thread_count, count, attempt_one, &attempt);
    return attempt.first_failure == count;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
