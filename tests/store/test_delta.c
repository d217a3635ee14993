#include "specials.h"
#include "stored.h"

#include <inttypes.h>

enum {
    KEPT = 12,
    CROWD = 2000,
    MOVERS = 200
};

static blob save_delta(const playground *p, const zoe_world *world, const zoe_world *base) {
    zoe_bytes *bytes = NULL;
    MUST(zoe_world_save(p->engine, world, &(zoe_save_desc){sizeof(zoe_save_desc), .base = base},
                        &bytes));
    return take_blob(bytes);
}

static zoe_status load(const playground *p, blob data, const zoe_world *base, zoe_world **world) {
    return zoe_world_load(p->engine, data.data, data.size,
                          &(zoe_load_desc){sizeof(zoe_load_desc), .base = base}, world, NULL);
}

/* Through a snapshot, so it shares no memory with the original. */
static zoe_world *copy_of(const playground *p, const zoe_world *world) {
    blob whole = save_delta(p, world, NULL);
    zoe_world *copy = NULL;
    MUST(load(p, whole, NULL, &copy));
    free(whole.data);
    return copy;
}

/* Checks the round trip, and returns the size. */
static size_t send(const playground *p, const zoe_world *world, const zoe_world *base) {
    blob delta = save_delta(p, world, base);
    zoe_world *loaded = NULL;
    MUST(load(p, delta, base, &loaded));
    must_match(world, loaded);
    zoe_world_release(loaded);
    free(delta.data);
    return delta.size;
}

static size_t send_a_tick(playground *p) {
    zoe_world *base = zoe_world_retain(p->world);
    run_ticks(p, 1);
    const size_t size = send(p, p->world, base);
    zoe_world_release(base);
    return size;
}

static void a_reader_that_has_only_deltas_keeps_up_bit_for_bit(void **state) {
    playground *p = *state;
    playground reader = open_playground(NULL, 0);
    for (uint32_t tick = 0; tick < 750; tick++) {
        zoe_world *base = zoe_world_retain(tick > 0 ? p->world : reader.world);
        zoe_world *ticked = NULL;
        write_edits(p, tick % 100 < 30 ? 3 : 0);
        if (tick >= 600)
            write_special_edits(p, tick % 100 < 30 ? 4 : 0);
        MUST(zoe_tick(reader.engine, reader.world, p->edits, &ticked));
        run_ticks(p, 1);
        if (tick > 0)
            must_match(p->world, ticked);
        blob delta = save_delta(p, p->world, base);
        assert_int_equal(zoe_identify(delta.data, delta.size), ZOE_DATA_DELTA);
        zoe_world *before = reader.world;
        MUST(load(&reader, delta, before, &reader.world));
        must_match(p->world, reader.world);
        zoe_world_release(before);
        zoe_world_release(ticked);
        zoe_world_release(base);
        free(delta.data);
    }
    close_playground(&reader);
}

static void any_world_is_a_base_and_equal_values_give_equal_bytes(void **state) {
    playground *p = *state;
    zoe_world *worlds[KEPT];
    zoe_world *copies[KEPT];
    zoe_world *start = zoe_world_retain(p->world);
    MUST(zoe_world_create(p->engine, NULL, &worlds[0]));
    for (uint32_t i = 1; i < KEPT; i++) {
        if (i % 4 == 0) {
            zoe_world_release(p->world);
            p->world = zoe_world_retain(start);
        }
        write_edits(p, 12);
        if (i % 3 == 0)
            MUST(zoe_commit(p->engine, &p->world, p->edits));
        run_ticks(p, i % 3 == 2 ? 200 : (int)(i % 3));
        worlds[i] = zoe_world_retain(p->world);
    }
    for (uint32_t i = 0; i < KEPT; i++)
        copies[i] = copy_of(p, worlds[i]);
    for (uint32_t i = 0; i < KEPT * KEPT; i++) {
        blob shared = save_delta(p, worlds[i / KEPT], worlds[i % KEPT]);
        blob apart = save_delta(p, worlds[i / KEPT], copies[i % KEPT]);
        assert_int_equal(shared.size, apart.size);
        assert_memory_equal(shared.data, apart.data, shared.size);
        zoe_world *loaded = NULL;
        MUST(load(p, shared, copies[i % KEPT], &loaded));
        must_match(worlds[i / KEPT], loaded);
        zoe_world_release(loaded);
        free(shared.data);
        free(apart.data);
    }
    for (uint32_t i = 0; i < KEPT; i++) {
        zoe_world_release(worlds[i]);
        zoe_world_release(copies[i]);
    }
    zoe_world_release(start);
}

