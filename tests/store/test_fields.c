/* The lists of fields, and what becomes of hashes and bytes when one grows. */
#include "stored.h"

#include "base/engine.h"
#include "store/records.h"
#include "world/edit_kinds.h"

/* A record as three releases know it. */
typedef struct gadget {
    uint64_t id;
    float size;
    double charge;
    vec3 aim;
} gadget;

static const gadget initial_gadget = {.charge = 5};
static const field gadget_fields[] = {
    FIELD(gadget, id, U64, FINITE),
    FIELD(gadget, size, FLOAT, FINITE),
    FIELD(gadget, charge, DOUBLE, RANGE(0, 9), .initial = &initial_gadget.charge),
    FIELD(gadget, aim, VEC3, FINITE),
};

static record_layout gadget_of(uint32_t release) {
    return (record_layout){"a gadget", gadget_fields, (uint16_t)(2 + release), 2, 0, 12};
}

/* The release that first had all that each of them uses is its index. */
static const gadget gadgets[] = {
    {7, 2, 5, {0, 0, 0}}, {7, 2, 0, {0, 0, 0}}, {7, 2, 5, {0, -0.0F, 0}}};

static void a_later_field_counts_in_a_hash_only_while_it_is_in_use(void **state) {
    (void)state;
    const record_layout newest = gadget_of(2);
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t release = 0; release < 3; release++) {
            const record_layout table = gadget_of(release);
            assert_int_equal(hash_record(&table, &gadgets[i], 1) ==
                                 hash_record(&newest, &gadgets[i], 1),
                             release >= i);
        }
    }
}

static void any_release_reads_a_record_that_uses_only_what_it_knows(void **state) {
    const playground *p = *state;
    const record_layout newest = gadget_of(2);
    const size_t sizes[] = {2 + 12, 2 + 20, 2 + 32};
    for (uint32_t i = 0; i < 3; i++) {
        writer out = {.pool = p->engine->pool};
        zoe__put_record(&out, &newest, &gadgets[i]);
        assert_int_equal(out.size, sizes[i]);
        for (uint32_t release = 0; release < 3; release++) {
            const record_layout table = gadget_of(release);
            reader in = {.at = out.data, .left = out.size};
            gadget read = {1, 1, 1, {1, 1, 1}};
            zoe_difference found;
            assert_int_equal(zoe__get_record(&in, &table, &read),
                             release >= i ? ZOE_OK : ZOE_ERROR_VERSION);
            assert_true(release < i || !zoe__fields_differ(&table, &read, &gadgets[i], &found));
        }
        zoe__block_release(out.data);
    }
}

static void a_record_of_format_1_takes_the_later_defaults(void **state) {
    (void)state;
    const record_layout newest = gadget_of(2);
    reader in = {.at = (const char *)&gadgets[1], .left = 12, .format_1 = true};
    gadget read = {1, 1, 1, {1, 1, 1}};
    MUST(zoe__get_record(&in, &newest, &read));
    assert_true(read.id == 7 && read.charge == 5 && v3_is_zero(read.aim) && in.left == 0);
}

static void a_record_must_hold_its_first_fields_and_end_between_two(void **state) {
    (void)state;
    const record_layout newest = gadget_of(2);
    for (char length = 0; length <= 32; length++) {
        const char bytes[2 + 32] = {length};
        gadget read;
        assert_int_equal(zoe__get_record(&(reader){.at = bytes, .left = 34}, &newest, &read),
                         length == 12 || length == 20 || length == 32 ? ZOE_OK
                                                                      : ZOE_ERROR_ARGUMENT);
    }
}

/* No byte is in two fields, and the first fields fill their run, which no later one enters. */
static void check_layout(const record_layout *table) {
    bool used[1024] = {0};
    size_t first_size = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        const field *f = &table->fields[i];
        for (size_t at = f->offset; at < (size_t)f->offset + f->size; at++) {
            assert_false(used[at]);
            used[at] = true;
            assert_int_equal(at - table->first_offset < table->first_size, i < table->first_count);
        }
        first_size += i < table->first_count ? f->size : 0;
    }
    assert_int_equal(first_size, table->first_size);
}

static size_t size_of_fields(const record_layout *table) {
    size_t size = 0;
    check_layout(table);
    for (uint32_t i = 0; i < table->count; i++)
        size += table->fields[i].size;
    return size;
}

/* The lists of a body and its properties make their structs. The others must be kept in step. */
static void every_member_that_is_state_is_listed_once(void **state) {
    (void)state;
    const record_layout *const others[] = {&zoe__body_layout, &zoe__overlap_layout,
                                           &zoe__shape_layout, &zoe__part_layout};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        check_layout(others[i]);
    for (uint32_t number = 0; number < EDIT_KINDS; number++) {
        const edit_class *kind = zoe__edit_class(number);
        for (uint32_t i = 0; kind && i < VALUE_RECORDS && kind->records[i].table; i++)
            check_layout(kind->records[i].table);
    }
    assert_int_equal(size_of_fields(&zoe__contact_layout) +
                         MANIFOLD_POINTS * size_of_fields(&zoe__point_layout) +
                         size_of_fields(&zoe__manifold_cache_layout),
                     sizeof(contact));
    assert_int_equal(size_of_fields(&zoe__particle_contact_layout),
                     offsetof(particle_contact, index));
    assert_int_equal(size_of_fields(&zoe__joint_layout), offsetof(whole_joint, reserved));
    assert_int_equal(size_of_fields(&zoe__joint_state_layout), sizeof(joint_state));
    assert_int_equal(size_of_fields(&zoe__mark_layout), sizeof(stream_mark));
    /* These two have reserved words, and the settings their struct_size. */
    assert_int_equal(size_of_fields(&zoe__event_layout), sizeof(zoe_event) - 4);
    assert_int_equal(size_of_fields(&zoe__settings_layout), sizeof(zoe_settings) - 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_field_counts_in_a_hash_only_while_it_is_in_use),
        playground_test(any_release_reads_a_record_that_uses_only_what_it_knows),
        cmocka_unit_test(a_record_of_format_1_takes_the_later_defaults),
        cmocka_unit_test(a_record_must_hold_its_first_fields_and_end_between_two),
        cmocka_unit_test(every_member_that_is_state_is_listed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
