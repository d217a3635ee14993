/* Make contacts: each pushed body goes through its partners in id order, whether the pair finder
 * offered them or they are resting solids, and writes its own contacts. */
#include "base/error.h"
#include "tick/clumps.h"
#include "tick/pair_contacts.h"

enum {
    RUN = 32,
    SOLIDS_AT_ONCE = 32,
    SHARED_SOLIDS = 8
};

typedef struct narrow_phase {
    slab_source contacts, touches;
    tick *tick;
    contact_maker *makers; /* For each worker. */
} narrow_phase;

typedef struct solids {
    uint32_t count;
    const resting_body *items[SOLIDS_AT_ONCE]; /* By id. */
} solids;

/* The lowest ids, from `least` on, among the solids that meet `bounds`. The search gives up once
 * it has `enough`. */
static void gather_solids(const tick *t, const aabb *bounds, zoe_body_id least, uint32_t enough,
                          solids *found) {
    tree_walk walk;
    walk_start(&walk, t->draft->world->places[RESTING_SOLID]);
    found->count = 0;
    for (const tree_leaf *leaf = walk_next(&walk, bounds); leaf && found->count < enough;
         leaf = walk_next(&walk, bounds)) {
        if (leaf->minor < least)
            continue;
        uint32_t at = found->count;
        found->count = min_u(at + 1, SOLIDS_AT_ONCE);
        for (; at > 0 && found->items[at - 1]->leaf.minor > leaf->minor; at--)
            if (at < SOLIDS_AT_ONCE)
                found->items[at] = found->items[at - 1];
        if (at < SOLIDS_AT_ONCE)
            found->items[at] = resting_of(leaf);
    }
}

static void meet_awake(contact_maker *m, candidates *awake, zoe_body_id below) {
    const tick *t = m->tick;
    bool particle = body_is_particle(m->owner.body);
    while (awake->next < awake->end && t->bodies[*awake->next].id < below) {
        uint32_t j = *awake->next;
        if (particle && body_is_particle(&t->bodies[j]))
            zoe__make_touches(m, awake, below);
        else if (++awake->next == awake->end || *awake->next != j)
            zoe__make_pair_contacts(m, (reaching){&t->bodies[j], &t->reach[j]}, j);
    }
}

static void meet_solid(contact_maker *m, candidates *awake, const body *solid, const reach *r) {
    meet_awake(m, awake, solid->id);
    zoe__make_pair_contacts(m, (reaching){solid, r}, NO_INDEX);
}

static void meet_many_solids(contact_maker *m, candidates *awake, quad_bounds bounds) {
    const aabb box = aabb_of_bounds(bounds);
    solids own = {.count = SOLIDS_AT_ONCE};
    for (zoe_body_id least = 0; own.count == SOLIDS_AT_ONCE;) {
        gather_solids(m->tick, &box, least, UINT32_MAX, &own);
        for (uint32_t k = 0; k < own.count; k++) {
            const body *solid = &own.items[k]->body;
            const reach r = zoe__reach_of(m->tick, solid);
            meet_solid(m, awake, solid, &r);
            least = solid->id + 1;
        }
    }
}

/* The solids near a run of bodies. */
typedef struct surroundings {
    solids near; /* More than SHARED_SOLIDS: there are too many, and each body must search. */
    quad_bounds bounds[SHARED_SOLIDS];
    reach reaches[SHARED_SOLIDS];
    uint32_t reached; /* A bit for each of those that is set. */
    quad_bounds own[RUN];
} surroundings;

static void survey_run(const tick *t, uint32_t first, uint32_t count, surroundings *around) {
    around->near.count = around->reached = 0;
    if (!t->draft->world->places[RESTING_SOLID])
        return;
    quad_bounds all = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (uint32_t k = 0; k < count; k++) {
        quad_bounds own = around->own[k] = reach_bounds(t, first + k);
        all = (quad_bounds){quad_min(all.low, own.low), quad_max(all.high, own.high)};
    }
    const aabb box = aabb_of_bounds(all);
    gather_solids(t, &box, 0, SHARED_SOLIDS + 1, &around->near);
    for (uint32_t k = 0; k < min_u(around->near.count, SHARED_SOLIDS); k++)
        around->bounds[k] = bounds_of_aabb(&around->near.items[k]->leaf.node.bounds);
}

