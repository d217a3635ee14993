/* Setting up contact rows from the world's records. */
#include "tick/common/effort_constants.h"
#include "tick/solve/contacts/steps.h"

typedef struct setup {
    wide_frame sides[2];
    wide3 offset; /* From a's centre to b's. */
    wide3 arms[MANIFOLD_POINTS];
    wide3 middle;
} setup;

/* After Duff and others, "Building an orthonormal basis, revisited" (2017), about y. */
ALWAYS_INLINE void set_tangents(contact_rows r) {
    wide3 n = r.head->normal;
    wide sign = w_select(n.y < 0.0F, w_all(-1), w_all(1));
    wide a = -1.0F / (sign + n.y);
    wide b = n.z * n.x * a;
    r.frame->tangents[0] = (wide3){sign * b, -sign * n.z, 1.0F + sign * n.z * n.z * a};
    r.frame->tangents[1] = (wide3){sign + n.x * n.x * a, -n.x, b};
}

ALWAYS_INLINE void set_frame(const setup *s, contact_rows r) {
    set_tangents(r);
    const wide_matrix axes = contact_axes(r);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const wide3 *root = s->sides[side].root;
        r.sides[side].root = (wide_matrix){wm_unapply(&axes, root[0]), wm_unapply(&axes, root[1]),
                                           wm_unapply(&axes, root[2])};
        r.sides[side].arm = wm_unapply(&axes, side ? w3_sub(s->middle, s->offset) : s->middle);
    }
    if (!r.has_patch)
        return;
    wide radii = w_all(0);
    EACH_POINT(i, 0, r.count) {
        wide3 out = w3_sub(s->arms[i], s->middle);
        wide *lever = r.patch->levers[i];
        lever[0] = w3_dot(out, axes.y);
        lever[1] = -w3_dot(out, axes.x);
        radii += w_sqrt(lever[0] * lever[0] + lever[1] * lever[1]);
    }
    r.patch->twist_radius = r.grip->friction * radii * (1 / (float)r.count);
}

/* A sphere can always turn about z, also in a planar world. */
ALWAYS_INLINE void set_ball(const setup *s, contact_rows r, const split_pair *pair) {
    wide3 normal = r.head->normal;
    r.head->step = r.settling->gain *
                   normal_step(w3_dot(w3_mul(pair->gain, normal), normal), pair->inverse_mass);
    if (!r.has_grip)
        return;
    ball_rows *ball = r.ball;
    ball->arm_a = s->sides[0].root[2].z * w3_dot(s->arms[0], normal);
    ball->arm_b = s->sides[1].root[2].z * w3_dot(w3_sub(s->offset, s->arms[0]), normal);
    r.grip->step = r.settling_grip->gain *
                   w_inverse(pair->inverse_mass + pair->weights[0] * ball->arm_a * ball->arm_a +
                             pair->weights[1] * ball->arm_b * ball->arm_b);
}

/* One point needs its frame only to find its steps. */
ALWAYS_INLINE void set_point(const setup *s, contact_rows r, const split_pair *pair) {
    frame_rows frame;
    side_rows sides[2];
    r.frame = &frame;
    r.sides = sides;
    set_frame(s, r);
    set_steps(r, pair, r.settling->gain, r.settling_grip->gain);
    const wide3 *a = s->sides[0].root;
    const wide3 *b = s->sides[1].root;
    const wide3 arm = s->arms[0];
    const wide3 other = w3_sub(arm, s->offset);
    r.levers->a = (wide_matrix){w3_cross(arm, a[0]), w3_cross(arm, a[1]), w3_cross(arm, a[2])};
    r.levers->b =
        (wide_matrix){w3_cross(b[0], other), w3_cross(b[1], other), w3_cross(b[2], other)};
}

/* What moves a contact's surfaces apart from the solver, four floats at a time. */
typedef struct surface_motion {
    quad velocity; /* Of a kinematic partner; [3] is rolling resistance times radius. */
    quad spin;
    quad skin;      /* The partner's surface velocity less the owner's. */
    quad drifts[2]; /* How far the contact moves over each body in a substep. */
} surface_motion;

