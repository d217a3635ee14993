/* Shapes. A shape is immutable and known by its content: two made from the same numbers are
 * interchangeable. Any thread may make one, also while the engine ticks. */
#ifndef ZOETROPE_SHAPE_H
#define ZOETROPE_SHAPE_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The least radius or half extent, in metres. */
#define ZOE_MIN_SIZE 1e-4F
/** The largest radius, half extent or local coordinate, in metres. */
#define ZOE_MAX_SIZE 1e6F
/** The most points that a hull may be made from. */
#define ZOE_MAX_HULL_POINTS 1048576U
/** The most vertices that a hull keeps. One with more is simplified. */
#define ZOE_MAX_HULL_VERTICES 128
/** The most parts of a compound, counting those of the compounds inside it. */
#define ZOE_MAX_COMPOUND_PARTS 65536U
/** The most vertices, and the most triangles, of a mesh. */
#define ZOE_MAX_MESH_SIZE 16777216U
/** The most samples of a height field. Neither side may have more than 1048576. */
#define ZOE_MAX_HEIGHTFIELD_SAMPLES 67108864U
/** The most materials of a mesh or a height field. */
#define ZOE_MAX_MATERIALS 256U
/** The least factor by which a shape may be scaled. */
#define ZOE_MIN_SCALE 1e-6F
/** The largest factor by which a shape may be scaled. */
#define ZOE_MAX_SCALE 1e6F
/** The height of a sample that is a hole: the cells about it are missing. It is FLT_MAX. */
#define ZOE_HOLE 3.40282347e38F

/** The kinds of shape. */
typedef enum zoe_shape_type {
    ZOE_SHAPE_SPHERE = 0,
    ZOE_SHAPE_CAPSULE = 1,
    ZOE_SHAPE_BOX = 2,
    ZOE_SHAPE_PLANE = 3,
    ZOE_SHAPE_CYLINDER = 4,
    ZOE_SHAPE_HULL = 5,
    ZOE_SHAPE_COMPOUND = 6,
    ZOE_SHAPE_MESH = 7,
    ZOE_SHAPE_HEIGHTFIELD = 8,
    ZOE_SHAPE_SCALED = 9, /**< See zoe_shape_create_scaled. */
    ZOE_SHAPE_SOFT = 10   /**< See soft.h. */
} zoe_shape_type;

/** What some triangles of a mesh, or some cells of a height field, are made of. */
typedef struct zoe_material {
    float friction;    /**< Negative to use the body's. */
    float restitution; /**< At most 1. Negative to use the body's. */
} zoe_material;

/** One part of a compound. Start it from ZOE_SHAPE_PART_INIT. */
typedef struct zoe_shape_part {
    const zoe_shape *shape; /**< A sphere, capsule, box, cylinder, hull or compound. */
    zoe_vec3 position;      /**< Of the part's origin, in the compound's frame. */
    zoe_quat rotation;      /**< In the compound's frame. */
    float relative_density; /**< Times the body's density: 1e-6 to 1e6. */
    float friction;         /**< Negative to use the body's. */
    float restitution;      /**< At most 1. Negative to use the body's. */
} zoe_shape_part;

/** A part at the origin, unturned, of the body's own material. */
#define ZOE_SHAPE_PART_INIT \
    { NULL, {0, 0, 0}, {0, 0, 0, 1}, 1, -1, -1 }

/** ZOE_SHAPE_PART_INIT for bindings. NULL is ignored. */
ZOE_API void zoe_shape_part_init(zoe_shape_part *part);

/** Any shape, as the numbers that define it. Fields that its type does not use are ignored by
 * zoe_shape_create, and zero from zoe_shape_describe. Lengths are in metres. */
