/* Worlds and edits for the tests of saving and replaying, through the public API alone. It needs no
 * test library, so the programs that make and check the pinned replays use it too. */
#ifndef ZOE_TESTS_PLAYGROUND_H
#define ZOE_TESTS_PLAYGROUND_H

#include <stdatomic.h>
#include <zoetrope/zoetrope.h>

/* Ends the program, with the library's message, unless the call succeeds. */
#define MUST(call) must((call), #call, __FILE__, __LINE__)
void must(zoe_status status, const char *call, const char *file, int line);

/* An allocator that counts, hands out garbage, and can refuse one request. */
typedef struct ledger {
    atomic_size_t calls, held;
    size_t refused_call; /* Counting from 1; 0: none. */
} ledger;

/* An engine on that allocator, or on the default one if `book` is NULL. */
zoe_status open_engine(ledger *book, uint32_t threads, zoe_engine **engine);

/* The shapes before FIXED_SHAPES can move. */
typedef enum toy {
    BALL,
    CRATE,
    PILL,
    DRUM,
    ROCK,
    MALLET,
    FIXED_SHAPES,
    GROUND = FIXED_SHAPES,
    RAMP,
    HILLS,
    TOYS
} toy;

/* Makes one of them; a MALLET needs the others in `toys` before it. */
zoe_status make_toy(zoe_engine *engine, toy which, zoe_shape **toys);

/* Shapes with materials, holes or a scale. A playground has none until it is asked to make them. */
typedef enum level_shape {
    STRIPES,     /* A RAMP with materials. */
    CRATER,      /* A height field with materials and a hole. */
    WIDE_RAMP,   /* STRIPES, scaled. */
    WIDE_CRATER, /* CRATER, scaled. */
    LONG_ROCK,
    SMALL_MALLET,
    LEVEL_SHAPES
} level_shape;

typedef struct playground {
    zoe_engine *engine;
    zoe_world *world;
    zoe_edits *edits;
    zoe_shape *toys[TOYS];
    uint64_t seed;
    zoe_shape *level[LEVEL_SHAPES];
    bool machines; /* Random edits and towns have all that write_machine_edit makes, too. */
    bool special;  /* A town is stirred with the edits of specials.h too. */
} playground;

/* An empty world. */
playground open_playground(ledger *book, uint64_t seed);
void close_playground(playground *p);

/* From -1 to 1. */
float roll(playground *p);
static inline uint32_t one_of(playground *p, uint32_t choices) {
    return (uint32_t)((roll(p) + 1) * (1 << 15)) % choices;
}
zoe_vec3 roll_vec3(playground *p, float size);

zoe_body_desc toy_at(const playground *p, toy which, double x, double y, double z);
zoe_body_id spawn(playground *p, zoe_body_desc desc);
void run_ticks(playground *p, int ticks);

enum {
    FURNITURE = 21
};

/* Spawns piece `number` of a small scene that has every shape and every kind of body. */
zoe_status furnish(playground *p, uint32_t number);
/* Spawns all of it. */
void furnish_all(playground *p);

/* Makes one of `level`, which needs those before it. With all made, random edits use them too. */
zoe_status make_level_shape(playground *p, level_shape which);
/* A body with one of them, which is static unless it is a solid. */
zoe_body_desc level_at(const playground *p, level_shape which, double x, double y, double z);

/* Writes edit number `kind` of ANY_EDITS, with random values, on a body that is mostly there. */
enum {
    ANY_EDITS = 31
};
zoe_status write_edit(playground *p, uint32_t kind);
/* The same for the joints of a playground with `machines`. */
enum {
    MACHINE_EDITS = 7
};
zoe_status write_machine_edit(playground *p, uint32_t kind);
/* One of those joints, by its kind from 0 to 2: six-axis, gear, or an older type with more to it.
 */
zoe_joint_desc any_machine_joint(playground *p, uint32_t kind, zoe_body_id a, zoe_body_id b,
                                 zoe_position anchor);
/* Up to `most` of random kinds. */
void write_edits(playground *p, uint32_t most);

/* Ends the program, naming the first difference, unless state, hash and events are all equal. */
void must_match(const zoe_world *a, const zoe_world *b);

#endif
