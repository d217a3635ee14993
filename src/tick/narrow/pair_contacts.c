/* The contacts of one pair: made from its manifolds or kept from the last tick, with the last
 * tick's impulses carried over. */
#include "tick/broad/one_way.h"
#include "tick/narrow/judge_contact.h"
#include "tick/narrow/pairing.h"
#include "tick/narrow/rocking.h"

/* ---- Carrying impulses over */

/* A point takes the impulse of the old point where it stands; the others share what is left. */
static void carry_impulses(contact *c, const contact *old, float nearness) {
    float left[MANIFOLD_POINTS];
    memcpy(left, old->normal_impulses, sizeof left);
    uint32_t unmatched = 0;
    uint32_t unmatched_count = 0;
    for (uint32_t k = 0; k < c->count; k++) {
        uint32_t match = NO_INDEX;
        float best = nearness * nearness;
        for (uint32_t j = 0; j < old->count; j++) {
            quad apart = load_quad(&c->points[k], 0) - load_quad(&old->points[j], 0);
            float square = quad_dot(apart, apart);
            match = pick_u(square < best, j, match);
            best = min_f(square, best);
        }
        if (match == NO_INDEX) {
            unmatched |= 1U << k;
            unmatched_count++;
        } else {
            c->normal_impulses[k] = left[match];
            left[match] = 0;
        }
    }
    if (unmatched == 0)
        return;
    float share = (left[0] + left[1] + left[2] + left[3]) / (float)unmatched_count;
    for (uint32_t k = 0; k < c->count; k++)
        if (unmatched >> k & 1)
            c->normal_impulses[k] = share;
}

/* ---- Adding a contact */

ALWAYS_INLINE contact *add_contact(pairing *p, uint32_t count) {
    contact_maker *m = p->maker;
    uint32_t at = slab_add(&m->contacts);
    if (at == NO_INDEX)
        return NULL;
    contact_form first = p->first_form == FORM_BALL && count > 1 ? FORM_1 : p->first_form;
    m->job->links[at] = (contact_link){.partner = p->index,
                                       .thickness = p->thickness,
                                       .form = (uint8_t)(first + count - 1),
                                       .carrier = p->carrier};
    prefetch_bytes(&m->job->contacts[at], CONTACTS_AHEAD * sizeof(contact), sizeof(contact));
    return &m->job->contacts[at];
}

ALWAYS_INLINE void note_friction(const pairing *p, const contact *c, float friction) {
    if (friction == 0 && link_of(p, c)->form == FORM_BALL)
        link_of(p, c)->form = FORM_SLICK;
}

ALWAYS_INLINE float own_or(float part, float whole) {
    return part >= 0 ? part : whole;
}

/* What a contact takes from its manifold, besides the points. */
typedef struct patch {
    quad normal, offset;
    uint32_t count, part_a, part_b;
    surface surface_a, surface_b;
} patch;

/* Fills in a contact whose points are set. `b` is NULL for the boundary. */
ALWAYS_INLINE void finish_contact(pairing *p, contact *c, patch found, const body *b,
                                  float least_gap) {
    const body *a = p->maker->owner.body;
    const body_props *x = &a->traits->props;
    const body_props *y = b ? &b->traits->props : x;
    float friction = b ? sqrtf(own_or(found.surface_a.friction, x->friction) *
                               own_or(found.surface_b.friction, y->friction))
                       : 0;
    float restitution = max_f(own_or(found.surface_a.restitution, x->restitution),
                              b ? own_or(found.surface_b.restitution, y->restitution) : 0);
    note_friction(p, c, friction);
    const contact *old =
        claim_old(&p->claims, p->old, p->old_count, found.normal, found.part_a, found.part_b);
    static const contact none;
    const contact *carried = old ? old : &none;
    c->partner = p->id;
    c->part = found.part_a;
    c->partner_part = found.part_b;
    store_quad(c, offsetof(contact, normal), found.normal);
    c->count = (uint8_t)found.count;
    c->overlap = 0;
    c->flags = old ? old->flags & CONTACT_TOUCHING : 0;
    store_quad(c, offsetof(contact, offset), quad_with(found.offset, friction));
    store_quad(c, offsetof(contact, tangent_impulse),
               quad_with(load_quad(carried, offsetof(contact, tangent_impulse)), restitution));
    store_quad(c, offsetof(contact, angular_impulse),
               load_quad(carried, offsetof(contact, angular_impulse)));
    store_quad(c, offsetof(contact, steady_impulse),
               load_quad(carried, offsetof(contact, steady_impulse)));
    bool alike = carried->count == 0 || (carried->count == 1 && found.count == 1);
    store_quad(c, offsetof(contact, normal_impulses),
               (quad){alike ? carried->normal_impulses[0] : 0});
    if (!alike)
        carry_impulses(c, carried,
                       SAME_POINT * min_f(a->traits->shape->bounding_radius,
                                          b ? b->traits->shape->bounding_radius : FLT_MAX));
    judge_contact(p, c, old, least_gap);
}

