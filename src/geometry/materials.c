/* Checking, keeping and reading the materials of triangles and parts. */
#include "geometry/materials.h"

#include "geometry/make/build.h"

#include <string.h>

zoe_status zoe__admit_surface(float *friction, float *restitution) {
    TRY(zoe__check_range("friction", (double)*friction, -1e6, 1e6));
    TRY(zoe__check_range("restitution", (double)*restitution, -1e6, 1));
    *friction = *friction < 0 ? -1 : fold_zero(*friction);
    *restitution = *restitution < 0 ? -1 : fold_zero(*restitution);
    return ZOE_OK;
}

zoe_status zoe__check_materials(const zoe_shape_desc *desc) {
    const zoe_material *materials = desc->materials;
    const uint8_t *material_indices = desc->material_indices;
    if (desc->material_count == 0 && !material_indices)
        return ZOE_OK;
    TRY(zoe__check_count("material_count", desc->material_count, 1, ZOE_MAX_MATERIALS));
    REQUIRE(materials);
    REQUIRE(material_indices);
    for (uint32_t i = 0; i < desc->material_count; i++) {
        zoe_material given = materials[i];
        if (zoe__admit_surface(&given.friction, &given.restitution) != ZOE_OK)
            return FAIL(ZOE_ERROR_ARGUMENT, "materials[%u]: %s", i, zoe_last_error());
    }
    for (uint32_t i = 0, count = (uint32_t)material_index_count(desc); i < count; i++)
        if (material_indices[i] >= desc->material_count)
            return FAIL(ZOE_ERROR_ARGUMENT,
                        "material_indices[%u] names material %u, but there are only %u", i,
                        material_indices[i], desc->material_count);
    return ZOE_OK;
}

size_t zoe__material_room(const zoe_shape_desc *desc) {
    return padded(desc->material_count * sizeof(zoe_material)) +
           padded((size_t)material_index_count(desc));
}

void zoe__keep_materials(const zoe_shape_desc *desc, char **next, zoe_shape *shape) {
    if (desc->material_count == 0)
        return;
    zoe_material *materials = carve(next, desc->material_count * sizeof(zoe_material));
    for (uint32_t i = 0; i < desc->material_count; i++) {
        materials[i] = desc->materials[i];
        (void)zoe__admit_surface(&materials[i].friction, &materials[i].restitution);
    }
    size_t count = (size_t)material_index_count(desc);
    shape->desc.materials = materials;
    shape->desc.material_count = desc->material_count;
    shape->desc.material_indices = memcpy(carve(next, count), desc->material_indices, count);
    shape->has_materials = true;
}

zoe_status zoe_shape_get_material(const zoe_shape *shape, uint32_t part, uint32_t *number,
                                  zoe_material *material) {
    REQUIRE(shape);
    if (part >= part_limit(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "part must be under %u, got %u", part_limit(shape), part);
    part_material found = material_at(shape, part);
    if (number)
        *number = found.number;
    if (material)
        *material = (zoe_material){found.surface.friction, found.surface.restitution};
    return ZOE_OK;
}
