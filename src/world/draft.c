#include "world/draft.h"

#include "base/error.h"
#include "base/hash.h"

enum {
    MOST_INHERITED = 256,
    MOST_LIFTED = 256,
    MOST_NOTED = 4096
};

zoe_status zoe__draft_start(draft *d, zoe_engine *engine, const zoe_world *before) {
    *d = (draft){.engine = engine,
                 .before = before,
                 .bodies = before->awake,
                 .count = before->awake_count,
                 .expected_contacts = before->contact_count,
                 .expected_particle_contacts = before->particle_contact_count};
    d->world = zoe__world_start(engine->pool, before);
    return d->world ? ZOE_OK : FAIL_MEMORY();
}

static uint32_t place_among(const traits *const *items, uint32_t count, const traits *wanted) {
    uint32_t at = 0;
    while (at < count && items[at] != wanted)
        at++;
    return at;
}

static void note_traits(few_traits *few, const traits *kind) {
    if (!kind || few->count > FEW_TRAITS || place_among(few->items, few->count, kind) < few->count)
        return;
    if (few->count == FEW_TRAITS || kind->props.motion == ZOE_MOTION_STATIC)
        few->count = FEW_TRAITS + 1; /* Awake static bodies are counted. */
    else
        few->items[few->count++] = kind;
}

void zoe__draft_change_traits(draft *d, const traits *old, const traits *changed) {
    note_traits(&d->lost, old);
    note_traits(&d->gained, changed);
}

/* When units of a crowd come and go, the first few bodies show that the set of traits stands. */
static bool needs_census(const draft *d) {
    const trait_set *set = d->world->traits;
    few_traits lost = d->lost;
    if (max_u(lost.count, d->gained.count) > FEW_TRAITS)
        return true;
    for (uint32_t i = 0; i < d->gained.count; i++)
        if (!set || place_among(set->items, set->count, d->gained.items[i]) == set->count)
            return true;
    for (uint32_t i = 0; lost.count > 0 && i < d->count; i++) {
        uint32_t at = place_among(lost.items, lost.count, d->world->awake[i].traits);
        if (at < lost.count)
            lost.items[at] = lost.items[--lost.count];
    }
    return lost.count > 0;
}

static void release_what_was_made(const draft *d) {
    zoe__tree_release(d->laid);
    for (uint32_t i = 0; i < d->made_traits.count; i++)
        zoe__traits_release(((const traits **)d->made_traits.items)[i]);
}

void zoe__draft_discard(draft *d) {
    release_what_was_made(d);
    zoe_world_release(d->world);
}

zoe_status zoe__draft_finish(draft *d, zoe_status status, zoe_world **after) {
    if (status == ZOE_OK) {
        d->world->awake_count = d->count;
        if (draft_failed(d) || (needs_census(d) && !zoe__world_take_census(d->world)))
            status = FAIL_MEMORY();
    }
    if (status != ZOE_OK) {
        zoe__draft_discard(d);
        return status;
    }
    release_what_was_made(d);
    *after = d->world;
    return ZOE_OK;
}

/* The slot that holds this hash, or the empty one that would. */
static const traits **traits_slot(const draft *d, uint64_t hash) {
    for (uint64_t at = hash;; at++) {
        const traits **slot = &d->known_traits[at & (d->traits_slots - 1)];
        if (!*slot || (*slot)->hash == hash)
            return slot;
    }
}

static void know_traits(draft *d, const traits *const *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        *traits_slot(d, items[i]->hash) = items[i];
}

/* Keeps the table at most half full. Of the old world's traits it takes only so many, or one spawn
 * would cost as much as there are unlike bodies. */
static bool make_room_for_traits(draft *d) {
    const trait_set *old = d->before->traits;
    uint32_t inherited = old ? min_u(old->count, MOST_INHERITED) : 0;
    size_t wanted = 2 * ((size_t)inherited + d->made_traits.count + 1);
    if (wanted <= d->traits_slots)
        return true;
    size_t slots = 16;
    while (slots < wanted)
        slots *= 4;
    const traits **table = ARENA_TAKE(&d->engine->scratch, const traits *, slots);
    if (!table)
        return false;
    d->known_traits = (const traits **)memset((void *)table, 0, slots * sizeof(traits *));
    d->traits_slots = slots;
    know_traits(d, old ? old->items : NULL, inherited);
    know_traits(d, d->made_traits.items, d->made_traits.count);
    return true;
}

const traits *zoe__draft_traits(draft *d, const body_props *props, const zoe_shape *shape) {
    if (draft_failed(d) || !make_room_for_traits(d))
        return NULL;
    const traits **slot = traits_slot(d, zoe__traits_hash(props, shape));
    if (*slot)
        return *slot;
    const traits **kept = list_extend(&d->engine->scratch, &d->made_traits, 1, sizeof(traits *));
    if (!kept)
        return NULL;
    *slot = *kept = zoe__traits_create(d->engine->pool, props, shape);
    draft_require(d, *kept);
    return *kept;
}

/* ---- The side list */

