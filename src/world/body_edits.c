#include "world/body_edits.h"

#include "base/error.h"
#include "base/invariant.h"
#include "world/joint_edits.h"
#include "world/overlaps.h"

/* ---- What an edit disturbs */

typedef struct support {
    const zoe_world *world;
    const body *body;
} support;

/* No contact tells of a fluid, nor of what is under a body that has never been awake. */
static bool may_hold_up(const body *under, const body *sleeper) {
    return filters_meet(under->traits, sleeper->traits) &&
           (sleeper->traits->wheeled || zoe__bodies_are_near(under, sleeper, SLEEPER_REACH));
}

static bool rests_elsewhere(const void *context, const tree_node *node) {
    const support *on = context;
    if (node->bit != LEAF_BIT)
        return false;
    const body *sleeper = &resting_of((const tree_leaf *)node)->body;
    if (sleeper->traits->soft) /* It may hang from the body, or lie on it without a contact. */
        return false;
    if (on->body->traits->fluid || started_asleep(sleeper))
        return !may_hold_up(on->body, sleeper);
    for (uint32_t i = 0; i < sleeper->contact_count; i++)
        if (sleeper->contacts[i].partner == on->body->id)
            return false;
    const vehicle *v = vehicle_in(on->world->vehicles, sleeper->id);
    for (uint32_t k = 0; v && k < wheel_count(v); k++)
        if (v->wheels[k].ground == on->body->id)
            return false;
    return true;
}

/* Static and kinematic bodies join no island, so what rests on or in one must be looked for. */
static void wake_dependants(draft *d, const body *under) {
    const aabb near = body_bounds(under, SLEEPER_REACH);
    zoe__draft_wake_where(d, d->before->places[RESTING_SLEEPER],
                          (leaf_filter){&near, rests_elsewhere, &(support){d->before, under}});
}

static bool is_static(const void *context, const tree_node *node) {
    (void)context;
    return node->bit == LEAF_BIT && body_is_static(&resting_of((const tree_leaf *)node)->body);
}

static void wake_all(draft *d) {
    zoe__draft_wake_where(d, d->before->resting, (leaf_filter){.skips = is_static});
}

/* A contact is about to go from its owner's list, where its partner would have to find it. */
static void upset_partner(draft *d, zoe_body_id id, float impulse) {
    const body *partner = impulse > 0 && !draft_failed(d) ? zoe__draft_peek(d, id) : NULL;
    if (partner && partner->traits->pushed)
        draft_upset(d, partner);
}

static void drop_contacts(draft *d, body *b) {
    draft_upset(d, b);
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        upset_partner(d, b->particle_contacts[i].partner, b->particle_contacts[i].impulse);
    zoe_body_id reported = ZOE_NO_ID;
    for (uint32_t i = 0; i < b->contact_count; i++) {
        const contact *c = &b->contacts[i];
        const float *impulses = c->normal_impulses;
        upset_partner(d, c->partner, impulses[0] + impulses[1] + impulses[2] + impulses[3]);
        if (c->flags & CONTACT_TOUCHING && c->partner != reported) {
            draft_report(d, pair_event(ZOE_EVENT_CONTACT_END, b->id, c->partner));
            reported = c->partner;
        }
    }
    b->contact_count = 0;
    b->particle_contact_count = 0;
    b->marks |= MARK_FRESH;
    d->any_fresh = true;
}

static void end_overlaps(draft *d, zoe_body_id id) {
    const tree_node *own = draft_failed(d) ? NULL : zoe__tree_with_major(d->world->overlaps, id);
    leaf_list found = zoe__tree_gather(d->engine, own, (leaf_filter){0});
    zoe_event *events =
        found.count > 0 ? list_extend(&d->engine->scratch, &d->events, found.count, sizeof *events)
                        : NULL;
    if (!events)
        return;
    for (uint32_t i = 0; i < found.count; i++) {
        const overlap *half = (const overlap *)found.items[i];
        events[i] = half->major_is_sensor ? event_of(ZOE_EVENT_SENSOR_LEAVE, id, half->leaf.minor)
                                          : event_of(ZOE_EVENT_SENSOR_LEAVE, half->leaf.minor, id);
    }
    zoe__world_update_overlaps(d->engine, d->world, events, found.count);
}

void zoe__despawn(draft *d, body *b) {
    drop_contacts(d, b);
    zoe__draft_remove(d, b);
    zoe__draft_remove_joints_of(d, b->id);
    end_overlaps(d, b->id);
    draft_require(d, !draft_failed(d) && zoe__world_drop_vehicle(d->world, b->id));
}

/* ---- Edits of the world */

zoe_status zoe__edit_settings(draft *d, edit_job *job) {
    zoe_settings physics = job->value->settings;
    physics.strict = d->world->settings.strict;
    physics.hit_speed = d->world->settings.hit_speed;
    if (!settings_equal(&physics, &d->world->settings))
        wake_all(d);
    d->world->settings = job->value->settings;
    return ZOE_OK;
}

