/* Setting up contact rows from the world's records. */
#include "tick/solve/contacts/rows.h"

typedef struct setup {
    wide_frame a, b;
    wide3 gain;   /* Both inverse masses, by axis. */
    wide3 offset; /* From a's centre to b's. */
    wide3 arms[MANIFOLD_POINTS];
    wide3 middle;
    wide floor; /* The least that a row's coupling with itself is taken to be. */
} setup;

ALWAYS_INLINE levers turning_levers(const setup *s, wide3 on_a, wide3 on_b) {
    return (levers){w3_neg(scaled_by(&s->a, on_a)), scaled_by(&s->b, on_b)};
}

ALWAYS_INLINE levers pushing_levers(const setup *s, wide3 arm, wide3 direction) {
    return turning_levers(s, w3_cross(arm, direction), w3_cross(w3_sub(arm, s->offset), direction));
}

ALWAYS_INLINE wide coupling(const levers *x, const levers *y) {
    return lever_speed(x, y->a, y->b);
}

/* One step for both rows of a circle, from their larger eigenvalue. Unequal steps would make the
 * force of a sliding contact lean towards one axis. */
ALWAYS_INLINE wide circle_step(wide xx, wide xy, wide yy, wide floor) {
    wide half = 0.5F * (xx - yy);
    return w_inverse(w_max(0.5F * (xx + yy) + w_sqrt(half * half + xy * xy), floor));
}

/* After Duff and others, "Building an orthonormal basis, revisited" (2017), about y. */
ALWAYS_INLINE void set_tangents(contact_rows r) {
    wide3 n = r.head->normal;
    wide sign = w_select(n.y < 0.0F, w_all(-1), w_all(1));
    wide a = -1.0F / (sign + n.y);
    wide b = n.z * n.x * a;
    r.tangent->axes[0] = (wide3){sign * b, -sign * n.z, 1.0F + sign * n.z * n.z * a};
    r.tangent->axes[1] = (wide3){sign + n.x * n.x * a, -n.x, b};
}

ALWAYS_INLINE void set_friction(const setup *s, contact_rows r) {
    set_tangents(r);
    const wide3 *t = r.tangent->axes;
    levers *l = r.tangent->levers;
    l[0] = pushing_levers(s, s->middle, t[0]);
    l[1] = pushing_levers(s, s->middle, t[1]);
    wide3 moved = w3_mul(s->gain, t[0]);
    r.head->tangent_step = circle_step(
        w3_dot(moved, t[0]) + coupling(&l[0], &l[0]), w3_dot(moved, t[1]) + coupling(&l[0], &l[1]),
        w3_dot(w3_mul(s->gain, t[1]), t[1]) + coupling(&l[1], &l[1]), s->floor);
}

ALWAYS_INLINE void set_arms(const setup *s, contact_rows r) {
    wide3 moved = w3_mul(s->gain, r.head->normal);
    wide to_tangent[] = {w3_dot(moved, r.tangent->axes[0]), w3_dot(moved, r.tangent->axes[1])};
    EACH_POINT(i, 0, r.count) {
        arm_rows *arm = &r.arms[i];
        arm->levers = pushing_levers(s, s->arms[i], r.head->normal);
        UNROLL for (uint32_t k = 0; k < 2; k++) arm->to_tangent[k] =
            to_tangent[k] + coupling(&arm->levers, &r.tangent->levers[k]);
    }
}

/* A sphere can always turn about z, also in a planar world. */
ALWAYS_INLINE void set_ball(const setup *s, contact_rows r, const records *contacts) {
    ball_rows *ball = r.ball;
    wide3 normal = r.head->normal;
    ball->arm_a = s->a.root[2].z * w3_dot(s->arms[0], normal);
    ball->arm_b = s->b.root[2].z * w3_dot(w3_sub(s->offset, s->arms[0]), normal);
    r.head->tangent_step =
        r.head->share * w_inverse(s->a.inverse_mass + s->b.inverse_mass +
                                  ball->arm_a * ball->arm_a + ball->arm_b * ball->arm_b);
    r.points->impulse = w_gather(contacts->at, offsetof(contact, normal_impulses)).xyz.x;
    wide3 friction = w_gather(contacts->at, offsetof(contact, tangent_impulse)).xyz;
    ball->tangent_impulse = within_sphere(w3_step(friction, normal, -w3_dot(friction, normal)),
                                          r.head->friction * r.points->impulse);
}

ALWAYS_INLINE void set_points(const setup *s, contact_rows r, wide along_normal) {
    wide softest = SOFTEST_POINT * (s->a.inverse_mass + s->b.inverse_mass);
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        wide self = r.is_ball ? along_normal
                              : along_normal + coupling(&r.arms[i].levers, &r.arms[i].levers);
        self = r.late->points[i].self = w_max(self, s->floor);
        p->give = w_min(self, softest) * (SOFTNESS / (1 - SOFTNESS));
        p->step = w_inverse(self + p->give);
        p->total = w_all(0);
    }
}

