#include "specials.h"
#include "stored.h"

#include <math.h>

enum {
    BITS_AT = PACKET_HEAD + 1 /* Where there are no shapes. */
};

static blob save_edits(const playground *p, const zoe_edits *edits, const zoe_save_desc *desc) {
    zoe_bytes *bytes = NULL;
    MUST(zoe_edits_save(p->engine, edits, desc, &bytes));
    return take_blob(bytes);
}

static zoe_status load(const playground *p, blob packet, zoe_edits *edits) {
    return zoe_edits_load(p->engine, packet.data, packet.size, NULL, edits);
}

static size_t saved_size(const playground *p, const zoe_save_desc *desc) {
    blob packet = save_edits(p, p->edits, desc);
    free(packet.data);
    zoe_edits_clear(p->edits);
    return packet.size;
}

static void loaded_edits_make_the_same_worlds_and_save_the_same_bytes(void **state) {
    playground *p = *state;
    playground other = open_playground(NULL, 0);
    zoe_world_release(other.world);
    other.world = zoe_world_retain(p->world);
    for (uint32_t round = 0; round < 8 * ANY_EDITS; round++) {
        MUST(write_edit(p, round % ANY_EDITS));
        MUST(write_edit(p, round % ANY_EDITS));
        write_edits(p, 4);
        for (uint32_t k = 0; k < 2 && round >= 6 * ANY_EDITS; k++)
            MUST(write_special_edit(p, round % SPECIAL_EDITS));
        blob packet = save_edits(p, p->edits, NULL);
        assert_int_equal(zoe_identify(packet.data, packet.size), ZOE_DATA_EDITS);
        MUST(load(&other, packet, other.edits));
        blob again = save_edits(&other, other.edits, NULL);
        assert_int_equal(again.size, packet.size);
        assert_memory_equal(again.data, packet.data, packet.size);
        run_ticks(p, 1);
        run_ticks(&other, 1);
        must_match(p->world, other.world);
        free(packet.data);
        free(again.data);
    }
    close_playground(&other);
}

static void a_list_fits_in_a_small_packet(void **state) {
    playground *p = *state;
    const zoe_save_desc bare = {sizeof bare, .omit_all = 1};
    assert_int_equal(saved_size(p, NULL), 12);
    MUST(zoe_add_impulse(p->edits, 7, roll_vec3(p, 100)));
    assert_in_range(saved_size(p, NULL), 12, 30);
    MUST(zoe_add_impulse(p->edits, UINT64_MAX / 2, (zoe_vec3){-3, -4, -5}));
    assert_in_range(saved_size(p, NULL), 12, 39);
    spawn(p, toy_at(p, ROCK, 0.1, 0.2, 0.3));
    assert_in_range(saved_size(p, &bare), 12, 64);
    for (int i = 0; i < 100; i++)
        spawn(p, toy_at(p, ROCK, 0.1 * i, 5, 0));
    assert_in_range(saved_size(p, &bare), 12, 100 * 15);
}

static void loading_appends_and_leaves_the_counter_alone(void **state) {
    playground *p = *state;
    const zoe_body_id first = spawn(p, toy_at(p, BALL, 0, 9, 0));
    blob packet = save_edits(p, p->edits, NULL);
    zoe_edits_clear(p->edits);
    MUST(zoe_edits_set_counter(p->edits, 0));
    MUST(zoe_set_shape(p->edits, 1, p->toys[DRUM]));
    MUST(load(p, packet, p->edits));
    assert_int_equal(zoe_edits_count(p->edits), 2);
    assert_int_equal(zoe_edits_counter(p->edits), 0);
    run_ticks(p, 1);
    zoe_body_desc made = ZOE_BODY_DESC_INIT;
    MUST(zoe_world_body_desc(p->world, first, &made));
    assert_int_equal(zoe_shape_hash(made.shape), zoe_shape_hash(p->toys[BALL]));
    free(packet.data);
}

