#include "tick/pair_contacts.h"

#include "tick/islands.h"
#include "tick/joint_links.h"
#include "tick/solver.h"

/* A pair slower than this (m/s) is at rest, and needs no passes to settle an impact. */
#define CALM_SPEED 0.05F

typedef struct pairing {
    contact_maker *maker;
    reaching partner;
    zoe_body_id id;
    uint32_t index;     /* The partner's, if contacts push it. */
    const contact *old; /* With this partner. */
    uint32_t old_count;
    uint64_t claimed;    /* Which of those have passed their impulses on. */
    vec3 offset, travel; /* Between the centres of mass. */
    row_kind first_kind; /* Of a manifold with one point. */
    bool lively;
} pairing;

void zoe__pass_old_contacts(contact_maker *m, zoe_body_id partner) {
    for (; m->old != m->old_end && m->old->partner < partner; m->old++)
        if (m->old->flags & CONTACT_TOUCHING)
            m->notes |= NOTE_EVENTFUL;
}

static void note_both(const pairing *p, uint16_t notes) {
    p->maker->notes |= notes;
    if (p->index != NO_INDEX)
        add_note(p->maker->tick, p->index, notes);
}

/* ---- Carrying impulses over */

/* The same parts; or, since the triangle that names a patch of a mesh can change, a like normal. */
static const contact *claim_old(pairing *p, const contact *c) {
    uint32_t best = NO_INDEX;
    float best_score = 0.9F;
    for (uint32_t i = 0; i < min_u(p->old_count, 64); i++) {
        const contact *old = &p->old[i];
        bool same = old->part == c->part && old->partner_part == c->partner_part;
        float score = v3_dot(old->normal, c->normal) + (same ? 0.9F : 0);
        if (score > best_score && !(p->claimed >> i & 1)) {
            best = i;
            best_score = score;
        }
    }
    if (best == NO_INDEX)
        return NULL;
    p->claimed |= UINT64_C(1) << best;
    return &p->old[best];
}

/* A point takes the impulse of the old point where it stands; the others share what is left. */
static void carry_impulses(contact *c, const contact *old, float nearness) {
    float left[MANIFOLD_POINTS];
    memcpy(left, old->impulses, sizeof left);
    uint32_t unmatched = 0;
    for (uint32_t k = 0; k < c->count; k++) {
        uint32_t match = NO_INDEX;
        float best = nearness * nearness;
        for (uint32_t j = 0; j < old->count; j++) {
            vec3 apart = v3_sub(c->points[k].arm, old->points[j].arm);
            float square = v3_dot(apart, apart);
            match = square < best ? j : match;
            best = min_f(square, best);
        }
        if (match == NO_INDEX) {
            unmatched |= 1U << k;
        } else {
            c->impulses[k] = left[match];
            left[match] = 0;
        }
    }
    if (unmatched == 0)
        return;
    float share = (left[0] + left[1] + left[2] + left[3]) / (float)__builtin_popcount(unmatched);
    for (uint32_t k = 0; k < c->count; k++)
        if (unmatched >> k & 1)
            c->impulses[k] = share;
}

/* ---- Adding a contact */

ALWAYS_INLINE contact *add_contact(pairing *p, uint32_t count) {
    contact_maker *m = p->maker;
    uint32_t at = slab_add(&m->contacts);
    if (at == NO_INDEX)
        return NULL;
    m->tick->links[at] = (contact_link){
        p->index, (p->first_kind == ROWS_BALL && count > 1 ? ROWS_1 : p->first_kind) + count - 1,
        0};
    return &m->tick->contacts[at];
}