ALWAYS_INLINE contact *add_manifold(pairing *p, const manifold *found) {
    contact *c = add_contact(p, found->count);
    if (!c)
        return NULL;
    vec3 center = body_center_arm(p->maker->owner.body);
    float least_gap = found->gaps[0];
    for (uint32_t k = 0; k < found->count; k++) {
        store_quad(&c->points[k], 0, quad_of(v3_sub(found->points[k], center), found->gaps[k]));
        least_gap = min_f(least_gap, found->gaps[k]);
    }
    finish_contact(p, c,
                   (patch){quad_of(found->normal, 0), p->offset + p->travel * found->time,
                           found->count, found->part_a, found->part_b, found->surface_a,
                           found->surface_b},
                   p->partner.body, least_gap);
    return c;
}

/* ---- Keeping a resting manifold
 *
 * This skips the narrow phase. It also steadies tall columns, which buckle if their lever arms
 * follow every sway. Angular momentum is then conserved only to within the slip allowed. */

static float slip_allowed(const body *a, const body *b) {
    return min_f(KEPT_SLIP * min_f(a->traits->thickness, b->traits->thickness), KEPT_DISTANCE);
}

/* A sphere's own manifolds are quick to find, but not those with a mesh or a compound. */
static bool can_keep(const traits *own, const traits *other) {
    return own->shape->flat || (own->sphere && other->shape->tree);
}

/* A body that rocks or wobbles on a few points sinks in between them. The next manifold finds that
 * overlap, and lifting the body out is work from nowhere, which could keep it going for ever. So
 * rolling resistance takes as much back. */
static void pay_for_lift(const pairing *p, const contact *c) {
    uint32_t known = 0;
    for (uint32_t i = 0; i < p->old_count; i++)
        known = max_u(known, p->old[i].overlap);
    float lift = -contact_least_gap(c) - (float)known * OVERLAP_UNIT;
    if (lift < LEAST_LIFT || known == UINT16_MAX || p->old_count == 0 ||
        !(p->old->flags & CONTACT_KEPT))
        return;
    const narrow_job *job = p->maker->job;
    const body *a = p->maker->owner.body;
    const body *b = p->partner.body;
    quad spin = starting_spin(&job->laws, b) - starting_spin(&job->laws, a);
    float turn = quad_length(quad_cross(spin, LOAD_VECTOR(c, normal))) * job->laws.dt;
    if (turn * min_f(a->traits->shape->bounding_radius, b->traits->shape->bounding_radius) *
            LIFT_REACH <
        lift)
        return;
    contact_link *link = link_of(p, c);
    link->rolling = lift / turn;
    link->form = (uint8_t)(FORM_FULL_1 + c->count - 1);
}

