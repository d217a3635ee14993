/* A world's body in the solver's terms. */
#include "base/exact_math.h"
#include "tick/move_bodies.h"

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
        quad_turn(quad_of_quat(&b->rotation), quad_of_quat(&b->traits->shape->axes)));
    quad gain = quad_of(b->traits->inverse_inertia_root, 1);
    *root = (quad_matrix){axes.x * gain[0], axes.y * gain[1], axes.z * gain[2]};
    return quad_unapply(&axes, LOAD_VECTOR(b, spin)) / gain;
}

/* `turns` is false only for a particle, which then costs less. */
ALWAYS_INLINE void load_body(const tick *t, const body *b, bool turns, body_drive *drive,
                             body_frame *frame) {
    const traits *kind = b->traits;
    uint32_t locks = locks_of(t, b);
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
        torque = torque_on(b) * gain;
        free_spins = quad_where(gain != 0.0F, quad_all(1));
    } else if (turns) {
        quad_matrix found;
        spin = load_uneven(b, locks, &found);
        root = found;
        torque = quad_unapply(&root, torque_on(b));
        free_spins = free_part(quad_all(1), locks >> 3);
    }
    quad gain = free_part(quad_all(kind->inverse_mass), locks);
    quad acceleration = acceleration_of(t, b);
    quad wind_push = free_part(t->wind, locks) * kind->props.drag;
    *drive = (body_drive){octet_join(starting_velocity(t, b), spin), octet_zero(),
                          octet_scale(octet_join(acceleration + wind_push, torque), t->h),
                          octet_join(gain + (quad){0, 0, 0, 1}, free_spins)};
    frame->root = (quad_matrix){quad_with(root.x, gain[0]), quad_with(root.y, gain[1]),
                                quad_with(root.z, gain[2])};
    frame->inverse_mass = kind->inverse_mass;
    frame->pull = quad_length(acceleration) * max_f(kind->props.fall_multiplier, 1);
}

void zoe__load_body(const tick *t, const body *b, body_drive *drive, body_frame *frame) {
    load_body(t, b, true, drive, frame);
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

body_drag zoe__drag_of(const tick *t, const traits *kind) {
    return octet_join(drag_of(kind->props.drag * t->h), drag_of(kind->props.spin_drag * t->h));
}

body_medium zoe__medium_of(const tick *t, const body *b) {
    const body_props *props = &b->traits->props;
    uint32_t locks = body_locks(b, t->settings);
    vec3 down = without_locked(v3_scale(t->settings->gravity, props->gravity_scale), locks);
    return (body_medium){
        .wind = without_locked(t->settings->wind, locks),
        .fall = v3_scale(down, (props->fall_multiplier - 1) * t->h),
        .down = down,
        .quadratic = props->quadratic_drag * t->h,
        .falls = props->fall_multiplier != 1,
        .particle = body_is_particle(b),
    };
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

ALWAYS_INLINE void load_light_drive(const tick *t, const body_drive *drive, body_drag drag,
                                    void *drives, uint32_t number) {
    if (!t->settings->planar) {
        ((light_drive *)drives)[number] =
            (light_drive){drive->velocity.linear, quad_with(drive->gravity.linear, drag.linear[0]),
                          quad_with(drive->gain.linear, drag.linear[1])};
        return;
    }
    flat_drive *block = (flat_drive *)drives + number / ROUTE_BODIES;
    if (number % ROUTE_BODIES == 0)
        block->velocity = block->gravity = block->gain = block->drag = octet_zero();
    size_t offset = flat_place(number % ROUTE_BODIES) * sizeof(float);
    store_pair(&block->velocity, offset, drive->velocity.linear);
    store_pair(&block->gravity, offset, drive->gravity.linear);
    store_pair(&block->gain, offset, drive->gain.linear);
    store_pair(&block->drag, offset, drag.linear);
}

ALWAYS_INLINE void load_tile(const stage *s, const tile *of, bool light) {
    const solver *plan = s->plan;
    const tick *t = plan->tick;
    void *lights = light_drives(s, of);
    const traits *dragged = NULL;
    body_drag drag = octet_zero();
    uint32_t at = stage_index(s, of->first + 1);
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++, at++) {
        uint32_t index = awake_index(plan, rank);
        const body *b = &t->bodies[index];
        if (rank + FETCH_AHEAD < end)
            prefetch_bytes(&t->bodies[awake_index(plan, rank + FETCH_AHEAD)], 0, sizeof *b);
        body_drive drive;
        body_frame *frame = &s->frames[at];
        load_body(t, b, !light, &drive, frame);
        frame->degree = (float)rank_degree(plan, rank);
        frame->lively = has_note(t, island_of(t, index), NOTE_LIVELY);
        s->bodies[at] = drive.velocity;
        if (of->style != STYLE_PLAIN && b->traits != dragged) {
            dragged = b->traits;
            drag = zoe__drag_of(t, dragged);
        }
        if (light) {
            load_light_drive(t, &drive, drag, lights, rank - of->first);
            continue;
        }
        s->drives[at] = drive;
        if (of->jointed && has_note(t, index, NOTE_JOINTED))
            favour_joints(s, rank, at);
        if (of->style >= STYLE_DRAGGED)
            s->drags[at] = drag;
        if (of->style == STYLE_FULL)
            s->media[at] = zoe__medium_of(t, b);
    }
}

void zoe__load_tile(const stage *s, const tile *of) {
    if (of->style == STYLE_LIGHT)
        load_tile(s, of, true);
    else
        load_tile(s, of, false);
    zoe__write_routes(s, of);
}
