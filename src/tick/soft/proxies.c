/* The rigid bodies of a group.
 *
 * The rigid step has already moved each as if there were no soft body. Here it follows that way,
 * and what soft bodies do to it is a swerve, which is added to the step's outcome. For a free body
 * that is exact. bonds.c keeps the swerves of the others within their contacts and joints. */
#include "base/rotation.h"
#include "tick/finish/sleep_timers.h"
#include "tick/soft/group.h"
#include "world/body_edits.h"
#include "world/soft/edits.h"

typedef struct candidate {
    zoe_body_id id;
    const body *body;
    uint32_t index;
} candidate;

static void offer(group *g, const body *b, uint32_t index, list *found) {
    if (!b->traits->soft &&
        (index == NO_INDEX || !(notes_at(g->tick->step->moved.notes, index) & MOVED_LOST)))
        list_add(g->arenas[0], found, &(candidate){b->id, b, index}, sizeof(candidate));
}

static void offer_holders(group *g, const member *m, list *found) {
    const body_set *old = g->tick->old;
    zoe_body_id previous = ZOE_NO_ID;
    for (uint32_t k = 0; k < m->soft->head.hold_count; k++) {
        const zoe_hold *hold = &m->soft->holds[k];
        if (hold->body == ZOE_NO_ID || hold->body == previous)
            continue;
        previous = hold->body;
        const body *holder = find_body(old, hold->body);
        g->erratic |= !holder;
        if (!holder)
            continue;
        offer(g, holder, index_of(old, hold->body), found);
        const vec3 away =
            dv3_sub(zoe__nearest_in_bounds(holder, m->old->position), m->old->position);
        m->outcome->range.box =
            aabb_union(m->outcome->range.box, aabb_grow((aabb){away, away}, m->of->spacing));
    }
}

/* Anything in a group may knock a soft body on, at up to its own speed. A sleeper that it is
 * knocked into is met in the next tick, as an awake body would be: here it could only be a wall. */
static void offer_resting(group *g, const member *m, float knock, list *found) {
    const body_set *old = g->tick->old;
    const aabb range = aabb_grow(aabb_of_bounds(g->tick->bounds->items[m->index].extent), knock);
    const aabb box = aabb_at(m->old->position, range);
    m->outcome->range = (body_range){m->old->id, range};
    tree_walk walk;
    walk_start(&walk, old->places[RESTING_SOLID]);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, &box));)
        if (filters_meet(m->old->traits, resting_of(leaf)->body.traits))
            offer(g, &resting_of(leaf)->body, NO_INDEX, found);
    const zoe_settings *settings = g->tick->laws->settings;
    const vec3 out = dv3_sub(m->old->position, settings->limit_center);
    const vec3 furthest = v3_max(v3_abs(v3_add(out, range.min)), v3_abs(v3_add(out, range.max)));
    if (settings->limit_radius > 0 && v3_length(furthest) >= settings->limit_radius)
        list_add(g->arenas[0], found, &(candidate){ZOE_LIMIT_ID, NULL, NO_INDEX},
                 sizeof(candidate));
}

static bool has_lower_id(const void *a, const void *b) {
    return ((const candidate *)a)->id < ((const candidate *)b)->id;
}

