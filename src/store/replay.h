/* An open replay. Opening checks every chunk, makes the shapes and notes where the steps are; edits
 * and keyframes are decoded only when they are played. */
#ifndef ZOE_STORE_REPLAY_H
#define ZOE_STORE_REPLAY_H

#include "store/steps.h"

#include <zoetrope/replay.h>

/* One recorded world. Frame 0 is the first, and has a keyframe but no step. */
typedef struct frame {
    outcome recorded;
    reader edits;    /* Of the step that led here. */
    reader keyframe; /* `at` is NULL if there is none. */
} frame;

/* How far playing has got. A step or a seek moves a copy, so a failure leaves this as it was. */
typedef struct playhead {
    size_t frame;
    zoe_world *world;
    bool astray;         /* The world is not the recorded one. */
    size_t missed_frame; /* The earliest that missed its hash, or 0. */
    uint64_t missed_hash;
} playhead;

/* A pool block. */
struct zoe_replay {
    void *data; /* A pool block, which the frames point into. */
    file_header header;
    bool exact; /* It has this library's physics revision. */
    bool cut_off;
    catalog shapes;
    frame *frames; /* A pool block. */
    size_t frame_count, keyframe_count;
    zoe_edits *edits;
    playhead now;
};

/* Loads a frame's keyframe. */
zoe_status zoe__load_keyframe(const zoe_replay *replay, size_t index, zoe_world **world);

/* A replay holds all its shapes, so here a missing one is damage. */
zoe_status zoe__blame_replay(zoe_status status);

#endif
