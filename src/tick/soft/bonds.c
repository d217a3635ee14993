/* What a proxy's own contacts and joints allow of its swerve.
 *
 * Its way already obeys them. So a contact here may add to the push that the rigid step found, or
 * take that back, and a joint holds the swerves equal along each axis that it locks. */
#include "tick/soft/group.h"
#include "world/joint_geometry.h"

/* A point of a contact. Pushes are on `b`. */
typedef struct bond {
    proxy *a, *b;
    quad arm_a, arm_b, normal;
    quad grip, first_grip; /* Friction's push in this substep, and in the rigid step. */
    quad stuck;            /* The swerve of the point at which friction holds it. */
    float push, first_push;
    float gap, friction, mass;
} bond;

/* An axis of a joint. */
typedef struct stay {
    proxy *a, *b;
    quad direction, twist_a, twist_b;
    float mass;
} stay;

/* NULL for a pushed body that has no proxy. `fixed` stands for any that cannot be pushed. */
static proxy *end_of(const group *g, zoe_body_id id, proxy *fixed) {
    const uint32_t at = zoe__proxy_of(g, id);
    if (at != NO_INDEX)
        return g->proxies[at].pushed ? &g->proxies[at] : fixed;
    const body *b = find_body(g->tick->old, id);
    return b && b->traits->pushed ? NULL : fixed;
}

static float mass_along(const bond *of, quad direction) {
    const float yield = quad_dot(direction, proxy_yield(of->a, of->arm_a, direction) +
                                                proxy_yield(of->b, of->arm_b, direction));
    return yield > 1e-30F ? 1 / yield : 0;
}

static void add_bonds(group *g, proxy *a, proxy *b, const contact *c) {
    const float share = g->h / (float)(g->substeps * c->count);
    const float first_push = c->total_impulse * share;
    const quad grip =
        quad_of(c->tangent_impulse, 0) * ((float)g->tick->laws->settings->substeps * share);
    for (uint32_t k = 0; k < c->count; k++) {
        bond made = {.a = a,
                     .b = b,
                     .arm_a = quad_of(c->points[k].arm, 0),
                     .arm_b = quad_of(v3_sub(c->points[k].arm, c->offset), 0),
                     .normal = quad_of(c->normal, 0),
                     .gap = c->points[k].gap,
                     .friction = c->friction};
        const float *impulses = c->normal_impulses;
        const float all = impulses[0] + impulses[1] + impulses[2] + impulses[3];
        const float weight = all > 0 ? (float)c->count * impulses[k] / all : 1;
        made.push = made.first_push = first_push * weight;
        made.grip = made.first_grip = quad_at_most(grip * weight, c->friction * made.first_push);
        made.mass = mass_along(&made, made.normal);
        list_add(g->arenas[0], &g->bonds, &made, sizeof made);
    }
}

static void add_contacts_of(group *g, proxy *p, proxy *fixed) {
    const step_outcome *step = g->tick->step;
    const retaken_body *retaken = retaken_at(g->tick->again, &step->moved, p->index);
    const index_range owned = step->contacts.owned[p->index].contacts;
    const uint32_t count = retaken ? retaken->contact_count : owned.end - owned.first;
    for (uint32_t k = 0; k < count; k++) {
        const contact *c =
            retaken ? &retaken->contacts[k] : &step->contacts.contacts[owned.first + k];
        proxy *partner = end_of(g, c->partner, fixed);
        if (partner)
            add_bonds(g, p, partner, c);
    }
}

static void add_stay(group *g, stay made) {
    const float yield =
        quad_dot(made.direction, made.direction * (made.a->inverse_mass + made.b->inverse_mass)) +
        quad_dot(made.twist_a, quad_apply(&made.a->inverse_inertia, made.twist_a)) +
        quad_dot(made.twist_b, quad_apply(&made.b->inverse_inertia, made.twist_b));
    made.mass = yield > 1e-30F ? 1 / yield : 0;
    list_add(g->arenas[0], &g->stays, &made, sizeof made);
}

/* A bit for each zoe_axis. A rod or a taut rope has the first, along itself. */
static uint32_t locked_axes(const joint *j) {
    static const uint8_t locked[] = {[ZOE_JOINT_BALL] = 7,
                                     [ZOE_JOINT_HINGE] = 55,
                                     [ZOE_JOINT_SLIDER] = 62,
                                     [ZOE_JOINT_WELD] = 63,
                                     [ZOE_JOINT_GEAR] = 0};
    const joint_spec *spec = &j->record->spec;
    if (spec->type == ZOE_JOINT_DISTANCE)
        return spec->tuning.low == spec->tuning.high || j->state.limit_impulse != 0;
    uint32_t axes = locked[spec->type];
    for (uint32_t k = 0; spec->type == ZOE_JOINT_SIX_AXIS && k < ZOE_AXIS_COUNT; k++)
        axes |= (uint32_t)(extras_of(j->record)->axes[k].low == extras_of(j->record)->axes[k].high)
                << k;
    return axes;
}

