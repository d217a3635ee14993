#include "tick/joint_links.h"

#include "base/error.h"
#include "tick/sleep.h"
#include "tick/solver.h"
#include "world/draft_joints.h"

enum {
    JOINT_GRAIN = 512,
    FETCH_AHEAD = 12
};

typedef struct linker {
    tick *tick;
    const joint *old;
} linker;

static const body *find_end(const tick *t, zoe_body_id id, uint32_t *guess) {
    if (*guess < t->count && t->bodies[*guess].id == id)
        return &t->bodies[*guess];
    *guess = zoe__lower_bound(t->bodies, t->count, id, *guess);
    if (*guess < t->count && t->bodies[*guess].id == id)
        return &t->bodies[*guess];
    return &world_resting(t->draft->world, id)->body;
}

static bool is_round(const tick *t, const body *b) {
    return !b->traits->pushed || (b->traits->isotropic && body_locks(b, t->settings) == 0);
}

static row_kind kind_of(const tick *t, const joint_record *record, const joint_link *link) {
    if (record->spec.type != ZOE_JOINT_BALL || !record->bare)
        return (row_kind)(ROWS_CONE + record->spec.type);
    return !link->driven && is_round(t, link->ends[0]) && is_round(t, link->ends[1]) ? ROWS_BEAD
                                                                                     : ROWS_PIVOT;
}

static void find_arms(const joint_spec *spec, joint_link *link) {
    link->offset = dv3_sub(link->ends[1]->position, link->ends[0]->position);
    for (uint32_t side = 0; side < 2; side++) {
        const body *b = link->ends[side];
        vec3 anchor = spec->anchors[side];
        if (b->traits->off_center) {
            anchor = v3_sub(anchor, b->traits->shape->center);
            link->offset = v3_step(link->offset, body_center_arm(b), side ? 1.0F : -1.0F);
        }
        link->arms[side] = quat_rotate(b->rotation, anchor);
    }
}

/* Returns the owner's index, or NO_INDEX if neither body is pushed. */
static uint32_t link_joint(const tick *t, joint *j, joint_link *link) {
    const joint_spec *spec = &j->record->spec;
    const body *a = link->ends[0] = find_end(t, spec->bodies[0], &j->index_hints[0]);
    const body *b = link->ends[1] = find_end(t, spec->bodies[1], &j->index_hints[1]);
    link->swapped = !a->traits->pushed || (b->traits->pushed && b->id < a->id);
    const body *partner = link->ends[!link->swapped];
    bool pushed = partner->traits->pushed;
    bool owned = link->ends[link->swapped]->traits->pushed;
    link->shunned = spec->tuning.collide ? ZOE_NO_ID : partner->id;
    link->partner = pushed ? j->index_hints[!link->swapped] : NO_INDEX;
    link->driven = !pushed && !body_is_still(partner) && !(partner->marks & MARK_ARRIVED);
    link->breaks =
        owned && min_f(spec->tuning.break_force, spec->tuning.break_torque) < ZOE_UNLIMITED;
    link->kind = (uint8_t)kind_of(t, j->record, link);
    find_arms(spec, link);
    if (!owned)
        j->state = (joint_state){.angle = j->state.angle};
    return owned ? j->index_hints[link->swapped] : NO_INDEX;
}

static void link_joints(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const linker *l = job;
    tick *t = l->tick;
    bool unowned = false;
    for (uint32_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < end) {
            const joint *later = &l->old[i + FETCH_AHEAD];
            __builtin_prefetch(&later->record->bare);
            __builtin_prefetch(&later->record->spec.tuning);
            prefetch_bytes(t->bodies + min_u(later->index_hints[1], t->count), 0, sizeof(body));
        }
        t->joints[i] = l->old[i];
        t->joint_keys[i] = link_joint(t, &t->joints[i], &t->joint_links[i]);
        unowned |= t->joint_keys[i] == NO_INDEX;
    }
    if (unowned)
        t->joints_leave = true;
}

zoe_status zoe__link_joints(tick *t) {
    zoe_engine *engine = t->engine;
    joint_set *set = &t->draft->world->joints;
    uint32_t count = set->awake_count;
    engine->stats.joints = count;
    if (count == 0)
        return ZOE_OK;
    t->joint_links = ARENA_TAKE(&engine->scratch, joint_link, count);
    t->joint_keys = ARENA_TAKE(&engine->scratch, uint32_t, count);
    t->joints = zoe__draft_take_joints(t->draft, count);
    if (!t->joints)
        return FAIL_MEMORY();
    zoe__pmap(&engine->team, count, JOINT_GRAIN, link_joints, &(linker){t, set->awake});
    zoe__block_release(set->awake);
    set->awake = t->joints;
    return zoe__group_by(engine, &engine->scratch, t->joint_keys, count, t->count, &t->joint_owners)
               ? ZOE_OK
               : FAIL_MEMORY();
}

static void join_owned(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick *t = job;
    for (uint32_t i = first; i < end; i++) {
        joint_range owned = owned_joints(t, i);
        for (uint32_t k = 0; k < owned.count; k++) {
            const joint_link *link = &t->joint_links[owned.items[k]];
            add_note(t, i, NOTE_JOINTED | (link->driven ? NOTE_RESTLESS : 0));
            if (link->partner == NO_INDEX)
                continue;
            add_note(t, link->partner, NOTE_JOINTED);
            join_islands(t->roots, i, link->partner);
        }
    }
}

void zoe__join_jointed_islands(tick *t) {
    if (t->joints)
        each_body(t, join_owned, t);
}

static void break_joint(const tick *t, const joint *j) {
    draft *d = t->draft;
    const joint_spec *spec = &j->record->spec;
    const body *b = zoe__draft_peek(d, spec->bodies[1]);
    zoe_event event = event_of(ZOE_EVENT_JOINT_BROKEN, j->id, ZOE_NO_ID);
    event.point = dv3_add(b->position, quat_rotate(b->rotation, spec->anchors[1]));
    event.normal = v3_unit_or(j->state.force, v3_all(0));
    event.impulse = v3_length(j->state.force) * t->dt;
    draft_report(d, event);
    zoe__draft_remove_joint(d, j->id);
}

void zoe__retire_joints(const tick *t, bool any_resting) {
    draft *d = t->draft;
    const joint_set *set = &d->world->joints;
    if (!any_resting && !t->joints_leave)
        return;
    for (uint32_t i = 0; i < set->awake_count && !draft_failed(d); i++) {
        const joint *j = &set->awake[i];
        uint32_t owner = t->joint_keys[i];
        bool broke = t->joint_links[i].breaks;
        /* A lost body has taken its joints with it. */
        if ((!broke && owner != NO_INDEX && !comes_to_rest(t, owner)) ||
            !joint_record_of(set, j->id))
            continue;
        if (broke)
            break_joint(t, j);
        else
            zoe__draft_rest_joint(d, j);
    }
}
