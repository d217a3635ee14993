/* The substeps, as a list of passes over tiles. */
#include "base/error.h"
#include "tick/kernels.h"
#include "tick/move_bodies.h"

enum {
    STREAMING_BYTES = 1 << 20,
    FETCH_AHEAD = 6
};

/* A pass over a tile's constraints, and the pass over its bodies that follows, if one does. */
typedef struct sweep {
    tile_pass rows, bodies;
    uint32_t number;
} sweep;

/* The tiles that a worker has just swept, one after another. */
typedef struct streak {
    _Alignas(CACHE_LINE) uint32_t first;
    uint32_t end;
} streak;

typedef struct runner {
    const stage *stage;
    const tile *alone; /* The closed tile, or NULL for all the open ones. */
    streak *streaks;   /* For each worker. */
    sweep sweep;
    uint32_t *waiters; /* Open tiles whose bodies are still to do. */
    _Alignas(CACHE_LINE) atomic_uint waiter_count;
} runner;

/* A constraint's partner has a higher rank than its owner. So once a worker has swept the tiles
 * that act on a tile's bodies, nothing else needs those bodies, and it can go on to them while
 * their deltas are in its cache. Only the first tiles of a streak have to wait for the barrier. */
static void sweep_open_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    runner *r = job;
    streak *own = &r->streaks[worker];
    const tile *tiles = r->stage->plan->tiles;
    own->first = own->end == first ? own->first : first;
    own->end = end;
    for (uint32_t k = first; k < end; k++) {
        r->sweep.rows(r->stage, &tiles[k], r->sweep.number);
        if (!r->sweep.bodies)
            continue;
        if (tiles[k].first_incoming < tiles[own->first].first_edge)
            r->waiters[atomic_fetch_add_explicit(&r->waiter_count, 1, memory_order_relaxed)] = k;
        else
            r->sweep.bodies(r->stage, &tiles[k], r->sweep.number);
    }
}

static void finish_waiting_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const runner *r = job;
    for (uint32_t k = first; k < end; k++)
        r->sweep.bodies(r->stage, &r->stage->plan->tiles[r->waiters[k]], r->sweep.number);
}

static void run(runner *r, tile_pass rows, tile_pass bodies, uint32_t number) {
    if (r->alone) {
        rows(r->stage, r->alone, number);
        if (bodies)
            bodies(r->stage, r->alone, number);
        return;
    }
    const solver *plan = r->stage->plan;
    workers *team = &plan->tick->engine->team;
    r->sweep = (sweep){rows, bodies, number};
    for (uint32_t worker = 0; worker < team->count; worker++)
        r->streaks[worker].end = NO_INDEX;
    r->waiter_count = 0;
    zoe__pmap(team, plan->tiling.open_count, 1, sweep_open_tiles, r);
    zoe__pmap(team, r->waiter_count, 2, finish_waiting_tiles, r);
}

static light_drive lighten(const body_drive *drive, body_medium medium) {
    return (light_drive){drive->velocity.linear, drive->gravity.linear,
                         quad_of(quad_xyz(drive->gain.linear), medium.kept),
                         quad_of(medium.wind, medium.lost)};
}

/* A body's mass is shared out with each joint counting for several contacts. Many of those do not
 * even touch, and a joint that gives shows more than a contact that does. */
static void favour_joints(const stage *s, uint32_t rank, uint32_t at) {
    const float favour = 3;
    float joints = (float)zoe__rank_joints(s->plan, rank);
    float others = s->frames[at].degree - joints;
    s->joint_degrees[at] = joints + others / favour;
    s->frames[at].degree = joints * favour + others;
}

static void load_bodies(const stage *s, const tile *of, uint32_t number) {
    (void)number;
    const tick *t = s->plan->tick;
    for (uint32_t rank = of->first; rank < of->end; rank++) {
        uint32_t index = awake_index(s->plan, rank);
        uint32_t at = stage_index(s, rank + 1);
        const body *b = &t->bodies[index];
        if (rank + FETCH_AHEAD < of->end)
            prefetch_bytes(&t->bodies[awake_index(s->plan, rank + FETCH_AHEAD)], 0, sizeof *b);
        body_drive light;
        body_drive *drive = of->light ? &light : &s->drives[at];
        zoe__load_body(t, b, drive, &s->frames[at]);
        s->frames[at].degree = (float)rank_degree(s->plan, rank);
        if (has_note(t, index, NOTE_JOINTED))
            favour_joints(s, rank, at);
        s->frames[at].lively = has_note(t, island_of(t, index), NOTE_LIVELY);
        s->bodies[at] = (solver_body){drive->velocity, octet_zero()};
        if (of->light)
            light_drives(s, of)[rank - of->first] = lighten(drive, zoe__medium_of(t, b));
        else if (of->in_medium)
            s->media[at] = zoe__medium_of(t, b);
    }
    zoe__write_routes(s, of);
}

static void finish_tile(const stage *s, const tile *of, uint32_t settle_passes) {
    const tick *t = s->plan->tick;
    t->kernels->store(s, of, settle_passes);
    for (uint32_t rank = of->first; rank < of->end; rank++) {
        uint32_t at = stage_index(s, rank + 1);
        uint32_t index = awake_index(s->plan, rank);
        zoe__move_solved_body(t, index, &s->frames[at], &s->bodies[at],
                              has_note(t, index, NOTE_JOINTED) ? &s->turns[at] : NULL);
    }
}