ALWAYS_INLINE void set_patch(const setup *s, contact_rows r, wide along_normal) {
    patch_rows *patch = r.patch;
    const head_rows *head = r.head;
    patch->twist_levers = turning_levers(s, head->normal, head->normal);
    patch->twist_step = w_inverse(coupling(&patch->twist_levers, &patch->twist_levers));
    UNROLL for (uint32_t k = 0; k < 2; k++) patch->twist_to_tangent[k] =
        coupling(&patch->twist_levers, &r.tangent->levers[k]);
    wide radii = w_all(0);
    EACH_POINT(i, 0, r.count) {
        wide3 out = w3_sub(s->arms[i], s->middle);
        radii += w_sqrt(w3_dot(out, out));
        patch->to_twist[i] = coupling(&r.arms[i].levers, &patch->twist_levers);
        patch->row_sums[i] = r.late->points[i].self;
    }
    patch->twist_radius = head->friction * radii * (1 / (float)r.count);
    wide all = w_all(0);
    wide others[MANIFOLD_POINTS] = {0};
    EACH_POINT(i, 0, r.count) {
        EACH_POINT(j, i + 1, r.count) {
            wide between = along_normal + coupling(&r.arms[i].levers, &r.arms[j].levers);
            r.couplings[pair_index(i, j)] = between;
            patch->row_sums[i] += between;
            patch->row_sums[j] += between;
            others[i] += w_abs(between);
            others[j] += w_abs(between);
        }
        all += patch->row_sums[i] + r.points[i].give;
        r.points[i].step = w_inverse(r.late->points[i].self + r.points[i].give + others[i]);
    }
    patch->common_step = w_inverse(all);
}

/* What moves a contact's surfaces apart from the solver, four floats at a time. */
typedef struct surface_motion {
    quad velocity; /* Of a kinematic partner; [3] is rolling resistance times radius. */
    quad spin;
    quad skin; /* The partner's surface velocity less the owner's. */
} surface_motion;

static float rolling_radius(const body *b) {
    const zoe_shape *shape = b->traits->shape;
    return !b->traits->pushed ? 0 : shape->radius > 0 ? shape->radius : shape->thickness;
}

static vec3 skin_velocity(const body *b) {
    return quat_rotate(b->rotation, b->traits->props.surface_velocity);
}

static surface_motion surface_motion_of(const batches *run, const lane *of) {
    if (of->item == NO_INDEX)
        return (surface_motion){0};
    const solver_context *s = run->context;
    const body *a = &s->old->awake[owner_index(s, of)];
    const body *b = find_body(s->old, contacts_of(run)[of->item].partner);
    if (!b)
        return (surface_motion){0};
    float rolling =
        max_f(a->traits->props.rolling_resistance, b->traits->props.rolling_resistance) *
        max_f(rolling_radius(a), rolling_radius(b));
    bool partner_moves = !b->traits->pushed;
    return (surface_motion){
        quad_with(partner_moves ? starting_velocity(s->laws, b) : quad_all(0), rolling),
        partner_moves ? starting_spin(s->laws, b) : quad_all(0),
        quad_of(v3_sub(skin_velocity(b), skin_velocity(a)), 0)};
}

static void set_full(const batches *run, uint32_t batch, const setup *s, contact_rows r) {
    surface_motion motions[LANES];
    records at;
    for (uint32_t k = 0; k < LANES; k++) {
        motions[k] = surface_motion_of(run, &run->lanes[batch * LANES + k]);
        at.at[k] = &motions[k];
    }
    wide4 velocity = w_gather(at.at, offsetof(surface_motion, velocity));
    wide3 spin = w_gather(at.at, offsetof(surface_motion, spin)).xyz;
    wide3 skin = w_gather(at.at, offsetof(surface_motion, skin)).xyz;
    const head_rows *head = r.head;
    full_rows *full = r.full;
    EACH_POINT(i, 0, r.count) {
        full->point_speeds[i] = w3_dot(
            w3_add(velocity.xyz, w3_cross(spin, w3_sub(s->arms[i], s->offset))), head->normal);
        r.points[i].speed = r.late->points[i].speed += full->point_speeds[i];
    }
    wide3 sliding =
        w3_add(w3_add(velocity.xyz, w3_cross(spin, w3_sub(s->middle, s->offset))), skin);
    levers *l = full->roll_levers;
    for (uint32_t k = 0; k < 2; k++) {
        full->tangent_speeds[k] = w3_dot(sliding, r.tangent->axes[k]);
        full->roll_speeds[k] = w3_dot(spin, r.tangent->axes[k]);
        l[k] = turning_levers(s, r.tangent->axes[k], r.tangent->axes[k]);
    }
    full->twist_speed = w3_dot(spin, head->normal);
    full->roll_step = circle_step(coupling(&l[0], &l[0]), coupling(&l[0], &l[1]),
                                  coupling(&l[1], &l[1]), w_all(0));
    full->roll_radius = velocity.w;
    r.patch->twist_radius += velocity.w;
}

