#include "base/invariant.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_ASSERTS
void zoe__invariant_failed(const char *invariant, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: a bug in Zoetrope: %s does not hold\n", file, line, invariant);
    abort();
}
#endif
