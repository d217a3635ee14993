#include "base/sort.h"
#include "lab.h"

enum {
    MOST = 40000
};

typedef struct keyed {
    uint32_t key, serial;
} keyed;

static bool lower_key(const void *a, const void *b) {
    return ((const keyed *)a)->key < ((const keyed *)b)->key;
}

static void both_sorts_order_any_length_and_the_merge_sort_is_stable(void **state) {
    fixture *f = ((lab *)*state)->f;
    static keyed items[MOST], spare[MOST];
    static uint32_t keys[MOST], given[MOST];
    for (uint32_t count = 0; count < MOST; count += 1 + count / 2) {
        for (uint32_t i = 0; i < count; i++) {
            given[i] = keys[i] = (uint32_t)between(f, 0, (float)count / 3);
            items[i] = (keyed){keys[i], i};
        }
        zoe__sort(items, spare, count, sizeof *items, lower_key);
        zoe__sort_indices(keys, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(items[i].key, given[items[i].serial]);
            assert_int_equal(items[i].key, keys[i]);
            if (i > 0 && keys[i - 1] >= keys[i])
                assert_true(keys[i - 1] == keys[i] && items[i - 1].serial < items[i].serial);
        }
    }
}

static void check_groups(zoe_engine *engine, const uint32_t *keys, uint32_t count,
                         uint32_t key_count) {
    groups found;
    assert_ok(zoe__engine_claim(engine));
    assert_true(zoe__group_by(engine, &engine->scratch, keys, count, key_count, &found));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += keys[i] != NO_INDEX;
    assert_int_equal(found.start[0], 0);
    assert_int_equal(found.start[key_count], kept);
    for (uint32_t key = 0; key < key_count; key++) {
        assert_true(found.start[key] <= found.start[key + 1]);
        for (uint32_t at = found.start[key]; at < found.start[key + 1]; at++) {
            assert_int_equal(keys[found.order[at]], key);
            assert_true(at == found.start[key] || found.order[at - 1] < found.order[at]);
        }
    }
    zoe__engine_yield(engine);
}

static void grouping_is_complete_and_stable_on_any_number_of_threads(void **state) {
    fixture *f = ((lab *)*state)->f;
    static uint32_t keys[MOST];
    static const uint32_t counts[] = {0, 1, 100, 2047, 2048, 8191, 8192, 8193, MOST};
    static const uint32_t key_counts[] = {1, 2, 127, 128, 129, 5000, 70001};
    for (uint32_t threads = 1; threads <= 5; threads++) {
        zoe_engine *engine =
            make_crowded_engine((zoe_engine_desc){sizeof(zoe_engine_desc), .threads = threads});
        for (size_t trial = 0; trial < COUNT_OF(counts) * COUNT_OF(key_counts); trial++) {
            uint32_t count = counts[trial % COUNT_OF(counts)];
            uint32_t key_count = key_counts[trial / COUNT_OF(counts)];
            for (uint32_t i = 0; i < count; i++) {
                uint32_t key = (uint32_t)between(f, 0, 1.1F * (float)key_count);
                keys[i] = key < key_count ? key : NO_INDEX;
            }
            check_groups(engine, keys, count, key_count);
        }
        zoe_engine_destroy(engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(both_sorts_order_any_length_and_the_merge_sort_is_stable),
        LAB_TEST(grouping_is_complete_and_stable_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
