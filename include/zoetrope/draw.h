/* A world as lines, for a debug view. They are data: the caller colours and draws them.
 *
 * Any thread may draw any world that it has retained. The lines depend only on the world and the
 * descriptor, and the call allocates nothing. */
#ifndef ZOETROPE_DRAW_H
#define ZOETROPE_DRAW_H

#include <zoetrope/joints.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a line shows. Combine them with `|` to ask for several. */
typedef enum zoe_line_kind {
    ZOE_LINE_SHAPE = 1,   /**< An edge or an outline of a body's shape. */
    ZOE_LINE_CENTER = 2,  /**< One of a body's three axes, through its centre of mass. */
    ZOE_LINE_CONTACT = 4, /**< From a point of contact along the way that it pushes the body. */
    ZOE_LINE_JOINT = 8,   /**< A joint's anchors, axes and needles. */
    ZOE_LINE_LIMIT = 16,  /**< The stops of a joint, and the range between them. */
    ZOE_LINE_WHEEL = 32   /**< The rim, a spoke and the spring of a vehicle's wheel. */
} zoe_line_kind;

/** What else there is to colour a line by. A joint's lines can have only the first. */
typedef enum zoe_line_flag {
    ZOE_LINE_ASLEEP = 1,
    ZOE_LINE_STATIC = 2,
    ZOE_LINE_KINEMATIC = 4,
    ZOE_LINE_SENSOR = 8
} zoe_line_flag;

/** A line in the world's frame. */
typedef struct zoe_line {
    zoe_position from, to;
    uint64_t id;    /**< Of its joint, or else of its body. */
    uint32_t kind;  /**< A zoe_line_kind. */
    uint32_t flags; /**< zoe_line_flag bits. */
} zoe_line;

/** What to draw. */
typedef struct zoe_draw_desc {
    uint32_t struct_size;
    uint32_t kinds;      /**< zoe_line_kind bits. Those that the library lacks draw nothing. */
    zoe_position center; /**< Only lines that pass within `radius` of this are given. */
    float radius;        /**< m, or ZOE_UNLIMITED. */
    float size;          /**< The length of normals, axes and needles, m. */
} zoe_draw_desc;

/** Everything, with marks 25 cm long. */
#define ZOE_DRAW_DESC_INIT \
    { sizeof(zoe_draw_desc), UINT32_MAX, {0, 0, 0}, ZOE_UNLIMITED, 0.25F }

/** ZOE_DRAW_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_draw_desc_init(zoe_draw_desc *desc, size_t size);

/** Lists the lines of the bodies in id order, and then those of the joints: the first `capacity`,
 * with the total in `*count`. `desc` may be NULL, for ZOE_DRAW_DESC_INIT. */
ZOE_API zoe_status zoe_world_draw(const zoe_world *world, const zoe_draw_desc *desc,
                                  zoe_line *lines, size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
