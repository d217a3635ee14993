/* Soft bodies: cloth, closed skins and solids.
 *
 * A soft body is a dynamic body with a soft shape, so zoe_spawn makes one, and it has an id, a
 * mass, friction, drag and a filter as any body does. The shape is how it is at rest, and what it
 * is made of. Where its vertices are is state. After a tick its position is its centre of mass, its
 * rotation is none, and its velocity and spin are the mean of its vertices'. An edit of those moves
 * all its vertices together.
 *
 * Shapes follow the rules in shape.h, and edits those in edits.h. Any thread may read the vertices
 * of a world that it has retained. */
#ifndef ZOETROPE_SOFT_H
#define ZOETROPE_SOFT_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most vertices of a soft shape. */
#define ZOE_MAX_SOFT_VERTICES 4194304U
/** The most triangles, or tetrahedra, of a soft shape. */
#define ZOE_MAX_SOFT_ELEMENTS 16777216U

/** A soft shape: triangles for a cloth or a closed skin, or else tetrahedra for a solid. Every
 * vertex must be in one. Mass is spread by area or by volume. */
typedef struct zoe_soft_desc {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t tetrahedron_count;
    const zoe_vec3 *vertices;   /**< At rest, in the shape's frame, m. Keep them near its origin. */
    const uint32_t *triangles;  /**< Three indices into `vertices` for each. */
    const uint32_t *tetrahedra; /**< Four for each, in either winding. */
    float thickness;            /**< m. Vertices keep half of it from what they touch. */
    /** Of triangles: Young's modulus times thickness, N/m. ZOE_UNLIMITED does not stretch. */
    float stretch_stiffness;
    float bend_stiffness; /**< Of triangles, N m. */
    /** Of a closed skin: Pa above the outside at its rest volume. It goes as 1 / volume. */
    float pressure;
    float youngs_modulus;    /**< Of a solid, Pa. */
    float poisson_ratio;     /**< Of a solid, from 0 to 0.5. */
    float damping;           /**< k in exp(-k t), 1/s, on all motion but that of the whole. */
    uint32_t self_collision; /**< 1 or 0. */
} zoe_soft_desc;

/** A cloth that does not stretch, or a solid like firm jelly. It still needs its mesh. */
#define ZOE_SOFT_DESC_INIT                                                                        \
    {                                                                                             \
        sizeof(zoe_soft_desc), 0, 0, 0, NULL, NULL, NULL, 0.01F, ZOE_UNLIMITED, 0, 0, 1e5F, 0.3F, \
            3, 1                                                                                  \
    }

/** ZOE_SOFT_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_soft_desc_init(zoe_soft_desc *desc, size_t size);

/** Makes a shape of type ZOE_SHAPE_SOFT. A bad mesh is refused with the number of the element.
 * zoe_shape_describe gives its vertices, and the triangles of its surface. */
ZOE_API zoe_status zoe_shape_create_soft(zoe_engine *engine, const zoe_soft_desc *desc,
                                         zoe_shape **shape);

/** A level cloth about the origin, facing up, with `columns` vertices along x and `rows` along z.
 * Vertex `row * columns + column` counts from the low corner. Here and in the next two, `material`
 * gives all but the mesh, and may be NULL. */
ZOE_API zoe_status zoe_shape_create_soft_sheet(zoe_engine *engine, const zoe_soft_desc *material,
                                               float width, float depth, uint32_t columns,
                                               uint32_t rows, zoe_shape **shape);

/** A closed skin about the origin, with 4 divisions^2 + 2 vertices: 198 for 7. */
ZOE_API zoe_status zoe_shape_create_soft_ball(zoe_engine *engine, const zoe_soft_desc *material,
                                              float radius, uint32_t divisions, zoe_shape **shape);

/** A solid box about the origin, with `columns`, `layers` and `rows` vertices along x, y and z.
 * Vertex `(layer * rows + row) * columns + column` counts from the low corner. */
ZOE_API zoe_status zoe_shape_create_soft_block(zoe_engine *engine, const zoe_soft_desc *material,
                                               zoe_vec3 half_extents, uint32_t columns,
                                               uint32_t layers, uint32_t rows, zoe_shape **shape);

/** Fills `desc`, whose `struct_size` the caller has set, with what makes a soft shape again. Its
 * arrays live as long as the shape. */
ZOE_API zoe_status zoe_shape_describe_soft(const zoe_shape *shape, zoe_soft_desc *desc);

/** Holds vertices where they are in the world. Here and in the next four, each vertex is one edit,
 * which is skipped if the body is not soft or has no such vertex. */
ZOE_API zoe_status zoe_pin_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                    size_t count);

/** Holds vertices where they are on another body, which is not soft, for as long as it exists. */
ZOE_API zoe_status zoe_attach_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                       size_t count, zoe_body_id body);

/** Lets go of vertices that are pinned or attached. */
ZOE_API zoe_status zoe_release_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                        size_t count);

/** Gives each vertex an impulse, N s. */
ZOE_API zoe_status zoe_push_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                     size_t count, const zoe_vec3 *impulses);

/** Puts each free vertex at a place in the world. Of one that is held it moves the hold, and the
 * vertex follows in the tick. */
ZOE_API zoe_status zoe_move_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                     size_t count, const zoe_position *positions);

/** How many vertices a body has in this world: 0 if it is absent or not soft. */
ZOE_API uint32_t zoe_world_vertex_count(const zoe_world *world, zoe_body_id id);

/** Reads `count` vertices of a soft body, from number `first` on, in the world's frame. Any of the
 * arrays may be NULL. A normal is unit, or zero for a vertex inside a solid. */
ZOE_API zoe_status zoe_world_vertices(const zoe_world *world, zoe_body_id id, uint32_t first,
                                      uint32_t count, zoe_position *positions, zoe_vec3 *velocities,
                                      zoe_vec3 *normals);

/** A vertex that is pinned or attached. */
typedef struct zoe_hold {
    zoe_body_id body;    /**< ZOE_NO_ID for a pin. */
    zoe_position anchor; /**< In that body's frame, or for a pin in the world's. */
    uint32_t vertex;
    uint32_t reserved; /**< 0. */
} zoe_hold;

/** Lists a soft body's holds by vertex: the first `capacity`, with the total in `*count`. */
ZOE_API zoe_status zoe_world_holds(const zoe_world *world, zoe_body_id id, zoe_hold *holds,
                                   size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