static void add_found(void *context, const manifold *found) {
    pairing *p = context;
    const body *a = p->maker->owner.body;
    const body *b = p->partner.body;
    if (b && (a->traits->one_way | b->traits->one_way) &&
        zoe__passes_through(a, b, found, p->old, p->old_count))
        return;
    contact *c = add_manifold(p, found);
    if (c && (a->traits->lopsided || (b && b->traits->lopsided)) &&
        zoe__lead_arms(&p->maker->job->laws, a, b, c))
        return;
    if (!c || !b || !(can_keep(a->traits, b->traits) && can_keep(b->traits, a->traits)))
        return;
    if (quad_largest(quad_abs(p->offset)) > KEPT_OFFSET || found->time != 0 ||
        quad_largest(quad_abs(p->travel)) > slip_allowed(a, b))
        return;
    c->flags |= CONTACT_KEPT;
    c->cache = (manifold_cache){.rotation = a->rotation, .partner_rotation = b->rotation};
    for (uint32_t k = 0; k < c->count; k++)
        c->cache.gaps[k] = c->points[k].gap;
    if (!(a->traits->sphere | b->traits->sphere))
        pay_for_lift(p, c);
}

/* How a body's surface has turned since it had a rotation, with w positive. */
ALWAYS_INLINE quad turn_since(const quat *from, const body *b) {
    if (b->traits->sphere)
        return (quad){0, 0, 0, 1};
    quad q = quad_turn(quad_of_quat(&b->rotation), quad_inverse(quad_of_quat(from)));
    return (quad)((quad_mask)q ^ ((quad_mask)QUAD_SHUFFLE(q, 3, 3, 3, 3) & INT32_MIN));
}

/* Whether the pair is about to run into a manifold that it has only been near. Made anew, that may
 * turn out to be a seam. Its gaps are a tick old. */
ALWAYS_INLINE bool is_about_to_touch(const pairing *p, const contact *old) {
    return !(old->flags & CONTACT_TOUCHING) &&
           contact_least_gap(old) < -3 * quad_dot(p->travel, LOAD_VECTOR(old, normal));
}

ALWAYS_INLINE bool keep_manifolds(pairing *p) {
    const swept_body a = p->maker->owner;
    const swept_body b = p->partner;
    if (p->old_count == 0 || !(p->old->flags & CONTACT_KEPT) ||
        (a.body->marks | b.body->marks) & MARK_DISTURBED)
        return false;
    float allowed =
        slip_allowed(a.body, b.body) - (p->speed + spin_travel(a.bounds) + spin_travel(b.bounds));
    if (allowed < 0)
        return false;
    quad turn_a = turn_since(&p->old->cache.rotation, a.body);
    quad turn_b = turn_since(&p->old->cache.partner_rotation, b.body);
    if (quad_min(turn_a, turn_b)[3] < KEPT_TURN)
        return false;
    quad offset = load_quad(p->old, offsetof(contact, offset));
    quad shift = p->offset - offset;
    quad arm = load_quad(p->old->points, 0);
    quad slip = shift + quad_moved_by(turn_b, arm - offset) - quad_moved_by(turn_a, arm);
    quad tilt = (turn_b - turn_a) * (2 * min_f(a.body->traits->shape->bounding_radius,
                                               b.body->traits->shape->bounding_radius));
    if (max_f(quad_dot(slip, slip), quad_dot(tilt, tilt)) > allowed * allowed)
        return false;
    for (uint32_t i = 0; i < p->old_count; i++)
        if (!(p->old[i].flags & CONTACT_KEPT) || is_about_to_touch(p, &p->old[i]))
            return false;

    for (const contact *old = p->old; old < p->old + p->old_count; old++) {
        contact *c = add_contact(p, old->count);
        if (!c)
            break;
        const uint8_t flags = old->flags & (uint8_t)~CONTACT_EMBEDDED;
        *c = *old;
        c->flags = flags;
        note_friction(p, c, old->friction);
        quad normal = LOAD_VECTOR(old, normal);
        quad lift_b = quad_moved_by(quad_inverse(turn_b), normal);
        quad lift = lift_b - quad_moved_by(quad_inverse(turn_a), normal);
        float common =
            quad_sum(shift * normal - lift_b * load_quad(old, offsetof(contact, offset)));
        float least_gap = FLT_MAX;
        for (uint32_t k = 0; k < old->count; k++) {
            c->points[k].gap =
                old->cache.gaps[k] + (common + quad_dot(lift, load_quad(&old->points[k], 0)));
            least_gap = min_f(least_gap, c->points[k].gap);
        }
        judge_contact(p, c, old, least_gap);
    }
    p->claims.touching = 0;
    return true;
}

