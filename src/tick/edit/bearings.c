#include "tick/edit/bearings.h"

#include "base/sort.h"
#include "tick/common/constants.h"
#include "world/joint_geometry.h"
#include "world/joint_types.h"
#include "world/six_axis.h"

static const body *awake_body(const draft *d, zoe_body_id id, uint32_t guess) {
    uint32_t at = zoe__lower_bound(d->bodies, d->count, id, guess);
    return at < d->count && d->bodies[at].id == id ? &d->bodies[at] : NULL;
}

bearing zoe__bearing_at(const draft *d, bearing_place at) {
    bearing made = {.ids = {bearing_id(d, at, 0), bearing_id(d, at, 1)}};
    if (at.holder >= d->count) {
        made.joint = &d->world->joints.awake[at.holder - d->count];
        for (uint32_t side = 0; side < 2; side++)
            made.ends[side] = awake_body(d, made.ids[side], made.joint->index_hints[side]);
        return made;
    }
    const body *owner = made.ends[0] = &d->bodies[at.holder];
    if (at.item < owner->contact_count)
        made.contact = &owner->contacts[at.item];
    else
        made.particles = &owner->particle_contacts[at.item - owner->contact_count];
    made.ends[1] = awake_body(d, made.ids[1], made.particles ? made.particles->index : at.holder);
    return made;
}

static kick kick_from(const draft *d, const body *b, vec3 impulse, vec3 moment) {
    uint32_t locks = body_locks(b, &d->world->settings);
    const mat3 root = zoe__body_spin_root(b, locks);
    return (kick){v3_scale(without_locked(impulse, locks), b->traits->inverse_mass),
                  v3_scale(mat3_unapply(&root, moment), sqrtf(b->traits->inverse_mass))};
}

/* From side 0 to side 1. */
static vec3 particle_normal(const bearing *of) {
    return of->ends[1]
               ? v3_unit_or(dv3_sub(of->ends[1]->position, of->ends[0]->position), v3(1, 0, 0))
               : v3(1, 0, 0);
}

kick zoe__kick_of(const draft *d, const bearing *of, uint32_t side) {
    const body *b = of->ends[side];
    if (!b || !b->traits->pushed)
        return (kick){0};
    vec3 impulse; /* On side 1, with its moment about this side's centre of mass. */
    vec3 moment = v3_all(0);
    if (of->contact) {
        const contact *c = of->contact;
        impulse = c->tangent_impulse;
        moment = v3_add(c->angular_impulse, v3_cross(contact_middle(c), impulse));
        for (uint32_t k = 0; k < c->count; k++) {
            vec3 push = v3_scale(c->normal, c->normal_impulses[k]);
            impulse = v3_add(impulse, push);
            moment = v3_add(moment, v3_cross(c->points[k].arm, push));
        }
        if (side == 1)
            moment = v3_sub(moment, v3_cross(c->offset, impulse));
    } else if (of->joint) {
        const joint_spec *spec = &of->joint->record->spec;
        vec3 arm = quat_rotate(b->rotation, v3_sub(spec->anchors[side], b->traits->center));
        impulse = of->joint->state.linear_impulse;
        if ((spec->type == ZOE_JOINT_SLIDER || spec->type == ZOE_JOINT_SIX_AXIS) && side == 0 &&
            of->ends[1]) /* Where the carriage is. */
            arm = v3_add(dv3_sub(of->ends[1]->position, body_center(b)),
                         quat_rotate(of->ends[1]->rotation, spec->anchors[1]));
        moment = v3_add(of->joint->state.angular_impulse, v3_cross(arm, impulse));
        if (spec->type == ZOE_JOINT_GEAR && side == 0)
            moment = v3_scale(frame_axis(spec, b, 0, 0), -extras_of(of->joint->record)->ratio *
                                                             of->joint->state.limit_impulse);
    } else {
        impulse = v3_scale(particle_normal(of), of->particles->impulse);
    }
    return side ? kick_from(d, b, impulse, moment)
                : kick_from(d, b, v3_neg(impulse), v3_neg(moment));
}

static float substep_of(const zoe_settings *settings) {
    return (float)(1 / (settings->tick_rate * settings->substeps));
}