/* ---- Size */

static playground open_field(uint32_t sleepers) {
    playground p = open_playground(NULL, 1);
    spawn(&p, toy_at(&p, GROUND, 0, 0, 0));
    for (uint32_t i = 0; i < sleepers; i++) {
        const uint32_t row = i / 50;
        zoe_body_desc desc = toy_at(&p, CRATE, -20 - 2.0 * (i % 50), 0.4, 2.0 * row);
        desc.id = 1000 + i;
        spawn(&p, desc);
    }
    run_ticks(&p, 60);
    assert_int_equal(zoe_world_awake_count(p.world), 0);
    return p;
}

static void add_movers(playground *p, bool piled) {
    zoe_shape *wall = NULL;
    MUST(zoe_shape_create_box(p->engine, (zoe_vec3){4, 20, 4}, &wall));
    for (uint32_t i = 0; piled && i < 4; i++) {
        const double side = i % 2 ? 6.5 : -6.5;
        zoe_body_desc desc = toy_at(p, GROUND, i < 2 ? side : 0, 10, i < 2 ? 0 : side);
        desc.shape = wall;
        spawn(p, desc);
    }
    for (uint32_t i = 0; i < MOVERS; i++) {
        const uint32_t layer = i / 25;
        const zoe_vec3 off = roll_vec3(p, 0.04F);
        zoe_body_desc desc = piled ? toy_at(p, BALL, 0.9 * (i % 5) - 1.8 + off.x, 0.5 + 0.9 * layer,
                                            0.9 * (i / 5 % 5) - 1.8 + off.z)
                                   : toy_at(p, BALL, 0, 0.4, 2.0 * i);
        desc.velocity = piled ? off : (zoe_vec3){3 + off.x, 0, off.z};
        desc.flags = ZOE_BODY_NEVER_SLEEP;
        spawn(p, desc);
    }
    zoe_shape_release(wall);
}

static void a_tick_of_200_balls_is_under_30_kb_whatever_sleeps(void **state) {
    (void)state;
    for (uint32_t piled = 0; piled < 2; piled++) {
        playground fields[] = {open_field(0), open_field(CROWD)};
        add_movers(&fields[0], piled);
        add_movers(&fields[1], piled);
        for (int tick = 0; tick < 240; tick++) {
            const size_t alone = send_a_tick(&fields[0]);
            assert_in_range(alone, MOVERS, 30000);
            assert_int_equal(send_a_tick(&fields[1]), alone);
        }
        assert_int_equal(zoe_world_awake_count(fields[1].world), MOVERS);
        close_playground(&fields[0]);
        close_playground(&fields[1]);
    }
}

static void a_loaded_delta_shares_the_sleepers_of_its_base(void **state) {
    (void)state;
    playground p = open_field(CROWD);
    zoe_world *base = zoe_world_retain(p.world);
    MUST(zoe_despawn(p.edits, 1000));
    MUST(zoe_add_impulse(p.edits, 1500, (zoe_vec3){0, 900, 0}));
    run_ticks(&p, 1);
    blob delta = save_delta(&p, p.world, base);
    assert_in_range(delta.size, 0, 400);
    MUST(zoe_engine_trim(p.engine));
    const uint64_t before = zoe_engine_memory(p.engine);
    zoe_world *loaded = NULL;
    MUST(load(&p, delta, base, &loaded));
    assert_in_range(zoe_engine_memory(p.engine) - before, 1, 10 * CROWD);
    zoe_world_release(base);
    must_match(p.world, loaded);
    zoe_world_release(loaded);
    free(delta.data);
    close_playground(&p);
}

/* ---- Shapes */

