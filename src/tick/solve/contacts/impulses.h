/* What every pass over contacts does: from the bodies to the rows' speeds, and from the rows'
 * impulses back to the bodies. */
#ifndef ZOE_TICK_SOLVE_CONTACTS_IMPULSES_H
#define ZOE_TICK_SOLVE_CONTACTS_IMPULSES_H

#include "tick/solve/contacts/rows.h"

ALWAYS_INLINE wide_matrix contact_axes(contact_rows r) {
    return (wide_matrix){r.frame->tangents[0], r.frame->tangents[1], r.head->normal};
}

/* How b's surface moves against a's. */
typedef struct contact_speeds {
    wide3 slip; /* As grip_rows has `tangent`. */
    wide roll[2];
    wide points[MANIFOLD_POINTS];
    wide spares[2]; /* Of the two bodies. */
} contact_speeds;

ALWAYS_INLINE contact_speeds find_speeds(const solver_context *s, contact_rows r) {
    const wide_motion a = gather_motion(s, r.head->ends.a);
    const wide_motion b = r.grounded ? (wide_motion){0} : gather_motion(s, r.head->ends.b);
    wide3 velocity = r.grounded ? w3_neg(a.linear) : w3_sub(b.linear, a.linear);
    contact_speeds u = {.spares = {a.spare, b.spare}};
    if (r.is_ball) {
        wide3 normal = r.head->normal;
        u.points[0] = w3_dot(velocity, normal);
        if (!r.has_grip)
            return u;
        wide3 spin = w3_scale(a.angular, r.ball->arm_a);
        if (!r.grounded)
            spin = w3_step(spin, b.angular, r.ball->arm_b);
        u.slip = w3_add(w3_step(velocity, normal, -u.points[0]), w3_cross(normal, spin));
        return u;
    }
    if (!r.has_patch) {
        velocity = w3_add(velocity, wm_apply(&r.levers->a, a.angular));
        if (!r.grounded)
            velocity = w3_add(velocity, wm_apply(&r.levers->b, b.angular));
        u.points[0] = w3_dot(velocity, r.head->normal);
        u.slip = w3_step(velocity, r.head->normal, -u.points[0]);
        return u;
    }
    const wide_matrix axes = contact_axes(r);
    velocity = wm_unapply(&axes, velocity);
    wide3 spin = wm_apply(&r.sides[0].root, a.angular);
    wide3 swept = w3_cross(spin, r.sides[0].arm);
    if (r.grounded) {
        velocity = w3_sub(velocity, swept);
        spin = w3_neg(spin);
    } else {
        wide3 spin_b = wm_apply(&r.sides[1].root, b.angular);
        if (r.is_full) {
            velocity = w3_add(velocity, r.full->velocity);
            spin_b = w3_add(spin_b, r.full->spin);
        }
        velocity = w3_add(velocity, w3_sub(w3_cross(spin_b, r.sides[1].arm), swept));
        spin = w3_sub(spin_b, spin);
    }
    u.slip = (wide3){velocity.x, velocity.y, spin.z};
    u.roll[0] = spin.x;
    u.roll[1] = spin.y;
    EACH_POINT(i, 0, r.count)
        u.points[i] =
            r.count == 1
                ? velocity.z
                : velocity.z + (spin.x * r.patch->levers[i][0] + spin.y * r.patch->levers[i][1]);
    return u;
}

/* The impulses of a manifold's rows. */
typedef struct contact_impulses {
    wide points[MANIFOLD_POINTS];
    wide pressure; /* Of the points and the middle. */
    wide3 tangent;
    wide roll[2];
    wide spares[2];
} contact_impulses;

ALWAYS_INLINE void emit_sides(contact_rows r, wide3 impulse, const wide spares[2], wide3 on_a,
                              wide3 on_b, delta_pair *deltas) {
    emit_to_owners(deltas, impulse, spares[0], on_a);
    if (!r.grounded)
        emit_to_partners(deltas, impulse, spares[1], on_b);
}

