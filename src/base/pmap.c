#include "base/pmap.h"

#include "base/float_mode.h"

typedef struct posted_job {
    workers *team;
    uint32_t count, grain;
    zoe_job_fn run;
    void *job;
} posted_job;

typedef struct leader {
    workers *team;
    void (*run)(void *context);
    void *context;
} leader;

void zoe__muster(workers *team) {
    team->call++;
    team->gathered = 0;
    atomic_store_explicit(&team->hosted, 0, memory_order_relaxed);
    if (team->attendance.on_leave > 0)
        team->running = attending(&team->attendance, team->most_running, zoe__seconds());
}

static void lead(crew *c, void *context) {
    const leader *l = context;
    l->team->crew = c;
    l->run(l->context);
    l->team->crew = NULL;
}

void zoe__with_workers(workers *team, void (*run)(void *context), void *context) {
    if (team->schedule || team->crew || workers_at_hand(team) == 1) {
        run(context);
        return;
    }
    crew_report report =
        zoe__gather_crew(team->running, team->shares, lead, &(leader){team, run, context});
    team->gathered = max_u(team->gathered, report.size);
    note_attendance(&team->attendance, report.size, report, zoe__seconds());
}

static void run_hosted(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    DEFAULT_FLOAT_MODE();
    const posted_job *hosted = job;
    workers *team = hosted->team;
    if (team->shares[worker].call != team->call) {
        team->shares[worker].call = team->call;
        atomic_fetch_add_explicit(&team->hosted, 1, memory_order_relaxed);
    }
    hosted->run(hosted->job, first, end, worker);
}

static void post(void *context) {
    const posted_job *p = context;
    zoe__post_job(p->team->crew, p->count, p->grain, p->run, p->job);
}

void zoe__pmap(workers *team, uint32_t count, uint32_t grain, zoe_job_fn run, void *job) {
    if (count == 0)
        return;
    if (count <= grain) {
        run(job, 0, count, 0);
        return;
    }
    double start = zoe__seconds();
    posted_job posted = {team, count, grain, run, job};
    if (team->schedule)
        team->schedule(team->context, run_hosted, &posted, count, grain);
    else if (workers_at_hand(team) == 1)
        run(job, 0, count, 0);
    else
        zoe__with_workers(team, post, &posted);
    team->barriers++;
    team->parallel_seconds += zoe__seconds() - start;
}
