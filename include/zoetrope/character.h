/* A character mover: an upright capsule that walks, slides, climbs steps, rides platforms and
 * jumps.
 *
 * A character is a plain value that the game keeps beside the world, and a move is a pure function
 * of the two and an input, with the same bits on every machine. To roll a character back, use an
 * older copy of it. It may also have a body in the world, which its moves drive by edits. */
#ifndef ZOETROPE_CHARACTER_H
#define ZOETROPE_CHARACTER_H

#include <zoetrope/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a character is built and how it moves. It may change from one move to the next. */
typedef struct zoe_character_desc {
    uint32_t struct_size;
    float radius;           /**< Of the capsule, m: 0.01 to 100. */
    float height;           /**< From feet to crown, m: at least twice the radius. */
    zoe_vec3 up;            /**< Of any length but zero. */
    float max_slope;        /**< The steepest ground to stand on: 0 to 1.5 rad. */
    float step_height;      /**< The highest step to walk up, m. */
    float snap_distance;    /**< The deepest drop to walk down without leaving the ground, m. */
    float acceleration;     /**< Towards the input's velocity on the ground, m/s^2. */
    float air_acceleration; /**< The same in the air. Either may be infinite. */
    float jump_height;      /**< m. With `jump_time` it sets the character's own gravity. */
    float jump_time;        /**< To the apex, s. */
    float fall_multiplier;  /**< Multiplies that gravity on the way down. */
    float max_fall_speed;   /**< m/s. */
    float push_force;       /**< The most that it pushes a dynamic body with, N. */
    float mass;             /**< kg. Its weight presses on a dynamic body that it stands on. */
    float braking;          /**< How fast it ends a skid after its body is hit, m/s^2. */
    float crush_force;      /**< A harder squeeze on its body crushes it, N. It may be infinite. */
} zoe_character_desc;

/** About a person, with a jump of 1.2 m. */
#define ZOE_CHARACTER_DESC_INIT                                                                    \
    {                                                                                              \
        sizeof(zoe_character_desc), 0.3F, 1.8F, {0, 1, 0}, 0.8F, 0.35F, 0.35F, 50, 15, 1.2F, 0.4F, \
            1.5F, 55, 600, 70, 6, 5000                                                             \
    }

/** ZOE_CHARACTER_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_character_desc_init(zoe_character_desc *desc, size_t size);

/** What happened in a character's latest move. */
typedef enum zoe_character_flag {
    ZOE_CHARACTER_JUMPED = 1,
    ZOE_CHARACTER_LANDED = 2,
    ZOE_CHARACTER_HIT_WALL = 4, /**< Or a slope that is too steep, or a step that is too high. */
    ZOE_CHARACTER_HIT_CEILING = 8,
    ZOE_CHARACTER_WEDGED = 16, /**< Steep slopes hold it up between them. It can jump. */
    ZOE_CHARACTER_CRUSHED = 32 /**< It has no room, or its body is squeezed past `crush_force`. */
} zoe_character_flag;

/** All of a character's state. It has no pointers and no padding: copy, compare or store it as
 * bytes. To teleport a character, set `position`, and set `ground` to ZOE_NO_ID. */
typedef struct zoe_character {
    uint32_t struct_size;
    uint32_t flags;         /**< zoe_character_flag bits. */
    zoe_position position;  /**< Of its feet: the lowest point of the capsule. */
    zoe_vec3 velocity;      /**< Relative to `carried`, m/s; level while it is on the ground. */
    zoe_vec3 carried;       /**< The velocity of the ground that it stands on or last left, m/s. */
    zoe_body_id ground;     /**< What it stands on, or ZOE_NO_ID. */
    zoe_pose ground_pose;   /**< Where that body was at the latest move. */
    zoe_vec3 ground_normal; /**< From the point that it stands on; zero in the air. */
    float turn;             /**< How far the ground turned it about `up` in that move, rad. */
    zoe_body_id body;       /**< Its body in the world, from zoe_character_spawn, or ZOE_NO_ID. */
    zoe_vec3 body_velocity; /**< What that will have after the next tick if nothing hits it, m/s. */
    zoe_vec3 skid;          /**< The part of `velocity` that blows gave it, m/s. */
    uint32_t has_body;      /**< 1 or 0. */
    uint32_t reserved;      /**< 0. */
} zoe_character;