static float rolling_radius(const body *b) {
    const zoe_shape *shape = b->traits->shape;
    return !b->traits->pushed ? 0 : shape->radius > 0 ? shape->radius : shape->thickness;
}

static vec3 skin_velocity(const body *b) {
    return b->traits->needs_full_rows ? quat_rotate(b->rotation, b->traits->props.surface_velocity)
                                      : v3_all(0);
}

static surface_motion surface_motion_of(const batches *run, const lane *of) {
    if (of->item == NO_INDEX)
        return (surface_motion){0};
    const solver_context *s = run->context;
    const body *a = &s->old->awake[owner_index(s, of)];
    const contact_link *link = &((const contact_set *)run->source)->links[of->item];
    const body *b = link->partner != NO_INDEX ? &s->old->awake[link->partner]
                                              : find_body(world_at(s->old, owner_index(s, of)),
                                                          contacts_of(run)[of->item].partner);
    if (!b)
        return (surface_motion){0};
    float rolling =
        max_f(a->traits->props.rolling_resistance, b->traits->props.rolling_resistance) *
        max_f(rolling_radius(a), rolling_radius(b));
    rolling += link->rolling;
    bool partner_moves = !b->traits->pushed;
    surface_motion found = {
        quad_with(partner_moves ? starting_velocity(s->laws, b) : quad_all(0), rolling),
        partner_moves ? starting_spin(s->laws, b) : quad_all(0),
        quad_of(v3_sub(skin_velocity(b), skin_velocity(a)), 0),
        {quad_all(0), quad_all(0)}};
    quad travel = (starting_velocity(s->laws, b) - starting_velocity(s->laws, a)) * s->h;
    if (link->carrier != NO_CARRIER)
        found.drifts[link->carrier] = link->carrier == 0 ? travel : -travel;
    return found;
}

static void set_full(const batches *run, uint32_t batch, contact_rows r) {
    surface_motion motions[LANES];
    records at;
    for (uint32_t k = 0; k < LANES; k++) {
        motions[k] = surface_motion_of(run, &run->lanes[batch * LANES + k]);
        at.at[k] = &motions[k];
    }
    const wide_matrix axes = contact_axes(r);
    full_rows *full = r.full;
    wide4 velocity = w_gather(at.at, offsetof(surface_motion, velocity));
    wide3 skin = wm_unapply(&axes, w_gather(at.at, offsetof(surface_motion, skin)).xyz);
    full->velocity = w3_add(wm_unapply(&axes, velocity.xyz), (wide3){skin.x, skin.y, w_all(0)});
    full->spin = wm_unapply(&axes, w_gather(at.at, offsetof(surface_motion, spin)).xyz);
    /* A substep's velocity belongs to its middle. */
    for (uint32_t side = 0; side < 2; side++) {
        full->drifts[side] = wm_unapply(
            &axes, w_gather(at.at, offsetof(surface_motion, drifts) + side * sizeof(quad)).xyz);
        r.sides[side].arm = w3_step(r.sides[side].arm, full->drifts[side], w_all(0.5F));
    }
    full->roll_radius = velocity.w;
    r.patch->twist_radius += velocity.w;
}

/* A contact stores the middle's impulse shared among its points. */
ALWAYS_INLINE void carry_points(wide4 carried, contact_rows r, contact_impulses *out) {
    const wide impulses[] = {carried.xyz.x, carried.xyz.y, carried.xyz.z, carried.w};
    wide least = out->pressure = impulses[0];
    EACH_POINT(i, 1, r.count) {
        out->pressure += impulses[i];
        least = w_min(least, impulses[i]);
    }
    wide each = w_all(0);
    if (r.count > 1) {
        wide step = r.patch->middle_step;
        each = w_min(least, out->pressure * (1 / (float)r.count) *
                                (step * w_inverse(step + (float)r.count * r.head->step)));
        r.patch->middle = each * (float)r.count;
        r.patch->middle_total = w_all(0);
    }
    EACH_POINT(i, 0, r.count) {
        out->points[i] = r.points[i].impulse = impulses[i] - each;
        r.points[i].total = w_all(0);
    }
}