zoe_status zoe__spawn(draft *d, edit_job *job) {
    if (zoe__draft_peek(d, job->id))
        return ZOE_ERROR_EXISTS;
    draft_require(d, zoe__world_note_id(d->world, job->id));
    const spawn_value *from = &job->value->spawn;
    body made = {.traits = zoe__draft_traits(d, &from->props, job->shape),
                 .id = job->id,
                 .marks = MARK_DISTURBED | MARK_FRESH | (from->asleep ? MARK_DROWSY : 0),
                 BODY_STATE(COPY_FIELD, SKIP_FIELD)};
    if (made.traits)
        obey_caps(&made);
    d->any_drowsy |= from->asleep != 0;
    zoe__draft_add(d, &made);
    return ZOE_OK;
}

/* ---- Edits of one body */

void zoe__place_body(draft *d, body *b, zoe_pose pose) {
    /* A correction within the margin leaves every contact as it was. */
    float cosine = quat_dot(b->rotation, pose.rotation);
    float turn = 2 * sqrtf(max_f(1 - cosine * cosine, 0));
    if (v3_length(dv3_sub(pose.position, b->position)) + turn * b->traits->shape->extent >
        b->traits->margin)
        draft_upset(d, b);
    b->position = pose.position;
    b->rotation = pose.rotation;
    b->marks |= MARK_DISTURBED;
}

void zoe__strike(const draft *d, body *b, vec3 impulse, vec3 moment) {
    uint32_t locks = body_locks(b, &d->world->settings);
    mat3 root = zoe__body_spin_root(b, locks);
    vec3 scaled = capped(mat3_unapply(&root, moment), MAX_FORCE);
    set_body_motion(b,
                    v3_step(b->velocity, without_locked(impulse, locks), b->traits->inverse_mass),
                    v3_add(b->spin, mat3_apply(&root, scaled)));
}

/* Whether its impulses may no longer balance, or no longer be wanted. */
static bool is_upsetting(const traits *old, const traits *changed) {
    const body_props *a = &old->props;
    const body_props *b = &changed->props;
    return changed->mass < old->mass || changed->shape->hash != old->shape->hash ||
           changed->sensor != old->sensor || a->locks != b->locks || a->category != b->category ||
           a->mask != b->mask || a->group != b->group ||
           !v3_is_zero(v3_sub(a->one_way, b->one_way)) ||
           !v3_is_zero(v3_sub(a->inertia, b->inertia)) ||
           !v3_is_zero(v3_sub(old->center, changed->center));
}

static void change_traits(draft *d, body *b, const traits *changed) {
    const body_props *old = &b->traits->props;
    uint32_t motion = changed->props.motion;
    if (old->motion != motion) {
        drop_contacts(d, b); /* They may now belong to the other body of each pair. */
        bool moves = motion != ZOE_MOTION_STATIC;
        set_body_motion(b, moves ? b->velocity : v3_all(0),
                        moves && motion != ZOE_MOTION_PARTICLE ? b->spin : v3_all(0));
        b->next_force = b->next_torque = v3_all(0);
    }
    if (v3_is_zero(v3_sub(old->torque, changed->props.torque)))
        b->marks |= MARK_DISTURBED;
    if (is_upsetting(b->traits, changed))
        draft_upset(d, b);
    zoe__draft_change_traits(d, b->traits, changed);
    b->traits = changed;
    obey_caps(b);
}

zoe_status zoe__edit_body(draft *d, edit_job *job) {
    const edit_class *kind = job->kind;
    const body *seen = zoe__draft_peek(d, job->id);
    if (!seen)
        return ZOE_ERROR_NOT_FOUND;
    if (kind->suits && !kind->suits(seen, job->value))
        return ZOE_ERROR_ARGUMENT;
    if (kind->is_met && kind->is_met(seen, job->value))
        return ZOE_OK;

    const traits *changed = NULL;
    if (kind->change_props) {
        const zoe_shape *shape = job->shape ? job->shape : seen->traits->shape;
        body_props props = seen->traits->props;
        kind->change_props(job, &props);
        TRY(zoe__check_props_suit(&props, shape));
        changed = zoe__draft_traits(d, &props, shape);
    }
    bool pushed = seen->traits->pushed;
    if (!pushed && (!seen->traits->sensor || seen->traits->fluid))
        wake_dependants(d, seen);
    if (!pushed)
        zoe__wake_joined(d, job->id);
    body *b = draft_failed(d) ? NULL : zoe__draft_touch(d, job->id);
    if (!b)
        return ZOE_OK;
    ASSERT(b->id == job->id && !(b->marks & MARK_DEAD));
    b->rest_time = 0;
    if (!kind->lets_sleep)
        keep_awake(b);
    if (changed)
        change_traits(d, b, changed);
    else if (b->marks & MARK_ARRIVED)
        set_body_motion(b, v3_all(0), v3_all(0));
    if (kind->change_state)
        kind->change_state(d, b, job->value);
    return ZOE_OK;
}