ALWAYS_INLINE void meet_partners(contact_maker *m, surroundings *around,
                                 const quad_bounds *bounds) {
    const tick *t = m->tick;
    candidates awake = {t->pairs.order + t->pairs.start[m->index],
                        t->pairs.order + t->pairs.start[m->index + 1]};
    uint32_t count = around->near.count;
    if (count > SHARED_SOLIDS)
        meet_many_solids(m, &awake, *bounds);
    for (uint32_t k = 0; k < count && count <= SHARED_SOLIDS; k++) {
        if (!bounds_meet(around->bounds[k], *bounds))
            continue;
        const body *solid = &around->near.items[k]->body;
        if (!(around->reached >> k & 1))
            around->reaches[k] = zoe__reach_of(t, solid);
        around->reached |= 1U << k;
        meet_solid(m, &awake, solid, &around->reaches[k]);
    }
    if (awake.next < awake.end)
        meet_awake(m, &awake, ZOE_NO_ID);
    if (t->settings->limit_radius > 0 && nears_limit(t, m->owner))
        zoe__make_limit_contacts(m);
}

ALWAYS_INLINE void make_for_body(contact_maker *m, uint32_t index, surroundings *around,
                                 const quad_bounds *bounds) {
    const tick *t = m->tick;
    const body *b = &t->bodies[index];
    m->owner = (reaching){b, &t->reach[index]};
    m->index = index;
    m->notes = 0;
    m->old = b->contacts;
    m->old_end = b->contact_count > 0 ? m->old + b->contact_count : m->old;
    m->old_touch = b->particle_contacts;
    m->old_touch_end =
        b->particle_contact_count > 0 ? m->old_touch + b->particle_contact_count : m->old_touch;
    m->contacts.first = m->contacts.next;
    m->touches.first = m->touches.next;
    if (b->traits->pushed && !b->traits->sensor)
        meet_partners(m, around, bounds);
    pass_old_contacts(m, ZOE_NO_ID);
    holdings held = {m->contacts.first, m->contacts.next - m->contacts.first, m->touches.first,
                     m->touches.next - m->touches.first};
    t->holdings[index] = held;
    m->contact_total += held.contact_count;
    m->touch_total += held.particle_contact_count;
    m->all_notes |= m->notes;
    add_note(t, index, m->notes);
}

/* Asks for what a later body will read from elsewhere in memory. */
ALWAYS_INLINE void fetch_partners(const tick *t, uint32_t index) {
    const body *b = &t->bodies[index];
    prefetch_bytes(b, RUN * sizeof *b, 1);
    prefetch_bytes(b, RUN * sizeof *b + offsetof(body, position), 1);
    prefetch_bytes(&t->reach[index], RUN * sizeof(reach), 1);
    __builtin_prefetch(b->particle_contacts);
    prefetch_bytes(b->contacts, 0, min_u(b->contact_count, 8) * sizeof(contact));
    /* Of a particle's partner, a touch reads only as far as the position. */
    size_t last = body_is_particle(b) ? offsetof(body, rotation) - 1 : offsetof(body, marks);
    for (uint32_t k = t->pairs.start[index]; k < t->pairs.start[index + 1]; k++) {
        const body *partner = &t->bodies[t->pairs.order[k]];
        __builtin_prefetch(partner);
        prefetch_bytes(partner, offsetof(body, rotation) - 1, 1);
        prefetch_bytes(partner, last, 1);
        __builtin_prefetch(&t->reach[t->pairs.order[k]]);
    }
}

static void make_for_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    narrow_phase *phase = job;
    const tick *t = phase->tick;
    surroundings around;
    for (; first < end; first += RUN) {
        uint32_t count = min_u(end - first, RUN);
        survey_run(t, first, count, &around);
        for (uint32_t k = 0; k < count; k++) {
            fetch_partners(t, min_u(first + k + 2, t->count - 1));
            make_for_body(&phase->makers[worker], first + k, &around, &around.own[k]);
        }
    }
}

