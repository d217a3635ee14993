/* A world of many small islands that are near enough to meet, and edits that make them: the
 * playground's furniture again and again on one ground, with chains, movers and sensors between. */
#ifndef ZOE_TESTS_TOWN_H
#define ZOE_TESTS_TOWN_H

#include "playground.h"

/* From 0 to `choices` - 1. */
uint32_t choose_one(playground *p, uint32_t choices);

/* Any but the first, and where it is. */
zoe_body_id any_body(playground *p, zoe_position *where);

/* Of 1 to 9 yards, in an empty playground. Some bodies are left to be spawned by the next tick. */
void build_town(playground *p, uint32_t yards);

/* Makes the playground's level shapes, and spawns each surface among them, from z = -9 on and 8 m
 * apart along x, with things that slide and fall on it. */
void build_outskirts(playground *p);

/* Writes up to `most` edits for the playground's world. */
void stir_town(playground *p, uint32_t most);

#endif
