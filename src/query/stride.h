/* The level and the upright parts of a character's move. They are made one after the other, so a
 * steep slope can never turn a run into a climb. Each works on a value, so that a step can be tried
 * and thrown away. */
#ifndef ZOE_QUERY_STRIDE_H
#define ZOE_QUERY_STRIDE_H

#include "query/capsule.h"

enum {
    MOST_SLIDES = 6 /* In one part of one move. */
};

/* A normal with less than this along `up` is that of a ceiling. */
#define CEILING_UP (-0.7F)

typedef struct stride {
    dvec3 feet;
    obstacle ground;
    uint32_t flags; /* zoe_character_flag bits. */
    uint32_t wall_count;
    obstacle walls[MOST_SLIDES]; /* That turned it aside. Their normals are made level. */
    uint32_t met_count;
    obstacle met[2 * MOST_SLIDES]; /* All that its level and its upright part ran into. */
} stride;

/* Goes by the level vector `travel`, along walls and up gentle slopes, starting on the slope with
 * the normal `slope`. It replaces the walls. */
void zoe__slide_level(const capsule *c, vec3 travel, vec3 slope, stride *s);

/* The same from the ground with the normal `stood_on`, up steps and down to the ground again. */
void zoe__walk(const capsule *c, const zoe_character_desc *desc, vec3 travel, vec3 stood_on,
               stride *s);

/* Goes up by `rise`, or down if that is negative, along steep surfaces and onto any ground. */
void zoe__slide_upright(const capsule *c, const zoe_character_desc *desc, float rise, stride *s);

/* The part of a level vector that none of the stride's walls stops. */
vec3 zoe__along_walls(const stride *s, vec3 v);

#endif