ALWAYS_INLINE void carry_friction(const records *contacts, contact_rows r, wide part,
                                  contact_impulses *out) {
    wide3 torque =
        r.has_patch ? w3_scale(w_gather(contacts->at, offsetof(contact, angular_impulse)).xyz, part)
                    : (wide3){0};
    const wide4 stored = {
        w3_scale(w_gather(contacts->at, offsetof(contact, tangent_impulse)).xyz, part),
        w3_dot(torque, r.head->normal)};
    out->tangent = r.grip->tangent = within_friction(r, loaded_tangent(r, stored), out->pressure);
    r.grip->total = (wide3){0};
    if (!r.is_full)
        return;
    UNROLL for (uint32_t k = 0; k < 2; k++) out->roll[k] = w3_dot(torque, r.frame->tangents[k]);
    within_circle(out->roll, r.full->roll_radius * out->pressure);
    UNROLL for (uint32_t k = 0; k < 2; k++) r.full->roll[k] = out->roll[k];
}

/* Last tick's impulses, in this tick's axes and within this tick's bounds. They are stored for a
 * base substep, of which a substep is `part`. */
ALWAYS_INLINE void carry_over(const records *contacts, contact_rows r, wide part,
                              delta_pair *deltas) {
    contact_impulses carried = {0};
    wide4 in = w_gather(contacts->at, offsetof(contact, normal_impulses));
    carry_points((wide4){w3_scale(in.xyz, part), in.w * part}, r, &carried);
    if (r.has_grip)
        carry_friction(contacts, r, part, &carried);
    emit_contacts(r, &carried, deltas);
}

ALWAYS_INLINE split_pair split_masses(const setup *s, contact_rows r) {
    const split found = split_between(&s->sides[0], &s->sides[1], 1);
    late_rows *late = r.late;
    r.settling->gain = stiffness_for(found.load, SPLITTING);
    /* Friction answers the predicted speed, which is a lead of 1. */
    if (r.has_grip)
        r.settling_grip->gain = w_min(r.settling->gain, w_all(STABLE_GAIN / 1.5F));
    r.head->lead = lead_for(r.settling->gain);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        late->shares[side] = found.shares[side];
        late->per_load[side] = w_inverse(s->sides[side].load);
    }
    return (split_pair){
        w3_step(w3_scale(s->sides[0].gain, found.weights[0]), s->sides[1].gain, found.weights[1]),
        s->sides[0].inverse_mass * found.weights[0] + s->sides[1].inverse_mass * found.weights[1],
        {found.weights[0], found.weights[1]}};
}

/* The boundary meets a particle early, by as far as its load would sink it. */
static void firm_boundary(const batches *run, uint32_t batch, const head_rows *head,
                          point_rows *point) {
    const solver_context *s = run->context;
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    float firm[LANES] = {0};
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++)
        if (contacts_of(run)[lanes[k].item].partner == ZOE_LIMIT_ID &&
            s->forces->notes[owner_index(s, &lanes[k])] & BODY_PARTICLE)
            firm[k] = SOFTNESS / PUSH_RATE;
    point->gap -= w_load(firm) * point->impulse * w_inverse(head->step);
}

/* A blow through touching bodies is a sequence of rebounds, of only the pairs that are closing
 * (Smith and others, "Reflections on simultaneous impact", 2012). Each inner tick makes one: a
 * slack contact beside a blow gives way, and is closing in the next. */
