/* Publish: makes the draft the next world. It gives it the new bodies, contacts and joints, reports
 * events, updates what sensors overlap, removes lost bodies and broken joints, and lays to rest
 * what is static or falls asleep. It cuts the impulses that a loss, a break or a blow-up leaves
 * unopposed. Of the draft it reads the world before, what rests, the overlaps, and `any_fresh`.
 */
#ifndef ZOE_TICK_PUBLISH_PUBLISH_H
#define ZOE_TICK_PUBLISH_PUBLISH_H

#include "tick/finish/move_bodies.h"

typedef struct step_outcome {
    const step_laws *laws;
    const moved_bodies *moved; /* They are already the draft's own array, and are finished there. */
    const contact_set *contacts;
    const joint_links *joints;
    const solution *solved;
    const island_set *islands;
    const pair_list *sensor_pairs;
} step_outcome;

zoe_status zoe__publish(const workspace *work, const step_outcome *outcome, draft *d);

#endif
