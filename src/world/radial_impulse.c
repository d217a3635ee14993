/* A draft has no index of its awake bodies, so each is looked at. Sleepers come from their trees.
 */
#include "world/radial_impulse.h"

#include "geometry/cast.h"
#include "geometry/wide.h"
#include "world/body_edits.h"

/* Whether the blast strikes a body; and if so, where that is nearest. */
static bool reaches(const zoe_radial_impulse *blast, const body *b, shape_gap *nearest) {
    if (!b->traits->pushed || !(b->traits->props.category & blast->mask) || b->marks & MARK_DEAD)
        return false;
    const placed_shape placed = body_placed(b);
    vec3 apart = dv3_sub(b->position, blast->center);
    float reach = 1.001F * (blast->radius + placed.shape->extent);
    return v3_dot(apart, apart) <= reach * reach &&
           zoe__find_closest_point(&placed, blast->center, blast->radius, nearest);
}

static bool is_spared(const void *blast, const tree_node *node) {
    shape_gap nearest;
    return node->bit == LEAF_BIT &&
           !reaches(blast, &resting_of((const tree_leaf *)node)->body, &nearest);
}

/* From inside a body, it pushes the centre of mass. */
static void strike_all(const draft *d, const zoe_radial_impulse *blast, body *bodies,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        body *b = &bodies[i];
        shape_gap nearest;
        if (!reaches(blast, b, &nearest))
            continue;
        bool outside = nearest.distance > 0;
        vec3 away = outside ? v3_neg(nearest.normal)
                            : v3_unit_or(dv3_sub(body_center(b), blast->center), v3(0, 1, 0));
        float share = 1 - blast->falloff * clamp_f(nearest.distance / blast->radius, 0, 1);
        vec3 impulse = capped(
            v3_scale(away, share * (blast->impulse + blast->speed * b->traits->mass)), MAX_FORCE);
        keep_awake(b);
        zoe__strike(d, b, impulse, outside ? moment_of(b, impulse, nearest.on_a) : v3_all(0));
    }
}

zoe_status zoe__add_radial_impulse(draft *d, edit_job *job) {
    const zoe_radial_impulse *blast = &job->value->blast;
    const aabb near = aabb_at(blast->center, aabb_grow((aabb){0}, blast->radius));
    const leaf_filter reached = {&near, is_spared, blast};
    zoe__draft_wake_where(d, d->before->places[RESTING_SLEEPER], reached);
    zoe__draft_wake_where(d, d->before->places[RESTING_SENSOR], reached);
    if (!draft_failed(d) && zoe__draft_own(d)) {
        strike_all(d, blast, d->own, d->count);
        strike_all(d, blast, d->added.items, d->added.count);
    }
    return ZOE_OK;
}
