/* The substeps, as a list of passes over tiles. */
#include "base/error.h"
#include "tick/kernels.h"
#include "tick/move_bodies.h"
#include "tick/waves.h"

enum {
    STREAMING_BYTES = 1 << 20
};

static void finish_tile(const stage *s, const tile *of) {
    s->plan->tick->kernels->store(s, of, s->settle_passes);
    zoe__move_tile(s, of);
}

static uint32_t pass_count(const stage *s) {
    return 4 + 2 * (s->plan->tick->settings->substeps + s->settle_passes);
}

static void take_pass(const stage *s, const tile *of, uint32_t pass) {
    const tick *t = s->plan->tick;
    const kernels *k = t->kernels;
    uint32_t substeps = t->settings->substeps;
    bool rows = pass % 2;
    uint32_t number = (pass - 3) / 2;
    if (pass == 0)
        zoe__load_tile(s, of);
    else if (pass < 3)
        (rows ? k->prepare : k->predict)(s, of, 0);
    else if (number < substeps)
        (rows ? k->collide : k->advance)(s, of, number);
    else if (number < substeps + s->settle_passes)
        (rows ? k->settle : k->merge_settled)(s, of, number - substeps);
    else
        finish_tile(s, of);
}

/* ---- Stages */

typedef struct stage_size {
    size_t bodies, drags, media, slots, routes, rows;
} stage_size;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Makes `size` enough for the tiles from `first` up to `end` together. */
static void fit(const solver *plan, const tile *first, const tile *end, tile_style style,
                stage_size *size) {
    size->bodies = larger(size->bodies, end->first - first->first + 1);
    size->drags = larger(size->drags, style >= STYLE_DRAGGED ? end->first - first->first + 1 : 0);
    size->media = larger(size->media, style == STYLE_FULL ? end->first - first->first + 1 : 0);
    size->slots = larger(size->slots, end->first_slot - first->first_slot);
    size->routes = larger(size->routes, route_offset(plan, end) - route_offset(plan, first));
    size->rows = larger(size->rows, end->first_row - first->first_row);
}

static void take_stage(const solver *plan, stage_size size, stage *s) {
    arena *scratch = &plan->tick->engine->passing;
    *s = (stage){.plan = plan, .origin = plan->tiles, .streaming = size.rows > STREAMING_BYTES};
    s->bodies = ARENA_TAKE(scratch, octet, size.bodies);
    bool flat = plan->tick->settings->planar;
    s->flats = ARENA_TAKE(scratch, quad, flat ? size.bodies : 1);
    s->drives = ARENA_TAKE(scratch, body_drive, size.bodies);
    s->drags = ARENA_TAKE(scratch, body_drag, size.drags);
    s->media = ARENA_TAKE(scratch, body_medium, size.media);
    s->frames = ARENA_TAKE(scratch, body_frame, size.bodies);
    s->turns = ARENA_TAKE(scratch, body_turn, plan->tick->joints ? size.bodies : 1);
    s->joint_degrees = ARENA_TAKE(scratch, float, plan->tick->joints ? size.bodies : 1);
    s->deltas = ARENA_TAKE(scratch, delta_pair, size.slots / PAIR_UNITS + 2);
    s->routes = ARENA_TAKE(scratch, uint32_t, size.routes);
    s->rows = ARENA_TAKE(scratch, char, size.rows);
}

static void clear_entry_zero(const stage *s) {
    memset(s->bodies, 0, sizeof *s->bodies);
    s->flats[0] = quad_all(0);
    memset(s->frames, 0, sizeof *s->frames);
    s->joint_degrees[0] = 0;
    s->turns[0] = (body_turn){.turned = quat_identity()};
    memset(s->deltas, 0, sizeof *s->deltas);
}

/* Stages have the passing arena to themselves. If they outgrow it, it is replaced before they
 * touch it, or the old memory and the new would both be resident. */
static bool take_stages(const solver *plan, stage_size size, uint32_t count, stage *stages) {
    arena *passing = &plan->tick->engine->passing;
    for (uint32_t attempt = 0; attempt == 0 || (attempt == 1 && zoe__arena_has_grown(passing));
         attempt++) {
        zoe__arena_reset(passing);
        for (uint32_t k = 0; k < count; k++)
            take_stage(plan, size, &stages[k]);
        if (passing->failed)
            return false;
    }
    for (uint32_t k = 0; k < count; k++)
        clear_entry_zero(&stages[k]);
    return true;
}

static void solve_closed_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    stage s = ((const stage *)job)[worker];
    for (uint32_t k = first; k < end; k++) {
        s.origin = &s.plan->tiles[s.plan->tiling.open_count + k];
        s.settle_passes = s.origin->lively ? SETTLE_PASSES : 0;
        for (uint32_t pass = 0; s.origin->first < s.origin->end && pass < pass_count(&s); pass++)
            take_pass(&s, s.origin, pass);
    }
}

static bool solve_closed(const solver *plan) {
    zoe_engine *engine = plan->tick->engine;
    uint32_t count = plan->tiling.count - plan->tiling.open_count;
    stage_size size = {0};
    for (const tile *of = plan->tiles + plan->tiling.open_count;
         of < plan->tiles + plan->tiling.count; of++)
        fit(plan, of, of + 1, of->style, &size);
    uint32_t workers = count > 1 ? workers_at_hand(&engine->team) : count;
    stage *stages = ARENA_TAKE(&engine->scratch, stage, workers);
    if (!stages || !take_stages(plan, size, workers, stages))
        return false;
    zoe__pmap(&engine->team, count, 1, solve_closed_tiles, stages);
    return true;
}

static bool solve_open(const solver *plan) {
    const tile *end = plan->tiles + plan->tiling.open_count;
    bool lively = false;
    tile_style style = STYLE_LIGHT;
    for (const tile *of = plan->tiles; of < end; of++) {
        lively |= of->lively;
        style = of->style > style ? of->style : style;
    }
    stage_size size = {0};
    fit(plan, plan->tiles, end, style, &size);
    stage shared;
    if (!take_stages(plan, size, 1, &shared))
        return false;
    shared.settle_passes = lively ? SETTLE_PASSES : 0;
    return zoe__run_waves(&shared, take_pass, pass_count(&shared));
}

zoe_status zoe__run_substeps(const solver *plan) {
    bool done = zoe__draft_own(plan->tick->draft, false) && solve_closed(plan) &&
                (plan->tiling.open_count == 0 || solve_open(plan));
    return done ? ZOE_OK : FAIL_MEMORY();
}
