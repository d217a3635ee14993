/* Grouping manifolds as they come, in fixed room. */
#include "geometry/contact/merge.h"

void zoe__start_merging(manifold_merger *merger, const shape_pair *pair, manifold_fn emit,
                        void *context) {
    const zoe_shape *a = pair->a.shape;
    const zoe_shape *b = pair->b.shape;
    bool b_has_corners =
        pair->fixed_a != pair->fixed_b ? pair->fixed_a : b->bounding_radius < a->bounding_radius;
    merger->emit = emit;
    merger->context = context;
    merger->travel = pair->travel;
    merger->carried = b_has_corners ? pair->travel : v3_all(0);
    merger->limit = pair->margin + v3_length(pair->travel);
    merger->tolerance = min_f(1e-3F * min_f(a->thickness, b->thickness), 1e-3F);
    merger->count = 0;
}

static bool same_surface(surface a, surface b) {
    return a.friction == b.friction && a.restitution == b.restitution;
}

static bool belongs(const manifold_merger *merger, const manifold_group *group,
                    const manifold *found, bool round) {
    const manifold *lead = &group->lead;
    return v3_dot(lead->normal, found->normal) > sharing_cosine(round || group->round) &&
           fabsf(v3_dot(v3_sub(found->points[0], lead->points[0]), lead->normal)) < merger->limit &&
           same_surface(lead->surface_a, found->surface_a) &&
           same_surface(lead->surface_b, found->surface_b) && lead->material == found->material;
}

/* A group's points are kept as at the start of the tick, and its gaps along the lead's normal. */
static void pour(const manifold_merger *merger, const manifold *found, manifold_group *group) {
    float change = found->time * v3_dot(merger->travel, v3_sub(found->normal, group->lead.normal));
    for (uint32_t i = 0; i < found->count; i++)
        cloud_gather(&group->all, group->lead.normal,
                     v3_step(found->points[i], merger->carried, -found->time),
                     found->gaps[i] + change);
}

/* Grows as the square of the area that the points span. */
static float breadth_of(const manifold *m) {
    float most = 0;
    for (uint32_t i = 2; i < m->count; i++) {
        vec3 area =
            v3_cross(v3_sub(m->points[1], m->points[0]), v3_sub(m->points[i], m->points[0]));
        most = max_f(v3_dot(area, area), most);
    }
    return most;
}

/* Of those that are equally deep, a sliver has the least sure normal. Of the rest the lowest parts
 * lead, so that rounding does not change them. */
static bool leads(const manifold *found, float gap, const manifold_group *group, float tolerance) {
    if (fabsf(gap - group->gap) > tolerance)
        return gap < group->gap;
    const manifold *lead = &group->lead;
    float breadth = breadth_of(found);
    float lead_breadth = breadth_of(lead);
    if (max_f(breadth, lead_breadth) > 50 * min_f(breadth, lead_breadth))
        return breadth > lead_breadth;
    return found->part_a != lead->part_a ? found->part_a < lead->part_a
                                         : found->part_b < lead->part_b;
}

static void join(const manifold_merger *merger, manifold_group *group, const manifold *found,
                 bool round) {
    if (!group->joined) {
        group->all.count = 0;
        pour(merger, &group->lead, group);
    }
    group->joined = true;
    group->round |= round;
    float gap = least_gap_in(found);
    if (leads(found, gap, group, merger->tolerance)) {
        float change =
            group->lead.time * v3_dot(merger->travel, v3_sub(group->lead.normal, found->normal));
        for (uint32_t i = 0; i < group->all.count && change != 0; i++)
            group->all.gaps[i] += change;
        group->lead = *found;
        group->gap = gap;
    }
    pour(merger, found, group);
}

static void emit_group(const manifold_merger *merger, manifold_group *group) {
    manifold *lead = &group->lead;
    if (!group->joined) {
        merger->emit(merger->context, lead);
        return;
    }
    uint32_t split = zoe__reduce_uneven_cloud(&group->all, lead->normal, merger->tolerance);
    emit_cloud(&group->all, split, v3_scale(merger->carried, lead->time), lead, merger->emit,
               merger->context);
}

/* With no room, a group that nothing has joined goes on its way first. */
static manifold_group *make_room(manifold_merger *merger) {
    if (merger->count < MOST_GROUPS)
        return &merger->groups[merger->count++];
    manifold_group *leaving = merger->groups;
    for (manifold_group *group = leaving + 1; group < merger->groups + MOST_GROUPS; group++)
        if (group->joined != leaving->joined ? leaving->joined : group->gap > leaving->gap)
            leaving = group;
    emit_group(merger, leaving);
    return leaving;
}

void zoe__merge_manifold(manifold_merger *merger, const manifold *found, bool round) {
    for (uint32_t i = 0; i < merger->count; i++)
        if (belongs(merger, &merger->groups[i], found, round)) {
            join(merger, &merger->groups[i], found, round);
            return;
        }
    manifold_group *group = make_room(merger);
    group->lead = *found;
    group->gap = least_gap_in(found);
    group->round = round;
    group->joined = false;
}

void zoe__finish_merging(manifold_merger *merger) {
    for (uint32_t i = 0; i < merger->count; i++)
        emit_group(merger, &merger->groups[i]);
}
