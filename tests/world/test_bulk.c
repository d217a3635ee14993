/* Changing the shared trees in bulk, against the same changes made one at a time. */
#include "../store/playground.h"
#include "base/hash.h"
#include "lab.h"
#include "world/draft.h"
#include "world/tree_toggle.h"

enum {
    KEYS = 5000,
    COLUMNS = 900,
    ROW = 30
};

static void assert_same_tree(const tree_node *a, const tree_node *b) {
    assert_int_equal(!a, !b);
    if (!a || !b)
        return;
    assert_int_equal(a->bit, b->bit);
    assert_memory_equal(&a->bounds, &b->bounds, sizeof a->bounds);
    if (a->bit == LEAF_BIT)
        assert_int_equal(((const tree_leaf *)a)->minor, ((const tree_leaf *)b)->minor);
    for (int side = 0; side < 2 && a->bit != LEAF_BIT; side++)
        assert_same_tree(((const tree_branch *)a)->child[side],
                         ((const tree_branch *)b)->child[side]);
}

static void assert_same_world(const zoe_world *a, const zoe_world *b) {
    assert_int_equal(zoe_world_hash(a), zoe_world_hash(b));
    assert_int_equal(a->resting_count, b->resting_count);
    assert_int_equal(a->overlap_count, b->overlap_count);
    assert_same_tree(a->resting, b->resting);
    assert_same_tree(a->overlaps, b->overlaps);
    for (int kind = 0; kind < RESTING_KINDS; kind++)
        assert_same_tree(a->places[kind], b->places[kind]);
    assert_int_equal(a->event_count, b->event_count);
    if (a->event_count > 0)
        assert_memory_equal(a->events, b->events, a->event_count * sizeof *a->events);
}

static bool is_odd_leaf(const void *context, const tree_node *node) {
    (void)context;
    return node->bit == LEAF_BIT && ((const tree_leaf *)node)->minor % 2;
}

static void assert_gathered_as_walked(zoe_engine *engine, const tree_node *root, aabb box) {
    leaf_list found = zoe__tree_gather(engine, root, (leaf_filter){&box, is_odd_leaf, NULL});
    tree_walk walk;
    walk_start(&walk, root);
    uint32_t count = 0;
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, &box));)
        if (leaf->minor % 2 == 0)
            assert_true(count < found.count && found.items[count++] == leaf);
    assert_int_equal(count, found.count);
}

static void toggling_many_keys_makes_the_tree_that_single_changes_do(void **state) {
    fixture *f = ((lab *)*state)->f;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 3;
    zoe_engine *engine = make_crowded_engine(desc);
    static const tree_leaf *leaves[KEYS];
    static uint32_t picks[KEYS];
    for (uint64_t i = 0; i < KEYS; i++) {
        vec3 at = in_cube(f, 10);
        tree_leaf *leaf = zoe__block_take(engine->pool, sizeof *leaf);
        *leaf = (tree_leaf){{aabb_grow((aabb){at, at}, 1), LEAF_BIT},
                            .major = mix_bits(i % 40) >> i % 40,
                            .minor = i % 3 ? i : mix_bits(i + 1)};
        leaves[i] = leaf;
    }
    static const float shares[] = {1, 1, 0.3F, 0.001F, 0.9F, 0, 0.05F, 1};
    for (tree_key key = KEY_BOTH; key <= KEY_MINOR; key++) {
        const tree_node *bulk = NULL;
        const tree_node *single = NULL;
        for (size_t round = 0; round < COUNT_OF(shares); round++) {
            const tree_node *old_bulk = zoe__block_retain(bulk);
            const tree_node *old_single = zoe__block_retain(single);
            uint32_t count = 0;
            for (uint32_t i = 0; i < KEYS; i++) {
                if (between(f, 0, 0.999F) >= shares[round])
                    continue;
                picks[count++] = i;
                assert_true(zoe__tree_find(single, key, leaves[i]->major, leaves[i]->minor)
                                ? zoe__tree_remove(engine->pool, &single, leaves[i])
                                : zoe__tree_insert(engine->pool, &single, key, leaves[i]));
            }
            assert_true(zoe__tree_toggle(engine, &bulk, key, (leaf_batch){leaves, picks, count}));
            assert_same_tree(bulk, single);
            assert_same_tree(old_bulk, old_single);
            vec3 at = in_cube(f, 5);
            assert_gathered_as_walked(engine, bulk, aabb_grow((aabb){at, at}, between(f, 0, 9)));
            zoe__tree_release(old_bulk);
            zoe__tree_release(old_single);
        }
        zoe__tree_release(bulk);
        zoe__tree_release(single);
    }
    for (uint32_t i = 0; i < KEYS; i++) {
        assert_true(zoe__block_is_sole(leaves[i]));
        zoe__tree_release(&leaves[i]->node);
    }
    zoe_engine_destroy(engine);
}

