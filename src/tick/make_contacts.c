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

typedef struct candidates {
    const uint32_t *next, *end;
} candidates;

static void meet_awake(contact_maker *m, candidates *awake, zoe_body_id below) {
    const tick *t = m->tick;
    while (awake->next < awake->end && t->bodies[*awake->next].id < below) {
        uint32_t j = *awake->next++;
        if (awake->next != awake->end && *awake->next == j)
            continue;
        reaching partner = {&t->bodies[j], &t->reach[j]};
        if (body_is_particle(m->owner.body) && body_is_particle(partner.body))
            zoe__make_touch(m, partner, j);
        else
            zoe__make_pair_contacts(m, partner, j);
    }
}

static void meet_solids(contact_maker *m, candidates *awake, const solids *near,
                        const aabb *bounds) {
    for (uint32_t k = 0; k < near->count; k++) {
        const resting_body *solid = near->items[k];
        if (!aabb_meets(&solid->leaf.node.bounds, bounds))
            continue;
        meet_awake(m, awake, solid->body.id);
        reach r = zoe__reach_of(m->tick, &solid->body);
        zoe__make_pair_contacts(m, (reaching){&solid->body, &r}, NO_INDEX);
    }
}

/* `shared` holds every solid near the run of bodies, or is NULL if there were too many. */
static void meet_partners(contact_maker *m, const solids *shared, const aabb *bounds) {
    const tick *t = m->tick;
    candidates awake = {t->pairs.order + t->pairs.start[m->index],
                        t->pairs.order + t->pairs.start[m->index + 1]};
    if (shared)
        meet_solids(m, &awake, shared, bounds);
    solids own;
    for (zoe_body_id least = 0; !shared; least = own.items[SOLIDS_AT_ONCE - 1]->body.id + 1) {
        gather_solids(t, bounds, least, UINT32_MAX, &own);
        meet_solids(m, &awake, &own, bounds);
        if (own.count < SOLIDS_AT_ONCE)
            break;
    }
    meet_awake(m, &awake, ZOE_NO_ID);
    if (t->settings->limit_radius > 0)
        zoe__make_limit_contacts(m);
}

static void make_for_body(contact_maker *m, uint32_t index, const solids *shared,
                          const aabb *bounds) {
    const tick *t = m->tick;
    const body *b = &t->bodies[index];
    m->owner = (reaching){b, &t->reach[index]};
    m->index = index;
    m->notes = (b->traits->in_medium ? NOTE_IN_MEDIUM : 0) | (b->traits->light ? NOTE_LIGHT : 0);
    m->old = m->old_end = b->contacts;
    m->old_touch = m->old_touch_end = b->touches;
    if (b->contact_count > 0)
        m->old_end += b->contact_count;
    if (b->touch_count > 0)
        m->old_touch_end += b->touch_count;
    m->contacts.first = m->contacts.next;
    m->touches.first = m->touches.next;
    if (b->traits->pushed && !b->traits->sensor)
        meet_partners(m, shared, bounds);
    zoe__pass_old_contacts(m, ZOE_NO_ID);
    holdings held = {m->contacts.first, m->contacts.next - m->contacts.first, m->touches.first,
                     m->touches.next - m->touches.first};
    t->holdings[index] = held;
    m->contact_total += held.contact_count;
    m->touch_total += held.touch_count;
    m->all_notes |= m->notes;
    add_note(t, index, m->notes);
}

/* Asks for what a later body will read from elsewhere in memory. */
static void fetch_partners(const tick *t, uint32_t index) {
    const body *b = &t->bodies[index];
    prefetch_bytes(b->contacts, 0, min_u(b->contact_count, 8) * sizeof(contact));
    for (uint32_t k = t->pairs.start[index]; k < t->pairs.start[index + 1]; k++) {
        prefetch_bytes(&t->bodies[t->pairs.order[k]], 0, 2 * (size_t)CACHE_LINE);
        __builtin_prefetch(&t->reach[t->pairs.order[k]]);
    }
}