void zoe__list_proxies(group *g) {
    const body *awake = g->tick->old->awake;
    list found = {0};
    g->carries_all = g->body_count - g->member_count <= MOST_RIGID_IN_GROUP;
    for (uint32_t k = 0; g->carries_all && k < g->body_count; k++)
        offer(g, &awake[g->bodies[k]], g->bodies[k], &found);
    float knock = 0;
    for (const soft_link *link = g->links; link < g->links + g->link_count; link++) {
        offer(g, &awake[link->other], link->other, &found);
        knock = max_f(knock, max_f(travel_length(&g->tick->bounds->items[link->other]),
                                   travel_length(&g->tick->bounds->items[link->soft])));
    }
    for (const member *m = g->members; m < g->members + g->member_count; m++) {
        offer_resting(g, m, knock, &found);
        offer_holders(g, m, &found);
    }
    candidate *spare = GROUP_TAKE(g, candidate, found.count);
    g->proxies = GROUP_TAKE(g, proxy, 0); /* Loops add to it even if there are none. */
    if (group_failed(g) || found.count == 0)
        return;
    candidate *all = found.items;
    zoe__sort(all, spare, found.count, sizeof *all, has_lower_id);
    uint32_t count = 1;
    for (uint32_t k = 1; k < found.count; k++)
        if (all[k].id != all[count - 1].id)
            all[count++] = all[k];
    g->proxies = GROUP_TAKE(g, proxy, count);
    for (const candidate *c = all; g->proxies && c < all + count; c++)
        g->proxies[g->proxy_count++] =
            (proxy){.body = c->body,
                    .id = c->id,
                    .index = c->index,
                    .pushed = c->index != NO_INDEX && c->body->traits->pushed};
}

