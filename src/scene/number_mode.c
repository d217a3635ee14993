#include "scene/number_mode.h"

#include <stdlib.h>
#include <string.h>

#if defined(__MINGW32__) && defined(__SSE__)
#include <xmmintrin.h>
#define DEFAULT_SSE_MODE _MM_MASK_MASK
#endif

#ifdef _WIN32

/* The old msvcrt.dll has no locale for a thread, and there the host's must be left alone. jansson
 * copes with its decimal mark. */
static bool set_locale(number_mode *callers) {
    callers->locale = strdup(setlocale(LC_NUMERIC, NULL));
    if (!callers->locale)
        return false;
    callers->sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (_configthreadlocale(0) == _ENABLE_PER_THREAD_LOCALE)
        (void)setlocale(LC_NUMERIC, "C");
    return true;
}

static void restore_locale(const number_mode *callers) {
    if (_configthreadlocale(0) == _ENABLE_PER_THREAD_LOCALE) {
        (void)setlocale(LC_NUMERIC, callers->locale);
        (void)_configthreadlocale(callers->sharing);
    }
    free(callers->locale);
}

#else

static bool set_locale(number_mode *callers) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain)
        callers->locale = uselocale(plain);
    return plain;
}

static void restore_locale(const number_mode *callers) {
    freelocale(uselocale(callers->locale));
}

#endif

zoe_status zoe__scene_set_plain_numbers(number_mode *callers) {
    if (!set_locale(callers))
        return REFUSE_MEMORY();
    fegetenv(&callers->rounding);
#ifdef DEFAULT_SSE_MODE
    callers->sse_mode = _mm_getcsr();
    _mm_setcsr(DEFAULT_SSE_MODE);
#endif
    fesetenv(FE_DFL_ENV);
    return ZOE_OK;
}

void zoe__scene_restore_numbers(const number_mode *callers) {
    fesetenv(&callers->rounding);
#ifdef DEFAULT_SSE_MODE
    _mm_setcsr(callers->sse_mode);
#endif
    restore_locale(callers);
}
