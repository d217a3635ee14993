/* How a decimal number is read depends on the thread's rounding mode and on its locale. A load sets
 * both to the defaults, and gives the host program its own back afterwards. */
#ifndef ZOE_SCENE_NUMBER_MODE_H
#define ZOE_SCENE_NUMBER_MODE_H

#include <fenv.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "scene/refuse.h"

typedef struct number_mode {
    fenv_t rounding;
#ifdef _WIN32
    unsigned sse_mode; /* The fesetenv of MinGW leaves it out. */
    int sharing;       /* As _configthreadlocale gives it. */
    char *locale;
#else
    locale_t locale;
#endif
} number_mode;

zoe_status zoe__scene_set_plain_numbers(number_mode *callers);
void zoe__scene_restore_numbers(const number_mode *callers);

#endif