/* Columns of one to three cubes on the ground, in a sensor. Returns the ground. */
static zoe_body_id put_field(lab *l) {
    zoe_body_id ground = put_ground(l);
    for (int storey = 0; storey < 3; storey++)
        for (int row = 0; row < COLUMNS / ROW; row++)
            for (int i = 0; i < ROW; i++)
                if (i % 3 >= storey)
                    put(l, body_at(l->cube, 2 * i, 0.5 + storey, 2 * row));
    put_sensor(l, kinematic_at(make_box(l->f, 99, 9, 99), 0, 0, 0));
    return ground;
}

/* Loading makes records and overlaps one at a time. */
static void assert_same_as_loaded(const lab *l) {
    zoe_world *loaded = reloaded_world(l->f, l->world);
    assert_same_world(l->world, loaded);
    zoe_world_release(loaded);
    const zoe_event *events = l->world->events;
    for (uint32_t i = 1; i < l->world->event_count; i++)
        assert_true(events[i - 1].a < events[i].a ||
                    (events[i - 1].a == events[i].a && events[i - 1].b <= events[i].b));
}

static void a_field_sleeps_and_wakes_as_its_bodies_would_one_by_one(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_field(l);
    run_until_asleep(l);
    assert_int_equal(l->seen[ZOE_EVENT_SLEEP], 2 * COLUMNS + 1);
    assert_same_as_loaded(l);
    assert_ok(zoe_despawn(l->edits, ground));
    commit(l);
    assert_int_equal(l->seen[ZOE_EVENT_WAKE], 2 * COLUMNS);
    assert_same_as_loaded(l);
}

static void a_few_bodies_that_doze_off_among_many_leave_the_rest_as_they_were(void **state) {
    lab *l = *state;
    const uint32_t gaps[] = {2999, 511, 100};
    for (size_t k = 0; k < COUNT_OF(gaps); k++) {
        start(l, on_earth());
        for (uint32_t i = 0; i < 3000; i++) {
            zoe_body_desc desc = body_at(l->ball, 2 * i, 0, 0);
            desc.id = i;
            desc.gravity_scale = 0;
            desc.flags = i % gaps[k] == 0 ? 0 : ZOE_BODY_NEVER_SLEEP;
            put(l, desc);
        }
        run(l, 40);
        for (uint32_t i = 0; i < 3000; i++) {
            assert_int_equal(is_awake(l, i), i % gaps[k] != 0);
            assert_close(state_of(l, i).position.x, 2 * i, 0);
        }
        assert_same_as_loaded(l);
    }
}

static zoe_body_id id_in_array(const void *ids, uint32_t index) {
    return ((const zoe_body_id *)ids)[index];
}

static zoe_world *woken(const lab *l, const zoe_body_id *ids, uint32_t count, uint32_t at_once) {
    draft d;
    zoe_world *after = NULL;
    assert_ok(zoe__draft_start(&d, l->f->engine, l->world));
    for (uint32_t i = 0; i < count; i += at_once)
        zoe__draft_wake_each(&d, id_in_array, ids + i, at_once);
    for (uint32_t i = 0; i < count; i++)
        assert_null(world_resting(d.world, ids[i]));
    assert_true(zoe__draft_peek(&d, ids[0])->marks & MARK_WOKEN);
    assert_ok(zoe__draft_merge(&d));
    zoe__draft_publish_events(&d, NULL, 0);
    assert_ok(zoe__draft_finish(&d, ZOE_OK, &after));
    zoe__engine_yield(l->f->engine);
    return after;
}

