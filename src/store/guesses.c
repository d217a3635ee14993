#include "store/guesses.h"

enum {
    MOST_TICKS = 64
};

double zoe__seconds_between(const zoe_world *base, const zoe_world *world) {
    const int64_t ticks = (int64_t)(world->tick - base->tick);
    return ticks >= -MOST_TICKS && ticks <= MOST_TICKS ? (double)ticks / world->settings.tick_rate
                                                       : 0;
}

vec3 zoe__guess_shift(const body *old, const body *now, double seconds) {
    return v3_scale(v3_add(old->velocity, now->velocity), (float)(seconds / 2));
}

quat zoe__guess_rotation(const body *old, const body *now, double seconds) {
    const vec3 half = v3_scale(v3_add(old->spin, now->spin), (float)(seconds / 4));
    const float square = v3_dot(half, half);
    if (square == 0 || square > 1)
        return old->rotation;
    /* The first terms of the sine and the cosine. */
    const vec3 axis = v3_scale(half, 1 - square / 6 * (1 - square / 20));
    return quat_mul((quat){axis.x, axis.y, axis.z, 1 - square / 2 * (1 - square / 12)},
                    old->rotation);
}

void zoe__guess_manifold(const body *owner, const body *partner, contact *guess) {
    guess->offset = dv3_sub(partner->position, owner->position);
    if (owner->traits->off_center || partner->traits->off_center)
        guess->offset =
            v3_add(guess->offset, v3_sub(body_center_arm(partner), body_center_arm(owner)));
    guess->cache.rotation = owner->rotation;
    guess->cache.partner_rotation = partner->rotation;
    const float distance = v3_length(guess->offset);
    if (!owner->traits->sphere || !partner->traits->sphere || distance == 0)
        return;
    const float gap = distance - owner->traits->radius - partner->traits->radius;
    guess->normal = v3_scale(guess->offset, 1 / distance);
    guess->points[0] =
        (contact_point){v3_scale(guess->normal, owner->traits->radius + 0.5F * gap), gap};
}
