/* Publish: makes the draft the next world. It gives it the new bodies, contacts and joints, reports
 * events, updates what sensors overlap, removes lost bodies and broken joints, and lays to rest
 * what is static or falls asleep. It cuts the impulses that a loss, a break or a blow-up leaves
 * unopposed. Of the draft it reads the world before, what rests, the overlaps, and `any_fresh`.
 */
#ifndef ZOE_TICK_PUBLISH_PUBLISH_H
#define ZOE_TICK_PUBLISH_PUBLISH_H

#include "tick/retake/retake.h"

typedef struct tick_outcome {
    const step_laws *laws;
    const body_set *old;
    const bounds_set *bounds;
    const step_outcome *step; /* Its bodies become the draft's own array, and are finished there. */
    const retakes *again;
} tick_outcome;

zoe_status zoe__publish(const workspace *work, const tick_outcome *outcome, draft *d);

#endif