/* Emits the whole of every row's impulse, not its change. */
ALWAYS_INLINE void emit_contacts(contact_rows r, const contact_impulses *p, delta_pair *deltas) {
    if (!r.has_grip) {
        emit_sides(r, w3_scale(r.head->normal, p->pressure), p->spares, (wide3){0}, (wide3){0},
                   deltas);
        return;
    }
    if (r.is_ball) {
        wide3 torque = w3_cross(p->tangent, r.head->normal);
        emit_sides(r, w3_step(p->tangent, r.head->normal, p->pressure), p->spares,
                   w3_scale(torque, r.ball->arm_a), w3_scale(torque, r.ball->arm_b), deltas);
        return;
    }
    if (!r.has_patch) {
        wide3 impulse = w3_step(p->tangent, r.head->normal, p->pressure);
        emit_sides(r, impulse, p->spares, wm_unapply(&r.levers->a, impulse),
                   wm_unapply(&r.levers->b, impulse), deltas);
        return;
    }
    wide tilts[2];
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        tilts[k] = p->points[0] * r.patch->levers[0][k];
        EACH_POINT(i, 1, r.count)
            tilts[k] += p->points[i] * r.patch->levers[i][k];
        if (r.is_full)
            tilts[k] += p->roll[k];
    }
    wide3 push = {p->tangent.x, p->tangent.y, p->pressure};
    wide3 torque = {tilts[0], tilts[1], p->tangent.z};
    wide3 on_a = w3_sub(w3_cross(push, r.sides[0].arm), torque);
    wide3 on_b = w3_add(w3_cross(r.sides[1].arm, push), torque);
    const wide_matrix axes = contact_axes(r);
    emit_sides(r, wm_apply(&axes, push), p->spares, wm_unapply(&r.sides[0].root, on_a),
               wm_unapply(&r.sides[1].root, on_b), deltas);
}

ALWAYS_INLINE wide shortening(wide square, wide radius) {
    return w_min(radius / w_max(w_sqrt(square), w_all(1e-30F)), w_all(1));
}

/* Shortens a pair of impulses to lie within a circle. */
ALWAYS_INLINE void within_circle(wide impulses[2], wide radius) {
    wide scale = shortening(impulses[0] * impulses[0] + impulses[1] * impulses[1], radius);
    impulses[0] *= scale;
    impulses[1] *= scale;
}

/* What friction can bear of an impulse, under this pressure. */
ALWAYS_INLINE wide3 within_friction(contact_rows r, wide3 tangent, wide pressure) {
    if (!r.has_patch)
        return w3_scale(tangent, shortening(w3_dot(tangent, tangent), r.grip->friction * pressure));
    wide slide[] = {tangent.x, tangent.y};
    within_circle(slide, r.grip->friction * pressure);
    wide most = r.patch->twist_radius * pressure;
    return (wide3){slide[0], slide[1], w_clamp(tangent.z, -most, most)};
}

/* The impulse of friction that answers a slip. */
ALWAYS_INLINE wide3 friction_change(contact_rows r, wide3 slip) {
    wide step = r.grip->step;
    return (wide3){slip.x * step, slip.y * step,
                   slip.z * (r.has_patch ? r.patch->twist_step : step)};
}

/* Friction's impulse as a contact stores it: a vector in the world's axes, and the twist. */
ALWAYS_INLINE wide4 stored_tangent(contact_rows r, wide3 tangent) {
    if (!r.has_patch)
        return (wide4){tangent, w_all(0)};
    return (wide4){
        w3_step(w3_scale(r.frame->tangents[0], tangent.x), r.frame->tangents[1], tangent.y),
        tangent.z};
}

ALWAYS_INLINE wide3 loaded_tangent(contact_rows r, wide4 stored) {
    if (!r.has_patch)
        return w3_step(stored.xyz, r.head->normal, -w3_dot(stored.xyz, r.head->normal));
    return (wide3){w3_dot(stored.xyz, r.frame->tangents[0]),
                   w3_dot(stored.xyz, r.frame->tangents[1]), stored.w};
}

/* The pair's acceleration towards each other, as far as outside forces can explain it. */
ALWAYS_INLINE wide closing_pull(const late_rows *late) {
    return w_min(w_max(late->closing, -late->pull), late->pull);
}

/* The speed at which a point met, or would have, with `fallen` of its gap closed by then. */
ALWAYS_INLINE wide impact_speed(wide speed, wide closing, wide fallen) {
    return w_sqrt(w_max(speed * speed + 2.0F * closing * fallen, w_all(0)));
}

#endif
