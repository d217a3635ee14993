/* Materials, holes and scaled shapes survive every way of storing and running a world again. */
#include "stored.h"
#include "town.h"

/* On an engine of its own, so that every shape that is sent is made again. Returns the size. */
static size_t send_world(const zoe_world *world, const zoe_world *base) {
    zoe_engine *engine = NULL;
    MUST(open_engine(NULL, 1, &engine));
    const zoe_save_desc save = {sizeof save, .base = base};
    const zoe_load_desc load = {sizeof load, .base = base};
    zoe_bytes *bytes = NULL;
    zoe_world *worlds[3] = {NULL, NULL, NULL};
    MUST(zoe_world_save(engine, world, &save, &bytes));
    const size_t size = zoe_bytes_size(bytes);
    MUST(zoe_world_load(engine, zoe_bytes_data(bytes), size, &load, &worlds[0], NULL));
    must_match(worlds[0], world);
    MUST(zoe_tick(engine, worlds[0], NULL, &worlds[1]));
    MUST(zoe_tick(engine, world, NULL, &worlds[2]));
    must_match(worlds[1], worlds[2]);
    for (size_t i = 0; i < 3; i++)
        zoe_world_release(worlds[i]);
    zoe_bytes_destroy(bytes);
    zoe_engine_destroy(engine);
    return size;
}

/* The edits go through a packet, and correct a tick that was run without them. */
static zoe_world *corrected_from_afar(playground *p) {
    zoe_bytes *bytes = NULL;
    zoe_edits *received = NULL;
    zoe_world *unedited = NULL;
    zoe_world *again = NULL;
    MUST(zoe_edits_save(p->engine, p->edits, NULL, &bytes));
    MUST(zoe_edits_create(p->engine, NULL, 0, &received));
    MUST(zoe_edits_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, received));
    MUST(zoe_tick(p->engine, p->world, NULL, &unedited));
    const zoe_past_tick past = {p->world, NULL, unedited};
    MUST(zoe_tick_again(p->engine, p->world, received, &past, &again));
    zoe_world_release(unedited);
    zoe_edits_destroy(received);
    zoe_bytes_destroy(bytes);
    return again;
}

static void a_stirred_town_with_outskirts_is_sent_and_corrected_exactly(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ledger book = {0};
        playground p = open_playground(&book, seed);
        build_town(&p, 1);
        build_outskirts(&p);
        for (int tick = 0; tick < 60; tick++) {
            zoe_world *before = zoe_world_retain(p.world);
            stir_town(&p, 2);
            MUST(write_edit(&p, tick % 3 ? 3 : 20));
            zoe_world *again = corrected_from_afar(&p);
            run_ticks(&p, 1);
            must_match(again, p.world);
            send_world(p.world, tick % 10 == 9 ? NULL : before);
            zoe_world_release(again);
            zoe_world_release(before);
        }
        close_playground(&p);
        assert_int_equal(book.held, 0);
    }
}

enum {
    SIDE = 64,
    FIELD_BYTES = SIDE * SIDE * sizeof(float)
};

/* Spawns a copy of a large height field, whose hash it returns, and commits. */
static uint64_t add_copy(playground *p, float factor) {
    static const float heights[SIDE * SIDE];
    zoe_shape *source = NULL;
    zoe_shape *copy = NULL;
    MUST(zoe_shape_create_heightfield(p->engine, heights, SIDE, SIDE, 1, 1, &source));
    MUST(zoe_shape_create_scaled(p->engine, source, (zoe_vec3){factor, 1, 1}, &copy));
    zoe_body_desc desc = toy_at(p, GROUND, 0, -factor, 0);
    desc.shape = copy;
    spawn(p, desc);
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    const uint64_t hash = zoe_shape_hash(source);
    zoe_shape_release(source);
    zoe_shape_release(copy);
    return hash;
}

static void a_source_is_stored_once_and_lent_by_a_deltas_base(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    for (int copy = 0; copy < 10; copy++) {
        zoe_world *before = zoe_world_retain(p.world);
        add_copy(&p, (float)copy + 2);
        assert_in_range(send_world(p.world, before), copy ? 0 : FIELD_BYTES,
                        (copy ? 0 : FIELD_BYTES) + 400);
        zoe_world_release(before);
    }
    assert_in_range(send_world(p.world, NULL), FIELD_BYTES, FIELD_BYTES + 5000);
    close_playground(&p);
}

static void a_source_can_be_left_out_and_supplied(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    const uint64_t hash = add_copy(&p, 2);
    blob file =
        save_blob(&p, &(zoe_save_desc){sizeof(zoe_save_desc), .omit_count = 1, .omit = &hash});
    assert_in_range(file.size, 0, 1000);
    zoe_world *loaded = NULL;
    assert_refused(zoe_world_load(p.engine, file.data, file.size, NULL, &loaded, NULL),
                   ZOE_ERROR_NOT_FOUND, "left out");
    const zoe_shape *copy = NULL;
    size_t count = 0;
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    MUST(zoe_world_shapes(p.world, &copy, 1, &count));
    MUST(zoe_shape_describe(copy, &desc));
    const zoe_load_desc load = {sizeof load, 1, .shapes = &desc.source};
    MUST(zoe_world_load(p.engine, file.data, file.size, &load, &loaded, NULL));
    must_match(loaded, p.world);
    zoe_world_release(loaded);
    free(file.data);
    close_playground(&p);
}

static void a_file_may_not_scale_what_would_be_copied(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    spawn(&p, toy_at(&p, ROCK, 0, 9, 0));
    add_copy(&p, 2);
    blob file = save_blob(&p, NULL);
    const uint64_t rock = zoe_shape_hash(p.toys[ROCK]);
    forge(file, find_chunk(file, "SHAP", 2) + 8 + 2 + 68, &rock, sizeof rock);
    zoe_world *loaded = NULL;
    assert_refused(zoe_world_load(p.engine, file.data, file.size, NULL, &loaded, NULL),
                   ZOE_ERROR_FORMAT, "source must be a mesh or a height field");
    free(file.data);
    close_playground(&p);
}

static void a_diff_sees_a_change_of_material_or_scale(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    MUST(make_level_shape(&p, STRIPES));
    MUST(make_level_shape(&p, WIDE_RAMP));
    const zoe_body_id ramp = spawn(&p, level_at(&p, STRIPES, 0, 0, 0));
    MUST(zoe_commit(p.engine, &p.world, p.edits));
    for (int scaled = 0; scaled < 2; scaled++) {
        zoe_world *changed = NULL;
        zoe_difference first;
        size_t count = 0;
        MUST(zoe_set_shape(p.edits, ramp, scaled ? p.level[WIDE_RAMP] : p.toys[RAMP]));
        MUST(zoe_apply(p.engine, p.world, p.edits, &changed));
        MUST(zoe_world_diff(p.world, changed, &first, 1, &count));
        assert_int_equal(count, 1);
        assert_string_equal(first.field, "shape");
        zoe_world_release(changed);
    }
    close_playground(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stirred_town_with_outskirts_is_sent_and_corrected_exactly),
        cmocka_unit_test(a_source_is_stored_once_and_lent_by_a_deltas_base),
        cmocka_unit_test(a_source_can_be_left_out_and_supplied),
        cmocka_unit_test(a_file_may_not_scale_what_would_be_copied),
        cmocka_unit_test(a_diff_sees_a_change_of_material_or_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
