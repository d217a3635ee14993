/* The examples stop at the first call that fails. A game could go on: the call changed nothing. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <zoetrope/zoetrope.h>

static inline void check(zoe_status status) {
    if (status != ZOE_OK) {
        fprintf(stderr, "%s\n", zoe_last_error());
        exit(EXIT_FAILURE);
    }
}

#endif
