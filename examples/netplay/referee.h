/* The desync check. Peers trade a digest of each confirmed tick, and at the first that differs they
 * trade that tick's worlds, to say where. */
#ifndef NETPLAY_REFEREE_H
#define NETPLAY_REFEREE_H

#include "messages.h"
#include "session.h"

/* Each is the latest tick of its kind. The history must reach back to `agreed`. */
typedef struct referee {
    uint64_t told, heard, agreed;
    digest theirs[RING];
} referee;

void referee_hear(referee *r, digest theirs);
/* Sends the digests that are due, and compares all that it can. False: the tick after `agreed`
 * differs. */
bool referee_judge(referee *r, const session *s, channel *c);
/* Prints what differs in that tick. The peer must be doing the same. */
void referee_explain(const referee *r, const session *s, channel *c, const level *l,
                     const char *name);

#endif
