/* The order of a world's sections, and those that are not about bodies. */
#include "store/sections.h"

#include "base/error.h"

#include <inttypes.h>

static void put_head(saver *save) {
    put_u64(save->out, save->world->tick);
    put_u64(save->out, zoe_world_hash(save->world));
    zoe__put_record(save->out, &zoe__settings_layout, &save->world->settings);
}

static zoe_status get_head(reader *in, loader *load) {
    uint64_t tick = get_u64(in);
    TRY(zoe__load_outcome(load, tick, get_u64(in)));
    return zoe__get_record(in, &zoe__settings_layout, &load->world->settings);
}

static void put_marks(saver *save) {
    put_u32(save->out, save->world->mark_count);
    for (uint32_t i = 0; i < save->world->mark_count; i++)
        zoe__put_record(save->out, &zoe__mark_layout, &save->world->marks[i]);
}

static zoe_status get_marks(reader *in, loader *load) {
    uint32_t count = get_count(in, zoe__mark_layout.first_size);
    if (count == 0)
        return ZOE_OK;
    stream_mark *marks = zoe__block_take(load->scratch.pool, count * sizeof *marks);
    if (!marks)
        return FAIL_MEMORY();
    load->world->marks = marks;
    load->world->mark_count = count;
    for (uint32_t i = 0; i < count; i++) {
        TRY(zoe__get_record(in, &zoe__mark_layout, &marks[i]));
        if (i > 0 && marks[i].stream <= marks[i - 1].stream)
            return FAIL(ZOE_ERROR_ARGUMENT, "stream %" PRIu64 " is out of order", marks[i].stream);
    }
    return ZOE_OK;
}

static void put_overlaps(saver *save) {
    tree_walk walk;
    walk_start(&walk, save->world->overlaps);
    for (const tree_leaf *leaf; (leaf = next_overlap(&walk));)
        zoe__put_record(save->out, &zoe__overlap_layout, leaf);
}

static zoe_status get_overlaps(reader *in, loader *load) {
    while (in->left > 0 && !in->overrun) {
        tree_leaf pair;
        TRY(zoe__get_record(in, &zoe__overlap_layout, &pair));
        TRY(zoe__load_overlap(load, pair.major, pair.minor));
    }
    return ZOE_OK;
}

static void put_events(saver *save) {
    put_u32(save->out, save->world->event_count);
    for (uint32_t i = 0; i < save->world->event_count; i++)
        zoe__put_record(save->out, &zoe__event_layout, &save->world->events[i]);
}

static zoe_status get_events(reader *in, loader *load) {
    uint32_t count = get_count(in, zoe__event_layout.first_size);
    zoe_event *events = NULL;
    TRY(zoe__take_events(load, count, &events));
    for (uint32_t i = 0; i < count; i++)
        TRY(zoe__get_record(in, &zoe__event_layout, &events[i]));
    return ZOE_OK;
}

static const struct section {
    const char *tag;
    void (*put)(saver *save);
    zoe_status (*get)(reader *in, loader *load);
    bool cache; /* Only the revision that wrote it reads it. */
} sections[] = {
    {"WRLD", put_head, get_head, false},
    {"STRM", put_marks, get_marks, false},
    {"TRAI", zoe__put_traits, zoe__get_traits, false},
    {"BODY", zoe__put_bodies, zoe__get_bodies, false},
    {"SENS", put_overlaps, get_overlaps, false},
    {"JOIN", zoe__put_joints, zoe__get_joints, false},
    {"VEHI", zoe__put_vehicles, zoe__get_vehicles, false},
    {"CACH", zoe__put_caches, zoe__get_caches, true},
    {"EVNT", put_events, get_events, false},
};

static zoe_status refuse_chunk(const chunk *stray) {
    static const char *const container_tags[] = {"SHAP", "OMIT", "KEYF", "STEP", "END "};
    bool known = stray->body.format_1;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        known |= chunk_is(stray, sections[i].tag);
    for (size_t i = 0; i < COUNT_OF(container_tags); i++)
        known |= chunk_is(stray, container_tags[i]);
    return known ? FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s is out of place", stray->tag)
                 : zoe__too_new(stray->tag, "is an unknown chunk");
}

zoe_status zoe__check_end(const chunk *last, const reader *in) {
    if (!chunk_is(last, "END "))
        return refuse_chunk(last);
    if (in->left > 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: %zu bytes follow the last chunk", in->left);
    return zoe__judge_chunk(last, ZOE_OK);
}

void zoe__put_world(writer *out, const zoe_world *world) {
    saver save = {out, world, {.pool = out->pool}};
    for (size_t i = 0; i < COUNT_OF(sections) && !out->failed; i++) {
        size_t start = zoe__begin_chunk(out, sections[i].tag);
        size_t empty = out->size;
        sections[i].put(&save);
        if (out->size == empty)
            out->size = start;
        else
            zoe__end_chunk(out, start);
    }
    zoe__put_end(out);
    zoe__tree_release(save.traits.root);
}

static zoe_status get_sections(reader *in, chunk next, loader *load) {
    if (!chunk_is(&next, sections[0].tag))
        return FAIL(ZOE_ERROR_FORMAT, "damaged: a world cannot start with chunk %s", next.tag);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!chunk_is(&next, sections[i].tag))
            continue;
        if (load->exact || !sections[i].cache)
            TRY(zoe__judge_chunk(&next, sections[i].get(&next.body, load)));
        TRY(zoe__get_chunk(in, &next));
    }
    return zoe__check_end(&next, in);
}

zoe_status zoe__get_world(reader *in, chunk next, const catalog *shapes, bool exact,
                          zoe_world **world) {
    loader load = zoe__begin_loading(NULL, shapes, exact);
    zoe_status status = load.world ? get_sections(in, next, &load) : FAIL_MEMORY();
    return zoe__end_loading(&load, status, world);
}
