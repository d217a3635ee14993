/* What a body went through in taking a tick again. */
#ifndef ZOE_TICK_RETAKE_RETAKEN_H
#define ZOE_TICK_RETAKE_RETAKEN_H

#include "tick/step/hit.h"

typedef struct retaken_body {
    const zoe_pose *path; /* At the start, and after each inner tick. */
    uint32_t inner_ticks;
    /* As its last inner tick left them. Each pair that touched in any of them is here as touching,
     * with the impulse of the whole tick. */
    const contact *contacts;
    const hit *hits; /* By contact, on the first of each pair. */
    const particle_contact *particle_contacts;
    uint32_t contact_count, particle_contact_count;
    float gained; /* The most speed that any take before this one gave it. */
    bool restless;
    bool strayed;      /* It left the path along which its first pairs were found... */
    quad_bounds reach; /* ...and then it was within these, about where it began. */
    quad_bounds range; /* The same for all that it swept, in this take and those before. */
} retaken_body;

#endif
