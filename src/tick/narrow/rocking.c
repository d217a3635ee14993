#include "tick/narrow/rocking.h"

#include "geometry/pieces.h"
#include "tick/common/constants.h"

/* One that has all but stopped against several things is steadier on kept manifolds. */
static bool is_wedged(const body *b) {
    return b->contact_count > 1 &&
           v3_length(b->spin) * b->traits->shape->bounding_radius < CALM_SPEED;
}

static bool rocks(const body *b, uint32_t part, vec3 normal) {
    if (!b || !b->traits->lopsided || is_wedged(b))
        return false;
    const placed_shape whole = body_placed(b);
    const placed_shape own = is_compound(whole.shape) ? compound_piece(&whole, part).placed : whole;
    if (own.shape->kind->core == CORE_CYLINDER)
        return fabsf(quat_unrotate(own.rotation, normal).y) < STANDING_COSINE;
    return own.shape->radius > 0;
}

/* How far its centre of mass goes round its shape's. */
static vec3 lead_of(const step_laws *laws, const body *b) {
    const traits *kind = b->traits;
    vec3 turn = v3_at_most(quad_xyz(starting_spin(laws, b) * (ROCKING_LEAD * laws->dt)), 1);
    return v3_cross(turn, quat_rotate(b->rotation, v3_sub(kind->center, kind->shape->center)));
}

bool zoe__lead_arms(const step_laws *laws, const body *owner, const body *partner, contact *c) {
    bool owner_rocks = rocks(owner, c->part, c->normal);
    bool partner_rocks = rocks(partner, c->partner_part, c->normal);
    if (owner_rocks) {
        const vec3 lead = lead_of(laws, owner);
        c->offset = v3_sub(c->offset, lead);
        for (uint32_t k = 0; k < c->count; k++)
            c->points[k].arm = v3_sub(c->points[k].arm, lead);
    }
    if (partner_rocks)
        c->offset = v3_add(c->offset, lead_of(laws, partner));
    return owner_rocks || partner_rocks;
}
