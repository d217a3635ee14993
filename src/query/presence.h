/* A character's body in the world.
 *
 * It is an ordinary dynamic capsule that has no weight or friction and cannot turn, so the tick
 * knows nothing of characters. Each move puts it where the character is, with the character's
 * velocity. Whatever else it has after the tick was done to it by others, and the next move takes
 * that on. It is never driven into anything: the character pushes by the forces of pushes.h. */
#ifndef ZOE_QUERY_PRESENCE_H
#define ZOE_QUERY_PRESENCE_H

#include "query/mover.h"

/* Writes the spawn, and notes the body in `self`. It needs no scope. */
zoe_status zoe__spawn_presence(mover *m, zoe_body_id id, zoe_edits *edits);

/* Sets `body`. Refuses one that is not a character's. */
zoe_status zoe__find_presence(mover *m);

/* Before the move, from the body's contacts. */
knock zoe__find_knock(const mover *m, const contact_list *contacts);

/* What the body is to do in the next tick. */
typedef struct drive {
    vec3 velocity;
    vec3 brace;   /* A force against what leans on it. */
    vec3 outcome; /* Its velocity after the tick, if it meets nothing. */
    bool rests;   /* It is left alone, so that it can sleep. */
} drive;

/* After the move. */
drive zoe__plan_drive(const mover *m);

/* A failure may leave some of the edits written. */
zoe_status zoe__write_drive(const mover *m, const drive *planned, zoe_edits *edits);

#endif
