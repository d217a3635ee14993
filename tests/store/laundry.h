/* Small soft bodies among a playground's furniture, and the edits that stir them. */
#ifndef ZOE_TESTS_LAUNDRY_H
#define ZOE_TESTS_LAUNDRY_H

#include "playground.h"

/* Their ids count from the first. */
enum {
    FIRST_SOFT = 700
};

/* Of every kind in turn, in heaps of two. The first heap falls on the furniture. */
void add_laundry(playground *p, uint32_t count);

/* One edit of one of those, or of some of its vertices. */
zoe_status stir_laundry(playground *p, uint32_t count);

#endif
