/* The resting bodies whose overlap with a crowded sensor may have changed since the tick before.
 *
 * That tick left a note of the sensor, and the tree of what was resting. A body whose record is in
 * that tree has not changed, so if it is deep inside the sensor both then and now, or far from it,
 * it raises no event. The notes are not state: without one, every body is looked at. */
#ifndef ZOE_TICK_PUBLISH_CROWD_CHANGES_H
#define ZOE_TICK_PUBLISH_CROWD_CHANGES_H

#include "tick/common/id_list.h"
#include "tick/publish/crossings.h"

/* Lists each such body once, in scratch. False if it cannot tell which they are. */
bool zoe__find_crowd_changes(const draft *d, const passage *sensor, leaf_list *changes);

/* Leaves the notes for the next tick, before anything comes to rest in this one. */
void zoe__note_crowded_sensors(draft *d, const tick_outcome *outcome, const uint32_t *sensors,
                               uint32_t count);

/* Gives a world those of one that it is the same as, but for some bodies. False
 * if memory ran out. */
bool zoe__inherit_sensor_notes(const zoe_world *from, id_list changed, zoe_world *world);

#endif
