#include "specials.h"
#include "stored.h"

/* Applies the edits, and checks that they make this difference among others. */
static void expect(playground *p, zoe_subject subject, uint64_t id, const char *line) {
    zoe_world *after = NULL;
    MUST(zoe_apply(p->engine, p->world, p->edits, &after));
    zoe_edits_clear(p->edits);
    zoe_difference found[32];
    size_t count = 0;
    MUST(zoe_world_diff(p->world, after, found, 32, &count));
    char text[160] = "";
    for (size_t i = 0; i < count && i < 32; i++)
        if (found[i].subject == subject && found[i].id == id)
            (void)snprintf(text, sizeof text, "%.63s %.31s %.31s", found[i].field, found[i].a,
                           found[i].b);
    assert_string_equal(text, line);
    zoe_world_release(after);
}

static void a_diff_names_the_field_and_both_values(void **state) {
    playground *p = *state;
    MUST(zoe_set_position(p->edits, 11, (zoe_position){-2, 0.4, -2.5}));
    expect(p, ZOE_SUBJECT_BODY, 11, "position.z -2 -2.5");
    MUST(zoe_set_property(p->edits, 4, ZOE_PROPERTY_DRAG, 0.1F));
    expect(p, ZOE_SUBJECT_BODY, 4, "drag 0 0.100000001");
    MUST(zoe_despawn(p->edits, 2));
    expect(p, ZOE_SUBJECT_BODY, 2, "exists yes no");
    MUST(zoe_despawn(p->edits, 4));
    expect(p, ZOE_SUBJECT_SENSOR, 5, "overlaps[4] yes no");
    spawn(p, toy_at(p, BALL, 0, 9, 0));
    expect(p, ZOE_SUBJECT_STREAM, 0, "counter 1 2");
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.wind.x = 3;
    MUST(zoe_set_settings(p->edits, &settings));
    expect(p, ZOE_SUBJECT_SETTINGS, ZOE_NO_ID, "wind.x 0 3");
    MUST(zoe_wake(p->edits, 1));
    expect(p, ZOE_SUBJECT_BODY, 3, "asleep yes no");
}

static void a_diff_reaches_the_joints(void **state) {
    playground *p = *state;
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.id = desc.a = 1;
    desc.b = 2;
    MUST(zoe_add_joint(p->edits, &desc, NULL));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    MUST(zoe_set_joint_motor(p->edits, 1, (zoe_motor){.speed = 2}));
    expect(p, ZOE_SUBJECT_JOINT, 1, "motor.speed 0 2");
    MUST(zoe_despawn(p->edits, 2));
    expect(p, ZOE_SUBJECT_JOINT, 1, "exists yes no");
}

static void a_diff_reaches_the_contacts(void **state) {
    playground *p = *state;
    MUST(zoe_wake(p->edits, 1));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    MUST(zoe_despawn(p->edits, 3));
    expect(p, ZOE_SUBJECT_BODY, 2, "contacts 1 0");
}

static void worlds_differ_exactly_when_their_hashes_do(void **state) {
    playground *p = *state;
    int equal = 0;
    for (uint32_t round = 0; round < 22 * ANY_EDITS; round++) {
        zoe_world *before = zoe_world_retain(p->world);
        MUST(round < 20 * ANY_EDITS ? write_edit(p, round % ANY_EDITS)
                                    : write_special_edit(p, round % SPECIAL_EDITS));
        MUST(zoe_commit(p->engine, &p->world, p->edits));
        size_t count = 0;
        MUST(zoe_world_diff(before, p->world, NULL, 0, &count));
        assert_int_equal(count == 0, zoe_world_hash(before) == zoe_world_hash(p->world));
        equal += count == 0;
        run_ticks(p, 1);
        zoe_difference first;
        MUST(zoe_world_diff(before, p->world, &first, 1, &count));
        assert_int_equal(first.subject, ZOE_SUBJECT_TICK);
        zoe_world_release(before);
    }
    assert_in_range(equal, 20, 15 * ANY_EDITS);
}

static void snapshots_are_compared_without_their_shapes(void **state) {
    playground *p = *state;
    const uint64_t part = zoe_shape_hash(p->toys[CRATE]);
    const zoe_save_desc ways[] = {ZOE_SAVE_DESC_INIT,
                                  {sizeof *ways, .omit_all = 1},
                                  {sizeof *ways, .omit_count = 1, .omit = &part}};
    zoe_world *before = zoe_world_retain(p->world);
    blob first = save_blob(p, &ways[1]);
    MUST(zoe_set_shape(p->edits, 3, p->toys[ROCK]));
    run_ticks(p, 1);
    zoe_difference wanted[32];
    size_t count = 0;
    MUST(zoe_world_diff(before, p->world, wanted, 32, &count));
    assert_in_range(count, 4, 32);
    for (uint32_t way = 0; way < 3; way++) {
        blob second = save_blob(p, &ways[way]);
        zoe_difference found[32];
        size_t found_count = 0;
        zoe_load_info info = ZOE_LOAD_INFO_INIT;
        MUST(zoe_snapshot_diff(p->engine, first.data, first.size, second.data, second.size, found,
                               32, &found_count, NULL, &info));
        assert_int_equal(found_count, count);
        assert_memory_equal(found, wanted, count * sizeof *found);
        assert_int_equal(info.physics_revision, zoe_physics_revision());
        free(second.data);
    }
    blob delta = save_blob(p, &(zoe_save_desc){sizeof *ways, .base = before});
    assert_refused(zoe_snapshot_diff(p->engine, first.data, first.size, delta.data, delta.size,
                                     NULL, 0, &count, NULL, NULL),
                   ZOE_ERROR_FORMAT, "the second: not a snapshot: it is a delta");
    zoe_world_release(before);
    free(first.data);
    free(delta.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_diff_names_the_field_and_both_values),
        playground_test(a_diff_reaches_the_contacts),
        playground_test(a_diff_reaches_the_joints),
        playground_test(worlds_differ_exactly_when_their_hashes_do),
        playground_test(snapshots_are_compared_without_their_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
