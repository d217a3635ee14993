/* Setting up contact rows from the world's records. */
#include "tick/kernels/contact_rows.h"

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
ALWAYS_INLINE void set_tangents(head_rows *head) {
    wide3 n = head->normal;
    wide sign = w_select(n.y < 0.0F, w_all(-1), w_all(1));
    wide a = -1.0F / (sign + n.y);
    wide b = n.z * n.x * a;
    head->tangents[0] = (wide3){sign * b, -sign * n.z, 1.0F + sign * n.z * n.z * a};
    head->tangents[1] = (wide3){sign + n.x * n.x * a, -n.x, b};
}

ALWAYS_INLINE void set_grip(const setup *s, head_rows *head) {
    set_tangents(head);
    const wide3 *t = head->tangents;
    levers *l = head->grip_levers;
    l[0] = pushing_levers(s, s->middle, t[0]);
    l[1] = pushing_levers(s, s->middle, t[1]);
    wide3 moved = w3_mul(s->gain, t[0]);
    head->grip_step = circle_step(
        w3_dot(moved, t[0]) + coupling(&l[0], &l[0]), w3_dot(moved, t[1]) + coupling(&l[0], &l[1]),
        w3_dot(w3_mul(s->gain, t[1]), t[1]) + coupling(&l[1], &l[1]), s->floor);
}

ALWAYS_INLINE void set_points(const setup *s, contact_rows r, wide along_normal) {
    const head_rows *head = r.head;
    wide3 moved = w3_mul(s->gain, head->normal);
    wide to_grip[] = {w3_dot(moved, head->tangents[0]), w3_dot(moved, head->tangents[1])};
    /* A cube's corner is four times as easy to move as its centre. Nothing is made softer. */
    wide softest = 4.0F * (s->a.inverse_mass + s->b.inverse_mass);
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        p->levers = pushing_levers(s, s->arms[i], head->normal);
        p->self = w_max(along_normal + coupling(&p->levers, &p->levers), s->floor);
        p->give = w_min(p->self, softest) * (SOFTNESS / (1 - SOFTNESS));
        p->step = w_inverse(p->self + p->give);
        p->total = w_all(0);
        UNROLL for (uint32_t k = 0; k < 2; k++) p->to_grip[k] =
            to_grip[k] + coupling(&p->levers, &head->grip_levers[k]);
    }
}

ALWAYS_INLINE void set_patch(const setup *s, contact_rows r, wide along_normal) {
    patch_rows *patch = r.patch;
    const head_rows *head = r.head;
    patch->twist_levers = turning_levers(s, head->normal, head->normal);
    patch->twist_step = w_inverse(coupling(&patch->twist_levers, &patch->twist_levers));
    UNROLL for (uint32_t k = 0; k < 2; k++) patch->twist_to_grip[k] =
        coupling(&patch->twist_levers, &head->grip_levers[k]);
    wide radii = w_all(0);
    EACH_POINT(i, 0, r.count) {
        wide3 out = w3_sub(s->arms[i], s->middle);
        radii += w_sqrt(w3_dot(out, out));
        patch->to_twist[i] = coupling(&r.points[i].levers, &patch->twist_levers);
        patch->row_sums[i] = r.points[i].self;
    }
    patch->twist_radius = head->friction * radii * (1 / (float)r.count);
    wide all = w_all(0);
    EACH_POINT(i, 0, r.count) {
        EACH_POINT(j, i + 1, r.count) {
            wide between = along_normal + coupling(&r.points[i].levers, &r.points[j].levers);
            patch->couplings[pair_index(i, j)] = between;
            patch->row_sums[i] += between;
            patch->row_sums[j] += between;
        }
        all += patch->row_sums[i] + r.points[i].give;
    }
    patch->common_step = w_inverse(all);
}

/* What moves a contact's surfaces apart from the solver, four floats at a time. */
typedef struct surface_drive {
    quad velocity; /* Of a kinematic partner; [3] is rolling resistance times radius. */
    quad spin;
    quad skin; /* The partner's surface velocity less the owner's. */
} surface_drive;

static float rolling_radius(const body *b) {
    const zoe_shape *shape = b->traits->shape;
    return !b->traits->pushed ? 0 : shape->radius > 0 ? shape->radius : shape->thickness;
}

static vec3 skin_velocity(const body *b) {
    return quat_rotate(b->rotation, b->traits->props.surface_velocity);
}

static surface_drive drive_of(const solver *plan, const lane *of) {
    if (of->item == NO_INDEX)
        return (surface_drive){0};
    const tick *t = plan->tick;
    const body *a = &t->bodies[awake_index(plan, of->a - 1)];
    const body *b = tick_body(t, t->contacts[of->item].partner);
    if (!b)
        return (surface_drive){0};
    float rolling =
        max_f(a->traits->props.rolling_resistance, b->traits->props.rolling_resistance) *
        max_f(rolling_radius(a), rolling_radius(b));
    bool driven = !b->traits->pushed;
    return (surface_drive){quad_of(driven ? starting_velocity(t, b) : v3_all(0), rolling),
                           quad_of(driven ? starting_spin(t, b) : v3_all(0), 0),
                           quad_of(v3_sub(skin_velocity(b), skin_velocity(a)), 0)};
}

