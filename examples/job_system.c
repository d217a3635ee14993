/* Ticks on a game's own threads in place of OpenMP's, with the same bits as on one thread. The job
 * system is as small as one can be: a lock, and runs of items that any thread may take. */
#include "yard.h"

#include <pthread.h>

enum {
    WORKERS = 3 /* Counting the thread that ticks, which is worker 0. */
};

typedef struct job_system {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    zoe_job_fn run;
    void *job;
    uint32_t count, grain, taken, done;
    uint32_t started_threads, jobs;
    bool closing;
} job_system;

/* Takes runs until none is left. The lock is held, except while one runs. */
static void help(job_system *s, uint32_t worker) {
    while (s->taken < s->count) {
        uint32_t first = s->taken;
        uint32_t end = s->taken = s->count - first > s->grain ? first + s->grain : s->count;
        pthread_mutex_unlock(&s->lock);
        s->run(s->job, first, end, worker);
        pthread_mutex_lock(&s->lock);
        s->done += end - first;
        if (s->done == s->count)
            pthread_cond_signal(&s->finished);
    }
}

static void *serve(void *context) {
    job_system *s = context;
    pthread_mutex_lock(&s->lock);
    uint32_t worker = ++s->started_threads;
    for (help(s, worker); !s->closing; help(s, worker))
        pthread_cond_wait(&s->posted, &s->lock);
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

/* The hook. The ticking thread works too, so a tick goes on even if every other worker is busy. */
static void schedule(void *context, zoe_job_fn run, void *job, uint32_t count, uint32_t grain) {
    job_system *s = context;
    pthread_mutex_lock(&s->lock);
    s->run = run;
    s->job = job;
    s->count = count;
    s->grain = grain;
    s->taken = s->done = 0;
    s->jobs++;
    pthread_cond_broadcast(&s->posted);
    help(s, 0);
    while (s->done < count)
        pthread_cond_wait(&s->finished, &s->lock);
    pthread_mutex_unlock(&s->lock);
}

static uint64_t simulate(const zoe_engine_desc *desc) {
    zoe_engine *engine = NULL;
    zoe_edits *edits = NULL;
    check(zoe_engine_create(desc, &engine));
    zoe_world *world = make_yard(engine, 600);
    check(zoe_edits_create(engine, world, 0, &edits));
    check(zoe_add_impulse(edits, 0, (zoe_vec3){30, 0, 20}));
    for (int tick = 0; tick < 10; tick++)
        check(zoe_advance(engine, &world, edits));
    uint64_t hash = zoe_world_hash(world);
    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return hash;
}

int main(void) {
    static job_system jobs = {.lock = PTHREAD_MUTEX_INITIALIZER,
                              .posted = PTHREAD_COND_INITIALIZER,
                              .finished = PTHREAD_COND_INITIALIZER};
    pthread_t threads[WORKERS - 1];
    for (int i = 0; i < WORKERS - 1; i++)
        if (pthread_create(&threads[i], NULL, serve, &jobs) != 0)
            return 1;

    zoe_engine_desc hosted = ZOE_ENGINE_DESC_INIT;
    hosted.threads = WORKERS;
    hosted.schedule = schedule;
    hosted.scheduler_context = &jobs;

    zoe_engine_desc serial = ZOE_ENGINE_DESC_INIT;
    serial.threads = 1;
    bool same = simulate(&hosted) == simulate(&serial);

    pthread_mutex_lock(&jobs.lock);
    jobs.closing = true;
    pthread_cond_broadcast(&jobs.posted);
    pthread_mutex_unlock(&jobs.lock);
    for (int i = 0; i < WORKERS - 1; i++)
        pthread_join(threads[i], NULL);
    printf("%u jobs gave %s bits\n", jobs.jobs, same ? "the same" : "other");
    return same && jobs.jobs > 0 ? 0 : 1;
}