/** A character at the origin, at rest, that has not found the ground yet. */
#define ZOE_CHARACTER_INIT                                                                 \
    {                                                                                      \
        sizeof(zoe_character), 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, ZOE_NO_ID,              \
            {{0, 0, 0}, {0, 0, 0, 1}}, {0, 0, 0}, 0, ZOE_NO_ID, {0, 0, 0}, {0, 0, 0}, 0, 0 \
    }

/** ZOE_CHARACTER_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_character_init(zoe_character *character, size_t size);

/** What the player wants for one tick. */
typedef struct zoe_character_input {
    uint32_t struct_size;
    zoe_vec3 velocity; /**< Relative to the ground, m/s. Its part along `up` is ignored. */
    uint32_t jump;     /**< Not 0: jump, if there is something to jump from. */
} zoe_character_input;

/** Standing still. */
#define ZOE_CHARACTER_INPUT_INIT \
    { sizeof(zoe_character_input), {0, 0, 0}, 0 }

/** ZOE_CHARACTER_INPUT_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_character_input_init(zoe_character_input *input, size_t size);

/** Moves `*character` by one tick of `world`, among the bodies that `filter` sees, and adds to
 * `edits` the pushes that it gives dynamic bodies. Call it once for each world of a history, on any
 * thread. `filter` may be NULL for the default, and `edits` for no pushes. A character with a body
 * also writes the edits that drive it, and counts on the next tick to make them. */
ZOE_API zoe_status zoe_character_move(const zoe_world *world, const zoe_character_desc *desc,
                                      const zoe_query_filter *filter,
                                      const zoe_character_input *input, zoe_character *character,
                                      zoe_edits *edits);

/** How a character touched a body. Later releases may add kinds. */
typedef enum zoe_touch_kind {
    ZOE_TOUCH_GROUND = 0,  /**< It stands on it, or walked over it. */
    ZOE_TOUCH_WALL = 1,    /**< It was stopped or turned aside. */
    ZOE_TOUCH_CEILING = 2, /**< The same, from above. */
    ZOE_TOUCH_OVERLAP = 3, /**< The body had moved into it, and shoved or crushes it. */
    ZOE_TOUCH_BLOW = 4     /**< The body pushed the character's own in the latest tick. */
} zoe_touch_kind;

/** One way in which a move touched one body. */
typedef struct zoe_touch {
    zoe_body_id body;
    zoe_position point; /**< On that body. */
    zoe_vec3 normal;    /**< Unit, towards the character. */
    uint32_t kind;      /**< A zoe_touch_kind. */
    float impulse;      /**< Of a blow, N s; else 0. */
    uint32_t reserved;  /**< 0. */
} zoe_touch;

/** zoe_character_move, which also lists what the move touched, by body id and then by kind: the
 * first `capacity`, with the total in `*count`. */
ZOE_API zoe_status zoe_character_move_touching(const zoe_world *world,
                                               const zoe_character_desc *desc,
                                               const zoe_query_filter *filter,
                                               const zoe_character_input *input,
                                               zoe_character *character, zoe_edits *edits,
                                               zoe_touch *touches, size_t capacity, size_t *count);

/** Gives a character a body: a dynamic capsule of its size and mass, which bodies hit, sensors and
 * queries see, and other characters cannot walk through. `id` is ZOE_NO_ID for an automatic id, or
 * one that the caller chooses. Later moves keep the body's pose, shape and mass up to date. */
ZOE_API zoe_status zoe_character_spawn(zoe_edits *edits, const zoe_character_desc *desc,
                                       zoe_body_id id, zoe_character *character);

/** Removes a character's body. The character can go on without one. */
ZOE_API zoe_status zoe_character_despawn(zoe_edits *edits, zoe_character *character);

#ifdef __cplusplus
}
#endif
#endif
