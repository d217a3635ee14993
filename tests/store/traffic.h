/* Small vehicles among a playground's furniture, and the edits that drive them. */
#ifndef ZOE_TESTS_TRAFFIC_H
#define ZOE_TESTS_TRAFFIC_H

#include "playground.h"

/* Their ids count from the first. */
enum {
    FIRST_BUGGY = 500
};

/* One of any size and setting, with so many wheels. */
zoe_status give_wheels(playground *p, zoe_body_id id, uint32_t count);

/* In rows of eight, the first of which heads for the furniture. */
void add_buggies(playground *p, uint32_t count);

/* One edit of one of those: mostly its input. */
zoe_status stir_traffic(playground *p, uint32_t count);

#endif