/* How many shapes a delta would have to carry for a new body with this one. */
static size_t shapes_sent_for(playground *p, const zoe_shape *shape) {
    zoe_body_desc desc = toy_at(p, GROUND, 0, 500, 0);
    desc.shape = shape;
    spawn(p, desc);
    zoe_world *world = NULL;
    MUST(zoe_apply(p->engine, p->world, p->edits, &world));
    zoe_edits_clear(p->edits);
    (void)send(p, world, p->world);
    zoe_bytes *bytes = NULL;
    const zoe_save_desc save = {sizeof save, .omit_all = 1, .base = p->world};
    MUST(zoe_world_save(p->engine, world, &save, &bytes));
    blob delta = take_blob(bytes);
    size_t count = 0;
    MUST(zoe_snapshot_omitted_shapes(delta.data, delta.size, NULL, 0, &count));
    zoe_world *loaded = NULL;
    if (count > 0)
        assert_refused(load(p, delta, p->world, &loaded), ZOE_ERROR_NOT_FOUND, "left out");
    const zoe_load_desc supply = {sizeof supply, (uint32_t)count, &shape, p->world};
    MUST(zoe_world_load(p->engine, delta.data, delta.size, &supply, &loaded, NULL));
    must_match(world, loaded);
    zoe_world_release(loaded);
    zoe_world_release(world);
    free(delta.data);
    return count;
}

static void shapes_that_the_base_has_are_not_sent(void **state) {
    (void)state;
    playground p = open_field(CROWD);
    spawn(&p, toy_at(&p, HILLS, 30, 0, 0));
    spawn(&p, toy_at(&p, MALLET, 10, 0.7, 0));
    run_ticks(&p, 300);
    assert_int_equal(zoe_world_awake_count(p.world), 0);
    spawn(&p, toy_at(&p, ROCK, 10, 50, 10));
    run_ticks(&p, 1);
    for (toy which = 0; which < TOYS; which++)
        assert_int_equal(shapes_sent_for(&p, p.toys[which]),
                         which == BALL || which == DRUM || which == RAMP);
    zoe_shape_part parts[] = {ZOE_SHAPE_PART_INIT, ZOE_SHAPE_PART_INIT};
    parts[0].shape = p.toys[ROCK];
    parts[1].shape = p.toys[DRUM];
    zoe_shape *half_new = NULL;
    MUST(zoe_shape_create_compound(p.engine, parts, 2, &half_new));
    assert_int_equal(shapes_sent_for(&p, half_new), 1);
    zoe_shape_release(half_new);
    close_playground(&p);
}

/* ---- Refusals */

static void the_wrong_base_or_revision_is_named(void **state) {
    playground *p = *state;
    zoe_world *base = zoe_world_retain(p->world);
    run_ticks(p, 2);
    blob delta = save_delta(p, p->world, base);
    uint64_t tick = 0;
    uint64_t hash = 0;
    MUST(zoe_delta_base(delta.data, delta.size, &tick, &hash));
    assert_true(tick == 90 && hash == zoe_world_hash(base));
    char words[160];
    (void)snprintf(words, sizeof words,
                   "tick 90 with hash %016" PRIx64
                   ", not the world of tick 92 with hash %016" PRIx64,
                   hash, zoe_world_hash(p->world));
    zoe_world *world = NULL;
    assert_refused(load(p, delta, p->world, &world), ZOE_ERROR_ARGUMENT, words);
    assert_refused(load(p, delta, NULL, &world), ZOE_ERROR_ARGUMENT, "no base was given");
    MUST(zoe_despawn(p->edits, 3));
    zoe_world *astray = NULL;
    MUST(zoe_apply(p->engine, base, p->edits, &astray));
    assert_refused(load(p, delta, astray, &world), ZOE_ERROR_ARGUMENT, "wrong base");
    forge_packet(delta, PACKET_REVISION_AT, &(uint16_t){999}, 2);
    assert_refused(load(p, delta, base, &world), ZOE_ERROR_REVISION, "revision 999");
    forge_packet(delta, PACKET_VERSION_AT, &(uint8_t){2}, 1);
    assert_refused(load(p, delta, base, &world), ZOE_ERROR_VERSION, "newer");
    assert_null(world);
    zoe_world_release(astray);
    zoe_world_release(base);
    free(delta.data);
}

