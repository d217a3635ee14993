#include "tick/narrow/joint_links.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/common/constants.h"

enum {
    JOINT_GRAIN = 512,
    FETCH_AHEAD = 12
};

typedef struct linker {
    const step_laws *laws;
    const body_set *bodies;
    joint *joints;
    joint_link *links;
    uint32_t *owners;
    _Atomic uint8_t *notes;
} linker;

static const body *find_end(const body_set *bodies, zoe_body_id id, uint32_t *guess) {
    if (*guess < bodies->count && bodies->awake[*guess].id == id)
        return &bodies->awake[*guess];
    *guess = zoe__lower_bound(bodies->awake, bodies->count, id, *guess);
    if (*guess < bodies->count && bodies->awake[*guess].id == id)
        return &bodies->awake[*guess];
    const body *resting = find_resting(bodies, id);
    ASSERT(resting && !resting->traits->pushed);
    return resting;
}

static bool is_isotropic(const step_laws *laws, const body *b) {
    return !b->traits->pushed || (b->traits->isotropic && locks_of(laws, b) == 0);
}

static bool is_pinned(const joint_extras *extras) {
    for (uint32_t i = 0; i < ZOE_AXIS_SPIN_X; i++)
        if (extras->axes[i].low != 0 || extras->axes[i].high != 0)
            return false;
    return true;
}

static uint32_t form_of(const step_laws *laws, const joint_record *record, const joint_link *link) {
    if (record->spec.type == ZOE_JOINT_SIX_AXIS && is_pinned(extras_of(record)))
        return FORM_PINNED_AXES;
    if (record->extended && record->spec.type == ZOE_JOINT_BALL &&
        (record->extras->friction > 0 || record->extras->drive.hertz > 0))
        return FORM_DRIVEN_BALL;
    if (record->spec.type != ZOE_JOINT_BALL || !record->bare)
        return FORM_TYPED + record->spec.type;
    return !link->partner_moves && is_isotropic(laws, link->ends[0]) &&
                   is_isotropic(laws, link->ends[1])
               ? FORM_ISOTROPIC
               : FORM_ANCHOR;
}

static void find_arms(const joint_spec *spec, joint_link *link) {
    link->offset = dv3_sub(link->ends[1]->position, link->ends[0]->position);
    for (uint32_t side = 0; side < 2; side++) {
        const body *b = link->ends[side];
        vec3 anchor = spec->anchors[side];
        if (b->traits->off_center) {
            anchor = v3_sub(anchor, b->traits->center);
            link->offset = v3_step(link->offset, body_center_arm(b), side ? 1.0F : -1.0F);
        }
        link->arms[side] = quat_rotate(b->rotation, anchor);
    }
}

/* Returns the owner's index, or NO_INDEX if neither body is pushed. The bodies are those of the
 * joint's world, whose indices start at `first`. */
static uint32_t link_joint(const step_laws *laws, const body_set *bodies, uint32_t first, joint *j,
                           joint_link *link) {
    const joint_spec *spec = &j->record->spec;
    const body *a = link->ends[0] = find_end(bodies, spec->bodies[0], &j->index_hints[0]);
    const body *b = link->ends[1] = find_end(bodies, spec->bodies[1], &j->index_hints[1]);
    link->swapped = !a->traits->pushed || (b->traits->pushed && b->id < a->id);
    const body *partner = link->ends[!link->swapped];
    bool pushed = partner->traits->pushed;
    bool owned = link->ends[link->swapped]->traits->pushed;
    link->excluded = spec->tuning.collide ? ZOE_NO_ID : partner->id;
    link->partner = pushed ? first + j->index_hints[!link->swapped] : NO_INDEX;
    link->partner_moves = moves_by_itself(partner);
    link->breakable =
        owned && min_f(spec->tuning.break_force, spec->tuning.break_torque) < ZOE_UNLIMITED;
    link->form = (uint8_t)form_of(laws, j->record, link);
    find_arms(spec, link);
    if (!owned)
        j->state = (joint_state){.angle = j->state.angle};
    return owned ? first + j->index_hints[link->swapped] : NO_INDEX;
}

static bool may_strike_limit(const joint *j, const joint_link *link) {
    if (!j->record->limited)
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        const body *b = link->ends[side];
        if (b->marks & MARK_DISTURBED ||
            v3_length(b->velocity) +
                    v3_length(b->spin) * max_f(v3_length(link->arms[side]), ANGLE_ARM) >
                CALM_SPEED)
            return true;
    }
    return false;
}

static void link_joints(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const linker *l = job;
    const body_set *bodies = l->bodies;
    for (uint32_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < end) {
            const joint *later = &bodies->joints[i + FETCH_AHEAD];
            __builtin_prefetch(&later->record->bare);
            __builtin_prefetch(&later->record->spec.anchors[1]);
            __builtin_prefetch(&later->record->spec.tuning.break_torque);
            prefetch_bytes(bodies->awake + min_u(later->index_hints[1], bodies->count), 0,
                           sizeof(body));
        }
        l->joints[i] = bodies->joints[i];
        const body_set *own = bodies->worlds ? bodies->joint_worlds[i] : bodies;
        l->owners[i] =
            link_joint(l->laws, own, first_index(bodies, own), &l->joints[i], &l->links[i]);
        if (l->owners[i] != NO_INDEX &&
            (l->joints[i].state.springing || may_strike_limit(&l->joints[i], &l->links[i])))
            add_notes(l->notes, l->owners[i], NOTE_UNSETTLED);
    }
}

zoe_status zoe__link_joints(const workspace *work, const step_laws *laws, const body_set *bodies,
                            joint_links *joints) {
    uint32_t count = bodies->joint_count;
    *joints = (joint_links){.count = count};
    work->engine->stats.joints = count;
    if (count == 0)
        return ZOE_OK;
    linker l = {.laws = laws, .bodies = bodies};
    joints->links = l.links = TAKE(work, joint_link, count);
    joints->owners = l.owners = TAKE(work, uint32_t, count);
    joints->notes = l.notes = zoe__take_zeroed(work, bodies->count, sizeof *l.notes);
    joints->joints = l.joints = take_buffer(work, BUFFER_JOINTS, (uint64_t)count * sizeof(joint));
    if (!l.joints || work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, count, JOINT_GRAIN, link_joints, &l);
    if (!zoe__group_by(work->engine, work->scratch, l.owners, count, bodies->count, &joints->owned))
        return FAIL_MEMORY();
    joints->owned_count = joints->owned.start[bodies->count];
    return ZOE_OK;
}