static void set_full(const batches *run, uint32_t batch, const setup *s, contact_rows r) {
    surface_drive drives[LANES];
    records at;
    for (uint32_t k = 0; k < LANES; k++) {
        drives[k] = drive_of(run->stage->plan, &run->lanes[batch * LANES + k]);
        at.at[k] = &drives[k];
    }
    wide4 velocity = w_gather(at.at, offsetof(surface_drive, velocity));
    wide3 spin = w_gather(at.at, offsetof(surface_drive, spin)).xyz;
    wide3 skin = w_gather(at.at, offsetof(surface_drive, skin)).xyz;
    const head_rows *head = r.head;
    full_rows *full = r.full;
    EACH_POINT(i, 0, r.count) {
        full->point_drive[i] = w3_dot(
            w3_add(velocity.xyz, w3_cross(spin, w3_sub(s->arms[i], s->offset))), head->normal);
        r.points[i].speed += full->point_drive[i];
    }
    wide3 sliding =
        w3_add(w3_add(velocity.xyz, w3_cross(spin, w3_sub(s->middle, s->offset))), skin);
    levers *l = full->roll_levers;
    for (uint32_t k = 0; k < 2; k++) {
        full->grip_drive[k] = w3_dot(sliding, head->tangents[k]);
        full->roll_drive[k] = w3_dot(spin, head->tangents[k]);
        l[k] = turning_levers(s, head->tangents[k], head->tangents[k]);
    }
    full->twist_drive = w3_dot(spin, head->normal);
    full->roll_step = circle_step(coupling(&l[0], &l[0]), coupling(&l[0], &l[1]),
                                  coupling(&l[1], &l[1]), w_all(0));
    full->roll_radius = velocity.w;
    r.patch->twist_radius += velocity.w;
}

/* Last tick's impulses, in this tick's axes and within this tick's bounds. */
ALWAYS_INLINE void carry_over(const records *contacts, contact_rows r) {
    head_rows *head = r.head;
    wide4 carried = w_gather(contacts->at, offsetof(contact, impulses));
    const wide impulses[] = {carried.xyz.x, carried.xyz.y, carried.xyz.z, carried.w};
    wide pressure = w_all(0);
    EACH_POINT(i, 0, r.count) {
        r.points[i].impulse = impulses[i];
        pressure += impulses[i];
    }
    wide3 grip = w_gather(contacts->at, offsetof(contact, grip)).xyz;
    head->grip[0] = w3_dot(grip, head->tangents[0]);
    head->grip[1] = w3_dot(grip, head->tangents[1]);
    within_circle(head->grip, head->friction * pressure);
    if (!r.has_patch)
        return;
    wide3 torque = w_gather(contacts->at, offsetof(contact, torque)).xyz;
    wide most = r.patch->twist_radius * pressure;
    r.patch->twist = w_min(w_max(w3_dot(torque, head->normal), -most), most);
    if (r.is_full) {
        r.full->roll[0] = w3_dot(torque, head->tangents[0]);
        r.full->roll[1] = w3_dot(torque, head->tangents[1]);
        within_circle(r.full->roll, r.full->roll_radius * pressure);
    }
}

ALWAYS_INLINE void set_speeds(const stage *on, contact_rows r) {
    records bodies = records_at(on->bodies, sizeof *on->bodies, r.head->ends.a);
    wide_motion a = gather_motion(&bodies, offsetof(solver_body, predicted));
    bodies = records_at(on->bodies, sizeof *on->bodies, r.head->ends.b);
    wide_motion b = gather_motion(&bodies, offsetof(solver_body, predicted));
    wide parting = w3_dot(w3_sub(b.linear, a.linear), r.head->normal);
    EACH_POINT(i, 0, r.count)
        r.points[i].speed = parting + lever_speed(&r.points[i].levers, a.angular, b.angular);
}

ALWAYS_INLINE void prepare_batch(const batches *run, uint32_t batch, contact_rows r,
                                 uint32_t number) {
    (void)number;
    head_rows *head = r.head;
    set_ends(run->stage, run->lanes + (size_t)batch * LANES, &head->ends);
    const records contacts = contact_records(run, batch);
    setup s;
    s.a = gather_frames(run->stage, head->ends.a);
    s.b = gather_frames(run->stage, head->ends.b);
    s.gain = w3_add(s.a.gain, s.b.gain);
    s.floor = 0.01F * (s.a.inverse_mass + s.b.inverse_mass);
    head->share = share_of(s.a.degree, s.b.degree);
    head->normal = w_gather(contacts.at, offsetof(contact, normal)).xyz;
    wide4 offset = w_gather(contacts.at, offsetof(contact, offset));
    s.offset = offset.xyz;
    head->friction = offset.w;
    s.middle = (wide3){0};
    EACH_POINT(i, 0, r.count) {
        wide4 point = w_gather(contacts.at, offsetof(contact, points) + i * sizeof(contact_point));
        s.arms[i] = point.xyz;
        s.middle = w3_add(s.middle, point.xyz);
        r.points[i].gap = point.w;
    }
    s.middle = w3_scale(s.middle, w_all(1 / (float)r.count));

    wide along_normal = w3_dot(w3_mul(s.gain, head->normal), head->normal);
    set_grip(&s, head);
    set_points(&s, r, along_normal);
    set_speeds(run->stage, r);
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