kick zoe__outside_kick(const draft *d, const body *b) {
    const traits *kind = b->traits;
    float h = substep_of(&d->world->settings);
    vec3 force = v3_step(v3_add(b->force, b->next_force), d->world->settings.gravity,
                         kind->gravity_factor * kind->mass);
    return kick_from(d, b, v3_scale(force, h),
                     v3_scale(v3_add(kind->props.torque, b->next_torque), h));
}

/* ---- What edits undo */

static bool are_kept_apart(const draft *d, const bearing *of) {
    if (!filters_meet(of->ends[0]->traits, of->ends[1]->traits) || of->ends[0]->traits->sensor ||
        of->ends[1]->traits->sensor)
        return true;
    const joint_set *set = &d->world->joints;
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(set->ends, of->ids[0]));
    for (const tree_leaf *end = walk_next(&walk, NULL); end; end = walk_next(&walk, NULL)) {
        const joint_spec *spec = &joint_record_of(set, end->minor)->spec;
        if (!spec->tuning.collide && spec->bodies[spec->bodies[0] == of->ids[0]] == of->ids[1])
            return true;
    }
    return false;
}

/* Where it was before the edits. */
static dvec3 old_point(const bearing *of, const upset *const before[2]) {
    uint32_t side = of->ends[0] == NULL;
    const body *b = of->ends[side];
    zoe_pose pose = before[side] ? before[side]->pose : (zoe_pose){b->position, b->rotation};
    if (of->joint)
        return dv3_add(pose.position,
                       quat_rotate(pose.rotation, of->joint->record->spec.anchors[side]));
    dvec3 center = dv3_add(pose.position, quat_rotate(pose.rotation, b->traits->center));
    return of->contact ? dv3_add(center, contact_middle(of->contact)) : center;
}

bool zoe__is_undone(const draft *d, const bearing *of, const upset *const before[2]) {
    const body *partner = of->ends[1];
    if ((before[0] && before[0]->blown_up) || (before[1] && before[1]->blown_up))
        return true;
    if (!of->joint && partner && (partner->marks & MARK_FRESH || are_kept_apart(d, of)))
        return true;
    if (!of->joint && !partner && of->ids[1] != ZOE_LIMIT_ID &&
        !world_resting(d->world, of->ids[1]))
        return true;
    if (!of->ends[0] && !partner)
        return false;
    const dvec3 point = old_point(of, before);
    vec3 apart = v3_all(0);
    float thickness = FLT_MAX;
    float margin = FLT_MAX;
    for (uint32_t side = 0; side < 2; side++) {
        const body *b = of->ends[side];
        const upset *was = before[side];
        if (!b)
            continue;
        thickness = min_f(thickness, b->traits->thickness);
        margin = min_f(margin, b->traits->margin);
        if (!was)
            continue;
        bool turned = fabsf(quat_dot(was->pose.rotation, b->rotation)) < TURNED_AWAY;
        if ((!of->joint && was->shape != b->traits->shape->hash) || (of->contact && turned))
            return true;
        vec3 own = quat_unrotate(was->pose.rotation, dv3_sub(point, was->pose.position));
        vec3 shift = dv3_sub(dv3_add(b->position, quat_rotate(b->rotation, own)), point);
        apart = v3_step(apart, shift, side ? 1.0F : -1.0F);
    }
    return v3_length(apart) > thickness ||
           (!of->joint &&
            v3_dot(apart, of->contact ? of->contact->normal : particle_normal(of)) > margin);
}

/* What an axis's motor and the joint's friction can give in a substep of `h`. */
static float strength_of(const zoe_motor *motor, const joint_extras *extras, float h) {
    return (motor->mode == ZOE_MOTOR_OFF ? 0 : motor->max_force * h) + extras->friction * h;
}

/* An axis with a spring keeps its impulse, as does one that still leans on a limit. */
static void release_axes(draft *d, uint32_t axes, joint *j) {
    const joint_spec *spec = &j->record->spec;
    const joint_extras *extras = extras_of(j->record);
    const axes_geometry now =
        zoe__measure_axes(spec, extras, zoe__draft_peek(d, spec->bodies[0]),
                          zoe__draft_peek(d, spec->bodies[1]), j->state.angle);
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++) {
        const zoe_joint_axis *axis = &extras->axes[i];
        vec3 *impulse = i < ZOE_AXIS_SPIN_X ? &j->state.linear_impulse : &j->state.angular_impulse;
        const float own = v3_dot(*impulse, now.lines[i]);
        const double gap = own > 0 ? now.positions[i] - axis->low : axis->high - now.positions[i];
        const float most = strength_of(&axis->motor, extras, substep_of(&d->world->settings));
        if (axes >> i & 1 && axis->spring.hertz == 0 && axis->low < axis->high &&
            gap > LIMIT_CLEARANCE)
            *impulse = v3_step(*impulse, now.gradients[i], clamp_f(own, -most, most) - own);
    }
}

