/* Edits for a playground that use what most bodies do without: groups, caps, a given centre of mass
 * and inertia, one-way sides, starting asleep, blasts, thresholds and fluids. */
#ifndef ZOE_TESTS_SPECIALS_H
#define ZOE_TESTS_SPECIALS_H

#include "playground.h"

enum {
    SPECIAL_EDITS = 12
};

/* Writes one edit, number `kind` of SPECIAL_EDITS, with random values, on or beside some body. */
zoe_status write_special_edit(playground *p, uint32_t kind);
/* Up to `most` of random kinds. */
void write_special_edits(playground *p, uint32_t most);

#endif