typedef struct zoe_shape_desc {
    uint32_t struct_size;          /**< Set by ZOE_SHAPE_DESC_INIT. */
    uint32_t type;                 /**< A zoe_shape_type. */
    float radius;                  /**< Sphere, capsule, cylinder. */
    float half_height;             /**< Capsule, cylinder: along y. */
    zoe_vec3 half_extents;         /**< Box. */
    uint32_t point_count;          /**< Hull, mesh. */
    uint32_t triangle_count;       /**< Mesh. */
    uint32_t part_count;           /**< Compound. */
    uint32_t columns;              /**< Height field: samples along x, at least 2. */
    uint32_t rows;                 /**< Height field: samples along z, at least 2. */
    float spacing_x;               /**< Height field: between columns. */
    float spacing_z;               /**< Height field: between rows. */
    const zoe_vec3 *points;        /**< A hull's points, or a mesh's vertices. */
    const uint32_t *triangles;     /**< Three indices into `points` for each triangle. */
    const zoe_shape_part *parts;   /**< Compound. */
    const float *heights;          /**< Height field: row after row. ZOE_HOLE makes a hole. */
    const zoe_material *materials; /**< Mesh, height field. */
    /** An index into `materials` for each triangle of a mesh, or for each cell of a height field:
     * `rows - 1` rows of `columns - 1`. */
    const uint8_t *material_indices;
    const zoe_shape *source; /**< Scaled: the shape that is scaled. */
    uint32_t material_count; /**< Mesh, height field: 0 if all of it has the body's material. */
    zoe_vec3 scale;          /**< Scaled: the factor along each axis. */
} zoe_shape_desc;

/** A descriptor with every field zero. */
#define ZOE_SHAPE_DESC_INIT                                                                      \
    {                                                                                            \
        sizeof(zoe_shape_desc), 0, 0, 0, {0, 0, 0}, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, \
            NULL, NULL, NULL, 0, {                                                               \
            0, 0, 0                                                                              \
        }                                                                                        \
    }

/** ZOE_SHAPE_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_shape_desc_init(zoe_shape_desc *desc, size_t size);

/** What follows from a shape's numbers, in its own frame. Planes, meshes and height fields have no
 * volume and no inertia. */
typedef struct zoe_shape_properties {
    uint32_t struct_size;    /**< Set by ZOE_SHAPE_PROPERTIES_INIT. */
    float volume;            /**< m^3. A compound's parts count times their relative density. */
    zoe_vec3 center_of_mass; /**< m. */
    zoe_vec3 inertia;      /**< Principal moments about the centre of mass, for 1 kg, in kg m^2. */
    zoe_quat inertia_axes; /**< Turns the principal axes into the shape's frame. */
    zoe_vec3 bounds_min;   /**< The low corner of a box around the shape. A plane's is -1e12. */
    zoe_vec3 bounds_max;   /**< The high corner. */
} zoe_shape_properties;

/** Properties for zoe_shape_get_properties to fill. */
#define ZOE_SHAPE_PROPERTIES_INIT                                                         \
    {                                                                                     \
        sizeof(zoe_shape_properties), 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0}, { \
            0, 0, 0                                                                       \
        }                                                                                 \
    }

/** ZOE_SHAPE_PROPERTIES_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_shape_properties_init(zoe_shape_properties *properties, size_t size);

/** Makes a shape of any type, as the function for that type does. The arrays are copied. */
ZOE_API zoe_status zoe_shape_create(zoe_engine *engine, const zoe_shape_desc *desc,
                                    zoe_shape **shape);

/** Reads a shape back, on any thread. zoe_shape_create makes the same shape from the result, bit
 * for bit. A hull gives the vertices that it kept, and a compound its parts with nesting undone.
 * The arrays and the shapes that it names are valid while `shape` is. */
ZOE_API zoe_status zoe_shape_describe(const zoe_shape *shape, zoe_shape_desc *desc);

/** Reads a shape's mass properties and bounds, on any thread. */
ZOE_API zoe_status zoe_shape_get_properties(const zoe_shape *shape,
                                            zoe_shape_properties *properties);

/** Reads the material of a triangle or a compound's part, as a hit or a contact numbers them, on
 * any thread. `*number` is its index in `materials`, or 0 if the shape has none. A negative value
 * in `*material` stands for the body's. Either result may be NULL. */
ZOE_API zoe_status zoe_shape_get_material(const zoe_shape *shape, uint32_t part, uint32_t *number,
                                          zoe_material *material);

