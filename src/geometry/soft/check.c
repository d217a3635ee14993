/* Refusing a soft shape's description. */
#include "geometry/soft/fabric.h"

/* An element is flat if its height is under this share of its longest edge. */
#define FLATTEST 1e-5
#define STIFFEST 1e15

static zoe_status check_material(const zoe_soft_desc *desc) {
    TRY(zoe__check_size("thickness", desc->thickness, 0));
    if (!(desc->stretch_stiffness >= ZOE_UNLIMITED))
        TRY(zoe__check_range("stretch_stiffness", (double)desc->stretch_stiffness, 1e-6, STIFFEST));
    TRY(zoe__check_range("bend_stiffness", (double)desc->bend_stiffness, 0, STIFFEST));
    TRY(zoe__check_range("pressure", (double)desc->pressure, 0, STIFFEST));
    TRY(zoe__check_range("youngs_modulus", (double)desc->youngs_modulus, 1e-6, STIFFEST));
    TRY(zoe__check_range("poisson_ratio", (double)desc->poisson_ratio, 0, 0.5));
    TRY(zoe__check_range("damping", (double)desc->damping, 0, 1e6));
    TRY(zoe__check_range("self_collision", desc->self_collision, 0, 1));
    if (desc->tetrahedron_count > 0 && desc->pressure > 0)
        return FAIL(ZOE_ERROR_ARGUMENT, "pressure needs a closed skin of triangles, not a solid");
    return ZOE_OK;
}

static double longest_edge(const vec3 *points, const uint32_t *at, uint32_t corners) {
    double longest = 0;
    for (uint32_t i = 1; i < corners; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const dvec3 edge = d3_sub(d3(points[at[i]]), d3(points[at[k]]));
            longest = max_d(longest, d3_dot(edge, edge));
        }
    }
    return sqrt(longest);
}

static zoe_status check_element(const zoe_soft_desc *desc, const char *name, uint32_t number,
                                const uint32_t *at, uint32_t corners) {
    const vec3 *p = desc->vertices;
    for (uint32_t k = 0; k < corners; k++)
        if (at[k] >= desc->vertex_count)
            return FAIL(ZOE_ERROR_ARGUMENT, "%s[%u] names vertex %u, but there are only %u", name,
                        number, at[k], desc->vertex_count);
    const double size = longest_edge(p, at, corners);
    const dvec3 area = d3_area(d3(p[at[0]]), d3(p[at[1]]), d3(p[at[2]]));
    const double measure =
        corners == 3 ? sqrt(d3_dot(area, area)) * size : fabs(tetrahedron_measure(p, at));
    if (measure <= FLATTEST * size * size * size)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s[%u] is flat", name, number);
    if (size < (double)ZOE_MIN_SIZE)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s[%u] is smaller than %g m", name, number,
                    (double)ZOE_MIN_SIZE);
    return ZOE_OK;
}

static zoe_status check_elements(const zoe_soft_desc *desc) {
    if ((desc->triangle_count > 0) == (desc->tetrahedron_count > 0))
        return FAIL(ZOE_ERROR_ARGUMENT, "a soft shape needs triangles or tetrahedra, and not both");
    const bool solid = desc->tetrahedron_count > 0;
    const char *name = solid ? "tetrahedra" : "triangles";
    const uint32_t *indices = solid ? desc->tetrahedra : desc->triangles;
    const uint32_t count = desc->triangle_count + desc->tetrahedron_count;
    const uint32_t corners = solid ? 4 : 3;
    TRY(zoe__check_count(solid ? "tetrahedron_count" : "triangle_count", count, 1,
                         ZOE_MAX_SOFT_ELEMENTS));
    if (!indices)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must not be NULL", name);
    for (uint32_t i = 0; i < count; i++)
        TRY(check_element(desc, name, i, indices + (size_t)corners * i, corners));
    return ZOE_OK;
}

zoe_status zoe__check_soft(const zoe_soft_desc *desc) {
    TRY(check_material(desc));
    TRY(zoe__check_count("vertex_count", desc->vertex_count, 3, ZOE_MAX_SOFT_VERTICES));
    const vec3 *vertices = desc->vertices;
    REQUIRE(vertices);
    for (uint32_t i = 0; i < desc->vertex_count; i++)
        if (zoe__check_vec3("vertex", vertices[i], ZOE_MAX_SIZE) != ZOE_OK)
            return FAIL(ZOE_ERROR_ARGUMENT, "vertices[%u]: %s", i, zoe_last_error());
    return check_elements(desc);
}
