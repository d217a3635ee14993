/* What edits do to soft bodies.
 *
 * A run of edits of one body's vertices is made in scratch, and gives it one new pose at its end.
 */
#ifndef ZOE_WORLD_SOFT_EDITS_H
#define ZOE_WORLD_SOFT_EDITS_H

#include "geometry/soft/soft_shape.h"
#include "world/edit_kinds.h"

zoe_status zoe__hold_vertex(draft *d, edit_job *job);
zoe_status zoe__release_vertex(draft *d, edit_job *job);
zoe_status zoe__push_vertex(draft *d, edit_job *job);
zoe_status zoe__move_vertex(draft *d, edit_job *job);

/* Of any body. A soft one keeps its vertices and holds if the new shape has as many vertices. */
zoe_status zoe__set_shape(draft *d, edit_job *job);

/* Ends the run, if there is one. */
void zoe__close_soft_edits(draft *d);

/* The point of a box about a body that is nearest to `near`. */
dvec3 zoe__nearest_in_bounds(const body *b, dvec3 near);

/* Makes a pose's bounds reach a point of its own frame. */
static inline void reach_holder(soft_shape *pose, vec3 point) {
    point = v3_min(v3_max(point, v3_all(-ZOE_MAX_SIZE)), v3_all(ZOE_MAX_SIZE));
    pose->head.ties = aabb_union(pose->head.ties, (aabb){point, point});
}

#endif