static void shapes_that_are_left_out_are_listed_and_supplied(void **state) {
    playground *p = *state;
    spawn(p, toy_at(p, MALLET, 0, 9, 0));
    MUST(zoe_set_shape(p->edits, 1, p->toys[ROCK]));
    MUST(zoe_set_shape(p->edits, 2, p->toys[MALLET]));
    const uint64_t part = zoe_shape_hash(p->toys[CRATE]);
    for (uint32_t all = 0; all < 2; all++) {
        const zoe_save_desc save = {sizeof save, all, 1, .omit = &part};
        blob packet = save_edits(p, p->edits, &save);
        uint64_t omitted[2];
        size_t count = 0;
        MUST(zoe_snapshot_omitted_shapes(packet.data, packet.size, omitted, 2, &count));
        assert_int_equal(count, 1 + all);
        assert_true(all ? omitted[0] < omitted[1] : omitted[0] == part);
        zoe_edits *edits = NULL;
        MUST(zoe_edits_create(p->engine, NULL, 0, &edits));
        assert_refused(load(p, packet, edits), ZOE_ERROR_NOT_FOUND, "left out");
        const zoe_load_desc supply = {sizeof supply, all ? TOYS : 1,
                                      .shapes = (const zoe_shape *const *)p->toys + !all * CRATE};
        MUST(zoe_edits_load(p->engine, packet.data, packet.size, &supply, edits));
        zoe_world *worlds[2];
        MUST(zoe_apply(p->engine, p->world, p->edits, &worlds[0]));
        MUST(zoe_apply(p->engine, p->world, edits, &worlds[1]));
        must_match(worlds[0], worlds[1]);
        zoe_world_release(worlds[0]);
        zoe_world_release(worlds[1]);
        zoe_edits_destroy(edits);
        free(packet.data);
    }
}

static void any_changed_or_missing_byte_is_refused_and_adds_nothing(void **state) {
    playground *p = *state;
    for (uint32_t kind = 0; kind < ANY_EDITS; kind++)
        MUST(write_edit(p, kind));
    const size_t count = zoe_edits_count(p->edits);
    blob packet = save_edits(p, p->edits, NULL);
    for (size_t at = 0; at < packet.size; at++) {
        assert_int_equal(load(p, (blob){packet.data, at}, p->edits), ZOE_ERROR_FORMAT);
        packet.data[at] ^= 1 << at % 8;
        assert_int_equal(load(p, packet, p->edits), ZOE_ERROR_FORMAT);
        packet.data[at] ^= 1 << at % 8;
    }
    blob shorter = copy_blob(packet.data, packet.size - 1);
    forge_packet(shorter, 0, "", 0);
    assert_refused(load(p, shorter, p->edits), ZOE_ERROR_FORMAT, "too short");
    blob longer = {packet.data, packet.size + 1};
    forge_packet(longer, 0, "", 0);
    assert_refused(load(p, longer, p->edits), ZOE_ERROR_FORMAT, "too long");
    blob snapshot = save_blob(p, NULL);
    assert_refused(load(p, snapshot, p->edits), ZOE_ERROR_FORMAT, "it is a snapshot");
    assert_int_equal(zoe_edits_count(p->edits), count);
    free(packet.data);
    free(shorter.data);
    free(snapshot.data);
}

/* Bits as docs/formats.md gives them. */
typedef struct by_hand {
    unsigned char data[64];
    size_t bits;
} by_hand;

static void add_bits(by_hand *to, uint64_t value, uint32_t count) {
    for (uint32_t i = 0; i < count; i++, to->bits++)
        to->data[BITS_AT + to->bits / 8] |= (unsigned char)((value >> i & 1) << to->bits % 8);
}

static void add_small(by_hand *to, uint64_t value) {
    uint32_t length = 63 - (uint32_t)__builtin_clzll(value + 1);
    add_bits(to, (UINT64_C(1) << length) - 1, length + 1);
    add_bits(to, value + 1, length);
}

