/* The bodies of a delta: their traits, their state and their islands. */
#include "store/delta.h"
#include "store/guesses.h"

enum {
    LEAST_BODY_BITS = LEAST_ID_BITS + 1
};

/* ---- Traits, numbered in order of first use */

static body_props guess_props(const body *old) {
    body_props props;
    zoe__reset_record(&zoe__props_layout, &props);
    return old ? old->traits->props : props;
}

static void put_traits(delta_writer *to, catalog *numbers, const body_sides *of) {
    bit_writer *bits = &to->packet.bits;
    if (of->bodies[0] && !put_flag(bits, has_new_traits(of)))
        return;
    const traits *kind = of->bodies[1]->traits;
    const catalog_entry *known = catalog_find(numbers, kind->hash);
    put_small(bits, known ? numbers->count - known->index : 0);
    if (known)
        return;
    const body_props guess = guess_props(of->bodies[0]);
    zoe__put_shape_name(&to->packet, kind->shape);
    zoe__put_patch(bits, &zoe__props_layout, &kind->props, &guess);
    bits->out->failed |= !zoe__catalog_add(numbers, kind->hash, NULL);
}

static zoe_status get_traits(delta_reader *from, const body *old, const traits **kind) {
    bit_reader *bits = &from->packet.bits;
    loader *load = &from->load;
    if (old && !get_flag(bits)) {
        *kind = old->traits;
        return ZOE_OK;
    }
    const uint32_t back = get_small(bits);
    if (back > load->trait_count)
        return FAIL(ZOE_ERROR_ARGUMENT, "there are no traits %u back", back);
    if (back == 0) {
        const zoe_shape *shape = NULL;
        body_props props = guess_props(old);
        TRY(zoe__get_shape_name(&from->packet, load->shapes, &shape));
        TRY(zoe__get_patch(bits, &zoe__props_layout, &props));
        TRY(zoe__load_traits(load, &props, shape));
    }
    *kind = load->traits[load->trait_count - max_u(back, 1)];
    return ZOE_OK;
}

/* ---- State. The pose comes after the rest, so that it can be guessed from the motion. A tick
 * adds floats to a position, and those are shorter than the difference of two doubles. */

static const field pose_fields[] = {FIELD(body, position, POSITION, WITHIN(ZOE_MAX_POSITION)),
                                    FIELD(body, rotation, ROTATION, FINITE)};
static const record_layout pose_layout = {"a pose", pose_fields, 2, 2, 0, 0};
static const field shift_field = {"shift", 0, sizeof(vec3), FIELD_VEC3, FINITE};
static const record_layout shift_layout = {"a shift", &shift_field, 1, 1, 0, 0};

static body guess_state(const body *old, zoe_body_id id) {
    if (old)
        return *old;
    body fresh = {0};
    zoe__reset_record(&zoe__body_layout, &fresh);
    fresh.id = id;
    return fresh;
}

static void guess_pose(const body *old, vec3 shift, double seconds, body *guess) {
    guess->position = dv3_add(old->position, shift);
    guess->rotation = zoe__guess_rotation(old, guess, seconds);
}

static void put_state(bit_writer *bits, const body *old, const body *now, double seconds) {
    const body guess = guess_state(old, now->id);
    body unmoved = *now;
    if (old) {
        unmoved.position = old->position;
        unmoved.rotation = old->rotation;
    }
    zoe__put_patch(bits, &zoe__body_layout, &unmoved, &guess);
    if (!old || !put_flag(bits, zoe__patch_is_needed(&pose_layout, now, old)))
        return;
    const vec3 shift = dv3_sub(now->position, old->position);
    const vec3 expected = zoe__guess_shift(old, now, seconds);
    zoe__put_patch(bits, &shift_layout, &shift, &expected);
    guess_pose(old, shift, seconds, &unmoved);
    zoe__put_patch(bits, &pose_layout, now, &unmoved);
}

static zoe_status get_state(bit_reader *bits, const body *old, body *now, double seconds) {
    TRY(zoe__get_patch(bits, &zoe__body_layout, now));
    if (!old || !get_flag(bits))
        return ZOE_OK;
    vec3 shift = zoe__guess_shift(old, now, seconds);
    TRY(zoe__get_patch(bits, &shift_layout, &shift));
    guess_pose(old, shift, seconds, now);
    return zoe__get_patch(bits, &pose_layout, now);
}