ALWAYS_INLINE void judge_contact(pairing *p, contact *c, const contact *old, float least_gap) {
    const tick *t = p->maker->tick;
    bool struck = is_strike(p->maker, p->partner.reach, -v3_dot(p->travel, c->normal));
    bool deep = least_gap < -EMBEDDED_DEPTH;
    bool embedded = old ? old->flags & CONTACT_EMBEDDED : deep && !struck;
    /* Slow bodies that have been squeezed into each other would spring apart as violently. */
    bool squeezed = deep && p->index != NO_INDEX &&
                    fastest_of(p->maker, p->partner.reach) < STRIKE_SPEED * t->dt;
    if (squeezed)
        note_both(p, NOTE_EMBEDDED | NOTE_IN_CLUMP);
    if (embedded)
        note_both(p, NOTE_EMBEDDED | NOTE_IN_CLUMP | NOTE_LIVELY);
    if (embedded && deep)
        c->flags |= CONTACT_EMBEDDED;
    if (struck)
        note_both(p, NOTE_STRUCK);
    /* A pair may start a tick at rest while it is still springing back from a blow. */
    bool springing =
        old ? fabsf(c->points[0].gap - old->points[0].gap) > CALM_SPEED * t->dt : least_gap < 0;
    if (p->lively || springing || c->restitution > 0)
        p->maker->notes |= NOTE_LIVELY;
}

static float own_or(float part, float whole) {
    return part >= 0 ? part : whole;
}

ALWAYS_INLINE void add_manifold(pairing *p, const manifold *found) {
    const body *a = p->maker->owner.body;
    const body *b = p->partner.body;
    contact *c = add_contact(p, found->count);
    if (!c)
        return;
    const body_props *x = &a->traits->props;
    const body_props *y = b ? &b->traits->props : x;
    c->partner = p->id;
    c->part = found->part_a;
    c->partner_part = found->part_b;
    c->normal = found->normal;
    c->count = (uint16_t)found->count;
    c->offset = v3_step(p->offset, p->travel, found->time);
    c->friction = b ? sqrtf(own_or(found->surface_a.friction, x->friction) *
                            own_or(found->surface_b.friction, y->friction))
                    : 0;
    c->restitution = max_f(own_or(found->surface_a.restitution, x->restitution),
                           b ? own_or(found->surface_b.restitution, y->restitution) : 0);
    vec3 center = body_center_arm(a);
    float least_gap = found->gaps[0];
    for (uint32_t k = 0; k < found->count; k++) {
        c->points[k] = (contact_point){v3_sub(found->points[k], center), found->gaps[k]};
        least_gap = min_f(least_gap, found->gaps[k]);
    }

    const contact *old = p->old_count > 0 ? claim_old(p, c) : NULL;
    c->flags = old ? old->flags & CONTACT_TOUCHING : 0;
    bool carries = old && !((a->marks | (b ? b->marks : 0)) & MARK_LIGHTENED);
    c->grip = carries ? old->grip : v3_all(0);
    c->torque = carries ? old->torque : v3_all(0);
    memset(c->impulses, 0, sizeof c->impulses);
    if (carries && old->count == 1 && found->count == 1)
        c->impulses[0] = old->impulses[0];
    else if (carries)
        carry_impulses(
            c, old, 0.25F * min_f(a->traits->shape->reach, b ? b->traits->shape->reach : FLT_MAX));
    judge_contact(p, c, old, least_gap);
}

/* ---- Keeping a resting manifold
 *
 * This skips the narrow phase. It also steadies tall columns, which buckle if their lever arms
 * follow every sway. Angular momentum is then conserved only to within the slip allowed. */

static float slip_allowed(const body *a, const body *b) {
    return min_f(0.02F * min_f(a->traits->shape->thickness, b->traits->shape->thickness), 0.01F);
}

static void add_found(void *context, const manifold *found) {
    pairing *p = context;
    slab *contacts = &p->maker->contacts;
    uint32_t before = contacts->next - contacts->first;
    add_manifold(p, found);
    const body *a = p->maker->owner.body;
    const body *b = p->partner.body;
    if (contacts->next - contacts->first == before || !b || !a->traits->shape->flat ||
        !b->traits->shape->flat)
        return;
    /* Further apart than this, a float could not follow the gap. */
    if (v3_largest(v3_abs(p->offset)) > 256 || found->time != 0 ||
        v3_largest(v3_abs(p->travel)) > slip_allowed(a, b))
        return;
    contact *c = &p->maker->tick->contacts[contacts->next - 1];
    c->flags |= CONTACT_KEPT;
    c->memo = (contact_memo){.rotation = a->rotation, .partner_rotation = b->rotation};
    for (uint32_t k = 0; k < c->count; k++)
        c->memo.gaps[k] = c->points[k].gap;
}