/* ---- Pairs */

static contact_form first_form(const traits *a, const traits *b) {
    if (a->needs_full_rows || b->needs_full_rows)
        return FORM_FULL_1;
    return a->is_ball && (b->is_ball || !b->pushed) ? FORM_BALL : FORM_1;
}

ALWAYS_INLINE void take_old_contacts(pairing *p, bool fresh) {
    contact_maker *m = p->maker;
    pass_old_contacts(m, fresh ? p->id + 1 : p->id);
    p->old = m->old;
    prefetch_bytes(m->old, CONTACTS_AHEAD * sizeof(contact), sizeof(contact));
    for (; m->old != m->old_end && m->old->partner == p->id; m->old++)
        p->old_count++;
    p->claims = open_claims(p->old, p->old_count, m->claimed);
}

ALWAYS_INLINE void note_unclaimed(const pairing *p) {
    if (p->claims.touching > 0)
        p->maker->notes |= NOTE_PARTED;
}

/* The commonest pair of all, when it is slow enough to need no sweep. False if it is not. */
ALWAYS_INLINE bool meet_slow_spheres(pairing *p) {
    const swept_body a = p->maker->owner;
    float radius = a.body->traits->radius;
    float other_radius = p->partner.body->traits->radius;
    float distance = quad_length(p->offset);
    float gap = distance - radius - other_radius;
    if (gap >= pair_margin(a, p->partner) + p->speed)
        return true;
    if (p->speed > 0.25F * min_f(radius, other_radius) || distance < 1e-3F * radius ||
        other_radius > 64 * radius)
        return false;
    contact *c = add_contact(p, 1);
    if (!c)
        return true;
    quad offset = p->offset;
    float arm = radius + 0.5F * gap;
    /* A rebound shows the direction of its blow, so that is taken where the balls meet. */
    float closing = -quad_dot(p->travel, offset) / distance;
    if (gap > 0 && closing > gap &&
        a.body->traits->props.restitution + p->partner.body->traits->props.restitution > 0) {
        offset += p->travel * (gap / closing);
        distance = quad_length(offset);
        arm = 0.5F * (distance + radius - other_radius);
        gap = quad_dot(p->offset, offset) / distance - radius - other_radius;
    }
    quad normal = offset * (1 / distance);
    store_quad(c->points, 0, quad_with(normal * arm, gap));
    finish_contact(p, c, (patch){normal, offset, 1, 0, 0, {-1, -1}, {-1, -1}}, p->partner.body,
                   gap);
    return true;
}

static bool is_conveyor(const body *b) {
    return !v3_is_zero(b->traits->props.surface_velocity);
}

/* A body that rides on a larger one as that turns must see the arm to it turn, or it creeps out. */
ALWAYS_INLINE void find_carrier(pairing *p) {
    const step_laws *laws = &p->maker->job->laws;
    const body *ends[] = {p->maker->owner.body, p->partner.body};
    uint8_t side = p->index == NO_INDEX || ends[1]->traits->shape->bounding_radius >
                                               ends[0]->traits->shape->bounding_radius;
    quad spin = starting_spin(laws, ends[side]);
    quad creep = quad_cross(spin, p->travel);
    if (quad_dot(creep, creep) < LEAST_CREEP * LEAST_CREEP)
        return;
    quad slip = p->travel - quad_cross(spin, p->offset) * laws->dt;
    if (quad_dot(slip, slip) > RIDING_SLIP * RIDING_SLIP * p->speed * p->speed)
        return;
    p->carrier = side;
    p->first_form = FORM_FULL_1;
}

