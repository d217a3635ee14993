/* Which other bodies a party came near, by leaving the paths along which pairs were first found. */
#include "base/error.h"
#include "tick/broad/pair_tests.h"
#include "tick/common/effort_constants.h"
#include "tick/retake/rounds.h"

/* Of the body after `tick` inner ticks, about where it began. */
static quad_bounds bounds_on_path(const traits *kind, const retaken_body *of, uint32_t tick) {
    quad_bounds box;
    zoe__find_shape_bounds(kind->shape, &of->path[tick].rotation, &box);
    quad shift = quad_between(&of->path[tick].position, &of->path->position);
    return (quad_bounds){box.low + shift - kind->margin, box.high + shift + kind->margin};
}

void zoe__trace_path(const body *old, const swept_bounds *swept, retaken_body *out) {
    const traits *kind = old->traits;
    float allowed = STRAY_SHARE * kind->thickness + kind->margin + spin_travel(swept);
    for (uint32_t tick = 1; tick <= out->inner_ticks && !out->strayed; tick++) {
        float time = (float)tick / (float)out->inner_ticks;
        quad off = quad_between(&out->path[tick].position, &old->position) -
                   (swept->travel + swept->fall * time) * time;
        float cosine = quat_dot(out->path[tick].rotation, old->rotation);
        float turn = 2 * sqrtf(max_f(1 - cosine * cosine, 0));
        out->strayed = quad_length(off) + turn * sweep_of(kind) > allowed;
    }
    out->reach = swept->extent;
    for (uint32_t tick = 1; tick <= out->inner_ticks && out->strayed; tick++)
        out->reach = bounds_around(out->reach, bounds_on_path(kind, out, tick));
}

static quad_bounds reach_of(const retaker *r, uint32_t index) {
    return is_retaken(&r->step->moved, index) ? r->retaken[index]->reach : r->bounds[index].extent;
}

static quad_bounds reach_from(const retaker *r, uint32_t index, const dvec3 *origin) {
    return bounds_moved(reach_of(r, index), quad_between(&r->old->awake[index].position, origin));
}

static bool came_near(const retaker *r, uint32_t stray, uint32_t other) {
    const body *b = &r->old->awake[stray];
    const retaken_body *way = r->retaken[stray];
    if (!traits_collide(b->traits, r->old->awake[other].traits))
        return false;
    quad offset = quad_between(&r->old->awake[other].position, &b->position);
    quad_bounds target = reach_of(r, other);
    target = (quad_bounds){target.low + offset, target.high + offset};
    quad_bounds from = bounds_on_path(b->traits, way, 0);
    for (uint32_t tick = 1; tick <= way->inner_ticks; tick++) {
        quad_bounds to = bounds_on_path(b->traits, way, tick);
        if (bounds_meet(bounds_around(from, to), target))
            return true;
        from = to;
    }
    return false;
}

static bool is_stray(const retaker *r, uint32_t index) {
    return is_retaken(&r->step->moved, index) && r->retaken[index]->strayed &&
           party_of(&r->parties, index)->due;
}

/* Parties that took the tick side by side have already met if they were going to. */
static void consider(retaker *r, uint32_t stray, uint32_t other, list *reached) {
    const party *own = party_of(&r->parties, stray);
    const party *theirs = party_of(&r->parties, other);
    if (!(theirs && theirs->due && theirs->granted.inner == own->granted.inner) &&
        came_near(r, stray, other))
        list_add(r->parties.scratch, reached, (uint32_t[]){stray, other}, 2 * sizeof(uint32_t));
}

/* The bounds of all the strays together, and the pushed bodies within them. */
typedef struct vicinity {
    const retaker *r;
    const dvec3 *origin;
    quad_bounds all;
    selection near;
    quad_bounds *boxes;
    uint32_t *tags;
} vicinity;

static uint32_t choose_near(const void *job, uint32_t first, uint32_t end, uint32_t *chosen) {
    const vicinity *v = job;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if (bounds_meet(reach_from(v->r, i, v->origin), v->all) &&
            v->r->old->awake[i].traits->pushed)
            chosen[count++] = i;
    return count;
}

static void box_near(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const vicinity *v = job;
    for (uint32_t k = first; k < end; k++) {
        v->boxes[k] = reach_from(v->r, v->near.indices[k], v->origin);
        v->tags[k] = k << TAG_SHIFT | TAG_PASSIVE;
    }
}

/* The pair finder passes over two passive bodies, so all but the strays are tagged as that. */
static bounds_set gather_near(const workspace *work, const retaker *r, uint32_t *indices) {
    const uint32_t *strays = r->strays.items;
    vicinity v = {.r = r, .origin = &r->old->awake[*strays].position};
    v.all = reach_from(r, *strays, v.origin);
    for (uint32_t k = 1; k < r->strays.count; k++)
        v.all = bounds_around(v.all, reach_from(r, strays[k], v.origin));
    v.near = zoe__select(work, r->old->count, choose_near, &v, indices);
    v.boxes = ARENA_TAKE(work->passing, quad_bounds, v.near.count);
    v.tags = ARENA_TAKE(work->passing, uint32_t, v.near.count);
    bounds_set near = {
        .boxes = v.boxes, .tags = v.tags, .count = v.near.count, .passive_count = v.near.count};
    if (work->passing->failed)
        return near;
    zoe__pmap(work->team, near.count, LIGHT_GRAIN, box_near, &v);
    for (uint32_t k = 0; k < near.count; k++)
        if (is_stray(r, indices[k])) {
            v.tags[k] = k << TAG_SHIFT;
            near.passive_count--;
        }
    return near;
}

zoe_status zoe__take_in_reached(const workspace *work, retaker *r) {
    if (r->strays.count == 0)
        return ZOE_OK;
    const workspace inner = zoe__inner_workspace(work);
    uint32_t *indices = r->body_room;
    const bounds_set near = gather_near(&inner, r, indices);
    if (inner.scratch->failed || work->passing->failed)
        return FAIL_MEMORY();
    pair_list pairs;
    TRY(zoe__find_pairs(&inner, &near, &pairs));
    list reached = {0};
    for (uint32_t k = 0; k < near.count; k++)
        for (uint32_t at = pairs.start[k]; at < pairs.start[k + 1]; at++) {
            uint32_t other = indices[pairs.partners[at]];
            consider(r, indices[k], other, &reached);
            if (is_stray(r, other))
                consider(r, other, indices[k], &reached);
        }
    const uint32_t(*found)[2] = reached.items;
    for (uint32_t k = 0; k < reached.count; k++)
        zoe__take_in(&r->parties, found[k][0], found[k][1]);
    r->strays.count = 0;
    return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
}
