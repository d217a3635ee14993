#include "tick/reach.h"

#include "base/error.h"

/* No body is followed further than this in one tick, which keeps every bound finite. */
#define FURTHEST 1e10F

reach zoe__reach_of(const tick *t, const body *b) {
    const zoe_shape *shape = b->traits->shape;
    reach r = {.travel = v3_scale(starting_velocity(t, b), t->dt)};
    r.distance = v3_length(r.travel);
    r.fall = v3_scale(acceleration_of(t, b), 0.5F * t->dt * t->dt);
    r.fall = v3_min(v3_max(r.fall, v3_all(-FURTHEST)), v3_all(FURTHEST));
    aabb box = {v3_all(-shape->radius), v3_all(shape->radius)};
    if (shape->type != ZOE_SHAPE_SPHERE) {
        box = zoe__shape_bounds(shape, b->rotation);
        r.swing = min_f(v3_length(starting_spin(t, b)) * t->dt, 1) * shape->sweep;
    }
    vec3 end = v3_add(r.travel, r.fall);
    box.min = v3_add(box.min, v3_min(v3_min(r.travel, end), v3_all(0)));
    box.max = v3_add(box.max, v3_max(v3_max(r.travel, end), v3_all(0)));
    r.extent = aabb_grow(box, b->traits->margin + r.swing);
    return r;
}

static void find_reaches(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    tick *t = job;
    bool sensors = false;
    for (uint32_t i = first; i < end; i++) {
        t->reach[i] = zoe__reach_of(t, &t->bodies[i]);
        sensors |= t->bodies[i].traits->sensor;
    }
    if (sensors)
        t->awake_sensors = true;
}

zoe_status zoe__find_reach(tick *t) {
    t->reach = ARENA_TAKE(&t->engine->scratch, reach, t->count);
    if (!t->reach)
        return FAIL_MEMORY();
    each_body(t, find_reaches, t);
    return ZOE_OK;
}
