#include "tick/solve/bodies/load.h"

#include "base/exact_math.h"

enum {
    FETCH_AHEAD = 6
};

/* Sets the spin root, and returns the scaled spin. */
static quad load_uneven(const body *b, uint32_t locks, quad_matrix *root) {
    if (locks & SPIN_LOCKS) {
        const mat3 m = zoe__body_spin_root(b, locks);
        *root = (quad_matrix){quad_of(m.x, 0), quad_of(m.y, 0), quad_of(m.z, 0)};
        return quad_of(zoe__body_scaled_spin(b, locks, &m), 0);
    }
    const quad_matrix axes = quad_matrix_of(
        quad_turn(quad_of_quat(&b->rotation), quad_of_quat(&b->traits->inertia.axes)));
    quad gain = quad_of(b->traits->inverse_inertia_root, 1);
    *root = (quad_matrix){axes.x * gain[0], axes.y * gain[1], axes.z * gain[2]};
    return quad_unapply(&axes, LOAD_VECTOR(b, spin)) / gain;
}

/* `turns` is false only for a particle, which then costs less. */
ALWAYS_INLINE void load_body(const step_laws *laws, const body *b, const body_forces *forces,
                             uint32_t index, float h, bool turns, body_dynamics *dynamics,
                             body_frame *frame) {
    const traits *kind = b->traits;
    uint32_t locks = locks_of(laws, b);
    quad_matrix root = {0};
    quad spin = {0};
    quad torque = {0};
    quad free_spins = {0};
    if (turns && kind->isotropic) {
        quad gain = free_part(quad_all(kind->inverse_inertia_root.x), locks >> 3);
        root = (quad_matrix){quad_where((quad_mask){-1, 0, 0, 0}, gain),
                             quad_where((quad_mask){0, -1, 0, 0}, gain),
                             quad_where((quad_mask){0, 0, -1, 0}, gain)};
        spin = free_part(load_quad(b, offsetof(body, spin)), locks >> 3) * kind->inertia_root;
        torque = torque_on(forces, index) * gain;
        free_spins = quad_where(gain != 0.0F, quad_all(1));
    } else if (turns) {
        quad_matrix found;
        spin = load_uneven(b, locks, &found);
        root = found;
        torque = quad_unapply(&root, torque_on(forces, index));
        free_spins = free_part(quad_all(1), locks >> 3);
    }
    quad gain = free_part(quad_all(kind->inverse_mass), locks);
    quad acceleration = forces->accelerations[index];
    quad medium_push = free_part(laws->wind, locks) * kind->props.drag;
    const fluid_force *fluid = fluid_on(forces, index);
    if (fluid)
        medium_push += fluid->push;
    *dynamics = (body_dynamics){octet_join(starting_velocity(laws, b), spin), octet_zero(),
                                octet_scale(octet_join(acceleration + medium_push, torque), h),
                                octet_join(gain + (quad){0, 0, 0, 1}, free_spins)};
    frame->root = (quad_matrix){quad_with(root.x, gain[0]), quad_with(root.y, gain[1]),
                                quad_with(root.z, gain[2])};
    frame->inverse_mass = kind->inverse_mass;
    frame->pull = quad_length(acceleration) * max_f(kind->props.fall_multiplier, 1);
}

void zoe__load_body(const step_laws *laws, const body *b, const body_forces *forces, uint32_t index,
                    float h, body_dynamics *dynamics, body_frame *frame) {
    load_body(laws, b, forces, index, h, true, dynamics, frame);
}

/* (1 - exp(-x)) / x */
static float kept_of(float x) {
    if (x > 0.05F)
        return (float)(zoe__expm1(-(double)x) / -(double)x);
    return 1 + x * (-0.5F + x * (1.0F / 6 + x * (-1.0F / 24 + x * (1.0F / 120))));
}

static quad drag_of(float rate) {
    float kept = kept_of(rate);
    return (quad){kept, -rate * kept, 0, 0};
}

body_drag zoe__drag_of(const traits *kind, const fluid_force *fluid, float h) {
    if (fluid)
        return octet_join(drag_of((kind->props.drag + fluid->drag) * h),
                          drag_of((kind->props.spin_drag + fluid->spin_drag) * h));
    return octet_join(drag_of(kind->props.drag * h), drag_of(kind->props.spin_drag * h));
}