static void solve(runner *r, bool lively) {
    const tick *t = r->stage->plan->tick;
    const kernels *k = t->kernels;
    run(r, load_bodies, NULL, 0);
    run(r, k->prepare, k->predict, 0);
    for (uint32_t substep = 0; substep < t->settings->substeps; substep++)
        run(r, k->collide, k->advance, substep);
    uint32_t settle_passes = lively ? SETTLE_PASSES : 0;
    for (uint32_t pass = 0; pass < settle_passes; pass++)
        run(r, k->settle, k->merge_settled, pass);
    run(r, finish_tile, NULL, settle_passes);
}

/* ---- Stages */

typedef struct stage_size {
    size_t bodies, media, lanes, routes, rows;
} stage_size;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Makes `size` enough for the tiles from `first` up to `end` together. */
static void fit(const solver *plan, const tile *first, const tile *end, bool in_medium,
                stage_size *size) {
    size->bodies = larger(size->bodies, end->first - first->first + 1);
    size->media = larger(size->media, in_medium ? end->first - first->first + 1 : 0);
    size->lanes = larger(size->lanes, end->first_lane - first->first_lane + 1);
    size->routes = larger(size->routes, route_offset(plan, end) - route_offset(plan, first));
    size->rows = larger(size->rows, end->first_row - first->first_row);
}

static bool take_stage(const solver *plan, stage_size size, stage *s) {
    arena *scratch = &plan->tick->engine->scratch;
    *s = (stage){.plan = plan, .origin = plan->tiles, .streaming = size.rows > STREAMING_BYTES};
    s->bodies = ARENA_TAKE(scratch, solver_body, size.bodies);
    s->drives = ARENA_TAKE(scratch, body_drive, size.bodies);
    s->media = ARENA_TAKE(scratch, body_medium, size.media);
    s->frames = ARENA_TAKE(scratch, body_frame, size.bodies);
    s->turns = ARENA_TAKE(scratch, body_turn, plan->tick->joints ? size.bodies : 1);
    s->joint_degrees = ARENA_TAKE(scratch, float, plan->tick->joints ? size.bodies : 1);
    s->deltas = ARENA_TAKE(scratch, delta_pair, size.lanes);
    s->routes = ARENA_TAKE(scratch, uint32_t, size.routes);
    s->rows = ARENA_TAKE(scratch, char, size.rows);
    if (scratch->failed)
        return false;
    memset(s->bodies, 0, sizeof *s->bodies);
    memset(s->frames, 0, sizeof *s->frames);
    s->joint_degrees[0] = 0;
    s->turns[0] = (body_turn){.turned = quat_identity()};
    memset(s->deltas, 0, sizeof *s->deltas);
    return true;
}

static void solve_closed_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    stage s = ((const stage *)job)[worker];
    for (uint32_t k = first; k < end; k++) {
        s.origin = &s.plan->tiles[s.plan->tiling.open_count + k];
        if (s.origin->first < s.origin->end)
            solve(&(runner){.stage = &s, .alone = s.origin}, s.origin->lively);
    }
}

static bool solve_closed(const solver *plan) {
    zoe_engine *engine = plan->tick->engine;
    uint32_t count = plan->tiling.count - plan->tiling.open_count;
    stage_size size = {0};
    for (const tile *of = plan->tiles + plan->tiling.open_count;
         of < plan->tiles + plan->tiling.count; of++)
        fit(plan, of, of + 1, of->in_medium, &size);
    uint32_t workers = count > 1 ? engine->team.count : count;
    stage *stages = ARENA_TAKE(&engine->scratch, stage, workers);
    for (uint32_t worker = 0; stages && worker < workers; worker++)
        take_stage(plan, size, &stages[worker]);
    if (engine->scratch.failed)
        return false;
    zoe__pmap(&engine->team, count, 1, solve_closed_tiles, stages);
    return true;
}

static bool solve_open(const solver *plan) {
    const tile *end = plan->tiles + plan->tiling.open_count;
    bool lively = false;
    bool in_medium = false;
    for (const tile *of = plan->tiles; of < end; of++) {
        lively |= of->lively;
        in_medium |= of->in_medium && !of->light;
    }
    stage_size size = {0};
    fit(plan, plan->tiles, end, in_medium, &size);
    stage shared;
    zoe_engine *engine = plan->tick->engine;
    runner r = {.stage = &shared};
    r.streaks = ARENA_TAKE(&engine->scratch, streak, engine->team.count);
    r.waiters = ARENA_TAKE(&engine->scratch, uint32_t, plan->tiling.open_count);
    if (!take_stage(plan, size, &shared))
        return false;
    solve(&r, lively);
    return true;
}

zoe_status zoe__run_substeps(const solver *plan) {
    bool done = zoe__draft_own(plan->tick->draft, false) && solve_closed(plan) &&
                (plan->tiling.open_count == 0 || solve_open(plan));
    return done ? ZOE_OK : FAIL_MEMORY();
}
