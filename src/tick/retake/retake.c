#include "tick/retake/retake.h"
#include "tick/common/effort_constants.h"

#include "base/copy_plan.h"
#include "base/error.h"
#include "tick/retake/rounds.h"

static uint32_t choose_wanting(const void *job, uint32_t first, uint32_t end, uint32_t *chosen) {
    const moved_bodies *moved = job;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if (notes_at(moved->notes, i) & MOVED_WANTING)
            chosen[count++] = i;
    return count;
}

static uint32_t choose_enlisted(const void *job, uint32_t first, uint32_t end, uint32_t *chosen) {
    const retaker *r = job;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if (is_enlisted(&r->parties, i) || (notes_at(r->step->moved.notes, i) & MOVED_UNFINISHED &&
                                            !r->old->awake[i].traits->pushed))
            chosen[count++] = i;
    return count;
}

static uint32_t choose_joints(const void *job, uint32_t first, uint32_t end, uint32_t *chosen) {
    const retaker *r = job;
    const uint32_t *owners = r->step->joints.owners;
    uint32_t count = 0;
    for (uint32_t k = first; k < end; k++)
        if (owners[k] != NO_INDEX && is_enlisted(&r->parties, owners[k]))
            chosen[count++] = k;
    return count;
}

static zoe_status run_rounds(const workspace *work, retaker *r) {
    const moved_bodies *moved = &r->step->moved;
    const selection wanting = zoe__select(work, moved->count, choose_wanting, moved, r->body_room);
    for (uint32_t k = 0; k < wanting.count; k++)
        zoe__ask_for_effort(&r->parties, wanting.indices[k], moved->wanted[wanting.indices[k]]);
    for (uint32_t round = 1; round <= MOST_TAKES && !work->scratch->failed; round++) {
        uint32_t levels = zoe__grant_effort(&r->parties);
        if (levels == 0)
            break;
        r->enlisted = zoe__select(work, r->old->count, choose_enlisted, r, r->body_room);
        r->enlisted_joints =
            zoe__select(work, r->old->joint_count, choose_joints, r, r->joint_room);
        for (uint32_t level = 0; level <= MOST_INNER_LEVEL; level++)
            if (levels >> level & 1)
                TRY(zoe__run_inner_ticks(work, level, r));
        if (round < MOST_TAKES)
            TRY(zoe__take_in_reached(work, r));
    }
    return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
}

/* A party sleeps as one, or not at all. */
static zoe_status join_islands(const workspace *work, const retaker *r) {
    step_outcome *step = r->step;
    atomic_uint *roots = TAKE(work, atomic_uint, r->old->count);
    if (!roots)
        return FAIL_MEMORY();
    memcpy(roots, step->islands.roots, r->old->count * sizeof *roots);
    const uint32_t *members = r->members.items;
    for (uint32_t k = 0; k < r->members.count; k++) {
        uint32_t root = party_of(&r->parties, members[k])->root;
        atomic_init(&roots[members[k]], root);
        if (r->retaken[members[k]]->restless ||
            notes_at(step->solved.notes, members[k]) & SOLVED_BROKEN)
            add_notes(step->moved.notes, root, MOVED_RESTLESS);
    }
    step->islands.roots = roots;
    return ZOE_OK;
}

static zoe_status pack_contacts(const workspace *work, const retaker *r, retakes *again) {
    const uint32_t *members = r->members.items;
    size_t bytes = 0;
    for (uint32_t k = 0; k < r->members.count; k++) {
        const retaken_body *b = r->retaken[members[k]];
        bytes += b->contact_count * sizeof(contact) +
                 b->particle_contact_count * sizeof(particle_contact);
    }
    char *room = zoe__buffer_take(work->pool, BUFFER_RETAKEN, bytes);
    if (!room)
        return FAIL_MEMORY();
    again->contacts = room;
    for (uint32_t k = 0; k < r->members.count; k++) {
        retaken_body *b = r->retaken[members[k]];
        b->contacts = moved_to(&room, b->contacts, b->contact_count * sizeof(contact));
        b->particle_contacts = moved_to(&room, b->particle_contacts,
                                        b->particle_contact_count * sizeof(particle_contact));
    }
    return ZOE_OK;
}

static zoe_status list_ranges(const workspace *work, const retaker *r, retakes *again) {
    const uint32_t *members = r->members.items;
    body_range *ranges = TAKE(work, body_range, r->members.count);
    if (!ranges)
        return FAIL_MEMORY();
    for (uint32_t k = 0; k < r->members.count; k++)
        ranges[k] = (body_range){r->old->awake[members[k]].id,
                                 aabb_of_bounds(r->retaken[members[k]]->range)};
    again->ranges = ranges;
    again->range_count = r->members.count;
    return ZOE_OK;
}

zoe_status zoe__retake(const workspace *work, const step_laws *laws, const body_set *old,
                       const bounds_set *bounds, step_outcome *step, retakes *again) {
    zoe_tick_stats *stats = &work->engine->stats;
    stats->retaken_bodies = 0;
    if (!step->moved.any_wanting)
        return ZOE_OK;
    retaker r = {.laws = laws,
                 .old = old,
                 .bounds = bounds->items,
                 .step = step,
                 .parties = zoe__no_parties(work, laws, &step->islands),
                 .retaken = TAKE(work, retaken_body *, old->count),
                 .body_room = TAKE(work, uint32_t, old->count),
                 .joint_room = TAKE(work, uint32_t, old->joint_count)};
    if (work->scratch->failed)
        return FAIL_MEMORY();
    const zoe_tick_stats first = *stats;
    TRY(run_rounds(work, &r));
    stats->bodies = first.bodies;
    stats->pairs = first.pairs;
    stats->contacts = first.contacts;
    stats->joints = first.joints;
    stats->retaken_bodies = r.members.count;
    if (r.members.count == 0)
        return ZOE_OK;
    again->bodies = r.retaken;
    again->touched = (event_sink){r.touched.items, r.touched.count};
    TRY(join_islands(work, &r));
    TRY(list_ranges(work, &r, again));
    return pack_contacts(work, &r, again);
}