/* The first of `count` edits, on body 0. If it has a vector, that has `x`, which is not negative.
 */
static zoe_status load_by_hand(playground *p, uint32_t count, uint32_t kind, uint32_t later,
                               float x) {
    by_hand list = {{0x89, 'Z', 'E', 1}, 0};
    uint32_t number = 0;
    memcpy(&number, &x, sizeof x);
    add_small(&list, count);
    add_small(&list, kind);
    add_bits(&list, 0, 6);
    add_small(&list, later);
    add_bits(&list, 1, 1);
    add_bits(&list, 31, 5);
    add_bits(&list, 2 * (uint64_t)number, 32);
    add_bits(&list, 0, 2 * 5);
    const blob packet = {list.data, BITS_AT + (list.bits + 7) / 8 + PACKET_TAIL};
    forge_packet(packet, 0, "", 0);
    return load(p, packet, p->edits);
}

static void what_no_call_would_write_is_refused_by_name(void **state) {
    playground *p = *state;
    const uint32_t velocity = 9;
    assert_refused(load_by_hand(p, 1, velocity, 0, NAN), ZOE_ERROR_FORMAT, "edit 0: velocity.x");
    assert_refused(load_by_hand(p, 1, velocity, 0, 2e6F), ZOE_ERROR_FORMAT, "between");
    assert_refused(load_by_hand(p, UINT32_MAX, velocity, 0, 1), ZOE_ERROR_FORMAT, "too short");
    assert_refused(load_by_hand(p, 2, velocity, 0, 1), ZOE_ERROR_FORMAT, "too short");
    assert_int_equal(zoe_edits_count(p->edits), 0);
    MUST(load_by_hand(p, 1, velocity, 0, 1e6F));
    assert_int_equal(zoe_edits_count(p->edits), 1);
}

static void what_only_a_later_release_writes_is_refused_as_newer(void **state) {
    playground *p = *state;
    assert_refused(load_by_hand(p, 1, 100, 0, 1), ZOE_ERROR_VERSION, "edit kind 100");
    assert_refused(load_by_hand(p, 1, 9, 1, 1), ZOE_ERROR_VERSION, "an edit has a field");
    blob packet = save_edits(p, p->edits, NULL);
    forge_packet(packet, PACKET_VERSION_AT, &(uint8_t){2}, 1);
    assert_refused(load(p, packet, p->edits), ZOE_ERROR_VERSION, "version 2 is newer");
    free(packet.data);
}

/* No edit has fewer bits for its room in a list than one that repeats a property. */
static void the_densest_list_loads_within_the_stated_memory(void **state) {
    playground *p = *state;
    for (int i = 0; i < 50000; i++)
        MUST(zoe_set_flags(p->edits, 1, 0));
    blob packet = save_edits(p, p->edits, NULL);
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.memory_limit = 400 * packet.size;
    playground tight = {0};
    MUST(zoe_engine_create(&desc, &tight.engine));
    MUST(zoe_edits_create(tight.engine, NULL, 0, &tight.edits));
    MUST(load(&tight, packet, tight.edits));
    assert_int_equal(zoe_edits_count(tight.edits), 50000);
    close_playground(&tight);
    free(packet.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(loaded_edits_make_the_same_worlds_and_save_the_same_bytes),
        playground_test(a_list_fits_in_a_small_packet),
        playground_test(loading_appends_and_leaves_the_counter_alone),
        playground_test(shapes_that_are_left_out_are_listed_and_supplied),
        playground_test(any_changed_or_missing_byte_is_refused_and_adds_nothing),
        playground_test(what_no_call_would_write_is_refused_by_name),
        playground_test(what_only_a_later_release_writes_is_refused_as_newer),
        playground_test(the_densest_list_loads_within_the_stated_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
