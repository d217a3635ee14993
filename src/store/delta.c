/* The order of a delta's parts, and those that are not about bodies. */
#include "store/delta.h"

#include "store/steps.h"

#include <inttypes.h>

static void put_outcome(bit_writer *bits, outcome of, uint64_t near_tick) {
    put_id(bits, of.tick, near_tick);
    put_bits(bits, of.hash, 64);
}

static outcome take_outcome(bit_reader *bits, uint64_t near_tick) {
    const uint64_t tick = get_id(bits, near_tick);
    return (outcome){tick, get_bits(bits, 64)};
}

static void put_head(delta_writer *to) {
    put_outcome(&to->packet.bits, outcome_of(to->world), to->base->tick);
    zoe__put_patch(&to->packet.bits, &zoe__settings_layout, &to->world->settings,
                   &to->base->settings);
}

static zoe_status get_head(delta_reader *from) {
    const outcome made = take_outcome(&from->packet.bits, from->base->tick);
    TRY(zoe__load_outcome(&from->load, made.tick, made.hash));
    return zoe__get_patch(&from->packet.bits, &zoe__settings_layout, &from->load.world->settings);
}

static void put_marks(delta_writer *to) {
    bit_writer *bits = &to->packet.bits;
    mark_sides of = {0};
    for (uint64_t least = 0; zoe__next_mark_change(to->base, to->world, &of);) {
        put_flag(bits, true);
        put_next_id(bits, of.stream, &least);
        put_id(bits, of.counters[1], of.counters[0]);
    }
    put_flag(bits, false);
}

static zoe_status get_marks(delta_reader *from) {
    bit_reader *bits = &from->packet.bits;
    if (!get_flag(bits))
        return ZOE_OK;
    zoe_world *world = from->load.world;
    const stream_mark *old = world->marks;
    writer merged = {.pool = from->load.scratch.pool};
    uint32_t at = 0;
    uint64_t least = 0;
    zoe_status status = ZOE_OK;
    do {
        stream_mark mark;
        status = get_next_id(bits, &mark.stream, &least);
        for (; at < world->mark_count && old[at].stream < mark.stream; at++)
            put_bytes(&merged, &old[at], sizeof mark);
        const bool known = at < world->mark_count && old[at].stream == mark.stream;
        mark.counter = get_id(bits, known ? old[at++].counter : 0);
        if (status == ZOE_OK && mark.counter > 0) {
            status = zoe__check_fields(&zoe__mark_layout, &mark);
            put_bytes(&merged, &mark, sizeof mark);
        }
    } while (status == ZOE_OK && get_flag(bits));
    for (; at < world->mark_count; at++)
        put_bytes(&merged, &old[at], sizeof *old);
    zoe__block_release(old);
    world->marks = merged.data;
    world->mark_count = (uint32_t)(merged.size / sizeof *old);
    return merged.failed ? FAIL_MEMORY() : status;
}

static void put_events(delta_writer *to) {
    const zoe_event *events = to->world->events;
    put_small(&to->packet.bits, to->world->event_count);
    for (uint32_t i = 0; i < to->world->event_count; i++)
        zoe__put_patch(&to->packet.bits, &zoe__event_layout, &events[i],
                       i > 0 ? &events[i - 1] : &(zoe_event){0});
}

static zoe_status get_events(delta_reader *from) {
    const uint32_t count = get_small_count(&from->packet.bits, zoe__event_layout.first_count);
    zoe_event *events = NULL;
    TRY(zoe__take_events(&from->load, count, &events));
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            memcpy(&events[i], &events[i - 1], sizeof *events);
        TRY(zoe__get_patch(&from->packet.bits, &zoe__event_layout, &events[i]));
    }
    return ZOE_OK;
}

static const struct {
    void (*put)(delta_writer *to);
    zoe_status (*get)(delta_reader *from);
} parts[] = {
    {put_head, get_head},
    {put_marks, get_marks},
    {zoe__put_delta_bodies, zoe__get_delta_bodies},
    {zoe__put_delta_contacts, zoe__get_delta_contacts},
    {zoe__put_delta_overlaps, zoe__get_delta_overlaps},
    {zoe__put_delta_joints, zoe__get_delta_joints},
    {put_events, get_events},
};

