#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/atomic.h"
#include "base/memory.h"
#include "base/trace.h"

// The demangler recurses; nothing else needs much stack.
enum { STACK_SIZE = 2 << 20 };

struct job {
  pool_task *task;
  void *context;
  size_t count;
  unsigned seat_count;        // Only workers with a lower index take part.
  size_t *order;              // NULL unless shuffled.
  struct trace_share *shares; // By worker; NULL unless traced.
  // Only hands out indices; the pool's lock orders the tasks' memory.
  _Alignas(CACHE_LINE_SIZE) size_t next_index;
};

struct worker {
  struct pool *pool;
  pthread_t thread;
  unsigned index;
};

struct pool {
  struct diag *diag;
  struct pool_settings settings;
  unsigned worker_count;
  pthread_mutex_t lock; // Guards the five fields after the conditions.
  pthread_cond_t job_posted, job_left;
  struct job *job; // NULL when there are no tasks left to start.
  unsigned long job_serial;
  unsigned started_count, busy_count;
  bool is_stopping;
  struct worker workers[POOL_MAX_WORKERS];
};

static void run_tasks(struct job *job, unsigned worker) {
  struct trace_share share = {0};
  if (job->shares)
    share.begin_ms = share.end_ms = trace_now_ms();
  for (size_t index; (index = relaxed_add(&job->next_index, 1)) < job->count;) {
    job->task(job->context, job->order ? job->order[index] : index, worker);
    if (job->shares) {
      double task_ms = trace_now_ms() - share.end_ms;
      share.end_ms += task_ms;
      share.longest_task_ms = task_ms > share.longest_task_ms ? task_ms : share.longest_task_ms;
    }
  }
  if (job->shares)
    job->shares[worker] = share;
}

static void *work(void *argument) {
  const struct worker *worker = argument;
  struct pool *pool = worker->pool;
  unsigned long finished_serial = 0;
  pthread_mutex_lock(&pool->lock);
  pool->started_count++;
  pthread_cond_signal(&pool->job_left);
  while (!pool->is_stopping) {
    if (!pool->job || pool->job_serial == finished_serial ||
        worker->index >= pool->job->seat_count) {
      pthread_cond_wait(&pool->job_posted, &pool->lock);
      continue;
    }
    struct job *job = pool->job;
    finished_serial = pool->job_serial;
    pool->busy_count++;
    pthread_mutex_unlock(&pool->lock);
    run_tasks(job, worker->index);
    pthread_mutex_lock(&pool->lock);
    if (--pool->busy_count == 0)
      pthread_cond_signal(&pool->job_left);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

struct pool *pool_create(struct diag *diag) {
  struct pool *pool = memory_alloc_zeroed(1, sizeof *pool);
  pool->diag = diag;
  pool->worker_count = 1;
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->job_posted, NULL);
  pthread_cond_init(&pool->job_left, NULL);
  return pool;
}

void pool_configure(struct pool *pool, struct pool_settings settings) {
  pool->settings = settings;
}

void pool_destroy(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  pool->is_stopping = true;
  pthread_cond_broadcast(&pool->job_posted);
  pthread_mutex_unlock(&pool->lock);
  for (unsigned i = 1; i < pool->worker_count; i++)
    pthread_join(pool->workers[i].thread, NULL);
  memory_free(pool);
}

// mimalloc reserves 32 MiB of addresses for each thread, and twice that for a moment. Under
// `ulimit -v`, threads get no more than a quarter of what there is.
static unsigned affordable_worker_count(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 ? min_u64(limit.rlim_cur >> 28, POOL_MAX_WORKERS)
                                           : POOL_MAX_WORKERS;
}

void pool_grow(struct pool *pool, unsigned worker_count) {
  worker_count = min_u64(worker_count, affordable_worker_count());
  // Signals from outside go to the main thread, which can hold them off.
  sigset_t outside, before;
  sigfillset(&outside);
  sigdelset(&outside, SIGBUS);
  sigdelset(&outside, SIGSEGV);
  sigdelset(&outside, SIGPROF);
  pthread_sigmask(SIG_BLOCK, &outside, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  for (; pool->worker_count < worker_count; pool->worker_count++) {
    struct worker *worker = &pool->workers[pool->worker_count];
    *worker = (struct worker){.pool = pool, .index = pool->worker_count};
    if (pthread_create(&worker->thread, &attributes, work, worker) != 0)
      break;
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pool_await_idle(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  while (pool->started_count + 1 < pool->worker_count)
    pthread_cond_wait(&pool->job_left, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}

unsigned pool_size(const struct pool *pool) {
  return pool->worker_count;
}

static void run_on_all_workers(struct pool *pool, struct job *job) {
  pthread_mutex_lock(&pool->lock);
  pool->job = job;
  pool->job_serial++;
  pthread_mutex_unlock(&pool->lock);
  pthread_cond_broadcast(&pool->job_posted);

  run_tasks(job, 0);

  // A worker that has not woken yet is not waited for.
  pthread_mutex_lock(&pool->lock);
  pool->job = NULL;
  while (pool->busy_count)
    pthread_cond_wait(&pool->job_left, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}

static size_t *shuffled_order(uint64_t *seed, size_t count) {
  size_t *order = memory_alloc_zeroed(count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    size_t other = (*seed >> 24) % (i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

void pool_for(struct pool *pool, size_t count, pool_task *task, void *context) {
  struct pool_settings *settings = &pool->settings;
  struct job job = {.task = task, .context = context, .count = count};
  job.seat_count = count > 1 ? pool->worker_count : 1;
  if (settings->admit && job.seat_count > 1)
    job.seat_count = 1 + settings->admit(job.seat_count - 1);
  if (settings->shuffle_seed)
    job.order = shuffled_order(&settings->shuffle_seed, count);
  if (settings->trace)
    job.shares = memory_alloc_zeroed(pool->worker_count, sizeof *job.shares);
  double begin_ms = job.shares ? trace_now_ms() : 0;

  diag_begin_unordered(pool->diag);
  if (job.seat_count > 1)
    run_on_all_workers(pool, &job);
  else
    run_tasks(&job, 0);
  diag_end_unordered(pool->diag);

  if (job.shares)
    trace_job(settings->trace, begin_ms, job.shares, pool->worker_count);
  memory_free(job.shares);
  memory_free(job.order);
}

struct ranges {
  pool_range_task *task;
  void *context;
  size_t count, grain;
};

static void run_range(void *context, size_t index, unsigned worker) {
  const struct ranges *ranges = context;
  size_t begin = index * ranges->grain;
  ranges->task(ranges->context, begin, min_u64(begin + ranges->grain, ranges->count), worker);
}

void pool_for_ranges(struct pool *pool, size_t count, size_t grain, pool_range_task *task,
                     void *context) {
  struct ranges ranges = {task, context, count, grain};
  pool_for(pool, (count + grain - 1) / grain, run_range, &ranges);
}