static void give_way(const batches *run, uint32_t batch, point_rows *points, uint32_t count) {
    const solver_context *s = run->context;
    const contact_set *set = run->source;
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    float room[LANES] = {0};
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++)
        if (is_relay(set, owner_index(s, &lanes[k]), &set->links[lanes[k].item]))
            room[k] = RELAY_ROOM * set->links[lanes[k].item].thickness / s->h;
    for (uint32_t i = 0; i < count; i++)
        points[i].gap += w_load(room);
}

ALWAYS_INLINE void fetch_partners(const batches *run, uint32_t batch) {
    if (!run->streaming || batch >= run->count)
        return;
    const solver_context *s = run->context;
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    UNROLL for (uint32_t k = 0; k < LANES; k++) {
        __builtin_prefetch(&s->frames[local_index(s, lanes[k].b)]);
        __builtin_prefetch(&s->bodies[local_index(s, lanes[k].b)]);
    }
}

ALWAYS_INLINE void prepare_batch(const batches *run, uint32_t batch, contact_rows r,
                                 uint32_t number) {
    (void)number;
    head_rows *head = r.head;
    set_ends(run->context, run->lanes + (size_t)batch * LANES, &head->ends);
    const records contacts = contact_records(run, batch);
    prefetch_contacts(run, batch + 2, r.count);
    fetch_partners(run, batch + 1);
    setup s;
    s.sides[0] = gather_frames(run->context, head->ends.a);
    s.sides[1] = gather_frames(run->context, head->ends.b);
    head->normal = w_gather(contacts.at, offsetof(contact, normal)).xyz;
    wide4 offset = w_gather(contacts.at, offsetof(contact, offset));
    s.offset = offset.xyz;
    if (r.has_grip)
        r.grip->friction = offset.w;
    r.settling->restitution = w_gather(contacts.at, offsetof(contact, tangent_impulse)).w;
    r.late->pull = w_max(s.sides[0].pull, s.sides[1].pull);
    r.settling->unsettled = s.sides[0].unsettled;
    s.middle = s.arms[1] = s.arms[2] = s.arms[3] = (wide3){0};
    EACH_POINT(i, 0, r.count) {
        wide4 point = w_gather(contacts.at, offsetof(contact, points) + i * sizeof(contact_point));
        s.arms[i] = point.xyz;
        s.middle = w3_add(s.middle, point.xyz);
        r.late->points[i].gap = point.w;
        r.points[i].gap = point.w * (1 / run->context->h);
    }
    s.middle = w3_scale(s.middle, w_all(1 / (float)r.count));

    fetch_hot(run, r, 0);
    const split_pair pair = split_masses(&s, r);
    fetch_hot(run, r, 1);
    if (r.is_ball) {
        set_ball(&s, r, &pair);
    } else if (!r.has_patch) {
        set_point(&s, r, &pair);
    } else {
        set_frame(&s, r);
        if (r.is_full)
            set_full(run, batch, r);
        set_steps(r, &pair, r.settling->gain, r.settling_grip->gain);
    }
    fetch_late(run, r);
    fetch_ahead(run, r.settling, r.settling_bytes, sizeof *r.settling);
    if (r.has_grip)
        fetch_ahead(run, r.settling_grip, r.settling_bytes, sizeof r.settling_grip->gain);
    const contact_speeds u = find_speeds(run->context, r);
    fetch_deltas(run, batch);
    EACH_POINT(i, 0, r.count)
        r.points[i].speed = r.late->points[i].speed = u.points[i];
    if (r.has_grip)
        *r.first_slip = u.slip;
    carry_over(&contacts, r, w_all(1 / run->context->effort), run->deltas + (size_t)batch * LANES);
    if (r.count == 1 && run->context->laws->settings->limit_radius > 0)
        firm_boundary(run, batch, head, r.points);
    if (run->context->laws->inner_level > 0 && w_bits(r.settling->restitution > 0.0F))
        give_way(run, batch, r.points, r.count);
}

void WIDE(zoe__prepare_contacts)(const batches *run, uint32_t number) {
    BY_FORM(EACH_BATCH, prepare_batch, run, number)
}
