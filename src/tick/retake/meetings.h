/* What a body touches in its inner ticks. Events come once a tick, and a ball may have struck and
 * left by the end of it. */
#ifndef ZOE_TICK_RETAKE_MEETINGS_H
#define ZOE_TICK_RETAKE_MEETINGS_H

#include "tick/retake/retaken.h"

/* The first of a list, by partner; NULL for none. */
typedef struct meeting meeting;

/* Room for them, which workers share. It starts as zeros. */
typedef struct meeting_stock {
    meeting *items;
    uint32_t room;
    atomic_uint used;
} meeting_stock;

/* Makes sure of enough for all of a step's contacts. False if memory ran out. */
bool zoe__stock_meetings(arena *scratch, const contact_set *set, meeting_stock *stock);

/* Adds what the moved body at `index` touched in a step. */
void zoe__note_meetings(meeting_stock *stock, const contact_set *set, const body *moved,
                        uint32_t index, meeting **meetings);

/* Sets the contacts and hits of `out`, from those that `last` points at and all its meetings.
 * Running out of memory only marks `scratch` as failed. */
void zoe__sum_meetings(arena *scratch, const body *last, const meeting *meetings,
                       retaken_body *out);

#endif