/* ---- The list */

void zoe__put_delta_bodies(delta_writer *to) {
    bit_writer *bits = &to->packet.bits;
    const double seconds = zoe__seconds_between(to->base, to->world);
    catalog numbers = {.pool = to->scratch.pool};
    uint64_t least = 0;
    put_small(bits, to->bodies.count);
    for (uint32_t i = 0; i < to->bodies.count; i++) {
        const body_sides *of = (const body_sides *)to->bodies.items + i;
        put_next_id(bits, of->id, &least);
        if (!put_flag(bits, of->bodies[1]))
            continue;
        put_traits(to, &numbers, of);
        put_state(bits, of->bodies[0], of->bodies[1], seconds);
        if (put_flag(bits, of->records[1]))
            put_id(bits, of->records[1]->next, of->id);
    }
    zoe__tree_release(numbers.root);
}

static zoe_status get_body(delta_reader *from, listed_body *listed) {
    bit_reader *bits = &from->packet.bits;
    loader *load = &from->load;
    if (listed->record && !zoe__world_unrest(load->world, listed->record))
        return FAIL_MEMORY();
    if (!get_flag(bits))
        return listed->old ? ZOE_OK : FAIL(ZOE_ERROR_ARGUMENT, "the base has none to remove");
    listed->index = load->body_count++;
    body *b = &load->bodies[listed->index];
    *b = guess_state(listed->old, listed->id);
    TRY(get_traits(from, listed->old, &b->traits));
    TRY(get_state(bits, listed->old, b, zoe__seconds_between(from->base, load->world)));
    if (b->id != listed->id)
        return FAIL(ZOE_ERROR_ARGUMENT, "it has two ids");
    load->next[listed->index] = get_flag(bits) ? get_id(bits, b->id) : ZOE_NO_ID;
    return zoe__check_motion(load, listed->index);
}

/* Carries over the base's awake bodies from `*at` until `id`, and takes that one if it is there. */
static const body *carry_awake(delta_reader *from, uint32_t *at, zoe_body_id id) {
    const zoe_world *base = from->base;
    loader *load = &from->load;
    for (; *at < base->awake_count && base->awake[*at].id < id; ++*at) {
        load->bodies[load->body_count] = base->awake[*at];
        load->next[load->body_count++] = ZOE_NO_ID;
    }
    return *at < base->awake_count && base->awake[*at].id == id ? &base->awake[(*at)++] : NULL;
}

/* The records of those listed have left the world, so none that stays may be next to one. */
static zoe_status check_old_islands(const delta_reader *from) {
    for (const listed_body *one = from->listed; one < from->listed + from->listed_count; one++)
        if (one->record && world_resting(from->load.world, one->record->next))
            return zoe__blame("body", one->id,
                              FAIL(ZOE_ERROR_ARGUMENT, "the rest of its old ring is not listed"));
    return ZOE_OK;
}

zoe_status zoe__get_delta_bodies(delta_reader *from) {
    loader *load = &from->load;
    const uint32_t count = get_small_count(&from->packet.bits, LEAST_BODY_BITS);
    const uint64_t most = (uint64_t)count + from->base->awake_count;
    TRY(zoe__check_range("the number of bodies", (double)most, 0, NO_INDEX - 1));
    from->listed = ARENA_TAKE(&load->scratch, listed_body, count);
    load->traits = ARENA_TAKE(&load->scratch, const traits *, count);
    load->bodies = ARENA_TAKE(&load->scratch, body, (size_t)most);
    load->next = ARENA_TAKE(&load->scratch, zoe_body_id, (size_t)most);
    if (load->scratch.failed)
        return FAIL_MEMORY();
    uint32_t at = 0;
    for (uint64_t least = 0; from->listed_count < count; from->listed_count++) {
        zoe_body_id id = 0;
        TRY(get_next_id(&from->packet.bits, &id, &least));
        const body *awake = carry_awake(from, &at, id);
        const resting_body *record = awake ? NULL : world_resting(from->base, id);
        listed_body *listed = &from->listed[from->listed_count];
        *listed = (listed_body){id, record ? &record->body : awake, record, NO_INDEX};
        TRY(zoe__blame("body", id, get_body(from, listed)));
    }
    (void)carry_awake(from, &at, ZOE_NO_ID);
    TRY(check_old_islands(from));
    return zoe__check_islands(load);
}
