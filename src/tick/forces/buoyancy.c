#include "tick/forces/buoyancy.h"

#include "base/rotation.h"
#include "geometry/immersion.h"
#include "geometry/pieces.h"
#include "tick/common/constants.h"

drifter zoe__drifter_of(const step_laws *laws, const body *b) {
    float lead = BUOYANCY_LEAD * laws->dt;
    drifter made = {.body = b,
                    .velocity = quad_xyz(starting_velocity(laws, b)),
                    .rotation = b->rotation,
                    .up = v3_unit_or(v3_neg(laws->settings->gravity), v3(0, 1, 0))};
    made.shift = v3_scale(made.velocity, lead);
    const aabb box = zoe__shape_bounds(b->traits->shape, b->rotation);
    made.path = aabb_union(box, (aabb){v3_add(box.min, made.shift), v3_add(box.max, made.shift)});
    const vec3 turn = quad_xyz(starting_spin(laws, b) * lead);
    if (v3_is_zero(turn))
        return made;
    made.rotation = quat_unit(quat_mul(quat_from_turn(turn), b->rotation));
    made.shift = v3_add(made.shift,
                        v3_sub(body_center_arm(b), quat_rotate(made.rotation, b->traits->center)));
    return made;
}

/* How much more readily a body turns for its given inertia than it would for its shape's. */
static float nimbleness(const traits *kind) {
    const vec3 own = kind->shape->inertia;
    const vec3 given = kind->inertia.moments;
    return max_f(v3_largest(own) / v3_largest(given),
                 v3_largest(v3_neg(own)) / v3_largest(v3_neg(given)));
}

/* The same as `heave`, for rocking. The waterline acts on its own width, and on the arm to it. The
 * buoyancy also swings the body as weight does a pendulum. */
static float roll_of(const drifter *solid, vec3 arm, float mass, float heave) {
    const traits *kind = solid->body->traits;
    const quat axes = quat_mul(solid->rotation, kind->inertia.axes);
    const vec3 moments = kind->inertia.moments;
    const vec3 ease = v3(1 / moments.x, 1 / moments.y, 1 / moments.z);
    const vec3 lever = quat_unrotate(axes, v3_cross(arm, solid->up));
    const vec3 up = quat_unrotate(axes, solid->up);
    float swing = v3_largest(v3_mul(v3_sub(v3_all(1), v3_mul(up, up)), ease));
    return heave * (nimbleness(kind) + v3_dot(v3_mul(lever, lever), ease)) +
           mass * fabsf(v3_dot(arm, solid->up)) * swing;
}

/* `part` is convex, and is placed from the centre of mass of the solid. */
static void add_part(const drifter *solid, const drifter *fluid, const placed_shape *part,
                     immersion inside, displacement *sum) {
    const body_props *liquid = &fluid->body->traits->props;
    float mass = (float)min_d((double)inside.volume * (double)liquid->fluid_density *
                                  (double)solid->body->traits->inverse_mass,
                              MOST_DISPLACED);
    if (!(mass > LEAST_MOTION))
        return;
    const vec3 arm = v3_add(d3_round(part->position), inside.middle);
    const vec3 flow = v3_add(liquid->fluid_flow, fluid->velocity);
    sum->mass += mass;
    sum->moment = v3_step(sum->moment, arm, mass);
    sum->flow = v3_step(sum->flow, flow, mass);
    sum->drag += mass * liquid->fluid_drag;
    sum->dragged_flow = v3_step(sum->dragged_flow, flow, mass * liquid->fluid_drag);
    sum->stirred |= moves_by_itself(fluid->body);

    /* Its draught, if what is displaced is as thick above its middle as below. */
    const vec3 off = v3_sub(inside.middle, quat_rotate(part->rotation, part->shape->center));
    float draught = 2 * (zoe__reach_along(part->shape, part->rotation, v3_neg(solid->up)) +
                         v3_dot(off, solid->up));
    float heave = mass / max_f(draught, 1e-5F * part->shape->bounding_radius);
    sum->heave = min_f(sum->heave + heave, MOST_STIFFNESS);
    sum->roll = min_f(sum->roll + roll_of(solid, arm, mass, heave), MOST_STIFFNESS);
}

void zoe__displace(const drifter *solid, const drifter *fluid, displacement *sum) {
    const body *a = solid->body;
    const body *b = fluid->body;
    const vec3 apart = dv3_sub(b->position, a->position);
    const aabb there = {v3_add(fluid->path.min, apart), v3_add(fluid->path.max, apart)};
    if (!filters_meet(a->traits, b->traits) || !aabb_meets(&solid->path, &there))
        return;
    const dvec3 origin = d3(v3_neg(quat_rotate(solid->rotation, a->traits->center)));
    const placed_shape whole = {a->traits->shape, origin, solid->rotation};
    const placed_shape volume = {b->traits->shape,
                                 dv3_add(d3_add(origin, d3_sub(b->position, a->position)),
                                         v3_sub(fluid->shift, solid->shift)),
                                 fluid->rotation};
    piece_walk pools;
    zoe__start_pieces(&pools, &volume, &whole, v3_all(0), 0);
    for (piece pool; zoe__next_piece(&pools, &pool);)
        for (uint32_t i = 0; i < max_u(whole.shape->desc.part_count, 1); i++) {
            const placed_shape part =
                is_compound(whole.shape) ? compound_piece(&whole, i).placed : whole;
            add_part(solid, fluid, &part, zoe__immerse(&part, &pool.placed), sum);
        }
}