/* Makes sure that the source's array has room for `expected` items and the gaps between slabs. */
static bool supply(tick *t, slab_source *source, buffer_role role, uint64_t expected) {
    source->workers = min_u(workers_at_hand(&t->engine->team), t->count / (2 * RUN) + 1);
    uint64_t wanted = zoe__slab_room(expected, source->workers);
    if (wanted > INT32_MAX / 2 || wanted * source->item_size > SIZE_MAX / 2)
        return false;
    if (source->room < wanted) {
        zoe__block_release(source->items);
        source->items = zoe__buffer_take(t->engine->pool, role, (size_t)wanted * source->item_size);
        source->room =
            source->items ? (uint32_t)(zoe__block_capacity(source->items) / source->item_size) : 0;
    }
    source->regions = ARENA_TAKE(&t->engine->scratch, slab_region, source->workers + 1);
    source->links = zoe__arena_take(&t->engine->scratch, source->room, source->link_size);
    if (!source->items || t->engine->scratch.failed)
        return false;
    zoe__open_slabs(source, (uint32_t)expected);
    return true;
}

/* After an overflow: room for all that was asked for. */
static uint64_t more_room(const slab_source *source, uint64_t refused) {
    return refused > 0 ? source->room + refused : 0;
}

static bool fill(narrow_phase *phase) {
    tick *t = phase->tick;
    zoe_world *world = t->draft->world;
    uint64_t contacts = t->draft->before->contact_count;
    uint64_t touches = t->draft->before->particle_contact_count;
    do {
        bool supplied = supply(t, &phase->contacts, BUFFER_CONTACTS, contacts) &&
                        supply(t, &phase->touches, BUFFER_PARTICLE_CONTACTS, touches);
        world->contacts = t->contacts = (contact *)phase->contacts.items;
        world->particle_contacts = t->touches = (particle_contact *)phase->touches.items;
        t->links = (contact_link *)phase->contacts.links;
        t->touch_links = (touch_link *)phase->touches.links;
        if (!supplied)
            return false;
        for (uint32_t worker = 0; worker < t->engine->team.count; worker++)
            phase->makers[worker] =
                (contact_maker){.tick = t,
                                .contacts = {.source = &phase->contacts, .worker = worker},
                                .touches = {.source = &phase->touches, .worker = worker}};
        zoe__pmap(&t->engine->team, t->count, 2 * RUN, make_for_bodies, phase);
        contacts = touches = 0;
        for (uint32_t worker = 0; worker < t->engine->team.count; worker++) {
            contacts += phase->makers[worker].contacts.refused;
            touches += phase->makers[worker].touches.refused;
        }
        contacts = more_room(&phase->contacts, contacts);
        touches = more_room(&phase->touches, touches);
    } while (contacts + touches > 0);
    return true;
}

zoe_status zoe__make_contacts(tick *t) {
    zoe_engine *engine = t->engine;
    narrow_phase phase = {
        .contacts = {.item_size = sizeof(contact), .link_size = sizeof(contact_link)},
        .touches = {.item_size = sizeof(particle_contact), .link_size = sizeof(touch_link)},
        .tick = t};
    phase.makers = ARENA_TAKE(&engine->scratch, contact_maker, engine->team.count);
    t->holdings = ARENA_TAKE(&engine->scratch, holdings, t->count);
    if (engine->scratch.failed)
        return FAIL_MEMORY();
    if (!fill(&phase))
        return FAIL_MEMORY();
    zoe_world *world = t->draft->world;
    uint16_t notes = 0;
    for (uint32_t worker = 0; worker < engine->team.count; worker++) {
        notes |= phase.makers[worker].all_notes;
        world->contact_count += phase.makers[worker].contact_total;
        world->particle_contact_count += phase.makers[worker].touch_total;
    }
    if (notes & NOTE_EMBEDDED)
        zoe__find_clumps(t);
    engine->stats.contacts = (uint64_t)world->contact_count + world->particle_contact_count;
    return ZOE_OK;
}