uint32_t zoe__proxy_of(const group *g, zoe_body_id id) {
    uint32_t low = 0;
    for (uint32_t high = g->proxy_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (g->proxies[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < g->proxy_count && g->proxies[low].id == id ? low : NO_INDEX;
}

static void weigh_proxy(const step_laws *laws, proxy *p) {
    const uint32_t locks = locks_of(laws, p->body);
    p->inverse_mass = free_part(quad_all(p->body->traits->inverse_mass), locks);
    p->inverse_inertia = inverse_inertia_of(p->body, locks);
}

/* Its steps change evenly, so as to end at its new place and with its new velocity. A pushed body
 * also gets the half substep by which falling vertices lead a true parabola, or one that they bear
 * would end each tick with that much speed. */
static void plot_way(const group *g, proxy *p) {
    const step_laws *laws = g->tick->laws;
    const body *now = &g->tick->step->moved.bodies[p->index];
    const float count = (float)g->substeps;
    const dvec3 ends[] = {body_center(p->body), body_center(now)};
    quad shift = quad_between(&ends[1], &ends[0]);
    quad last = shift / count;
    if (p->pushed) {
        last = quad_of(now->velocity, 0) * g->h;
        const float lead =
            quad_length(g->tick->forces->accelerations[p->index]) * laws->dt * g->h / 2;
        shift += quad_at_most(last - shift / count, lead);
    }
    p->ramp = (last - shift / count) * (2 / (count - 1));
    p->first_step = last - p->ramp * (count - 1);
    const vec3 spun = v3_scale(v3_add(p->body->spin, now->spin), laws->dt / 2);
    const vec3 turn = v3_length(spun) > 1
                          ? spun
                          : quat_to_turn(quat_mul(now->rotation, quat_inverse(p->body->rotation)));
    p->turn_step = p->steady_turn = quad_of(turn, 0) / count;
    p->step = shift / count;
}

void zoe__plot_proxies(group *g) {
    for (proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++) {
        const dvec3 center = p->body ? body_center(p->body) : g->tick->laws->settings->limit_center;
        p->center = quad_between(&center, &g->origin);
        if (!p->body)
            continue;
        if (p->pushed)
            weigh_proxy(g->tick->laws, p);
        if (p->index != NO_INDEX)
            plot_way(g, p);
    }
}

void zoe__advance_proxies(group *g) {
    for (proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++) {
        p->step = p->first_step + p->ramp * (float)g->substep + p->swerve_step;
        p->turn_step = p->steady_turn + p->swerve_turn_step;
        p->shift += p->step;
        p->turn += p->turn_step;
        p->swerve += p->swerve_step;
        p->swerve_turn += p->swerve_turn_step;
    }
}

static zoe_pose pose_about(const body *b, dvec3 center, quat rotation) {
    return (zoe_pose){dv3_add(center, v3_neg(quat_rotate(rotation, b->traits->center))), rotation};
}

static quat turned_by(quad turn, quat rotation) {
    return quad_is_zero(turn) ? rotation
                              : quat_unit(quat_mul(quat_from_turn(quad_xyz(turn)), rotation));
}

void zoe__place_proxies(group *g) {
    for (proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++) {
        p->box = (quad_bounds){quad_all(-FLT_MAX), quad_all(FLT_MAX)};
        if (!p->body)
            continue;
        const zoe_pose pose = pose_about(p->body, dv3_add(body_center(p->body), quad_xyz(p->shift)),
                                         turned_by(p->turn, p->body->rotation));
        p->placed = (placed_shape){p->body->traits->shape, pose.position, pose.rotation};
        const aabb box = zoe__shape_bounds(p->placed.shape, pose.rotation);
        p->box = bounds_moved(bounds_of_aabb(&box), quad_between(&pose.position, &g->origin));
    }
}

static void store_swerve(const group *g, const proxy *p, body *b) {
    const zoe_pose pose = pose_about(b, dv3_add(body_center(p->body), quad_xyz(p->shift)),
                                     turned_by(p->swerve_turn, b->rotation));
    const quad velocity = quad_of(b->velocity, 0) + p->swerve_step / g->h;
    const quad spin = quad_of(b->spin, 0) + p->swerve_turn_step / g->h;
    if (!(quad_length(velocity) + quad_length(spin) < ZOE_MAX_SPEED) ||
        !position_is_in_range(&pose.position) ||
        !(fabsf(quat_dot(pose.rotation, pose.rotation) - 1) < 1e-3F))
        return;
    b->position = pose.position;
    b->rotation = pose.rotation;
    b->velocity = v3_fold_zero(quad_xyz(velocity));
    b->spin = v3_fold_zero(quad_xyz(spin));
    obey_caps(b);
}

/* The rigid step took what a soft body bears to be falling, so its sleep is judged again. */
static bool dozes(const group *g, const proxy *p, body *b) {
    const soft_tick *tick = g->tick;
    const island_set *islands = &tick->step->islands;
    const uint32_t root = island_of(islands, p->index);
    body timed = *p->body;
    const bool slow = doze(tick->laws, &timed, quad_between(&b->position, &timed.position),
                           quad_of(b->velocity, 0), quad_of(b->spin, 0),
                           p->swerved || size_of(islands, root) > 0, tick->forces, p->index);
    b->rest_time = timed.rest_time;
    b->trend = timed.trend;
    b->trend_time = timed.trend_time;
    return slow && !(notes_at(tick->step->contacts.notes, p->index) & NOTE_CONVEYED) &&
           !(notes_at(tick->step->solved.notes, p->index) & (SOLVED_RESTLESS | SOLVED_BROKEN)) &&
           !(b->traits->wheeled && notes_at(tick->step->moved.notes, root) & MOVED_RESTLESS);
}

void zoe__store_proxies(group *g) {
    const step_outcome *step = g->tick->step;
    const bool judged = g->stirred && g->carries_all && g->tick->laws->settings->sleep;
    for (const proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++) {
        if (p->swerved)
            store_swerve(g, p, &step->moved.bodies[p->index]);
        if (p->pushed && judged)
            g->restless |= !dozes(g, p, &step->moved.bodies[p->index]);
        else if (!p->pushed && p->body) /* A sensor that holds it would not wake it. */
            g->restless |=
                !quad_is_zero(p->shift) || !quad_is_zero(p->turn) || p->body->traits->sensor;
    }
    for (const uint32_t *i = g->bodies; i < g->bodies + g->body_count; i++) {
        const uint32_t notes = notes_at(step->moved.notes, *i);
        g->restless |= (notes & (MOVED_LOST | MOVED_BLOWN_UP)) != 0;
        if (!judged && !g->tick->old->awake[*i].traits->soft)
            g->restless |= (notes & MOVED_RESTLESS) != 0;
    }
}