/* The turn from one rotation to another, with w positive. */
static quat turn_between(quat from, quat to) {
    quat q = quat_mul(to, quat_inverse(from));
    return q.w < 0 ? (quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* How far a turn moves a vector. */
static vec3 moved_by(quat q, vec3 v) {
    vec3 twice = v3_scale(v3_cross(quat_vector(q), v), 2);
    return v3_step(v3_cross(quat_vector(q), twice), twice, q.w);
}

static bool keep_manifolds(pairing *p) {
    const reaching a = p->maker->owner;
    const reaching b = p->partner;
    if (p->old_count == 0 || !(p->old->flags & CONTACT_KEPT) ||
        (a.body->marks | b.body->marks) & MARK_DISTURBED)
        return false;
    quat turn_a = turn_between(p->old->memo.rotation, a.body->rotation);
    quat turn_b = turn_between(p->old->memo.partner_rotation, b.body->rotation);
    const float two_degrees = 0.99985F; /* The cosine of half. */
    if (turn_a.w < two_degrees || turn_b.w < two_degrees)
        return false;
    vec3 shift = v3_sub(p->offset, p->old->offset);
    vec3 arm = p->old->points[0].arm;
    vec3 slip =
        v3_sub(v3_add(shift, moved_by(turn_b, v3_sub(arm, p->old->offset))), moved_by(turn_a, arm));
    float tilt = 2 * v3_length(v3_sub(quat_vector(turn_b), quat_vector(turn_a))) *
                 min_f(a.body->traits->shape->reach, b.body->traits->shape->reach);
    float coming = v3_length(p->travel) + a.reach->swing + b.reach->swing;
    if (max_f(v3_length(slip), tilt) + coming > slip_allowed(a.body, b.body))
        return false;
    for (uint32_t i = 1; i < p->old_count; i++)
        if (!(p->old[i].flags & CONTACT_KEPT))
            return false;

    for (const contact *old = p->old; old < p->old + p->old_count; old++) {
        contact *c = add_contact(p, old->count);
        if (!c)
            break;
        *c = *old;
        c->flags &= (uint16_t)~CONTACT_EMBEDDED;
        vec3 lift_a = moved_by(quat_inverse(turn_a), c->normal);
        vec3 lift_b = moved_by(quat_inverse(turn_b), c->normal);
        float common = v3_dot(shift, c->normal) - v3_dot(lift_b, c->offset);
        float least_gap = FLT_MAX;
        for (uint32_t k = 0; k < c->count; k++) {
            c->points[k].gap =
                c->memo.gaps[k] + (common + v3_dot(v3_sub(lift_b, lift_a), c->points[k].arm));
            least_gap = min_f(least_gap, c->points[k].gap);
        }
        judge_contact(p, c, old, least_gap);
    }
    p->claimed = UINT64_MAX;
    return true;
}

/* ---- Pairs */

static row_kind first_kind(const traits *a, const traits *b) {
    if (a->needs_full_rows || b->needs_full_rows)
        return ROWS_FULL_1;
    return a->is_ball && (b->is_ball || !b->pushed) ? ROWS_BALL : ROWS_1;
}

ALWAYS_INLINE void take_old_contacts(pairing *p, bool fresh) {
    contact_maker *m = p->maker;
    zoe__pass_old_contacts(m, fresh ? p->id + 1 : p->id);
    p->old = m->old;
    for (; m->old != m->old_end && m->old->partner == p->id; m->old++)
        p->old_count++;
}

ALWAYS_INLINE void note_unclaimed(const pairing *p) {
    for (uint32_t i = 0; i < p->old_count; i++)
        if (p->old[i].flags & CONTACT_TOUCHING && (i >= 64 || !(p->claimed >> i & 1)))
            p->maker->notes |= NOTE_EVENTFUL;
}

/* The commonest pair of all, when it is slow enough to need no sweep. False if it is not. */
static bool meet_slow_spheres(pairing *p, float speed) {
    const reaching a = p->maker->owner;
    float radius = a.body->traits->shape->radius;
    float other_radius = p->partner.body->traits->shape->radius;
    float distance = v3_length(p->offset);
    float gap = distance - radius - other_radius;
    if (gap >= pair_margin(a, p->partner) + speed)
        return true;
    if (speed > 0.25F * min_f(radius, other_radius) || distance < 1e-3F * radius ||
        other_radius > 64 * radius)
        return false;
    manifold found = {.normal = v3_scale(p->offset, 1 / distance),
                      .count = 1,
                      .gaps = {gap},
                      .surface_a = {-1, -1},
                      .surface_b = {-1, -1}};
    found.points[0] = v3_scale(found.normal, radius + 0.5F * gap);
    add_manifold(p, &found);
    return true;
}

static bool is_conveyor(const body *b) {
    return !v3_is_zero(b->traits->props.surface_velocity);
}

void zoe__make_pair_contacts(contact_maker *m, reaching partner, uint32_t index) {
    const body *a = m->owner.body;
    const body *b = partner.body;
    if (!may_collide(m->owner, partner) || joint_shuns(m->tick, m->index, b->id))
        return;

    bool pushed = b->traits->pushed;
    bool driving = !pushed && !body_is_still(b) && !(b->marks & MARK_ARRIVED);
    pairing p = {
        .maker = m,
        .partner = partner,
        .id = b->id,
        .index = pushed ? index : NO_INDEX,
        .offset = v3_add(dv3_sub(b->position, a->position),
                         v3_sub(body_center_arm(b), body_center_arm(a))),
        .travel = v3_sub(partner.reach->travel, m->owner.reach->travel),
        .first_kind = driving ? ROWS_FULL_1 : first_kind(a->traits, b->traits),
    };
    float speed = v3_length(p.travel);
    p.lively = speed + m->owner.reach->swing + partner.reach->swing > CALM_SPEED * m->tick->dt;
    take_old_contacts(&p, b->marks & MARK_FRESH);

    uint32_t before = m->contacts.next - m->contacts.first;
    bool spheres =
        a->traits->shape->type == ZOE_SHAPE_SPHERE && b->traits->shape->type == ZOE_SHAPE_SPHERE;
    if (!(spheres ? meet_slow_spheres(&p, speed) : keep_manifolds(&p))) {
        shape_pair pair = pair_shapes(m->owner, partner);
        zoe__find_manifolds(&pair, add_found, &p);
    }
    note_unclaimed(&p);
    if (m->contacts.next - m->contacts.first == before)
        return;
    if (pushed)
        join_islands(m->tick->roots, m->index, index);
    if (driving || (p.first_kind == ROWS_FULL_1 && (is_conveyor(a) || is_conveyor(b))))
        m->notes |= NOTE_RESTLESS | NOTE_STRUCK;
}

/* The limit is frictionless, and has no restitution of its own. */
void zoe__make_limit_contacts(contact_maker *m) {
    const zoe_settings *settings = m->tick->settings;
    const body *a = m->owner.body;
    const reach *r = m->owner.reach;
    shape_pair pair = {.a = body_placed(a),
                       .b.position = settings->limit_center,
                       .travel = v3_neg(r->travel),
                       .margin = 2 * a->traits->margin + r->swing + v3_length(r->fall),
                       .tie = pair_tie(a->id, ZOE_LIMIT_ID)};
    vec3 inward = without_locked(dv3_sub(settings->limit_center, a->position),
                                 settings->planar ? ZOE_LOCK_Z : 0);
    if (v3_length(inward) + a->traits->shape->extent + pair.margin + r->distance <
        0.999F * settings->limit_radius)
        return;
    pairing p = {.maker = m,
                 .id = ZOE_LIMIT_ID,
                 .index = NO_INDEX,
                 .travel = pair.travel,
                 .lively = r->distance + r->swing > CALM_SPEED * m->tick->dt,
                 .first_kind = first_kind(a->traits, a->traits)};
    take_old_contacts(&p, false);
    zoe__find_limit_manifolds(&pair, settings->limit_radius, settings->planar, add_found, &p);
    note_unclaimed(&p);
}
