/* The contacts of a delta's bodies. Each is a patch on the next that its owner had with the same
 * partner. They come after all the bodies, whose poses tell much of a manifold. */
#include "store/delta.h"
#include "store/guesses.h"

/* A body's contacts of either kind in the base, and how far through them the new ones have got. */
typedef struct old_contacts {
    const char *items; /* Each starts with its partner. */
    size_t size;
    uint32_t at, count;
    zoe_body_id last; /* The latest new partner; at first, the owner. */
} old_contacts;

static old_contacts contacts_of(const body *old, zoe_body_id id) {
    return (old_contacts){old ? (const char *)old->contacts : NULL, sizeof(contact), 0,
                          old ? old->contact_count : 0, id};
}

static old_contacts touches_of(const body *old, zoe_body_id id) {
    return (old_contacts){old ? (const char *)old->particle_contacts : NULL,
                          sizeof(particle_contact), 0, old ? old->particle_contact_count : 0, id};
}

static zoe_body_id next_partner(const old_contacts *old) {
    zoe_body_id partner = ZOE_NO_ID;
    if (old->at < old->count)
        memcpy(&partner, old->items + old->at * old->size, sizeof partner);
    return partner;
}

/* NULL if there is no more with this partner. */
static const void *take_old(old_contacts *old, zoe_body_id partner) {
    old->last = partner;
    while (next_partner(old) < partner)
        old->at++;
    return old->at < old->count && next_partner(old) == partner ? old->items + old->at++ * old->size
                                                                : NULL;
}

static const void *put_partner(bit_writer *bits, old_contacts *old, zoe_body_id partner) {
    if (put_flag(bits, partner != next_partner(old)))
        put_id(bits, partner, old->last);
    return take_old(old, partner);
}

/* The partner is left in `old->last`. */
static const void *get_partner(bit_reader *bits, old_contacts *old) {
    return take_old(old, get_flag(bits) ? get_id(bits, old->last) : next_partner(old));
}

static void put_count(bit_writer *bits, const old_contacts *old, uint32_t count) {
    if (put_flag(bits, count != old->count))
        put_small(bits, count);
}

static uint32_t get_new_count(bit_reader *bits, const old_contacts *old, const record_layout *of) {
    return get_flag(bits) ? get_small_count(bits, of->first_count) : old->count;
}

/* ---- Guesses */

typedef struct guesser {
    const zoe_world *base;
    bool next_tick;      /* Then the manifolds were made from the base's poses. */
    const contact *last; /* Its materials are the guess for a pair that is new. */
} guesser;

static guesser guesser_for(const zoe_world *base, const zoe_world *world) {
    static const contact none;
    return (guesser){base, world->tick == base->tick + 1, &none};
}

/* Takes nothing that `old` leaves unset. */
static contact guess_contact(const guesser *g, const contact *old, zoe_body_id partner) {
    contact guess = {.partner = partner,
                     .count = 1,
                     .friction = g->last->friction,
                     .restitution = g->last->restitution};
    if (old)
        memcpy(&guess, old, offsetof(contact, points) + old->count * sizeof *old->points);
    if (old && old->flags & CONTACT_KEPT)
        guess.cache = old->cache;
    return guess;
}

static void guess_remade(const guesser *g, const body *old_owner, const body *owner,
                         const body *partner, contact *guess) {
    const body *old_partner =
        g->next_tick && old_owner ? zoe__world_find(g->base, guess->partner, NULL) : NULL;
    if (old_partner)
        zoe__guess_manifold(old_owner, old_partner, guess);
    else if (partner)
        zoe__guess_manifold(owner, partner, guess);
}

static void guess_kept_gaps(const contact *c, manifold_cache *guess) {
    for (uint32_t i = 0; i < MANIFOLD_POINTS; i++)
        guess->gaps[i] = i < c->count ? c->points[i].gap : 0;
}

/* ---- Writing */

static void put_contact(delta_writer *to, guesser *g, const body_sides *of, old_contacts *olds,
                        const contact *c) {
    bit_writer *bits = &to->packet.bits;
    const contact *old = put_partner(bits, olds, c->partner);
    contact guess = guess_contact(g, old, c->partner);
    const bool remade = put_flag(bits, !old || !v3_is_zero(v3_sub(c->offset, old->offset)));
    if (remade)
        guess_remade(g, of->bodies[0], of->bodies[1], zoe__world_find(to->world, c->partner, NULL),
                     &guess);
    zoe__put_patch(bits, &zoe__contact_layout, c, &guess);
    for (uint32_t i = 0; i < c->count; i++)
        zoe__put_patch(bits, &zoe__point_layout, &c->points[i], &guess.points[i]);
    if (remade)
        guess_kept_gaps(c, &guess.cache);
    if (c->flags & CONTACT_KEPT)
        zoe__put_patch(bits, &zoe__manifold_cache_layout, &c->cache, &guess.cache);
    g->last = c;
}

