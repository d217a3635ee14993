/* As in a wholly static program, on a machine without glibc's conversion modules. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "fixture.h"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
iconv_t iconv_open(const char *to, const char *from) {
    (void)to;
    (void)from;
    errno = EINVAL;
    return (iconv_t)-1; // NOLINT(performance-no-int-to-ptr)
}

static void the_system_is_blamed_and_not_the_file(void **state) {
    assert_int_equal(try_bytes(*state, "\xFF\xFE{\0}\0", 6), ZOE_ERROR_UNSUPPORTED);
    assert_non_null(strstr(zoe_scene_last_error(), "no converter for UTF-16"));
    load_text(*state, SCENE("'bodies': []"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCENE_TEST(the_system_is_blamed_and_not_the_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