static compound_turn body_swing(const step_laws *laws, const body *b) {
    if (!is_compound(b->traits->shape))
        return (compound_turn){0};
    return (compound_turn){quad_xyz(starting_spin(laws, b) * laws->dt), shape_swing(laws, b)};
}

void zoe__make_pair_contacts(contact_maker *m, swept_body partner, uint32_t index) {
    const body *a = m->owner.body;
    const body *b = partner.body;
    if (!may_collide(m->owner, partner) || joint_excludes(&m->job->joints, m->index, b->id))
        return;

    bool pushed = b->traits->pushed;
    bool partner_moves = moves_by_itself(b);
    pairing p = {
        .maker = m,
        .partner = partner,
        .id = b->id,
        .index = pushed ? index : NO_INDEX,
        .offset = origins_apart(m->owner, partner),
        .travel = partner.bounds->travel - m->owner.bounds->travel,
        .thickness = min_f(a->traits->thickness, b->traits->thickness),
        .first_form = partner_moves ? FORM_FULL_1 : first_form(a->traits, b->traits),
        .carrier = NO_CARRIER,
    };
    if (a->traits->off_center | b->traits->off_center)
        p.offset += quad_of(v3_sub(body_center_arm(b), body_center_arm(a)), 0);
    p.speed = quad_length(p.travel);
    p.unsettled = p.speed + spin_travel(m->owner.bounds) + spin_travel(partner.bounds) >
                  CALM_SPEED * m->job->laws.dt;
    take_old_contacts(&p, b->marks & MARK_FRESH);
    if (p.unsettled && p.old_count > 0 && p.old->flags & CONTACT_TOUCHING &&
        (pushed || partner_moves))
        find_carrier(&p);

    uint32_t before = m->contacts.next - m->contacts.first;
    bool spheres = a->traits->sphere & b->traits->sphere;
    if (!(spheres ? meet_slow_spheres(&p) : keep_manifolds(&p))) {
        shape_pair pair = pair_shapes(m->owner, partner);
        pair.last_normal = p.old_count > 0 ? &p.old->normal : NULL;
        compound_turn swings[2];
        if ((is_compound(pair.a.shape) || is_compound(pair.b.shape)) &&
            pair_overrun(m->owner, partner) <= 0) {
            swings[0] = body_swing(&m->job->laws, a);
            swings[1] = body_swing(&m->job->laws, b);
            pair.swings = swings;
        }
        pairing searched = p; /* Only a copy escapes, so that `p` can stay in registers. */
        zoe__find_manifolds(&pair, add_found, &searched);
        p.claims.touching = searched.claims.touching;
    }
    note_unclaimed(&p);
    if (m->contacts.next - m->contacts.first == before)
        return;
    if (partner_moves || (p.first_form == FORM_FULL_1 && (is_conveyor(a) || is_conveyor(b))))
        m->notes |= NOTE_CONVEYED | NOTE_STRUCK;
}

/* The boundary is frictionless, and has no restitution of its own. */
void zoe__make_boundary_contacts(contact_maker *m) {
    const zoe_settings *settings = m->job->laws.settings;
    const body *a = m->owner.body;
    const swept_bounds *r = m->owner.bounds;
    shape_pair pair = {.a = body_placed(a),
                       .b.position = settings->limit_center,
                       .travel = quad_xyz(-r->travel),
                       .margin = boundary_margin(m->owner),
                       .tie = pair_tie(a->id, ZOE_LIMIT_ID)};
    pairing p = {.maker = m,
                 .id = ZOE_LIMIT_ID,
                 .index = NO_INDEX,
                 .travel = -r->travel,
                 .thickness = a->traits->thickness,
                 .unsettled = travel_length(r) + spin_travel(r) > CALM_SPEED * m->job->laws.dt,
                 .first_form = first_form(a->traits, a->traits),
                 .carrier = NO_CARRIER};
    take_old_contacts(&p, false);
    zoe__find_limit_manifolds(&pair, settings->limit_radius, settings->planar, add_found, &p);
    note_unclaimed(&p);
}