static void make_for_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    narrow_phase *phase = job;
    const tick *t = phase->tick;
    bool any_solids = t->draft->world->places[RESTING_SOLID] != NULL;
    for (; first < end; first += RUN) {
        uint32_t count = min_u(end - first, RUN);
        aabb bounds[RUN];
        aabb all = aabb_empty();
        for (uint32_t k = 0; any_solids && k < count; k++) {
            bounds[k] = reach_bounds(t, first + k);
            all = aabb_union(all, bounds[k]);
        }
        solids near;
        gather_solids(t, &all, 0, SHARED_SOLIDS + 1, &near);
        for (uint32_t k = 0; k < count; k++) {
            fetch_partners(t, min_u(first + k + 2, t->count - 1));
            make_for_body(&phase->makers[worker], first + k,
                          near.count <= SHARED_SOLIDS ? &near : NULL, &bounds[k]);
        }
    }
}

static void clear_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick *t = job;
    for (uint32_t i = first; i < end; i++) {
        atomic_init(&t->notes[i], 0);
        atomic_init(&t->roots[i], i);
        atomic_init(&t->weights[i], 0);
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

/* After an overflow: twice as many, or a good part of the pairs if that is far more. */
static uint64_t more_room(const tick *t, const slab_source *source) {
    uint64_t bound = (uint64_t)t->pairs.start[t->count] + t->count;
    if (!source->overflowed)
        return 0;
    return source->room < bound / 8 ? bound / 2 : 2 * (uint64_t)source->room;
}

static bool fill(narrow_phase *phase) {
    tick *t = phase->tick;
    zoe_world *world = t->draft->world;
    uint64_t contacts = t->draft->before->contact_count;
    uint64_t touches = t->draft->before->touch_count;
    do {
        bool supplied = supply(t, &phase->contacts, BUFFER_CONTACTS, contacts) &&
                        supply(t, &phase->touches, BUFFER_TOUCHES, touches);
        world->contacts = t->contacts = (contact *)phase->contacts.items;
        world->touches = t->touches = (touch *)phase->touches.items;
        t->links = (contact_link *)phase->contacts.links;
        t->touch_links = (touch_link *)phase->touches.links;
        if (!supplied)
            return false;
        for (uint32_t worker = 0; worker < t->engine->team.count; worker++)
            phase->makers[worker] = (contact_maker){.tick = t,
                                                    .contacts = {&phase->contacts, worker, 0, 0, 0},
                                                    .touches = {&phase->touches, worker, 0, 0, 0}};
        zoe__pmap(&t->engine->team, t->count, 2 * RUN, make_for_bodies, phase);
        contacts = more_room(t, &phase->contacts);
        touches = more_room(t, &phase->touches);
    } while (contacts + touches > 0);
    return true;
}

zoe_status zoe__make_contacts(tick *t) {
    zoe_engine *engine = t->engine;
    narrow_phase phase = {
        .contacts = {.item_size = sizeof(contact), .link_size = sizeof(contact_link)},
        .touches = {.item_size = sizeof(touch), .link_size = sizeof(touch_link)},
        .tick = t};
    phase.makers = ARENA_TAKE(&engine->scratch, contact_maker, engine->team.count);
    t->holdings = ARENA_TAKE(&engine->scratch, holdings, t->count);
    t->notes = ARENA_TAKE(&engine->scratch, _Atomic uint16_t, t->count);
    t->roots = ARENA_TAKE(&engine->scratch, atomic_uint, t->count);
    t->weights = ARENA_TAKE(&engine->scratch, atomic_uint, t->count);
    if (engine->scratch.failed)
        return FAIL_MEMORY();
    zoe__pmap(&engine->team, t->count, 16 * BODY_GRAIN, clear_bodies, t);
    if (!fill(&phase))
        return FAIL_MEMORY();
    zoe_world *world = t->draft->world;
    uint16_t notes = 0;
    for (uint32_t worker = 0; worker < engine->team.count; worker++) {
        notes |= phase.makers[worker].all_notes;
        world->contact_count += phase.makers[worker].contact_total;
        world->touch_count += phase.makers[worker].touch_total;
    }
    if (notes & NOTE_EMBEDDED)
        zoe__find_clumps(t);
    engine->stats.contacts = (uint64_t)world->contact_count + world->touch_count;
    return ZOE_OK;
}
