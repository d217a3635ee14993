/* Valid shapes, bodies, joints and edits with values from all over their ranges, through the public
 * API. Bytes choose them, and zeros choose ordinary ones. */
#ifndef ZOE_TESTS_EXTREMES_H
#define ZOE_TESTS_EXTREMES_H

#include "../store/playground.h"

enum {
    EXTREME_SHAPES = 6,
    EXTREME_BODIES = 10, /* Ids of bodies and of joints are below this. */
    PLAIN_BYTES = 1024,  /* Any after these choose what spice_extreme writes; or soften_extreme, if
                            there are 8n + 4. */
    SPARE_CATEGORY = 8   /* No body has it or collides with it. */
};

typedef struct extremes {
    const uint8_t *bytes;
    size_t left;
    zoe_shape *shapes[EXTREME_SHAPES]; /* Their owner releases them. */
    zoe_position middle;               /* Of most of the bodies. */
    float size;                        /* Of most of the shapes. */
    bool machines; /* With 4n + 2 bytes: six-axis joints, gears, drives and friction.
                    */
} extremes;

uint32_t choose(extremes *x, uint32_t choices);

/* With an odd number of bytes, the shapes also get materials, holes and scales. */
extremes open_extremes(zoe_engine *engine, const uint8_t *bytes, size_t size);
zoe_settings extreme_settings(extremes *x);

/* These write nothing where the library refuses a value. */
void spawn_extreme(extremes *x, zoe_edits *edits, zoe_body_id id);
/* Enough balls, with ids from `first`, for the spatial hash to be used. */
void spawn_crowd(extremes *x, zoe_engine *engine, zoe_edits *edits, zoe_body_id first);
void join_extreme(extremes *x, zoe_edits *edits, zoe_joint_id id);
void edit_extreme(extremes *x, zoe_edits *edits);
/* An edit of what most bodies do without, such as caps, a given inertia or being a fluid. */
void spice_extreme(extremes *x, zoe_edits *edits);

/* The same for soft bodies: it spawns one, or edits some vertices. */
void soften_extreme(extremes *x, zoe_engine *engine, zoe_edits *edits);

/* Ticks the world that the bytes choose, and ends the program if a promise is broken. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
