/* The pool and the arena. */
#include "../store/playground.h"
#include "base/list.h"
#include "lab.h"

typedef struct held_block {
    unsigned char *bytes;
    size_t size;
    unsigned char fill;
} held_block;

static void assert_intact(held_block held) {
    for (size_t i = 0; i < held.size; i++)
        if (held.bytes[i] != held.fill)
            fail_msg("byte %zu of %zu was overwritten", i, held.size);
}

static size_t any_size(fixture *f) {
    return (size_t)exp2f(between(f, 0, 14)) - 1;
}

static held_block filled(void *bytes, size_t size, size_t alignment, int fill) {
    assert_non_null(bytes);
    assert_int_equal((uintptr_t)bytes % alignment, 0);
    return (held_block){memset(bytes, (unsigned char)fill, size), size, (unsigned char)fill};
}

static void blocks_in_use_never_overlap_and_all_memory_comes_back(void **state) {
    fixture *f = ((lab *)*state)->f;
    pool *owner = zoe__pool_create(NULL, NULL, NULL, 0);
    uint64_t empty = zoe__pool_bytes(owner);
    held_block held[64] = {0};
    for (int step = 0; step < 5000; step++) {
        held_block *slot = &held[(int)between(f, 0, 63.9F)];
        assert_intact(*slot);
        zoe__block_release(slot->bytes);
        size_t size = any_size(f);
        void *block = step % 3 == 0   ? zoe__block_take(owner, size)
                      : step % 3 == 1 ? zoe__buffer_take(owner, step % BUFFER_ROLES, size)
                                      : zoe__block_allocate(owner, size);
        assert_true(zoe__block_capacity(block) >= size);
        assert_ptr_equal(zoe__block_pool(block), owner);
        *slot = filled(block, zoe__block_capacity(block), step % 3 ? CACHE_LINE : 16, step);
    }
    for (size_t i = 0; i < COUNT_OF(held); i++)
        zoe__block_release(held[i].bytes);
    zoe__pool_trim(owner);
    assert_int_equal(zoe__pool_bytes(owner), empty);
    zoe__pool_close(owner);
}

static void a_block_is_recycled_after_its_last_reference_and_no_sooner(void **state) {
    (void)state;
    pool *owner = zoe__pool_create(NULL, NULL, NULL, 0);
    void *first = zoe__block_take(owner, 100);
    assert_false(zoe__block_is_sole(zoe__block_retain(first)));
    zoe__block_release(first);
    assert_true(zoe__block_is_sole(first));
    void *second = zoe__block_take(owner, 100);
    assert_ptr_not_equal(first, second);
    zoe__block_release(first);
    assert_ptr_equal(zoe__block_take(owner, 100), first);
    zoe__pool_close(owner);
    zoe__block_release(first);
    zoe__block_release(second);
}

static void spare_blocks_make_way_before_the_limit_refuses(void **state) {
    (void)state;
    pool *owner = zoe__pool_create(NULL, NULL, NULL, 100000);
    void *first = zoe__block_take(owner, 60000);
    assert_non_null(first);
    assert_null(zoe__block_allocate(owner, 60000));
    zoe__block_release(first);
    void *second = zoe__block_allocate(owner, 60000);
    assert_non_null(second);
    assert_between(zoe__pool_bytes(owner), 60000, 100000);
    assert_null(zoe__block_take(owner, SIZE_MAX));
    assert_null(zoe__buffer_take(owner, BUFFER_BODIES, SIZE_MAX - 8));
    zoe__block_release(second);
    zoe__pool_close(owner);
}

