#include "tick/edit/apply_edits.h"

#include "base/error.h"
#include "base/rotation.h"
#include "tick/edit/bulk_edits.h"
#include "tick/edit/joint_edits.h"

#include <inttypes.h>

/* ---- What an edit disturbs */

static bool rests_on(const body *sleeper, zoe_body_id id) {
    for (uint32_t i = 0; i < sleeper->contact_count; i++)
        if (sleeper->contacts[i].partner == id)
            return true;
    return false;
}

/* Static and kinematic bodies join no island, so what rests on one must be looked for. */
static void wake_dependants(draft *d, zoe_body_id id, aabb near) {
    tree_walk walk;
    walk_start(&walk, d->before->places[RESTING_SLEEPER]);
    for (const tree_leaf *leaf = walk_next(&walk, &near); leaf; leaf = walk_next(&walk, &near))
        if (rests_on(&resting_of(leaf)->body, id))
            zoe__draft_wake(d, leaf->minor);
}

static void wake_all(draft *d) {
    tree_walk walk;
    walk_start(&walk, d->before->resting);
    for (const tree_leaf *leaf = walk_next(&walk, NULL); leaf; leaf = walk_next(&walk, NULL))
        if (!body_is_static(&resting_of(leaf)->body))
            zoe__draft_wake(d, leaf->minor);
}

