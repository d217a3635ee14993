/* A world to ask questions of, on top of the geometry tests' seeded shapes. */
#ifndef ZOE_TESTS_QUERY_STAGE_H
#define ZOE_TESTS_QUERY_STAGE_H

#include "../geometry/fixture.h"

typedef struct stage {
    fixture *f;
    zoe_world *world;
    zoe_edits *edits;
    dvec3 origin; /* Added to the position of all that is spawned. */
} stage;

/* An empty world. */
int open_stage(void **state);
int close_stage(void **state);
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, open_stage, close_stage)

/* Empties the stage again. `settings` may be NULL. */
void reset_stage(stage *s, const zoe_settings *settings);

zoe_body_desc body_at(placed_shape placed, zoe_motion motion);
zoe_body_id add_body(stage *s, zoe_body_desc desc);
zoe_body_id add_static(stage *s, placed_shape placed);
void commit(stage *s);
void advance(stage *s, int ticks);

/* Fills about 20 m around the stage's origin with static, sleeping and awake bodies of every shape,
 * motion and category, and sensors. `loose` of them are awake, and spawned after the last tick. */
void scatter(stage *s, uint32_t loose);

/* Somewhere among them. */
dvec3 any_point(stage *s);
zoe_ray any_ray(stage *s);

#endif
