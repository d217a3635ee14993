#include "tick/publish/crossings.h"
#include "tick/common/effort_constants.h"

#include "geometry/cast.h"

static uint32_t legs_of(const passage *way) {
    uint32_t legs = way->retaken ? way->retaken->inner_ticks : 0;
    return legs > 0 ? legs : 1;
}

static zoe_pose corner_of(const passage *way, uint32_t corner) {
    const body *b = corner == 0 ? way->first : way->last;
    return way->retaken ? way->retaken->path[corner] : (zoe_pose){b->position, b->rotation};
}

/* After `leg` of `legs` equal parts, which are no longer than its own. It turns at its corners. */
static placed_shape placed_after(const passage *way, uint32_t leg, uint32_t legs) {
    uint32_t parts = legs / legs_of(way);
    zoe_pose pose = corner_of(way, leg / parts);
    if (leg % parts > 0) {
        vec3 travel = dv3_sub(corner_of(way, leg / parts + 1).position, pose.position);
        pose.position =
            dv3_add(pose.position, v3_scale(travel, (float)(leg % parts) / (float)parts));
    }
    return (placed_shape){way->last->traits->shape, pose.position, pose.rotation};
}

aabb zoe__passage_bounds(const passage *way) {
    aabb all = body_bounds(way->last, 0);
    for (uint32_t corner = 0; corner < legs_of(way); corner++) {
        zoe_pose pose = corner_of(way, corner);
        all = aabb_union(all, aabb_at(pose.position,
                                      zoe__shape_bounds(way->last->traits->shape, pose.rotation)));
    }
    return all;
}

/* Overlapping as the tick began is not crossing: that was seen then, or an edit put it there. */
typedef struct sighting {
    bool at_start, seen;
} sighting;

static double note_hit(void *context, const shape_hit *found) {
    sighting *sight = context;
    sight->seen = !(sight->at_start && found->started_inside);
    return sight->seen ? -1 : 1;
}

static bool can_be_cast(const passage *way) {
    return way->last->traits->thickness < FLT_MAX;
}

bool zoe__passages_cross(const passage *a, const passage *b) {
    const passage *mover = can_be_cast(b) ? b : a;
    const passage *target = mover == b ? a : b;
    if (!can_be_cast(mover))
        return false;
    float least = CROSSING_SHARE * min_f(a->last->traits->thickness, b->last->traits->thickness);
    uint32_t legs = max_u(legs_of(a), legs_of(b));
    sighting sight = {false, false};
    for (uint32_t leg = 0; leg < legs && !sight.seen; leg++) {
        const placed_shape from = placed_after(mover, leg, legs);
        const placed_shape at = placed_after(target, leg, legs);
        vec3 travel = v3_sub(dv3_sub(placed_after(mover, leg + 1, legs).position, from.position),
                             dv3_sub(placed_after(target, leg + 1, legs).position, at.position));
        sight.at_start = leg == 0;
        if (legs > 1 || v3_length(travel) > least)
            zoe__cast_shape(&at, &from, (cast_path){travel, 1, true}, note_hit, &sight);
    }
    return sight.seen;
}
