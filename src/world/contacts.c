/* Listing a body's contacts. Those that it does not own are in its partners' lists. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/world.h"

typedef struct listing {
    zoe_contact *out;
    size_t capacity, count;
} listing;

/* Keeps the first `capacity` by partner id. Contacts arrive nearly in that order. */
static void add(listing *to, zoe_contact found) {
    size_t at = to->count < to->capacity ? to->count : to->capacity;
    to->count++;
    for (; at > 0 && to->out[at - 1].other > found.other; at--)
        if (at < to->capacity)
            to->out[at] = to->out[at - 1];
    if (at < to->capacity)
        to->out[at] = found;
}

static zoe_contact from_other_side(zoe_contact c, zoe_body_id owner) {
    return (zoe_contact){owner,     c.point,  v3_neg(c.normal), c.gap,
                         c.impulse, c.points, c.other_part,     c.part};
}

static zoe_contact describe_contact(const body *owner, const contact *c) {
    return (zoe_contact){c->partner,       dv3_add(body_center(owner), contact_middle(c)),
                         c->normal,        contact_least_gap(c),
                         c->total_impulse, c->count,
                         c->part,          c->partner_part};
}

static zoe_contact describe_touch(const zoe_world *world, const body *owner,
                                  const particle_contact *t) {
    const body *partner = zoe__world_find(world, t->partner, NULL);
    vec3 offset = partner ? dv3_sub(partner->position, owner->position) : v3_all(0);
    vec3 normal = v3_unit_or(offset, v3(1, 0, 0));
    float radius = owner->traits->shape->radius;
    float gap = v3_length(offset) - radius - (partner ? partner->traits->shape->radius : 0);
    return (zoe_contact){t->partner,
                         dv3_add(owner->position, v3_scale(normal, radius + gap / 2)),
                         normal,
                         gap,
                         t->impulse * (float)world->settings.substeps,
                         1,
                         0,
                         0};
}

static void list_owned(const zoe_world *world, const body *owner, zoe_body_id id, listing *to) {
    bool own = owner->id == id;
    for (uint32_t i = 0; i < owner->contact_count; i++) {
        const contact *c = &owner->contacts[i];
        if (c->flags & CONTACT_TOUCHING && (own || c->partner == id))
            add(to, own ? describe_contact(owner, c)
                        : from_other_side(describe_contact(owner, c), owner->id));
    }
    for (uint32_t i = 0; i < owner->particle_contact_count; i++) {
        const particle_contact *t = &owner->particle_contacts[i];
        if (t->impulse > 0 && (own || t->partner == id))
            add(to, own ? describe_touch(world, owner, t)
                        : from_other_side(describe_touch(world, owner, t), owner->id));
    }
}

zoe_status zoe_world_contacts(const zoe_world *world, zoe_body_id id, zoe_contact *contacts,
                              size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(count);
    REQUIRE_ARRAY(contacts, capacity);
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    listing found = {contacts, capacity, 0};
    list_owned(world, b, id, &found);

    /* A pushed body's other contacts are with lower ids, which are awake only if it is. */
    bool pushed = b->traits->pushed;
    bool resting = world_resting(world, id) != NULL;
    for (uint32_t i = 0; !(pushed && resting) && i < world->awake_count; i++) {
        if (pushed && world->awake[i].id >= id)
            break;
        if (world->awake[i].id != id)
            list_owned(world, &world->awake[i], id, &found);
    }
    aabb near = body_bounds(b, SLEEPER_REACH);
    tree_walk walk;
    walk_start(&walk, world->places[RESTING_SLEEPER]);
    for (const tree_leaf *leaf = walk_next(&walk, &near); leaf; leaf = walk_next(&walk, &near))
        if (leaf->minor != id)
            list_owned(world, &resting_of(leaf)->body, id, &found);
    *count = found.count;
    return ZOE_OK;
}
