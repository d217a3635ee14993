/* Listing a body's contacts. Those that it does not own are in its partners' lists. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/sort.h"
#include "geometry/materials.h"
#include "world/contact_index.h"

enum {
    FEW_OWNERS = 32,
    SCAN_AHEAD = 16 /* Bodies, when asking for memory. */
};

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

/* The first of a body's contacts whose partner is `id` or more. */
static uint32_t first_contact_with(const body *owner, zoe_body_id id) {
    uint32_t low = 0;
    for (uint32_t high = owner->contact_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (owner->contacts[middle].partner < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void list_own(const zoe_world *world, const body *b, listing *to) {
    for (uint32_t i = 0; i < b->contact_count; i++)
        if (b->contacts[i].flags & CONTACT_TOUCHING)
            add(to, describe_contact(b, &b->contacts[i]));
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        if (b->particle_contacts[i].impulse > 0)
            add(to, describe_touch(world, b, &b->particle_contacts[i]));
}

static void list_owned(const zoe_world *world, const body *owner, zoe_body_id id, listing *to) {
    for (uint32_t i = first_contact_with(owner, id);
         i < owner->contact_count && owner->contacts[i].partner == id; i++)
        if (owner->contacts[i].flags & CONTACT_TOUCHING)
            add(to, from_other_side(describe_contact(owner, &owner->contacts[i]), owner->id));
    for (uint32_t i = 0; i < owner->particle_contact_count; i++) {
        const particle_contact *t = &owner->particle_contacts[i];
        if (t->partner == id && t->impulse > 0)
            add(to, from_other_side(describe_touch(world, owner, t), owner->id));
    }
}

/* The sleepers near a body, to be listed in id order. */
typedef struct neighbours {
    const body **items;
    size_t count, listed;
} neighbours;

static bool lower_id(const void *a, const void *b) {
    return (*(const body *const *)a)->id < (*(const body *const *)b)->id;
}

static const body *next_sleeper(tree_walk *walk, const aabb *near, zoe_body_id id) {
    const tree_leaf *leaf = walk_next(walk, near);
    if (leaf && leaf->minor == id)
        leaf = walk_next(walk, near);
    return leaf ? &resting_of(leaf)->body : NULL;
}

/* The tree has sleepers in order of place, which would make `add` quadratic for a floor. So many
 * are returned, sorted, in a pool block; a few, or all if memory is short, are listed at once. */
static neighbours find_sleepers(const zoe_world *world, const body *b, listing *to) {
    const aabb near = body_bounds(b, SLEEPER_REACH);
    tree_walk walk;
    size_t count = 0;
    walk_start(&walk, world->places[RESTING_SLEEPER]);
    while (to->capacity > FEW_OWNERS && next_sleeper(&walk, &near, b->id))
        count++;
    neighbours found = {0};
    if (count > FEW_OWNERS)
        found.items = zoe__block_take(zoe__block_pool(world), 2 * count * sizeof(body *));
    walk_start(&walk, world->places[RESTING_SLEEPER]);
    for (const body *sleeper; (sleeper = next_sleeper(&walk, &near, b->id));) {
        if (found.items)
            found.items[found.count++] = sleeper;
        else
            list_owned(world, sleeper, b->id, to);
    }
    if (found.items)
        zoe__sort((void *)found.items, (void *)(found.items + count), count, sizeof(body *),
                  lower_id);
    return found;
}

static void list_sleepers_below(const zoe_world *world, neighbours *sleepers, zoe_body_id limit,
                                zoe_body_id id, listing *to) {
    while (sleepers->listed < sleepers->count && sleepers->items[sleepers->listed]->id < limit)
        list_owned(world, sleepers->items[sleepers->listed++], id, to);
}

/* Lists the contacts that the first `end` awake bodies own, with the sleepers among them. */
static void list_awake(const zoe_world *world, uint32_t end, neighbours *sleepers, zoe_body_id id,
                       listing *to) {
    const contact_index *index = end > 0 ? zoe__contact_index(world) : NULL;
    const owner_link *link = index ? zoe__first_owner(index, id) : NULL;
    for (uint32_t i = 0; !index || link; i++) {
        if (link) {
            i = link->owner;
            link = next_owner(link);
        } else if (i + SCAN_AHEAD < end) {
            prefetch_bytes(&world->awake[i + SCAN_AHEAD], STREAM_AHEAD, 1);
            __builtin_prefetch(world->awake[i + SCAN_AHEAD].contacts);
        }
        if (i >= end)
            return;
        const body *owner = &world->awake[i];
        list_sleepers_below(world, sleepers, owner->id, id, to);
        if (owner->id != id)
            list_owned(world, owner, id, to);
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
    list_own(world, b, &found);

    /* A pushed body's other contacts are with lower ids or soft bodies, which are awake only if it
     * is. */
    uint32_t end = world->awake_count;
    if (b->traits->pushed)
        end = world_resting(world, id) ? 0 : world->any_soft ? end : (uint32_t)(b - world->awake);
    neighbours sleepers = find_sleepers(world, b, &found);
    list_awake(world, end, &sleepers, id, &found);
    list_sleepers_below(world, &sleepers, ZOE_NO_ID, id, &found);
    zoe__block_release((const void *)sleepers.items);
    *count = found.count;
    return ZOE_OK;
}

/* A contact outlasts an edit of either body until the next tick, so its part may be gone. */
static uint32_t touched_material(const body *b, uint32_t part) {
    return b && part < part_limit(b->traits->shape) ? material_number(b->traits->shape, part) : 0;
}

zoe_status zoe_world_contact_materials(const zoe_world *world, zoe_body_id id,
                                       const zoe_contact *contacts, size_t count,
                                       zoe_contact_material *materials) {
    REQUIRE_ARRAY(contacts, count);
    REQUIRE_ARRAY(materials, count);
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    for (size_t i = 0; i < count; i++) {
        const body *other = zoe__world_find(world, contacts[i].other, NULL);
        materials[i] = (zoe_contact_material){touched_material(b, contacts[i].part),
                                              touched_material(other, contacts[i].other_part)};
    }
    return ZOE_OK;
}