static uint32_t *added_slot(const draft *d, zoe_body_id id) {
    const body *added = d->added.items;
    uint32_t at = (uint32_t)mix_bits(id);
    for (;; at++) {
        uint32_t *slot = &d->added_slots[at & (d->slot_count - 1)];
        if (*slot == 0 || added[*slot - 1].id == id)
            return slot;
    }
}

/* The latest in the side list with this id, or NULL. */
static const body *find_added(draft *d, zoe_body_id id) {
    const body *added = d->added.items;
    if (d->added.count == 0)
        return NULL;
    if (d->indexed == 0)
        memset(d->added_slots, 0, d->slot_count * sizeof *d->added_slots);
    for (; d->indexed < d->added.count; d->indexed++)
        *added_slot(d, added[d->indexed].id) = d->indexed + 1;
    uint32_t slot = *added_slot(d, id);
    return slot > 0 ? &added[slot - 1] : NULL;
}

body *zoe__draft_extend(draft *d, uint32_t count) {
    arena *scratch = &d->engine->scratch;
    uint64_t wanted = 2 * ((uint64_t)d->added.count + count);
    if (wanted > d->slot_count) {
        uint64_t slot_count = 64;
        while (slot_count < wanted)
            slot_count *= 4;
        draft_require(d, slot_count <= UINT32_MAX);
        uint32_t *slots = ARENA_TAKE(scratch, uint32_t, (size_t)slot_count);
        if (!slots)
            return NULL;
        d->added_slots = slots;
        d->slot_count = (uint32_t)slot_count;
        d->indexed = 0;
    }
    return list_extend(scratch, &d->added, count, sizeof(body));
}

void zoe__draft_add(draft *d, const body *b) {
    body *room = draft_failed(d) ? NULL : zoe__draft_extend(d, 1);
    if (!room)
        return;
    *room = *b;
    zoe__draft_change_traits(d, NULL, b->traits);
}

static const body *latest_of(const draft *d, uint32_t index) {
    const uint32_t *indices = d->dead.items;
    for (uint32_t i = 0; !d->own && i < d->dead.count; i++)
        if (indices[i] == index)
            return &d->lifted[i];
    return &d->bodies[index];
}

/* The live body in the array, at `guess`, or lifted from there, or in the side list. */
static const body *find_awake(draft *d, zoe_body_id id) {
    d->guess = zoe__lower_bound(d->bodies, d->count, id, d->guess);
    if (d->guess < d->count && d->bodies[d->guess].id == id) {
        const body *latest = latest_of(d, d->guess);
        if (!(latest->marks & MARK_DEAD))
            return latest;
    }
    const body *b = find_added(d, id);
    return b && !(b->marks & MARK_DEAD) ? b : NULL;
}

static bool in_array(const draft *d, const body *b) {
    return (uintptr_t)b - (uintptr_t)d->bodies < d->count * sizeof *b;
}

const body *zoe__draft_peek(draft *d, zoe_body_id id) {
    const body *b = find_awake(d, id);
    const resting_body *record = b ? NULL : world_resting(d->world, id);
    return record ? &record->body : b;
}

/* Lifted bodies are searched one by one, which must stay cheaper than a copy of the array. */
static uint32_t lifting_room(const draft *d) {
    return min_u(4 + d->count / 64, MOST_LIFTED);
}

static body *lift(draft *d, uint32_t index) {
    arena *scratch = &d->engine->scratch;
    if (!d->lifted)
        d->lifted = ARENA_TAKE(scratch, body, lifting_room(d));
    if (d->lifted)
        list_add(scratch, &d->dead, &index, sizeof index);
    return draft_failed(d) ? NULL
                           : memcpy(&d->lifted[d->dead.count - 1], &d->bodies[index], sizeof(body));
}

body *zoe__draft_touch(draft *d, zoe_body_id id) {
    const body *b = find_awake(d, id);
    if (!b) {
        zoe__draft_wake(d, id);
        return draft_failed(d) ? NULL : (body *)find_awake(d, id);
    }
    if (d->own || !in_array(d, b))
        return (body *)b;
    if (d->dead.count < lifting_room(d))
        return lift(d, d->guess);
    return zoe__draft_own(d) ? (body *)find_awake(d, id) : NULL;
}

void zoe__draft_remove(draft *d, body *b) {
    b->marks |= MARK_DEAD;
    zoe__draft_change_traits(d, b->traits, NULL);
    if (in_array(d, b)) {
        uint32_t index = (uint32_t)(b - d->bodies);
        list_add(&d->engine->scratch, &d->dead, &index, sizeof index);
    }
}

void zoe__draft_remove_many(draft *d, const uint32_t *indices, uint32_t count) {
    uint32_t *room = list_extend(&d->engine->scratch, &d->dead, count, sizeof *room);
    if (room)
        memcpy(room, indices, count * sizeof *room);
    if (count > MOST_NOTED)
        draft_change_many_traits(d);
    for (uint32_t i = 0; count <= MOST_NOTED && i < count; i++)
        zoe__draft_change_traits(d, d->own[indices[i]].traits, NULL);
}