static void waking_many_at_once_wakes_their_whole_islands_and_no_more(void **state) {
    lab *l = *state;
    zoe_body_id first = put_field(l) + 1;
    run_until_asleep(l);
    zoe_body_id ids[2 * LEAST_BULK];
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ids[i] = i % 50 == 49 ? 1 << 30 : first + mix_bits(i) % ((uint64_t)2 * COLUMNS);
    zoe_world *bulk = woken(l, ids, COUNT_OF(ids), LEAST_BULK);
    zoe_world *single = woken(l, ids, COUNT_OF(ids), 1);
    assert_same_world(bulk, single);
    assert_in_range(bulk->awake_count, COLUMNS, 2 * COLUMNS - 1);
    zoe_world_release(bulk);
    zoe_world_release(single);
}

static void one_long_island_wakes_whole_with_its_joints(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id last = put(l, body_at(l->cube, 0, 0.5, 0));
    for (int i = 1; i < 3 * LEAST_BULK; i++) {
        zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
        desc.a = last;
        desc.b = last = put(l, body_at(l->cube, 2 * i, 0.5, 0));
        desc.anchor = (zoe_position){2 * i - 1, 0.5, 0};
        assert_ok(zoe_add_joint(l->edits, &desc, NULL));
    }
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, last - 700, (zoe_vec3){0, 1, 0}));
    commit(l);
    assert_int_equal(l->seen[ZOE_EVENT_WAKE], 3 * LEAST_BULK);
    assert_int_equal(l->world->joints.awake_count, 3 * LEAST_BULK - 1);
    assert_same_as_loaded(l);
}

/* Takes a tick on a new engine each time, with another allocation refused. */
static void tick_through_refusals(lab *l) {
    zoe_world *expected = NULL;
    uint64_t hash = zoe_world_hash(l->world);
    assert_ok(zoe_tick(l->f->engine, l->world, l->edits, &expected));
    for (size_t call = 1, calls = 1; call <= calls; call++) {
        ledger book = {0};
        zoe_engine *engine = NULL;
        zoe_world *after = NULL;
        assert_ok(open_engine(&book, 2, &engine));
        size_t before = book.calls;
        book.refused_call = before + call;
        zoe_status status = zoe_tick(engine, l->world, l->edits, &after);
        calls = book.calls - before + (status != ZOE_OK);
        if (status == ZOE_OK)
            assert_same_world(after, expected);
        else
            assert_int_equal(status, ZOE_ERROR_MEMORY);
        zoe_world_release(after);
        zoe_engine_destroy(engine);
        assert_int_equal(book.held, 0);
    }
    assert_int_equal(zoe_world_hash(l->world), hash);
    zoe_world_release(expected);
}

static void running_out_of_memory_in_bulk_changes_and_leaks_nothing(void **state) {
    lab *l = *state;
    start(l, in_space());
    for (int i = 0; i < 1100; i++)
        put(l, fixed_at(l->ball, 2 * i, 0, 0));
    tick_through_refusals(l);
    run(l, 1);
    zoe_body_id sensor = put_sensor(l, kinematic_at(make_box(l->f, 3000, 9, 9), 0, 0, 0));
    tick_through_refusals(l);
    run(l, 1);
    tick_through_refusals(l);
    assert_ok(zoe_despawn(l->edits, sensor));
    tick_through_refusals(l);

    zoe_settings weightless = in_space();
    weightless.sleep = 1;
    start(l, weightless);
    for (int i = 0; i < 600; i++)
        put(l, body_at(l->ball, 2 * i, 0, 0));
    run_until_asleep(l);
    const zoe_settings earth = on_earth();
    assert_ok(zoe_set_settings(l->edits, &earth));
    tick_through_refusals(l);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(toggling_many_keys_makes_the_tree_that_single_changes_do),
        LAB_TEST(a_field_sleeps_and_wakes_as_its_bodies_would_one_by_one),
        LAB_TEST(a_few_bodies_that_doze_off_among_many_leave_the_rest_as_they_were),
        LAB_TEST(waking_many_at_once_wakes_their_whole_islands_and_no_more),
        LAB_TEST(one_long_island_wakes_whole_with_its_joints),
        LAB_TEST(running_out_of_memory_in_bulk_changes_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
