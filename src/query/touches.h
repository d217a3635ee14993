/* What a character's move touched. */
#ifndef ZOE_QUERY_TOUCHES_H
#define ZOE_QUERY_TOUCHES_H

#include "query/contact_list.h"
#include "query/stride.h"

enum {
    MOST_ESCAPES = 8, /* In one attempt to get out of overlaps. */
    /* A ride, two such attempts, a stride, and its ground. */
    MOST_TOUCHES = 2 + 2 * (2 * MOST_ESCAPES + 1) + 2 * MOST_SLIDES + 1
};

typedef struct touch_log {
    uint32_t count;
    zoe_touch items[MOST_TOUCHES]; /* By body id and kind, with the latest of each. */
} touch_log;

/* An obstacle without a body is passed over. */
void zoe__note_touch(touch_log *log, zoe_touch_kind kind, const obstacle *met);

/* The same, with the kind that its normal gives. */
static inline void note_obstacle(touch_log *log, const capsule *c, const obstacle *met) {
    bool overhead = v3_dot(met->normal, c->up) < CEILING_UP;
    zoe_touch_kind steep = overhead ? ZOE_TOUCH_CEILING : ZOE_TOUCH_WALL;
    zoe__note_touch(log, is_gentle(c, met->normal) ? ZOE_TOUCH_GROUND : steep, met);
}

void zoe__note_stride(touch_log *log, const capsule *c, const stride *s);

/* Merges the log with the contacts of the character's body. Returns the total. */
size_t zoe__list_touches(const touch_log *log, const zoe_world *world, const contact_list *blows,
                         zoe_touch *touches, size_t capacity);

#endif
