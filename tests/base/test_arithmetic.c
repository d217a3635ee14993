/* Usage: test_arithmetic [WORDS]
 * It is linked with a self-check that was compiled with some part of fast-math, and no engine may
 * then be made: the message has WORDS. With no WORDS the check is compiled as it should be. */
#include "../motion/hostile_mode.h"
#include "base/arithmetic.h"
#include "base/lanes.h"
#include "lab.h"

static const char *words;

static zoe_status make_engine(void) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.simd = LANES == 1   ? ZOE_SIMD_SCALAR
                : LANES == 4 ? ZOE_SIMD_4
                : LANES == 8 ? ZOE_SIMD_AVX2
                             : ZOE_SIMD_AVX512;
    zoe_engine *engine = NULL;
    zoe_status status = zoe_engine_create(&desc, &engine);
    zoe_engine_destroy(engine);
    return status;
}

static void an_inexact_build_is_refused_with_its_cause(void **state) {
    (void)state;
    assert_fails(make_engine(), ZOE_ERROR_UNSUPPORTED, words);
}

/* The mode stands in for a processor that always flushes. As a caller's, it is no fault. */
static void flushing_is_noticed_unless_it_can_be_turned_off(void **state) {
    (void)state;
    set_hostile_mode(true);
    bool flushes = in_hostile_mode();
    zoe_status status = make_engine();
    const char *fault = WIDE(zoe__arithmetic_fault)();
    set_hostile_mode(false);
    assert_ok(status);
    assert_null(WIDE(zoe__arithmetic_fault)());
    if (!flushes)
        skip();
    assert_true(fault && strstr(fault, "subnormal"));
}

int main(int argc, char **argv) {
    words = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest inexact[] = {
        cmocka_unit_test(an_inexact_build_is_refused_with_its_cause)};
    const struct CMUnitTest exact[] = {
        cmocka_unit_test(flushing_is_noticed_unless_it_can_be_turned_off)};
    return words ? cmocka_run_group_tests(inexact, NULL, NULL)
                 : cmocka_run_group_tests(exact, NULL, NULL);
}