/* `twist` is what its twist's own limits, motor and spring give. */
static void release_drive(const joint_extras *extras, float h, vec3 twist, joint_state *state) {
    const float most =
        (extras->drive.hertz > 0 ? extras->drive.max_torque * h : 0) + extras->friction * h;
    const vec3 rest = v3_sub(state->angular_impulse, twist);
    if (state->swing_impulse == 0 && v3_length(rest) > most)
        state->angular_impulse = v3_step(twist, rest, most / v3_length(rest));
}

void zoe__release_joint(draft *d, const loosened_joint *news, joint *j) {
    const joint_spec *spec = &j->record->spec;
    if (spec->type == ZOE_JOINT_SIX_AXIS) {
        release_axes(d, news->axes, j);
        return;
    }
    const float h = substep_of(&d->world->settings);
    const joint_tuning *old = &news->old;
    const joint_tuning *tuning = &spec->tuning;
    joint_state *state = &j->state;
    zoe_joint_info now;
    zoe__measure_joint(spec, zoe__draft_peek(d, spec->bodies[0]),
                       zoe__draft_peek(d, spec->bodies[1]), state->angle, &now);
    const float whole = state->limit_impulse + state->motor_impulse + state->spring_impulse;

    float strongest = strength_of(&tuning->motor, extras_of(j->record), h);
    state->motor_impulse = clamp_f(state->motor_impulse, -strongest, strongest) + 0.0F;
    if (tuning->spring.hertz < old->spring.hertz) {
        float ratio = tuning->spring.hertz / old->spring.hertz;
        state->spring_impulse = state->spring_impulse * ratio * ratio + 0.0F;
    }
    if ((tuning->low < old->low || tuning->high > old->high) &&
        (state->limit_impulse > 0 ? now.position - tuning->low : tuning->high - now.position) >
            LIMIT_CLEARANCE)
        state->limit_impulse = 0;

    const float left = state->limit_impulse + state->motor_impulse + state->spring_impulse;
    joint_position position = position_of_type(spec->type);
    bool slides = position == POSITION_TRAVEL || position == POSITION_LENGTH;
    vec3 *along = slides ? &state->linear_impulse : &state->angular_impulse;
    *along = v3_step(*along, now.axis, left - whole);
    if (tuning->swing_limit > old->swing_limit &&
        tuning->swing_limit - now.swing > LIMIT_CLEARANCE) {
        state->swing_impulse = 0;
        state->angular_impulse = v3_scale(now.axis, left);
    }
    if (spec->type == ZOE_JOINT_BALL && news->axes)
        release_drive(extras_of(j->record), h, v3_scale(now.axis, left), state);
}

/* ---- Scaling */

/* A scale of 0 clears even what is not finite, and a zero has no sign. */
static void scale_floats(void *record, size_t first, size_t end, float scale) {
    for (size_t at = first; at < end; at += sizeof(float)) {
        float *number = (float *)((char *)record + at);
        *number = scale > 0 ? *number * scale + 0.0F : 0;
    }
}

/* Whole runs are scaled, and the few members that are no warm start are put back. So an impulse
 * that is added to a record needs no line here. */
void zoe__scale_bearing(const bearing *of, float scale) {
    if (of->contact) {
        contact *c = (contact *)of->contact;
        const float restitution = c->restitution;
        const float total = c->total_impulse;
        scale_floats(c, offsetof(contact, tangent_impulse), offsetof(contact, points), scale);
        c->restitution = restitution;
        c->total_impulse = total;
    } else if (of->joint) {
        joint_state *state = (joint_state *)&of->joint->state;
        const joint_state was = *state;
        scale_floats(state, 0, offsetof(joint_state, angle), scale);
        state->force = was.force;
        state->torque = was.torque;
    } else {
        scale_floats((particle_contact *)of->particles, offsetof(particle_contact, impulse),
                     offsetof(particle_contact, index), scale);
    }
}