void zoe__put_delta(writer *out, const zoe_world *world, const zoe_save_desc *desc) {
    delta_writer to = {.packet = zoe__begin_packet(out, ZOE_DATA_DELTA, desc),
                       .base = desc->base,
                       .world = world,
                       .scratch = {.pool = out->pool}};
    zoe__list_changes(&to);
    zoe__put_delta_shapes(&to);
    out->failed |= to.scratch.failed;
    put_outcome(&to.packet.bits, outcome_of(to.base), 0);
    zoe__put_lenders(&to);
    for (size_t i = 0; i < COUNT_OF(parts) && !out->failed; i++)
        parts[i].put(&to);
    /* The number of later parts. */
    bool with_vehicles = to.base->vehicles || world->vehicles;
    put_small(&to.packet.bits, with_vehicles);
    if (with_vehicles)
        zoe__put_delta_vehicles(&to);
    zoe__end_packet(&to.packet);
    zoe__arena_free(&to.scratch);
}

static zoe_status open_delta(reader in, packet *opened, outcome *base) {
    TRY(zoe__open_packet(in, ZOE_DATA_DELTA, opened));
    *base = take_outcome(&opened->bits, 0);
    return opened->bits.overrun ? zoe__judge_packet(opened, ZOE_ERROR_FORMAT) : ZOE_OK;
}

zoe_status zoe_delta_base(const void *data, size_t size, uint64_t *tick, uint64_t *hash) {
    REQUIRE_ARRAY(data, size);
    packet opened;
    outcome base;
    TRY(open_delta((reader){.at = data, .left = size}, &opened, &base));
    if (tick)
        *tick = base.tick;
    if (hash)
        *hash = base.hash;
    return ZOE_OK;
}

#define A_WORLD "the world of tick %" PRIu64 " with hash %016" PRIx64

static zoe_status check_base(const packet *opened, outcome wanted, const zoe_world *base) {
    if (opened->header.physics_revision != PHYSICS_REVISION)
        return FAIL(ZOE_ERROR_REVISION,
                    "this delta from " A_WORLD " is of physics revision %u, and the library of %d: "
                    "only a whole snapshot can cross revisions",
                    wanted.tick, wanted.hash, opened->header.physics_revision, PHYSICS_REVISION);
    if (!base)
        return FAIL(ZOE_ERROR_ARGUMENT, "no base was given: this is a delta from " A_WORLD,
                    wanted.tick, wanted.hash);
    const outcome given = outcome_of(base);
    if (given.tick != wanted.tick || !sums_agree(wanted.hash, given.hash))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "wrong base: this is a delta from " A_WORLD ", not " A_WORLD, wanted.tick,
                    wanted.hash, given.tick, given.hash);
    return ZOE_OK;
}

static zoe_status get_parts(zoe_engine *engine, delta_reader *from, catalog *known) {
    if (!from->load.world)
        return FAIL_MEMORY();
    TRY(zoe__get_delta_shapes(engine, from, known));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        TRY(parts[i].get(from));
    const uint32_t later = get_small(&from->packet.bits);
    if (later > 1)
        return zoe__too_new("a delta", "has a part that is unknown");
    if (later > 0)
        TRY(zoe__get_delta_vehicles(from));
    return zoe__check_old_vehicles(from);
}

zoe_status zoe__get_delta(zoe_engine *engine, reader in, const zoe_world *base, catalog *known,
                          zoe_world **world, file_header *header) {
    delta_reader from = {.base = base};
    outcome wanted;
    TRY(open_delta(in, &from.packet, &wanted));
    TRY(check_base(&from.packet, wanted, base));
    *header = from.packet.header;
    from.load = zoe__begin_loading(base, known, true);
    const zoe_status status = get_parts(engine, &from, known);
    return zoe__end_loading(&from.load, zoe__judge_packet(&from.packet, status), world);
}
