/* A tick trusts its world: it follows island rings and partners without looking. So everything
 * that it relies on between bodies is checked here, before they are placed in one. */
#include "base/error.h"
#include "store/sections.h"

#include <inttypes.h>

zoe_status zoe__check_motion(const loader *load, uint32_t index) {
    const body *b = &load->bodies[index];
    bool fixed = body_is_static(b) || load->next[index] != ZOE_NO_ID;
    if ((fixed && !body_is_still(b)) || (body_is_particle(b) && !v3_is_zero(b->spin)))
        return FAIL(ZOE_ERROR_ARGUMENT, "it moves in a way that such a body cannot");
    return ZOE_OK;
}

/* A ring rises through unvisited sleepers from its least id, and then returns to it. */
static bool ring_is_sound(const loader *load, uint32_t first, bool *visited) {
    const body *bodies = load->bodies;
    for (uint32_t at = first;;) {
        visited[at] = true;
        uint32_t next = loaded_index(load, load->next[at]);
        if (next == first)
            return true;
        if (next == NO_INDEX || next <= at || visited[next] || !bodies[at].traits->pushed ||
            !bodies[next].traits->pushed)
            return false;
        at = next;
    }
}

zoe_status zoe__check_islands(loader *load) {
    bool *visited = ARENA_TAKE(&load->scratch, bool, load->body_count);
    if (!visited)
        return FAIL_MEMORY();
    memset(visited, 0, load->body_count * sizeof *visited);
    uint32_t awake = 0;
    for (uint32_t i = 0; i < load->body_count; i++) {
        if (load->next[i] == ZOE_NO_ID)
            awake++;
        else if (!visited[i] && !ring_is_sound(load, i, visited))
            return FAIL(ZOE_ERROR_ARGUMENT, "the island of body %" PRIu64 " is not a ring",
                        load->bodies[i].id);
    }
    return zoe__check_range("the number of awake bodies", awake, 0, ZOE_MAX_AWAKE_BODIES);
}

zoe_status zoe__check_partners(const loader *load, uint32_t owner) {
    const body *b = &load->bodies[owner];
    if ((b->contact_count > 0 && !b->traits->pushed) ||
        (b->particle_contact_count > 0 && !body_is_particle(b)))
        return FAIL(ZOE_ERROR_ARGUMENT, "it owns contacts that such a body cannot");
    for (uint32_t i = 0; i < b->contact_count; i++) {
        zoe_body_id partner = b->contacts[i].partner;
        if (partner == b->id || partner == ZOE_NO_ID ||
            (i > 0 && partner < b->contacts[i - 1].partner))
            return FAIL(ZOE_ERROR_ARGUMENT, "contact %u has a wrong partner or is out of order", i);
    }
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        if (b->particle_contacts[i].partner <=
            (i > 0 ? b->particle_contacts[i - 1].partner : b->id))
            return FAIL(ZOE_ERROR_ARGUMENT, "touch %u has a wrong partner or is out of order", i);
    return ZOE_OK;
}

/* A sleeper needs its contacts, so without the caches only static bodies rest. */
static bool rests(const loader *load, uint32_t index) {
    return load->next[index] != ZOE_NO_ID && (load->exact || body_is_static(&load->bodies[index]));
}

static bool take_awake_storage(const loader *load) {
    zoe_world *world = load->world;
    for (uint32_t i = 0; i < load->body_count; i++) {
        if (rests(load, i))
            continue;
        world->awake_count++;
        world->contact_count += load->bodies[i].contact_count;
        world->particle_contact_count += load->bodies[i].particle_contact_count;
    }
    pool *owner = load->scratch.pool;
    world->awake = zoe__buffer_take(owner, BUFFER_BODIES, world->awake_count * sizeof(body));
    world->contacts =
        zoe__buffer_take(owner, BUFFER_CONTACTS, world->contact_count * sizeof(contact));
    world->particle_contacts = zoe__buffer_take(
        owner, BUFFER_PARTICLE_CONTACTS, world->particle_contact_count * sizeof(particle_contact));
    return world->awake && world->contacts && world->particle_contacts;
}

bool zoe__place_bodies(loader *load) {
    zoe_world *world = load->world;
    if (!take_awake_storage(load))
        return false;
    body *awake = (body *)world->awake;
    contact *contacts = (contact *)world->contacts;
    particle_contact *touches = (particle_contact *)world->particle_contacts;
    for (uint32_t i = 0; i < load->body_count; i++) {
        body b = load->bodies[i];
        if (rests(load, i)) {
            if (!zoe__world_rest(world, &b, load->next[i]))
                return false;
            continue;
        }
        if (!load->exact)
            b.rest_time = b.trend = b.trend_time = 0;
        if (b.contact_count > 0)
            memcpy(contacts, b.contacts, b.contact_count * sizeof *contacts);
        if (b.particle_contact_count > 0)
            memcpy(touches, b.particle_contacts, b.particle_contact_count * sizeof *touches);
        b.contacts = contacts;
        b.particle_contacts = touches;
        contacts += b.contact_count;
        touches += b.particle_contact_count;
        *awake++ = b;
    }
    return zoe__world_take_census(world);
}
