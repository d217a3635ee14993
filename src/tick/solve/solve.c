#include "tick/solve/solve.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/solve/waves.h"

enum {
    STREAMING_BYTES = 1 << 20
};

typedef struct context_size {
    size_t bodies, drags, media, slots, routes, rows;
} context_size;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Makes `size` enough for the tiles from `first` up to `end` together. */
static void fit(const solver_plan *plan, const tile *first, const tile *end, tile_style style,
                context_size *size) {
    size->bodies = larger(size->bodies, end->first - first->first + 1);
    size->drags = larger(size->drags, style >= STYLE_DRAGGED ? end->first - first->first + 1 : 0);
    size->media = larger(size->media, style == STYLE_FULL ? end->first - first->first + 1 : 0);
    size->slots = larger(size->slots, end->first_slot - first->first_slot);
    size->routes = larger(size->routes, route_offset(plan, end) - route_offset(plan, first));
    size->rows = larger(size->rows, end->first_row - first->first_row);
}

static void take_memory(arena *scratch, context_size size, solver_context *s) {
    s->streaming = size.rows > STREAMING_BYTES;
    s->bodies = ARENA_TAKE(scratch, octet, size.bodies);
    s->planar_bodies = ARENA_TAKE(scratch, quad, s->planar ? size.bodies : 1);
    s->dynamics = ARENA_TAKE(scratch, body_dynamics, size.bodies);
    s->drags = ARENA_TAKE(scratch, body_drag, size.drags);
    s->media = ARENA_TAKE(scratch, body_medium, size.media);
    s->frames = ARENA_TAKE(scratch, body_frame, size.bodies);
    s->turns = ARENA_TAKE(scratch, body_turn, s->plan->turning ? size.bodies : 1);
    s->strains = ARENA_TAKE(scratch, float, size.bodies);
    s->deltas = ARENA_TAKE(scratch, delta_pair, size.slots / PAIR_UNITS + 2);
    s->routes = ARENA_TAKE(scratch, uint32_t, size.routes);
    s->rows = ARENA_TAKE(scratch, char, size.rows);
}

static void clear_entry_zero(const solver_context *s) {
    memset(s->bodies, 0, sizeof *s->bodies);
    s->planar_bodies[0] = quad_all(0);
    memset(s->frames, 0, sizeof *s->frames);
    s->turns[0] = (body_turn){.turned = quat_identity()};
    memset(s->deltas, 0, sizeof *s->deltas);
}

/* Gives memory to copies of `blank`. They have the passing arena to themselves. If they outgrow it,
 * it is replaced before they touch it, or the old memory and the new would both be resident. */
static bool take_contexts(arena *passing, const solver_context *blank, context_size size,
                          uint32_t count, solver_context *contexts) {
    for (uint32_t attempt = 0; attempt == 0 || (attempt == 1 && zoe__arena_has_grown(passing));
         attempt++) {
        zoe__arena_reset(passing);
        for (uint32_t k = 0; k < count; k++) {
            contexts[k] = *blank;
            take_memory(passing, size, &contexts[k]);
        }
        if (passing->failed)
            return false;
    }
    for (uint32_t k = 0; k < count; k++)
        clear_entry_zero(&contexts[k]);
    return true;
}

static void start_at(const tile *origin, bool unsettled, solver_context *s) {
    s->origin = origin;
    s->effort = (float)(origin->effort << s->laws->inner_level);
    s->substeps = s->laws->settings->substeps * origin->effort;
    s->h = substep_length(s->laws, s->substeps);
    s->settle_passes = unsettled ? SETTLE_PASSES * origin->effort : 0;
}

typedef struct closed_job {
    const schedule *schedule;
    const solver_context *contexts; /* By worker. */
} closed_job;

static void solve_closed_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const closed_job *closed = job;
    solver_context s = closed->contexts[worker];
    for (uint32_t k = first; k < end; k++) {
        const tile *of = &s.plan->tiles[s.plan->tiling.open_count + k];
        start_at(of, of->unsettled, &s);
        uint32_t passes = of->first < of->end ? closed->schedule->pass_count(&s) : 0;
        for (uint32_t pass = 0; pass < passes; pass++)
            closed->schedule->take_pass(&s, of, pass);
    }
}

static bool solve_closed(const workspace *work, const solver_context *blank) {
    const solver_plan *plan = blank->plan;
    uint32_t count = plan->tiling.count - plan->tiling.open_count;
    context_size size = {0};
    for (const tile *of = plan->tiles + plan->tiling.open_count;
         of < plan->tiles + plan->tiling.count; of++)
        fit(plan, of, of + 1, of->style, &size);
    uint32_t workers = count > 1 ? workers_at_hand(work->team) : count;
    solver_context *contexts = TAKE(work, solver_context, workers);
    if (!contexts || !take_contexts(work->passing, blank, size, workers, contexts))
        return false;
    zoe__pmap(work->team, count, 1, solve_closed_tiles,
              &(closed_job){OF_WIDTH(work, zoe__schedule), contexts});
    return true;
}

static bool solve_open(const workspace *work, const solver_context *blank) {
    const solver_plan *plan = blank->plan;
    const tile *end = plan->tiles + plan->tiling.open_count;
    bool unsettled = false;
    tile_style style = STYLE_LIGHT;
    for (const tile *of = plan->tiles; of < end; of++) {
        ASSERT(of->effort == 1);
        unsettled |= of->unsettled;
        style = of->style > style ? of->style : style;
    }
    context_size size = {0};
    fit(plan, plan->tiles, end, style, &size);
    solver_context shared;
    if (!take_contexts(work->passing, blank, size, 1, &shared))
        return false;
    start_at(plan->tiles, unsettled, &shared);
    const schedule *passes = OF_WIDTH(work, zoe__schedule);
    return zoe__run_waves(work, &shared, passes->take_pass, passes->pass_count(&shared));
}

zoe_status zoe__solve(const workspace *work, const step_laws *laws, const body_set *bodies,
                      const body_forces *forces, const island_set *islands, const solver_plan *plan,
                      tile_sink sink, solution *solved) {
    solved->notes = zoe__take_zeroed(work, bodies->count, sizeof *solved->notes);
    atomic_init(&solved->any_broken, false);
    const solver_context blank = {.laws = laws,
                                  .old = bodies,
                                  .forces = forces,
                                  .islands = islands,
                                  .plan = plan,
                                  .solved = solved,
                                  .sink = sink,
                                  .planar = laws->settings->planar,
                                  .summaries = TAKE(work, route_summary, plan->tiling.count)};
    bool done = !work->scratch->failed && solve_closed(work, &blank) &&
                (plan->tiling.open_count == 0 || solve_open(work, &blank));
    return done ? ZOE_OK : FAIL_MEMORY();
}
