/* Splice: makes the draft of now the next world. The dirty bodies and joints are as a run of them
 * left them, and all else is as the tick left it then. The trees and the contacts of that world are
 * shared, so the next tick tells what is the same by pointers. */
#ifndef ZOE_TICK_AGAIN_SPLICE_H
#define ZOE_TICK_AGAIN_SPLICE_H

#include "tick/again/timelines.h"

/* `ran` may be NULL if nothing is dirty. Running out of memory marks the scratch as failed. */
void zoe__splice(const timelines *of, const dirty_ids *dirty, const zoe_world *ran);

/* The part of it that gives the draft its events, and the ranges of its retakes. */
void zoe__splice_news(const timelines *of, const dirty_ids *dirty, const zoe_world *ran);

#endif