static void an_arena_that_has_seen_a_load_serves_it_again_from_one_chunk(void **state) {
    fixture *f = ((lab *)*state)->f;
    arena scratch = {.pool = zoe__pool_create(NULL, NULL, NULL, 0)};
    uint64_t dice = f->dice;
    for (int round = 0; round < 3; round++) {
        uint64_t before = zoe__pool_bytes(scratch.pool);
        held_block held[300];
        f->dice = dice;
        for (int i = 0; i < 300; i++) {
            size_t size = any_size(f);
            held[i] = filled(zoe__arena_take(&scratch, size, 3), 3 * size, CACHE_LINE, i);
        }
        for (int i = 0; i < 300; i++)
            assert_intact(held[i]);
        assert_int_equal(zoe__pool_bytes(scratch.pool) == before, round > 0);
        zoe__arena_reset(&scratch);
    }
    const arena mark = scratch;
    void *taken = ARENA_TAKE(&scratch, int, 10);
    zoe__arena_rewind(&scratch, &mark);
    assert_ptr_equal(ARENA_TAKE(&scratch, int, 10), taken);

    assert_null(zoe__arena_take(&scratch, SIZE_MAX / 2, 4));
    assert_null(zoe__arena_take(&scratch, 1, 1));
    zoe__arena_reset(&scratch);
    list numbers = {0};
    for (uint32_t i = 0; i < 10000; i++)
        list_add(&scratch, &numbers, &i, sizeof i);
    for (uint32_t i = 0; i < 10000; i++)
        assert_int_equal(((uint32_t *)numbers.items)[i], i);
    zoe__arena_free(&scratch);
    zoe__pool_close(scratch.pool);
}

static void worlds_shapes_and_edits_outlive_their_engine(void **state) {
    lab *l = *state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    furnish_all(&p);
    run_ticks(&p, 60);
    assert_int_equal(zoe_engine_memory(p.engine), book.held);
    zoe_engine_destroy(p.engine);
    p.engine = l->f->engine;
    write_edits(&p, 20);
    run_ticks(&p, 60);
    assert_int_equal(zoe_world_tick_count(p.world), 120);
    p.engine = NULL;
    close_playground(&p);
    assert_int_equal(book.held, 0);
}

/* Statics, rigid bodies and particles replace each other, and forces change, in every tick. */
static void churn(playground *p, zoe_body_id *ids, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        for (int k = 0; k < 20; k++) {
            zoe_body_id *id = &ids[tick % 10 * 20 + k];
            MUST(zoe_despawn(p->edits, *id));
            zoe_body_desc desc = toy_at(p, k % 2 ? BALL : CRATE, k * 0.9, 0.4, tick % 10);
            desc.motion = k == 0 ? ZOE_MOTION_STATIC : k % 4 == 1 ? ZOE_MOTION_PARTICLE : 0;
            *id = spawn(p, desc);
        }
        MUST(zoe_add_force(p->edits, ids[1], (zoe_vec3){10, 0, 0}));
        run_ticks(p, 1);
    }
}

static void a_steady_loop_calls_no_allocator(void **state) {
    (void)state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    spawn(&p, toy_at(&p, GROUND, 0, 0, 0));
    for (int i = 0; i < 150; i++) {
        zoe_body_desc desc = toy_at(&p, CRATE, i % 50 * 2, 0.4 + 0.8 * floor(i / 50.0), -10);
        desc.flags = i < 25 ? ZOE_BODY_NEVER_SLEEP : 0;
        spawn(&p, desc);
    }
    run_ticks(&p, 90);
    size_t calls = book.calls;
    run_ticks(&p, 60);
    assert_int_equal(book.calls, calls);

    zoe_body_id ids[200] = {0};
    churn(&p, ids, 100);
    calls = book.calls;
    churn(&p, ids, 300);
    assert_int_equal(book.calls, calls);

    uint64_t held = book.held;
    assert_ok(zoe_engine_trim(p.engine));
    assert_true(book.held < held);
    close_playground(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(blocks_in_use_never_overlap_and_all_memory_comes_back),
        LAB_TEST(a_block_is_recycled_after_its_last_reference_and_no_sooner),
        LAB_TEST(spare_blocks_make_way_before_the_limit_refuses),
        LAB_TEST(an_arena_that_has_seen_a_load_serves_it_again_from_one_chunk),
        LAB_TEST(worlds_shapes_and_edits_outlive_their_engine),
        LAB_TEST(a_steady_loop_calls_no_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
