/* The sections that hold bodies: their shared traits, their state, and their contacts. All go in id
 * order, awake or not, so equal worlds give equal bytes whatever their history. */
#include "base/error.h"
#include "store/sections.h"

static zoe_status blame(const body *b, zoe_status status) {
    return zoe__blame("body", b->id, status);
}

void zoe__put_traits(saver *save) {
    body_walk walk;
    zoe__body_walk_start(&walk, save->world);
    for (const body *b; !save->out->failed && (b = zoe__body_walk_next(&walk, NULL));) {
        if (catalog_find(&save->traits, b->traits->hash))
            continue;
        put_u64(save->out, b->traits->shape->hash);
        zoe__put_record(save->out, &zoe__props_layout, &b->traits->props);
        save->out->failed |= !zoe__catalog_add(&save->traits, b->traits->hash, NULL);
    }
}

zoe_status zoe__get_traits(reader *in, loader *load) {
    size_t most = in->left / (sizeof(uint64_t) + zoe__props_layout.first_size);
    TRY(zoe__check_range("the number of traits", (double)most, 0, UINT32_MAX));
    load->traits = ARENA_TAKE(&load->scratch, const traits *, most);
    if (!load->traits)
        return FAIL_MEMORY();
    while (in->left > 0 && load->trait_count < most) {
        const zoe_shape *shape = NULL;
        body_props props;
        TRY(zoe__catalog_need(load->shapes, get_u64(in), &shape));
        TRY(zoe__get_record(in, &zoe__props_layout, &props));
        TRY(zoe__load_traits(load, &props, shape));
    }
    return ZOE_OK;
}

void zoe__put_bodies(saver *save) {
    put_u32(save->out, (uint32_t)zoe_world_body_count(save->world));
    body_walk walk;
    zoe__body_walk_start(&walk, save->world);
    const resting_body *resting = NULL;
    for (const body *b; (b = zoe__body_walk_next(&walk, &resting));) {
        zoe__put_record(save->out, &zoe__body_layout, b);
        put_u32(save->out, catalog_find(&save->traits, b->traits->hash)->index);
        put_u64(save->out, resting ? resting->next : ZOE_NO_ID);
    }
}

static zoe_status get_body(reader *in, loader *load, uint32_t index) {
    body *b = &load->bodies[index];
    *b = (body){0};
    TRY(zoe__get_record(in, &zoe__body_layout, b));
    if (b->id >= ZOE_LIMIT_ID || (index > 0 && b->id <= b[-1].id))
        return FAIL(ZOE_ERROR_ARGUMENT, "its id is reserved or out of order");
    uint32_t number = get_u32(in);
    if (number >= load->trait_count)
        return FAIL(ZOE_ERROR_ARGUMENT, "there are no traits number %u", number);
    b->traits = load->traits[number];
    load->next[index] = get_u64(in);
    return zoe__check_motion(load, index);
}

zoe_status zoe__get_bodies(reader *in, loader *load) {
    uint32_t count = get_count(in, zoe__body_layout.first_size);
    load->bodies = ARENA_TAKE(&load->scratch, body, count);
    load->next = ARENA_TAKE(&load->scratch, zoe_body_id, count);
    if (load->scratch.failed)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++)
        TRY(blame(&load->bodies[i], get_body(in, load, i)));
    load->body_count = count;
    return zoe__check_islands(load);
}

static void put_contact(writer *out, const contact *c) {
    zoe__put_record(out, &zoe__contact_layout, c);
    for (uint32_t i = 0; i < c->count; i++)
        zoe__put_record(out, &zoe__point_layout, &c->points[i]);
    if (c->flags & CONTACT_KEPT)
        zoe__put_record(out, &zoe__manifold_cache_layout, &c->cache);
}

static zoe_status get_contact(reader *in, contact *c) {
    *c = (contact){0};
    TRY(zoe__get_record(in, &zoe__contact_layout, c));
    for (uint32_t i = 0; i < c->count; i++)
        TRY(zoe__get_record(in, &zoe__point_layout, &c->points[i]));
    return c->flags & CONTACT_KEPT ? zoe__get_record(in, &zoe__manifold_cache_layout, &c->cache)
                                   : ZOE_OK;
}

void zoe__put_caches(saver *save) {
    body_walk walk;
    zoe__body_walk_start(&walk, save->world);
    for (const body *b; (b = zoe__body_walk_next(&walk, NULL));) {
        put_u32(save->out, b->contact_count);
        put_u32(save->out, b->particle_contact_count);
        for (uint32_t i = 0; i < b->contact_count; i++)
            put_contact(save->out, &b->contacts[i]);
        for (uint32_t i = 0; i < b->particle_contact_count; i++)
            zoe__put_record(save->out, &zoe__particle_contact_layout, &b->particle_contacts[i]);
    }
}

static zoe_status get_cache(reader *in, loader *load, uint32_t index) {
    body *b = &load->bodies[index];
    b->contact_count = get_count(in, zoe__contact_layout.first_size);
    b->particle_contact_count = get_count(in, zoe__particle_contact_layout.first_size);
    contact *contacts = ARENA_TAKE(&load->scratch, contact, b->contact_count);
    particle_contact *touches =
        ARENA_TAKE(&load->scratch, particle_contact, b->particle_contact_count);
    if (load->scratch.failed)
        return FAIL_MEMORY();
    b->contacts = contacts;
    b->particle_contacts = touches;
    for (uint32_t i = 0; i < b->contact_count; i++)
        TRY(get_contact(in, &contacts[i]));
    for (uint32_t i = 0; i < b->particle_contact_count; i++) {
        touches[i].index = NO_INDEX;
        TRY(zoe__get_record(in, &zoe__particle_contact_layout, &touches[i]));
    }
    return zoe__check_partners(load, index);
}

zoe_status zoe__get_caches(reader *in, loader *load) {
    for (uint32_t i = 0; i < load->body_count; i++)
        TRY(blame(&load->bodies[i], get_cache(in, load, i)));
    return ZOE_OK;
}