static void a_program_from_before_bases_saves_and_loads_snapshots(void **state) {
    playground *p = *state;
    const zoe_save_desc save = {offsetof(zoe_save_desc, base), .base = p->world};
    blob whole = save_blob(p, &save);
    assert_int_equal(zoe_identify(whole.data, whole.size), ZOE_DATA_SNAPSHOT);
    assert_refused(zoe_delta_base(whole.data, whole.size, NULL, NULL), ZOE_ERROR_FORMAT,
                   "not a delta");
    zoe_world *world = NULL;
    MUST(load(p, whole, p->world, &world));
    must_match(p->world, world);
    zoe_world_release(world);
    blob delta = save_delta(p, p->world, p->world);
    assert_in_range(delta.size, 0, 48);
    const zoe_load_desc old = {offsetof(zoe_load_desc, base), .base = p->world};
    assert_refused(zoe_world_load(p->engine, delta.data, delta.size, &old, &world, NULL),
                   ZOE_ERROR_ARGUMENT, "no base");
    free(whole.data);
    free(delta.data);
}

static void a_changed_bit_never_gives_another_state(void **state) {
    playground *p = *state;
    zoe_world *base = zoe_world_retain(p->world);
    for (uint32_t kind = 1; kind < ANY_EDITS; kind += 3)
        MUST(write_edit(p, kind));
    run_ticks(p, 1);
    blob delta = save_delta(p, p->world, base);
    for (size_t at = 0; at < delta.size - PACKET_TAIL; at++) {
        zoe_world *world = NULL;
        const unsigned char was = delta.data[at];
        assert_int_equal(load(p, (blob){delta.data, at}, base, &world), ZOE_ERROR_FORMAT);
        delta.data[at] ^= 1 << at % 8;
        assert_int_equal(load(p, delta, base, &world), ZOE_ERROR_FORMAT);
        forge_packet(delta, 0, "", 0);
        if (load(p, delta, base, &world) == ZOE_OK) /* Events are no part of the state. */
            assert_int_equal(zoe_world_hash(world), zoe_world_hash(p->world));
        zoe_world_release(world);
        forge_packet(delta, at, &was, 1);
    }
    zoe_world_release(base);
    free(delta.data);
}

enum trait_of_scene {
    PLAIN = 0,
    PINNED = 1,  /* Crate 1 is joined to the ground. */
    JOINED = 2,  /* Crate 1 is joined to crate 2, and so in its island. */
    SENSED = 4,  /* Sensor 3 overlaps crate 1. */
    LACKING = 8, /* There is no crate 1. */
    FIXED = 16,  /* Crate 1 is static. */
    MARKED = 32, /* Both crates have another category. */
    WOKEN = 64   /* Crate 1 is woken at the end. */
};

/* Crates 1 and 2, asleep at tick 64. */
static zoe_world *make_scene(playground *p, uint32_t how) {
    zoe_world *world = NULL;
    MUST(zoe_world_create(p->engine, NULL, &world));
    const zoe_position places[] = {
        {0, 0, 0}, {0, 0.4, 0}, {3, 0.4, 0}, {0, how & SENSED ? 1 : 9, 0}};
    for (uint32_t id = 0; id < 4; id++) {
        zoe_body_desc desc = toy_at(p, id == 0 ? GROUND : CRATE, 0, 0, 0);
        desc.id = id;
        desc.position = places[id];
        desc.motion =
            id % 3 == 0 || (id == 1 && how & FIXED) ? ZOE_MOTION_STATIC : ZOE_MOTION_DYNAMIC;
        desc.flags = id == 3 ? ZOE_BODY_SENSOR : 0;
        desc.category = id % 3 > 0 && how & MARKED ? 3 : 1;
        if (!(id == 1 && how & LACKING))
            spawn(p, desc);
    }
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.id = 7;
    joint.a = how & JOINED ? 2 : 0;
    joint.b = 1;
    joint.flags = ZOE_JOINT_COLLIDE;
    if (how & (PINNED | JOINED))
        MUST(zoe_add_joint(p->edits, &joint, NULL));
    for (int tick = 0; tick < 64; tick++)
        MUST(zoe_advance(p->engine, &world, p->edits));
    assert_int_equal(zoe_world_awake_count(world), 0);
    if (how & WOKEN)
        MUST(zoe_wake(p->edits, 1));
    MUST(zoe_commit(p->engine, &world, p->edits));
    return world;
}

