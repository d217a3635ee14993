/* What each triangle or part of a shape is made of. */
#ifndef ZOE_GEOMETRY_MATERIALS_H
#define ZOE_GEOMETRY_MATERIALS_H

#include "base/invariant.h"
#include "geometry/manifold.h"

typedef struct part_material {
    surface surface;
    uint32_t number; /* In the shape's `materials`; 0 if it has none. */
} part_material;

/* Of a height field; else 0. Any numbers are safe here. */
static inline uint64_t cell_count(const zoe_shape_desc *desc) {
    return (uint64_t)(max_u(desc->columns, 1) - 1) * (max_u(desc->rows, 1) - 1);
}

/* The length of `material_indices`. */
static inline uint64_t material_index_count(const zoe_shape_desc *desc) {
    if (desc->material_count == 0)
        return 0;
    return desc->type == ZOE_SHAPE_HEIGHTFIELD ? cell_count(desc) : desc->triangle_count;
}

/* Every `part` of a hit on the shape is below this. */
static inline uint32_t part_limit(const zoe_shape *shape) {
    const zoe_shape_desc *desc = &unscaled(shape)->desc;
    return max_u(2 * (uint32_t)cell_count(desc) + desc->triangle_count + desc->part_count, 1);
}

static inline uint32_t material_number(const zoe_shape *shape, uint32_t part) {
    if (!shape->has_materials)
        return 0;
    ASSERT(part < part_limit(shape));
    const zoe_shape_desc *desc = &unscaled(shape)->desc;
    return desc->material_indices[desc->type == ZOE_SHAPE_HEIGHTFIELD ? part / 2 : part];
}

/* For any shape, and the `part` of a hit on it. */
static inline part_material material_at(const zoe_shape *shape, uint32_t part) {
    if (shape->has_materials) {
        uint32_t number = material_number(shape, part);
        const zoe_material *own = &unscaled(shape)->desc.materials[number];
        return (part_material){{own->friction, own->restitution}, number};
    }
    if (!is_compound(shape))
        return (part_material){{-1, -1}, 0};
    ASSERT(part < shape->desc.part_count);
    const zoe_shape_part *own = &shape->desc.parts[part];
    return (part_material){{own->friction, own->restitution}, 0};
}

#endif
