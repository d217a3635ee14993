/* What a vehicle's wheels can reach in a step. Waking and linking wheels must agree on it. */
#ifndef ZOE_TICK_BROAD_WHEEL_TESTS_H
#define ZOE_TICK_BROAD_WHEEL_TESTS_H

#include "geometry/cast/disc_cast.h"
#include "tick/broad/pair_tests.h"

/* NULL unless the body has wheels that work. */
static inline const vehicle *vehicle_of(const body_set *bodies, const body *b) {
    const traits *kind = b->traits;
    return kind->wheeled && kind->props.motion == ZOE_MOTION_DYNAMIC && !kind->sensor
               ? vehicle_in(bodies->vehicles, b->id)
               : NULL;
}

static inline bool may_bear_wheels(swept_body chassis, swept_body ground) {
    return !body_is_particle(ground.body) && may_collide(chassis, ground);
}

/* As zoe__lower_disc, but a one-way body bears a wheel only on its solid side. */
static inline bool lands_on(const disc *wheel, const body *ground, disc_hit *hit) {
    const placed_shape placed = body_placed(ground);
    return zoe__lower_disc(wheel, &placed, hit) &&
           (!ground->traits->one_way || zoe__faces_solid_side(ground, hit->normal));
}

/* With its spring fully compressed. */
static inline disc disc_of(const body *b, const vehicle *v, uint32_t wheel) {
    const wheel_spec *w = &v->model->wheels[wheel].fitted;
    return (disc){dv3_add(b->position, quat_rotate(b->rotation, w->position)),
                  quat_rotate(b->rotation, zoe__wheel_heading(v, wheel)),
                  quat_rotate(b->rotation, v->model->up), w->radius};
}

/* The spring's length, and as far again as the wheel may fall towards the ground. */
static inline float furthest_drop(swept_body chassis, swept_body ground, const disc *wheel,
                                  float length) {
    quad closing = ground.bounds->travel - chassis.bounds->travel - chassis.bounds->fall;
    return length + chassis.body->traits->margin + spin_travel(chassis.bounds) +
           max_f(quad_dot(closing, quad_of(wheel->up, 0)), 0);
}

#endif