/* Claims that a delta with no shapes, from tick 64, is from another world of that tick. */
static void forge_base(blob delta, const zoe_world *base) {
    const size_t first = 8 * (PACKET_HEAD + 1) + 6 + 7;
    const uint64_t hash = zoe_world_hash(base);
    for (size_t bit = first; bit < first + 64; bit++) {
        delta.data[bit / 8] &= (unsigned char)~(1U << bit % 8);
        delta.data[bit / 8] |= (unsigned char)((hash >> (bit - first) & 1) << bit % 8);
    }
    forge_packet(delta, 0, "", 0);
}

/* Each delta is sound for its own base. The words show that the hash, which a forger could put
 * right, is not what refuses it. */
static void a_delta_may_not_break_what_it_leaves_of_the_base(void **state) {
    static const struct {
        uint32_t from, to, forged_from;
        const char *words;
    } cases[] = {
        {PLAIN, LACKING, PINNED, "joint 7: body 1 is absent"},
        {PLAIN, LACKING, SENSED, "an overlap is left"},
        {PLAIN, LACKING, JOINED, "old ring"},
        {PLAIN, LACKING, LACKING, "body 1: the base has none to remove"},
        {PLAIN, WOKEN, PINNED, "joint 7: it does not sleep and wake with body 1"},
        {PLAIN, WOKEN, JOINED, "old ring"},
        {PLAIN, FIXED, JOINED, "old ring"},
        {PLAIN, MARKED, JOINED, "joint 7: it does not sleep and wake with body 1"},
        {FIXED, FIXED | PINNED, PLAIN, "joint 7: it does not sleep and wake with body 1"},
        {PLAIN, SENSED, LACKING, "sensor 3 cannot overlap body 1"},
        {SENSED, PLAIN, SENSED | LACKING, "sensor 3: it has no such overlap"},
        {PINNED, PLAIN, PLAIN, "joint 7: the base has none to remove"},
    };
    playground *p = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        zoe_world *worlds[] = {make_scene(p, cases[i].from), make_scene(p, cases[i].to),
                               make_scene(p, cases[i].forged_from), NULL};
        (void)send(p, worlds[1], worlds[0]);
        blob delta = save_delta(p, worlds[1], worlds[0]);
        forge_base(delta, worlds[2]);
        assert_refused(load(p, delta, worlds[2], &worlds[3]), ZOE_ERROR_FORMAT, cases[i].words);
        for (uint32_t k = 0; k < 3; k++)
            zoe_world_release(worlds[k]);
        free(delta.data);
    }
}

/* ---- Islands that differ in part */

static zoe_world *settle_with(playground *p, float break_force, uint32_t category) {
    zoe_world *world = make_scene(p, JOINED);
    MUST(zoe_set_joint_breaking(p->edits, 7, break_force, ZOE_UNLIMITED));
    MUST(zoe_set_filter(p->edits, 2, category, UINT32_MAX));
    for (int tick = 0; tick < 64; tick++)
        MUST(zoe_advance(p->engine, &world, p->edits));
    assert_int_equal(zoe_world_awake_count(world), 0);
    return world;
}

static void one_joint_or_one_body_of_a_sleeping_island_may_differ(void **state) {
    playground *p = *state;
    zoe_world *worlds[] = {settle_with(p, 1e8F, 1), settle_with(p, 2e8F, 1),
                           settle_with(p, 1e8F, 3)};
    for (uint32_t i = 1; i < 3; i++) {
        size_t count = 0;
        MUST(zoe_world_diff(worlds[0], worlds[i], NULL, 0, &count));
        assert_int_equal(count, 1);
        assert_in_range(send(p, worlds[i], worlds[0]), 0, 100);
    }
    for (uint32_t i = 0; i < 3; i++)
        zoe_world_release(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_reader_that_has_only_deltas_keeps_up_bit_for_bit),
        playground_test(any_world_is_a_base_and_equal_values_give_equal_bytes),
        cmocka_unit_test(a_tick_of_200_balls_is_under_30_kb_whatever_sleeps),
        cmocka_unit_test(a_loaded_delta_shares_the_sleepers_of_its_base),
        cmocka_unit_test(shapes_that_the_base_has_are_not_sent),
        playground_test(the_wrong_base_or_revision_is_named),
        playground_test(a_program_from_before_bases_saves_and_loads_snapshots),
        playground_test(a_changed_bit_never_gives_another_state),
        playground_test(a_delta_may_not_break_what_it_leaves_of_the_base),
        playground_test(one_joint_or_one_body_of_a_sleeping_island_may_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
