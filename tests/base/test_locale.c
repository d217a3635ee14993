/* Usage: test_locale LOCALE
 * The host program has set LOCALE, whose numbers have a comma. */
#include "lab.h"

#include <locale.h>
#include <stdio.h>

static void assert_host_has_its_comma(void) {
    char text[8];
    (void)snprintf(text, sizeof text, "%g", 1.5);
    assert_string_equal(text, "1,5");
}

static void a_message_has_points(void **state) {
    lab *l = *state;
    zoe_shape *shape = NULL;
    assert_refused(zoe_shape_create_sphere(l->f->engine, -1.5F, &shape), ", got -1.5");
    zoe_world *world = NULL;
    assert_fails(zoe_world_load_file(l->f->engine, "1,5", NULL, &world, NULL), ZOE_ERROR_IO, "1,5");
    assert_host_has_its_comma();
}

static void a_difference_has_points(void **state) {
    lab *l = *state;
    zoe_body_id ball = put(l, body_at(l->ball, 1.5, 0, 0));
    commit(l);
    zoe_world *before = zoe_world_retain(l->world);
    assert_ok(zoe_set_position(l->edits, ball, (zoe_position){2.25, 0, 0}));
    commit(l);
    zoe_difference found;
    size_t count = 0;
    assert_ok(zoe_world_diff(before, l->world, &found, 1, &count));
    zoe_world_release(before);
    assert_string_equal(found.a, "1.5");
    assert_string_equal(found.b, "2.25");
    assert_host_has_its_comma();
}

int main(int argc, char **argv) {
    if (argc != 2 || !setlocale(LC_NUMERIC, argv[1]))
        return 2;
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_message_has_points),
        LAB_TEST(a_difference_has_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
