/* Getting a character out of what has moved into it.
 *
 * The shortest way out of a body that has come more than halfway through a character leads to its
 * far side. So a character that was crushed takes only those ways that cannot be such. */
#ifndef ZOE_QUERY_ESCAPE_H
#define ZOE_QUERY_ESCAPE_H

#include "query/mover.h"

/* Moves the stride's feet out of bodies with those zoe_query_motion bits. False if there is no
 * room. */
bool zoe__escape(mover *m, uint32_t motions);

#endif
