/* Six-axis joints, gears, drives and friction are values like the rest of a world: every way to the
 * next tick of a town that has them gives the same bits. */
#include "stored.h"
#include "town.h"

/* As a delta on `base`, or whole if that is NULL. */
static zoe_world *sent(const playground *p, const zoe_world *world, const zoe_world *base) {
    const zoe_save_desc save = {sizeof save, .base = base};
    const zoe_load_desc load = {sizeof load, .base = base};
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    MUST(zoe_world_save(p->engine, world, &save, &bytes));
    MUST(zoe_world_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &load, &loaded,
                        NULL));
    zoe_bytes_destroy(bytes);
    return loaded;
}

static zoe_edits *sent_edits(const playground *p) {
    zoe_bytes *bytes = NULL;
    zoe_edits *loaded = NULL;
    MUST(zoe_edits_create(p->engine, NULL, 0, &loaded));
    MUST(zoe_edits_save(p->engine, p->edits, NULL, &bytes));
    MUST(zoe_edits_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, loaded));
    zoe_bytes_destroy(bytes);
    return loaded;
}

static void tick_every_way(playground *p) {
    zoe_world *before = zoe_world_retain(p->world);
    zoe_world *copy = sent(p, before, NULL);
    zoe_edits *edits = sent_edits(p);
    run_ticks(p, 1);
    zoe_world *after[4] = {NULL};
    MUST(zoe_tick_many(p->engine, (const zoe_world *[]){before, copy},
                       (const zoe_edits *[]){NULL, edits}, 2, after));
    MUST(zoe_tick_again(p->engine, before, edits, &(zoe_past_tick){before, NULL, after[0]},
                        &after[2]));
    after[3] = sent(p, p->world, copy);
    for (size_t i = 0; i < 4; i++) {
        if (i > 0)
            must_match(p->world, after[i]);
        zoe_world_release(after[i]);
    }
    zoe_edits_destroy(edits);
    zoe_world_release(copy);
    zoe_world_release(before);
}

static void saving_sending_and_ticking_again_or_together_change_nothing(void **state) {
    (void)state;
    const char *wanted = getenv("ZOE_TEST_WORLDS");
    for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : 3); seed++) {
        ledger book = {0};
        playground p = open_playground(&book, seed);
        p.machines = true;
        build_town(&p, 1 + seed % 3 * 2);
        for (uint32_t tick = 0; tick < 100; tick++) {
            if (tick > 50) {
                stir_town(&p, 1);
                MUST(write_machine_edit(&p, tick % MACHINE_EDITS));
            }
            tick_every_way(&p);
        }
        close_playground(&p);
        assert_int_equal(book.held, 0);
    }
}

static void an_edit_shows_by_name_and_undoing_it_gives_the_old_hash(void **state) {
    playground *p = *state;
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.type = ZOE_JOINT_SIX_AXIS;
    desc.id = 5;
    desc.a = 0;
    desc.b = 4;
    MUST(zoe_add_joint(p->edits, &desc, NULL));
    MUST(zoe_set_joint_friction(p->edits, 5, 0));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    zoe_world *before = zoe_world_retain(p->world);
    MUST(zoe_set_joint_axis(p->edits, 5, ZOE_AXIS_SPIN_Y, (zoe_joint_axis){.high = 1}));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    zoe_difference found;
    size_t count = 0;
    MUST(zoe_world_diff(before, p->world, &found, 1, &count));
    assert_true(count == 1 && zoe_world_hash(before) != zoe_world_hash(p->world));
    assert_string_equal(found.field, "axes[4].high");
    MUST(zoe_world_changed_joints(p->world, before, NULL, 0, &count));
    assert_int_equal(count, 1);
    MUST(zoe_set_joint_axis(p->edits, 5, ZOE_AXIS_SPIN_Y, (zoe_joint_axis)ZOE_AXIS_LOCKED));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    must_match(before, p->world);
    zoe_world_release(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_sending_and_ticking_again_or_together_change_nothing),
        playground_test(an_edit_shows_by_name_and_undoing_it_gives_the_old_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