/** A ball about the origin. */
ZOE_API zoe_status zoe_shape_create_sphere(zoe_engine *engine, float radius, zoe_shape **shape);

/** All within `radius` of the segment from -half_height to half_height on the y axis. */
ZOE_API zoe_status zoe_shape_create_capsule(zoe_engine *engine, float radius, float half_height,
                                            zoe_shape **shape);

/** A box about the origin. */
ZOE_API zoe_status zoe_shape_create_box(zoe_engine *engine, zoe_vec3 half_extents,
                                        zoe_shape **shape);

/** The half-space below y = 0, for static bodies. */
ZOE_API zoe_status zoe_shape_create_plane(zoe_engine *engine, zoe_shape **shape);

/** A true cylinder about the y axis, from -half_height to half_height. */
ZOE_API zoe_status zoe_shape_create_cylinder(zoe_engine *engine, float radius, float half_height,
                                             zoe_shape **shape);

/** The convex hull of the points, simplified to ZOE_MAX_HULL_VERTICES of them if need be. Points
 * that are flat, collinear or all in one place are refused. */
ZOE_API zoe_status zoe_shape_create_hull(zoe_engine *engine, const zoe_vec3 *points,
                                         uint32_t point_count, zoe_shape **shape);

/** Several solids as one, which keeps their shapes. Where parts overlap, the mass of both counts. A
 * part that is itself a compound is replaced by its parts, in order. */
ZOE_API zoe_status zoe_shape_create_compound(zoe_engine *engine, const zoe_shape_part *parts,
                                             uint32_t part_count, zoe_shape **shape);

/** One-sided triangles, for static and kinematic bodies: three indices into `points` for each,
 * counter-clockwise seen from outside. Degenerate ones are skipped; the rest keep their numbers. */
ZOE_API zoe_status zoe_shape_create_mesh(zoe_engine *engine, const zoe_vec3 *points,
                                         uint32_t point_count, const uint32_t *triangles,
                                         uint32_t triangle_count, zoe_shape **shape);

/** A surface that faces up, for static bodies. heights[row * columns + column] is its y at
 * x = column * spacing_x and z = row * spacing_z. */
ZOE_API zoe_status zoe_shape_create_heightfield(zoe_engine *engine, const float *heights,
                                                uint32_t columns, uint32_t rows, float spacing_x,
                                                float spacing_z, zoe_shape **shape);

/** A shape stretched along its own axes by positive factors. Of a mesh or a height field it makes a
 * ZOE_SHAPE_SCALED, which keeps the source and shares all its data. Of any other shape it makes one
 * of the same type. A sphere or a capsule needs equal factors, a cylinder equal x and z, and a
 * compound such factors as each part allows along its own axes. */
ZOE_API zoe_status zoe_shape_create_scaled(zoe_engine *engine, const zoe_shape *source,
                                           zoe_vec3 scale, zoe_shape **shape);

/** A shape as triangles to draw, on any thread: three corners each, in its own frame,
 * counter-clockwise from outside. Writes at most `capacity` triangles, and sets `*count` to how
 * many there are. Round shapes get 24 sides; a plane is a square 2 km wide. */
ZOE_API zoe_status zoe_shape_triangulate(const zoe_shape *shape, zoe_vec3 *corners, size_t capacity,
                                         size_t *count);

/** Lists, in the same way, the part that each of zoe_shape_triangulate's triangles belongs to: the
 * number that a hit on it would have. */
ZOE_API zoe_status zoe_shape_triangle_parts(const zoe_shape *shape, uint32_t *parts,
                                            size_t capacity, size_t *count);

/** Keeps a shape and returns it. Edits and worlds keep those they use. NULL is ignored. */
ZOE_API zoe_shape *zoe_shape_retain(const zoe_shape *shape);

/** Lets a shape go, on any thread. NULL is ignored. */
ZOE_API void zoe_shape_release(zoe_shape *shape);

/** A hash of the shape's content, the same on every machine and in every release. */
ZOE_API uint64_t zoe_shape_hash(const zoe_shape *shape);

#ifdef __cplusplus
}
#endif
#endif
