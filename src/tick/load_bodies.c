/* A world's body in the solver's terms. */
#include "base/exact_math.h"
#include "tick/move_bodies.h"

static float is_free(vec3 root_row) {
    return v3_is_zero(root_row) ? 0.0F : 1.0F;
}

void zoe__load_body(const tick *t, const body *b, body_drive *drive, body_frame *frame) {
    uint32_t locks = body_locks(b, t->settings);
    mat3 root = zoe__body_spin_root(b, locks);
    vec3 gain = without_locked(v3_all(b->traits->inverse_mass), locks);
    vec3 acceleration = acceleration_of(t, b);
    drive->velocity = octet_of(starting_velocity(t, b), zoe__body_scaled_spin(b, locks, &root));
    drive->gravity = octet_scale(octet_of(acceleration, mat3_unapply(&root, torque_on(b))), t->h);
    drive->gain = (octet){.linear = quad_of(gain, 1),
                          .angular = {is_free(root.x), is_free(root.y), is_free(root.z), 0}};
    *frame =
        (body_frame){.axes = {{root.x, gain.x}, {root.y, gain.y}, {root.z, gain.z}},
                     .inverse_mass = b->traits->inverse_mass,
                     .pull = v3_length(acceleration) * max_f(b->traits->props.fall_multiplier, 1)};
}

/* (1 - exp(-x)) / x */
static float kept_of(float x) {
    if (x > 0.05F)
        return (float)(zoe__expm1(-(double)x) / -(double)x);
    return 1 + x * (-0.5F + x * (1.0F / 6 + x * (-1.0F / 24 + x * (1.0F / 120))));
}

body_medium zoe__medium_of(const tick *t, const body *b) {
    const body_props *props = &b->traits->props;
    uint32_t locks = body_locks(b, t->settings);
    float rate = props->drag * t->h;
    float spin_rate = props->spin_drag * t->h;
    float kept = kept_of(rate);
    float spin_kept = kept_of(spin_rate);
    vec3 down = without_locked(v3_scale(t->settings->gravity, props->gravity_scale), locks);
    return (body_medium){
        .kept = kept,
        .spin_kept = spin_kept,
        .lost = -rate * kept,
        .spin_lost = -spin_rate * spin_kept,
        .wind = without_locked(t->settings->wind, locks),
        .fall = v3_scale(down, (props->fall_multiplier - 1) * t->h),
        .down = down,
        .quadratic = props->quadratic_drag * t->h,

        .falls = props->fall_multiplier != 1,
    };
}