/* Last tick's impulses, in this tick's axes and within this tick's bounds. */
ALWAYS_INLINE void carry_over(const records *contacts, contact_rows r) {
    head_rows *head = r.head;
    wide4 carried = w_gather(contacts->at, offsetof(contact, normal_impulses));
    const wide impulses[] = {carried.xyz.x, carried.xyz.y, carried.xyz.z, carried.w};
    wide pressure = w_all(0);
    EACH_POINT(i, 0, r.count) {
        r.points[i].impulse = impulses[i];
        pressure += impulses[i];
    }
    wide3 friction = w_gather(contacts->at, offsetof(contact, tangent_impulse)).xyz;
    r.tangent->impulses[0] = w3_dot(friction, r.tangent->axes[0]);
    r.tangent->impulses[1] = w3_dot(friction, r.tangent->axes[1]);
    within_circle(r.tangent->impulses, head->friction * pressure);
    if (!r.has_patch)
        return;
    wide3 torque = w_gather(contacts->at, offsetof(contact, angular_impulse)).xyz;
    wide most = r.patch->twist_radius * pressure;
    r.patch->twist = w_min(w_max(w3_dot(torque, head->normal), -most), most);
    if (r.is_full) {
        r.full->roll[0] = w3_dot(torque, r.tangent->axes[0]);
        r.full->roll[1] = w3_dot(torque, r.tangent->axes[1]);
        within_circle(r.full->roll, r.full->roll_radius * pressure);
    }
}

ALWAYS_INLINE void set_speeds(const solver_context *on, contact_rows r) {
    wide_motion a = gather_motion(on, r.head->ends.a);
    wide_motion b = gather_motion(on, r.head->ends.b);
    wide parting = w3_dot(w3_sub(b.linear, a.linear), r.head->normal);
    EACH_POINT(i, 0, r.count)
        r.points[i].speed = r.late->points[i].speed =
            with_spins(r, i, parting, a.angular, b.angular);
}

ALWAYS_INLINE void prepare_batch(const batches *run, uint32_t batch, contact_rows r,
                                 uint32_t number) {
    (void)number;
    head_rows *head = r.head;
    set_ends(run->context, run->lanes + (size_t)batch * LANES, &head->ends);
    const records contacts = contact_records(run, batch);
    prefetch_contacts(run, batch + 1, r.count);
    setup s;
    s.a = gather_frames(run->context, head->ends.a);
    s.b = gather_frames(run->context, head->ends.b);
    s.gain = w3_add(s.a.gain, s.b.gain);
    s.floor = LEAST_COUPLING * (s.a.inverse_mass + s.b.inverse_mass);
    head->share = share_of(s.a.degree, s.b.degree);
    head->normal = w_gather(contacts.at, offsetof(contact, normal)).xyz;
    wide4 offset = w_gather(contacts.at, offsetof(contact, offset));
    s.offset = offset.xyz;
    head->friction = offset.w;
    r.late->restitution = w_gather(contacts.at, offsetof(contact, tangent_impulse)).w;
    r.late->pull = w_max(s.a.pull, s.b.pull);
    r.late->unsettled = s.a.unsettled;
    s.middle = s.arms[1] = s.arms[2] = s.arms[3] = (wide3){0};
    EACH_POINT(i, 0, r.count) {
        wide4 point = w_gather(contacts.at, offsetof(contact, points) + i * sizeof(contact_point));
        s.arms[i] = point.xyz;
        s.middle = w3_add(s.middle, point.xyz);
        r.late->points[i].gap = point.w;
        r.points[i].gap = point.w * (1 / run->context->h);
    }
    s.middle = w3_scale(s.middle, w_all(1 / (float)r.count));

    wide along_normal = w3_dot(w3_mul(s.gain, head->normal), head->normal);

    if (!r.is_ball) {
        set_friction(&s, r);
        set_arms(&s, r);
    }
    set_points(&s, r, along_normal);
    set_speeds(run->context, r);
    if (r.is_ball) {
        set_ball(&s, r, &contacts);
        emit_ball(r, run->deltas + (size_t)batch * LANES);
        return;
    }
    if (r.has_patch)
        set_patch(&s, r, along_normal);
    if (r.is_full)
        set_full(run, batch, &s, r);
    carry_over(&contacts, r);
    emit_contacts(r, run->deltas + (size_t)batch * LANES);
}

void WIDE(zoe__prepare_contacts)(const batches *run, uint32_t number) {
    EACH_CONTACT_BATCH(prepare_batch, run, number);
}