static void drop_contacts(draft *d, body *b) {
    zoe_body_id reported = ZOE_NO_ID;
    for (uint32_t i = 0; i < b->contact_count; i++) {
        const contact *c = &b->contacts[i];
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

void zoe__despawn(draft *d, body *b) {
    drop_contacts(d, b);
    zoe__draft_remove(d, b);
    zoe__draft_remove_joints_of(d, b->id);
    while (!draft_failed(d)) {
        tree_walk walk;
        walk_start(&walk, zoe__tree_with_major(d->world->overlaps, b->id));
        const overlap *found = (const overlap *)walk_next(&walk, NULL);
        if (!found)
            return;
        zoe_body_id sensor = found->major_is_sensor ? b->id : found->leaf.minor;
        zoe_body_id other = found->major_is_sensor ? found->leaf.minor : b->id;
        draft_report(d, event_of(ZOE_EVENT_SENSOR_LEAVE, sensor, other));
        draft_require(d, zoe__world_set_overlap(d->world, sensor, other, false));
    }
}

/* ---- Edits of the world */

static void set_settings(draft *d, const zoe_settings *settings) {
    zoe_settings physics = *settings;
    physics.strict = d->world->settings.strict;
    physics.hit_speed = d->world->settings.hit_speed;
    if (memcmp((const char *)&physics, (const char *)&d->world->settings, sizeof physics) != 0)
        wake_all(d);
    d->world->settings = *settings;
}

static zoe_status spawn(draft *d, zoe_body_id id, const spawn_value *value,
                        const zoe_shape *shape) {
    if (zoe__draft_peek(d, id))
        return ZOE_ERROR_EXISTS;
    draft_require(d, zoe__world_note_id(d->world, id));
    const zoe_body_state *state = &value->state;
    body made = {.traits = zoe__draft_traits(d, &value->props, shape),
                 .id = id,
                 .position = state->position,
                 .rotation = state->rotation,
                 .velocity = state->velocity,
                 .spin = state->spin,
                 .marks = MARK_DISTURBED | MARK_FRESH,
                 .force = value->force};
    zoe__draft_add(d, &made);
    return ZOE_OK;
}

/* ---- Edits of one body */

static vec3 capped(vec3 v, float largest) {
    return v3_min(v3_max(v, v3_all(-largest)), v3_all(largest));
}

static void set_motion_of(body *b, vec3 velocity, vec3 spin) {
    b->velocity = capped(velocity, ZOE_MAX_SPEED);
    b->spin = capped(spin, ZOE_MAX_SPEED);
    b->marks &= ~(uint32_t)(MARK_TARGETED | MARK_ARRIVED);
}

static vec3 moment_of(const body *b, const edit_value *value) {
    return capped(v3_cross(dv3_sub(value->at.point, body_center(b)), value->at.vector), MAX_FORCE);
}

static void add_force(body *b, vec3 force, vec3 torque) {
    b->next_force = capped(v3_add(b->next_force, force), MAX_FORCE);
    b->next_torque = capped(v3_add(b->next_torque, torque), MAX_FORCE);
}

static void add_impulse(body *b, const zoe_settings *settings, vec3 impulse, vec3 moment) {
    uint32_t locks = body_locks(b, settings);
    mat3 root = zoe__body_spin_root(b, locks);
    vec3 scaled = capped(mat3_unapply(&root, moment), MAX_FORCE);
    set_motion_of(b, v3_step(b->velocity, without_locked(impulse, locks), b->traits->inverse_mass),
                  v3_add(b->spin, mat3_apply(&root, scaled)));
}

static void move_to(body *b, const zoe_pose *target, float rate) {
    body there = *b;
    there.position = target->position;
    there.rotation = target->rotation;
    vec3 turn = quat_to_turn(quat_mul(target->rotation, quat_inverse(b->rotation)));
    set_motion_of(b, v3_scale(dv3_sub(body_center(&there), body_center(b)), rate),
                  v3_scale(turn, rate));
    b->marks |= MARK_TARGETED;
}

static void place(body *b, dvec3 position, quat rotation) {
    b->position = position;
    b->rotation = rotation;
    b->marks |= MARK_DISTURBED;
}

static void change_state(draft *d, body *b, edit_kind kind, const edit_value *value) {
    const zoe_settings *settings = &d->world->settings;
    const vec3 none = {0};
    if (b->marks & MARK_ARRIVED)
        set_motion_of(b, none, none);
    switch (kind) {
    case EDIT_DESPAWN:
        zoe__despawn(d, b);
        break;
    case EDIT_POSITION:
        place(b, value->position, b->rotation);
        break;
    case EDIT_ROTATION:
        place(b, b->position, value->rotation);
        break;
    case EDIT_POSE:
        place(b, value->pose.position, value->pose.rotation);
        break;
    case EDIT_MOVE_TO:
        move_to(b, &value->pose, (float)settings->tick_rate);
        break;
    case EDIT_CORRECT:
        place(b, value->state.position, value->state.rotation);
        set_motion_of(b, value->state.velocity, value->state.spin);
        break;
    case EDIT_VELOCITY:
        set_motion_of(b, value->vector, b->spin);
        break;
    case EDIT_SPIN:
        set_motion_of(b, b->velocity, value->vector);
        break;
    case EDIT_FORCE:
        b->force = value->vector;
        break;
    case EDIT_ADD_FORCE:
        add_force(b, value->vector, none);
        break;
    case EDIT_ADD_FORCE_AT:
        add_force(b, value->at.vector, moment_of(b, value));
        break;
    case EDIT_ADD_TORQUE:
        add_force(b, none, value->vector);
        break;
    case EDIT_ADD_IMPULSE:
        add_impulse(b, settings, value->vector, none);
        break;
    case EDIT_ADD_IMPULSE_AT:
        add_impulse(b, settings, value->at.vector, moment_of(b, value));
        break;
    case EDIT_ADD_SPIN_IMPULSE:
        add_impulse(b, settings, none, value->vector);
        break;
    default:
        break;
    }
}

/* Whether the edit is one of traits; if so, `props` is changed to match. */
static bool change_props(body_props *props, edit_kind kind, const edit_value *value) {
    switch (kind) {
    case EDIT_TORQUE:
        props->torque = value->vector;
        return true;
    case EDIT_MOTION:
        props->motion = value->word;
        return true;
    case EDIT_SHAPE:
        return true;
    case EDIT_PROPERTY:
        if (value->property.which == ZOE_PROPERTY_DENSITY)
            props->mass = 0;
        props->property[value->property.which] = value->property.value;
        return true;
    case EDIT_SURFACE_VELOCITY:
        props->surface_velocity = value->vector;
        return true;
    case EDIT_FILTER:
        props->category = value->filter.category;
        props->mask = value->filter.mask;
        return true;
    case EDIT_LOCKS:
        props->locks = value->word;
        return true;
    case EDIT_FLAGS:
        props->flags = value->word;
        return true;
    default:
        return false;
    }
}

static void change_traits(draft *d, body *b, const traits *changed) {
    const body_props *old = &b->traits->props;
    uint32_t motion = changed->props.motion;
    if (old->motion != motion) {
        drop_contacts(d, b); /* They may now belong to the other body of each pair. */
        bool moves = motion != ZOE_MOTION_STATIC;
        set_motion_of(b, moves ? b->velocity : v3_all(0),
                      moves && motion != ZOE_MOTION_PARTICLE ? b->spin : v3_all(0));
        b->next_force = b->next_torque = v3_all(0);
    }
    if (v3_is_zero(v3_sub(old->torque, changed->props.torque)))
        b->marks |= MARK_DISTURBED;
    if (changed->mass < 0.9F * b->traits->mass)
        b->marks |= MARK_LIGHTENED;
    zoe__draft_change_traits(d, b->traits, changed);
    b->traits = changed;
}

static bool suits(const body *b, edit_kind kind, const edit_value *value) {
    bool moves = !body_is_static(b);
    bool turns = moves && !body_is_particle(b);
    switch (kind) {
    case EDIT_MOVE_TO:
        return b->traits->props.motion == ZOE_MOTION_KINEMATIC;
    case EDIT_CORRECT:
        return (moves || v3_is_zero(value->state.velocity)) &&
               (turns || v3_is_zero(value->state.spin));
    case EDIT_VELOCITY:
        return moves || v3_is_zero(value->vector);
    case EDIT_SPIN:
        return turns || v3_is_zero(value->vector);
    default:
        return b->traits->pushed || kind < EDIT_ADD_FORCE || kind > EDIT_ADD_SPIN_IMPULSE;
    }
}

static bool is_correct(const body *b, const zoe_body_state *s) {
    const dvec3 *p = &b->position;
    const quat *q = &b->rotation;
    return p->x == s->position.x && p->y == s->position.y && p->z == s->position.z &&
           q->w == s->rotation.w && v3_is_zero(v3_sub(quat_vector(*q), quat_vector(s->rotation))) &&
           v3_is_zero(v3_sub(b->velocity, s->velocity)) && v3_is_zero(v3_sub(b->spin, s->spin));
}

static zoe_status edit_body(draft *d, const edit *record, const zoe_shape *shape) {
    edit_kind kind = record->kind;
    const edit_value *value = value_of(record);
    const body *seen = zoe__draft_peek(d, record->id);
    if (!seen)
        return ZOE_ERROR_NOT_FOUND;
    if (!suits(seen, kind, value))
        return ZOE_ERROR_ARGUMENT;
    if (kind == EDIT_CORRECT && is_correct(seen, &value->state))
        return ZOE_OK;

    const traits *changed = NULL;
    body_props props = seen->traits->props;
    if (change_props(&props, kind, value)) {
        shape = shape ? shape : seen->traits->shape;
        TRY(zoe__check_props(&props, shape));
        changed = zoe__draft_traits(d, &props, shape);
    }
    bool pushed = seen->traits->pushed;
    if (!pushed && !seen->traits->sensor)
        wake_dependants(d, seen->id, body_bounds(seen, SLEEPER_REACH));
    if (!pushed)
        zoe__wake_joined(d, record->id);
    body *b = draft_failed(d) ? NULL : zoe__draft_touch(d, record->id);
    if (!b)
        return ZOE_OK;
    b->rest_time = 0;
    if (changed)
        change_traits(d, b, changed);
    else
        change_state(d, b, kind, value);
    return ZOE_OK;
}

/* ---- The list */

static zoe_status make_edit(draft *d, const zoe_edits *edits, const edit *record) {
    const zoe_shape *shape = edit_has_shape(record->kind) ? edits->shapes[record->shape] : NULL;
    if (record->kind == EDIT_SETTINGS) {
        set_settings(d, &value_of(record)->settings);
        return ZOE_OK;
    }
    if (record->kind == EDIT_SPAWN)
        return spawn(d, record->id, &value_of(record)->spawn, shape);
    return edit_body(d, record, shape);
}

static zoe_status skip(draft *d, uint64_t number, uint64_t id, zoe_status why) {
    if (d->world->settings.strict)
        return FAIL(why, "edit %" PRIu64 " cannot be made in a strict world: id %" PRIu64 " %s",
                    number, id,
                    why == ZOE_ERROR_NOT_FOUND ? "is absent"
                    : why == ZOE_ERROR_EXISTS  ? "is alive already"
                                               : "is of a kind that the edit does not suit");
    zoe_event event = event_of(ZOE_EVENT_EDIT_SKIPPED, id, number);
    event.status = why;
    draft_report(d, event);
    return ZOE_OK;
}

static zoe_status make_or_skip(draft *d, const zoe_edits *edits, const edit *record,
                               size_t number) {
    if (draft_failed(d))
        return ZOE_OK;
    uint64_t culprit = record->id;
    zoe_status status = is_joint_edit(record->kind) ? zoe__edit_joint(d, record, &culprit)
                                                    : make_edit(d, edits, record);
    return status == ZOE_OK ? ZOE_OK : skip(d, number, culprit, status);
}

zoe_status zoe__apply_edits(draft *d, const zoe_edits *edits) {
    size_t offset = 0;
    for (size_t number = 0; edits && number < edits->count && !draft_failed(d);) {
        size_t size = edit_at(edits, offset)->size;
        bulk_run run = zoe__edit_in_bulk(d, edit_at(edits, offset), edits->count - number);
        for (uint32_t k = 0; k < run.count; k++) {
            if (run.left && !run.left[k])
                continue;
            TRY(make_or_skip(d, edits, edit_at(edits, offset + k * size), number + k));
        }
        number += run.count;
        offset += run.count * size;
    }
    return zoe__draft_merge(d);
}
