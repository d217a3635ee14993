/* A constraint's partner has a higher rank than its owner. So a pass over a tile's constraints
 * needs the pass before it only in the tiles just above, and a pass over its bodies only in those
 * just below. A worker that goes up through the tiles therefore trails later passes behind it,
 * while their data is still in its cache. That is a wave. What a wave leaves undone, near the ends
 * of each worker's run, is then done one pass at a time. */
#include "tick/solve/waves.h"

enum {
    LONGEST_WAVE = 32,
    WAVE_BYTES = 3 << 20 /* What a wave should have in hand at once. */
};

/* The tiles that a worker has taken one after another, and how far each pass has got in them. */
typedef struct streak {
    _Alignas(CACHE_LINE) uint32_t first;
    uint32_t next[LONGEST_WAVE];
} streak;

typedef struct wave {
    const solver_context *context;
    workers *team;
    numbered_pass run;
    uint32_t pass, length;
    uint32_t patience; /* A tile that reaches further up than this is not waited for. */
    uint32_t *done;    /* By tile: how many passes it has taken. */
    streak *streaks;   /* By worker. */
    uint32_t *stragglers;
} wave;

static void take_pass(const wave *w, uint32_t k) {
    w->run(w->context, &w->context->plan->tiles[k], w->done[k]++);
}

static bool have_reached(const wave *w, uint32_t first, uint32_t last, uint32_t pass) {
    while (first <= last && w->done[first] >= pass)
        first++;
    return first > last;
}

/* Moves one pass of the wave up as far as the pass before it allows. */
static void follow(const wave *w, streak *own, uint32_t depth) {
    uint32_t pass = w->pass + depth;
    uint32_t ahead = own->next[depth - 1];
    uint32_t k = own->next[depth];
    for (; k < ahead; k++) {
        if (w->done[k] < pass)
            continue;
        const tile *of = &w->context->plan->tiles[k];
        uint32_t first = pass % 2 ? k : w->context->summaries[k].lowest_owner;
        uint32_t last = pass % 2 ? of->highest_partner : k;
        if (last >= ahead && last - k <= w->patience)
            break;
        if (first >= own->first && last < ahead && have_reached(w, first, last, pass))
            take_pass(w, k);
    }
    own->next[depth] = k;
}

static void lead(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const wave *w = job;
    streak *own = &w->streaks[worker];
    if (own->next[0] != first) {
        own->first = first;
        for (uint32_t depth = 0; depth < w->length; depth++)
            own->next[depth] = first;
    }
    while (own->next[0] < end) {
        take_pass(w, own->next[0]++);
        for (uint32_t depth = 1; depth < w->length; depth++)
            follow(w, own, depth);
    }
}

static void catch_up(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const wave *w = job;
    for (uint32_t k = first; k < end; k++)
        take_pass(w, w->stragglers[k]);
}

static void run_wave(wave *w) {
    const solver_plan *plan = w->context->plan;
    workers *team = w->team;
    for (uint32_t worker = 0; worker < team->running; worker++)
        w->streaks[worker].next[0] = NO_INDEX;
    zoe__pmap(team, plan->tiling.open_count, 1, lead, w);
    for (uint32_t pass = w->pass + 1; pass < w->pass + w->length; pass++) {
        uint32_t count = 0;
        for (uint32_t k = 0; k < plan->tiling.open_count; k++)
            if (w->done[k] == pass)
                w->stragglers[count++] = k;
        zoe__pmap(team, count, pass % 2 ? 1 : 2, catch_up, w);
    }
}

/* Each pair of passes trails the last by the reach of a tile. That must leave the wave small enough
 * for the cache, and short beside a worker's run. */
static uint32_t choose_length(const workers *team, const solver_plan *plan, uint32_t reach) {
    const tile *end = plan->tiles + plan->tiling.open_count;
    uint64_t bytes = end->first_row + (uint64_t)end->first_slot * SLOT_UNIT +
                     (uint64_t)end->first * sizeof(body_dynamics);
    uint64_t room = WAVE_BYTES * (uint64_t)plan->tiling.open_count / bytes;
    uint32_t run = plan->tiling.open_count / workers_at_hand(team);
    uint32_t pairs = (uint32_t)(room < run / 4 ? room : run / 4) / reach;
    return min_u(2 * max_u(pairs, 1), LONGEST_WAVE);
}

bool zoe__run_waves(const workspace *work, const solver_context *s, numbered_pass run,
                    uint32_t pass_count) {
    const solver_plan *plan = s->plan;
    uint32_t count = plan->tiling.open_count;
    wave w = {.context = s, .team = work->team, .run = run};
    w.done = TAKE(work, uint32_t, count);
    w.stragglers = TAKE(work, uint32_t, count);
    w.streaks = TAKE(work, streak, work->team->running);
    if (work->scratch->failed)
        return false;
    uint64_t reaches = 0;
    for (uint32_t k = 0; k < count; k++) {
        w.done[k] = 0;
        reaches += plan->tiles[k].highest_partner - k;
    }
    uint32_t reach = (uint32_t)(reaches / max_u(count, 1)) + 1;
    uint32_t length = choose_length(work->team, plan, reach);
    w.patience = 3 * reach;
    /* Every wave but the last ends with a pass over bodies. */
    for (; w.pass < pass_count; w.pass += w.length) {
        w.length = min_u(w.pass == 0 ? length - 1 : length, pass_count - w.pass);
        run_wave(&w);
    }
    return true;
}