body_medium zoe__medium_of(const step_laws *laws, const body *b, float h) {
    const body_props *props = &b->traits->props;
    uint32_t locks = body_locks(b, laws->settings);
    vec3 down = without_locked(v3_scale(laws->settings->gravity, props->gravity_scale), locks);
    return (body_medium){
        .wind = without_locked(laws->settings->wind, locks),
        .fall = v3_scale(down, (props->fall_multiplier - 1) * h),
        .down = down,
        .quadratic = props->quadratic_drag * h,
        .falls = props->fall_multiplier != 1,
        .particle = body_is_particle(b),
    };
}

ALWAYS_INLINE void load_particle(bool planar, const body_dynamics *dynamics, body_drag drag,
                                 void *lights, uint32_t number) {
    if (!planar) {
        ((particle_dynamics *)lights)[number] = (particle_dynamics){
            dynamics->velocity.linear, quad_with(dynamics->gravity.linear, drag.linear[0]),
            quad_with(dynamics->gain.linear, drag.linear[1])};
        return;
    }
    planar_dynamics *block = (planar_dynamics *)lights + number / ROUTE_BODIES;
    if (number % ROUTE_BODIES == 0)
        block->velocity = block->gravity = block->gain = block->drag = octet_zero();
    size_t offset = planar_place(number % ROUTE_BODIES) * sizeof(float);
    store_pair(&block->velocity, offset, dynamics->velocity.linear);
    store_pair(&block->gravity, offset, dynamics->gravity.linear);
    store_pair(&block->gain, offset, dynamics->gain.linear);
    store_pair(&block->drag, offset, drag.linear);
}

/* A particle has many edges, mostly to its like, so none is looked up: each counts for the most
 * that it could. */
ALWAYS_INLINE float particle_load(const solver_context *s, uint32_t rank, uint32_t index) {
    float degree = (float)rank_degree(s->plan, rank);
    return s->plan->turning && is_turning(s->islands, index) ? degree * JOINT_FAVOUR : degree;
}

ALWAYS_INLINE void load_tile(const solver_context *s, const tile *of, bool light) {
    const solver_plan *plan = s->plan;
    const step_laws *laws = s->laws;
    const body *bodies = s->old->awake;
    const body_forces forces = *s->forces;
    const island_set islands = *s->islands;
    const float h = s->h;
    void *lights = light_dynamics(s, of);
    const traits *dragged = NULL;
    body_drag drag = octet_zero();
    uint32_t at = local_index(s, of->first + 1);
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++, at++) {
        uint32_t index = awake_index(plan, rank);
        const body *b = &bodies[index];
        if (rank + FETCH_AHEAD < end) {
            uint32_t later = awake_index(plan, rank + FETCH_AHEAD);
            prefetch_bytes(&bodies[later], 0, sizeof *b);
            __builtin_prefetch(&forces.accelerations[later]);
        }
        body_dynamics dynamics;
        body_frame *frame = &s->frames[at];
        load_body(laws, b, &forces, index, h, !light, &dynamics, frame);
        frame->load =
            light || body_is_particle(b) ? particle_load(s, rank, index) : rank_load(plan, rank);
        s->strains[at] = 0;
        uint32_t notes = notes_at(islands.notes, island_of(&islands, index));
        frame->unsettled = !(notes & ISLAND_UNSETTLED) ? 0.0F
                           : notes & ISLAND_REBOUNDING ? 2.0F
                                                       : 1.0F;
        s->bodies[at] = dynamics.velocity;
        const fluid_force *fluid = fluid_on(&forces, index);
        if (of->style != STYLE_PLAIN && (b->traits != dragged || fluid)) {
            dragged = fluid ? NULL : b->traits;
            drag = zoe__drag_of(b->traits, fluid, h);
        }
        if (light) {
            load_particle(s->planar, &dynamics, drag, lights, rank - of->first);
            continue;
        }
        s->dynamics[at] = dynamics;
        if (of->style >= STYLE_DRAGGED)
            s->drags[at] = drag;
        if (of->style == STYLE_FULL)
            s->media[at] = zoe__medium_of(laws, b, h);
    }
}

void zoe__load_tile(const solver_context *s, const tile *of) {
    if (of->style == STYLE_LIGHT)
        load_tile(s, of, true);
    else
        load_tile(s, of, false);
    *summary_of(s, of) = zoe__write_routes(s->plan, s->origin, of, tile_routes(s, of));
}