static void add_joint(group *g, const joint *j, proxy *fixed) {
    const joint_spec *spec = &j->record->spec;
    proxy *a = end_of(g, spec->bodies[0], fixed);
    proxy *b = end_of(g, spec->bodies[1], fixed);
    if (!a || !b)
        return;
    const body *ends[] = {find_body(g->tick->old, spec->bodies[0]),
                          find_body(g->tick->old, spec->bodies[1])};
    ASSERT(ends[0] && ends[1]);
    const joint_geometry place = zoe__joint_geometry(spec, ends[0], ends[1], 0);
    const quad arm_a = quad_of(dv3_sub(place.anchors[1], body_center(ends[0])), 0);
    const quad arm_b = quad_of(dv3_sub(place.anchors[1], body_center(ends[1])), 0);
    for (uint32_t axes = locked_axes(j); axes; axes &= axes - 1) {
        const uint32_t k = (uint32_t)__builtin_ctz(axes);
        const quad axis =
            quad_of(spec->type == ZOE_JOINT_DISTANCE ? place.direction
                                                     : frame_axis(spec, ends[0], 0, k % 3),
                    0);
        add_stay(g, k < 3 ? (stay){a, b, axis, quad_cross(arm_a, axis), quad_cross(arm_b, axis), 0}
                          : (stay){a, b, quad_all(0), axis, axis, 0});
    }
}

void zoe__list_bonds(group *g) {
    const joint_links *joints = &g->tick->step->joints;
    proxy *fixed = GROUP_TAKE(g, proxy, 1);
    if (!fixed)
        return;
    *fixed = (proxy){0};
    for (proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++) {
        if (!p->pushed)
            continue;
        add_contacts_of(g, p, fixed);
        if (joints->count == 0)
            continue;
        for (uint32_t k = joints->owned.start[p->index]; k < joints->owned.start[p->index + 1]; k++)
            add_joint(g, &joints->joints[joints->owned.order[k]], fixed);
    }
}

static void push_bond(const bond *of, quad push) {
    swerve_proxy(of->a, -push, quad_cross(push, of->arm_a));
    swerve_proxy(of->b, push, quad_cross(of->arm_b, push));
}

ALWAYS_INLINE quad swerve_of(const bond *of) {
    return (of->b->swerve + quad_cross(of->b->swerve_turn, of->arm_b)) -
           (of->a->swerve + quad_cross(of->a->swerve_turn, of->arm_a));
}

/* These two return how much they changed. */

static float solve_bond(bond *of) {
    float gap = quad_dot(of->normal, swerve_of(of));
    if (of->first_push == 0)
        gap += max_f(of->gap +
                         quad_dot(of->normal, proxy_shift_at(of->b, of->arm_b) -
                                                  proxy_shift_at(of->a, of->arm_a)) -
                         gap,
                     0);
    const float push = max_f(of->push - gap * of->mass, 0);
    const float added = push - of->push;
    if (push == 0 && added == 0)
        return 0;
    if (added != 0)
        push_bond(of, of->normal * added);
    of->push = push;
    quad slip = swerve_of(of) - of->stuck;
    slip -= of->normal * quad_dot(slip, of->normal);
    const float length = quad_length(slip);
    const quad wanted =
        length > 1e-15F ? of->grip - slip * mass_along(of, slip / length) : of->grip;
    const quad change = quad_at_most(wanted, of->friction * push) - of->grip;
    if (!quad_is_zero(change))
        push_bond(of, change);
    of->grip += change;
    return fabsf(added) + quad_length(change);
}

static float solve_stay(const stay *of) {
    const float error =
        quad_dot(of->direction, of->b->swerve - of->a->swerve) +
        (quad_dot(of->twist_b, of->b->swerve_turn) - quad_dot(of->twist_a, of->a->swerve_turn));
    const float push = -error * of->mass;
    if (push == 0)
        return 0;
    swerve_proxy(of->a, of->direction * -push, of->twist_a * -push);
    swerve_proxy(of->b, of->direction * push, of->twist_b * push);
    return fabsf(push);
}

float zoe__solve_bonds(group *g) {
    bond *bonds = g->bonds.items;
    const stay *stays = g->stays.items;
    float first = 0;
    for (uint32_t pass = 0; g->stirred && pass < passes_of(g, BOND_PASSES, 2); pass++) {
        float most = 0;
        for (uint32_t k = 0; k < g->stays.count; k++)
            most = max_f(most, solve_stay(&stays[k]));
        for (uint32_t k = 0; k < g->bonds.count; k++)
            most = max_f(most, solve_bond(&bonds[k]));
        first = pass == 0 ? most : first;
        if (most <= BOND_TOLERANCE * first)
            break;
    }
    return first;
}

void zoe__end_bonds(group *g) {
    bond *bonds = g->bonds.items;
    for (uint32_t k = 0; g->stirred && k < g->bonds.count; k++) {
        bond *of = &bonds[k];
        if (quad_length(of->grip) >= 0.99F * of->friction * of->push)
            of->stuck = swerve_of(of);
        of->push = of->first_push;
        of->grip = of->first_grip;
    }
}
