/* The forces that a character puts on the bodies that it walks into and stands on.
 *
 * A force has no mass behind it: it goes on for the whole tick, however fast the body flees. So
 * each is cut to what cannot make the body much faster than the character. */
#ifndef ZOE_QUERY_PUSHES_H
#define ZOE_QUERY_PUSHES_H

#include "query/mover.h"

/* After the move. A failure may leave some of them written. */
zoe_status zoe__write_pushes(const mover *m, zoe_edits *edits);

#endif