static void put_touches(bit_writer *bits, const body *old_owner, const body *b) {
    old_contacts olds = touches_of(old_owner, b->id);
    put_count(bits, &olds, b->particle_contact_count);
    for (uint32_t i = 0; i < b->particle_contact_count; i++) {
        const particle_contact *touch = &b->particle_contacts[i];
        const particle_contact *old = put_partner(bits, &olds, touch->partner);
        zoe__put_patch(bits, &zoe__particle_contact_layout, touch,
                       old ? old : &(particle_contact){.partner = touch->partner});
    }
}

void zoe__put_delta_contacts(delta_writer *to) {
    guesser g = guesser_for(to->base, to->world);
    for (uint32_t i = 0; i < to->bodies.count; i++) {
        const body_sides *of = (const body_sides *)to->bodies.items + i;
        const body *b = of->bodies[1];
        if (!b)
            continue;
        old_contacts olds = contacts_of(of->bodies[0], b->id);
        put_count(&to->packet.bits, &olds, b->contact_count);
        for (uint32_t k = 0; k < b->contact_count; k++)
            put_contact(to, &g, of, &olds, &b->contacts[k]);
        put_touches(&to->packet.bits, of->bodies[0], b);
    }
}

/* ---- Reading */

static zoe_status get_contact(delta_reader *from, guesser *g, const listed_body *owner,
                              old_contacts *olds, contact *c) {
    bit_reader *bits = &from->packet.bits;
    const contact *old = get_partner(bits, olds);
    *c = guess_contact(g, old, olds->last);
    const bool remade = get_flag(bits);
    if (remade)
        guess_remade(g, owner->old, &from->load.bodies[owner->index],
                     loaded_body(&from->load, c->partner), c);
    TRY(zoe__get_patch(bits, &zoe__contact_layout, c));
    for (uint32_t i = 0; i < c->count; i++)
        TRY(zoe__get_patch(bits, &zoe__point_layout, &c->points[i]));
    if (remade)
        guess_kept_gaps(c, &c->cache);
    g->last = c;
    return c->flags & CONTACT_KEPT ? zoe__get_patch(bits, &zoe__manifold_cache_layout, &c->cache)
                                   : ZOE_OK;
}

static zoe_status get_touches(delta_reader *from, const body *old_owner, body *b) {
    bit_reader *bits = &from->packet.bits;
    old_contacts olds = touches_of(old_owner, b->id);
    b->particle_contact_count = get_new_count(bits, &olds, &zoe__particle_contact_layout);
    particle_contact *touches =
        ARENA_TAKE(&from->load.scratch, particle_contact, b->particle_contact_count);
    if (!touches)
        return FAIL_MEMORY();
    b->particle_contacts = touches;
    for (uint32_t i = 0; i < b->particle_contact_count; i++) {
        const particle_contact *old = get_partner(bits, &olds);
        touches[i] = (particle_contact){olds.last, old ? old->impulse : 0, NO_INDEX};
        TRY(zoe__get_patch(bits, &zoe__particle_contact_layout, &touches[i]));
    }
    return ZOE_OK;
}

static zoe_status get_contacts(delta_reader *from, guesser *g, const listed_body *owner) {
    body *b = &from->load.bodies[owner->index];
    old_contacts olds = contacts_of(owner->old, b->id);
    b->contact_count = get_new_count(&from->packet.bits, &olds, &zoe__contact_layout);
    contact *contacts = ARENA_TAKE(&from->load.scratch, contact, b->contact_count);
    if (!contacts)
        return FAIL_MEMORY();
    b->contacts = contacts;
    for (uint32_t i = 0; i < b->contact_count; i++)
        TRY(get_contact(from, g, owner, &olds, &contacts[i]));
    TRY(get_touches(from, owner->old, b));
    return zoe__check_partners(&from->load, owner->index);
}

zoe_status zoe__get_delta_contacts(delta_reader *from) {
    guesser g = guesser_for(from->base, from->load.world);
    for (const listed_body *one = from->listed; one < from->listed + from->listed_count; one++)
        if (one->index != NO_INDEX)
            TRY(zoe__blame("body", one->id, get_contacts(from, &g, one)));
    return ZOE_OK;
}
