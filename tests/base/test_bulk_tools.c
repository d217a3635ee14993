/* The parallel sort of keys, and carving blocks. */
#include "base/carver.h"
#include "base/hash.h"
#include "base/key_sort.h"
#include "lab.h"

static zoe_engine *engine_of(uint32_t threads) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = threads;
    return make_crowded_engine(desc);
}

/* Scattered with many ties, rising, falling, and in rising runs. */
static sort_key patterned(const void *pattern, uint32_t index) {
    uint64_t dice = mix_bits(index);
    const sort_key keys[] = {{dice % 7 << 61, dice / 7 % 50, (uint32_t)(dice >> 62), 0},
                             {0, index, 0, 0},
                             {~(uint64_t)index, 0, 0, 0},
                             {index % 4096, 0, 0, 0}};
    return keys[*(const uint32_t *)pattern];
}

static bool is_before(sort_key a, sort_key b) {
    if (a.major != b.major)
        return a.major < b.major;
    if (a.minor != b.minor)
        return a.minor < b.minor;
    return a.rank != b.rank ? a.rank < b.rank : a.index < b.index;
}

static void keys_are_sorted_stably_whatever_their_number(void **state) {
    (void)state;
    zoe_engine *engine = engine_of(3);
    static const uint32_t counts[] = {0, 1, 9, 2047, 2048, 2049, 4096, 6200, 20001};
    for (uint32_t trial = 0; trial < 4 * COUNT_OF(counts); trial++) {
        uint32_t pattern = trial % 4;
        uint32_t count = counts[trial / 4];
        const sort_key *keys = zoe__sort_keys(engine, count, patterned, &pattern);
        assert_non_null(keys);
        for (uint32_t i = 0; i < count; i++) {
            sort_key given = patterned(&pattern, keys[i].index);
            given.index = keys[i].index;
            assert_true(given.index < count && memcmp(&given, &keys[i], sizeof given) == 0);
            assert_true(i == 0 || is_before(keys[i - 1], keys[i]));
        }
    }
    zoe_engine_destroy(engine);
}

enum {
    BLOCKS = 6000
};

static size_t size_at(uint32_t i) {
    return i % 100 == 0 ? 3000 : 8 + i % 3 * 300;
}

static void carve_missing(zoe_engine *engine, unsigned char **blocks) {
    carvers *team = zoe__carvers_open(engine, BLOCKS, (size_t)200 * BLOCKS);
    for (uint32_t i = 0; i < BLOCKS; i++)
        if (!blocks[i])
            blocks[i] = memset(zoe__carve(team, 0, size_at(i)), (int)(i % 251), size_at(i));
    assert_true(zoe__carvers_close(team));
    for (uint32_t i = 0; i < BLOCKS; i++) {
        assert_int_equal((uintptr_t)blocks[i] % 16, 0);
        assert_true(blocks[i][0] == i % 251 && blocks[i][size_at(i) - 1] == i % 251);
    }
}

static void release_but_every(unsigned char **blocks, uint32_t step) {
    for (uint32_t i = 0; i < BLOCKS; i++) {
        if (i % step == step - 1)
            continue;
        zoe__block_release(blocks[i]);
        blocks[i] = NULL;
    }
}

static void a_few_survivors_strand_no_memory_and_all_of_it_comes_back(void **state) {
    (void)state;
    static unsigned char *blocks[BLOCKS];
    zoe_engine *engine = engine_of(2);
    uint64_t empty = zoe_engine_memory(engine);
    carve_missing(engine, blocks);
    uint64_t full = zoe_engine_memory(engine);
    for (uint32_t round = 0; round < 5; round++) {
        release_but_every(blocks, 23 + round);
        assert_ok(zoe_engine_trim(engine));
        carve_missing(engine, blocks);
        assert_true(zoe_engine_memory(engine) < full + full / 10);
    }
    release_but_every(blocks, 2 * BLOCKS);
    assert_ok(zoe_engine_trim(engine));
    assert_int_equal(zoe_engine_memory(engine), empty);

    carve_missing(engine, blocks);
    release_but_every(blocks, 7);
    zoe_engine_destroy(engine);
    release_but_every(blocks, 2 * BLOCKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_sorted_stably_whatever_their_number),
        cmocka_unit_test(a_few_survivors_strand_no_memory_and_all_of_it_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
