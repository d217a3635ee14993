/* A fabric's life: its own copy of the description, its masses and its slots. */
#include "geometry/soft/fabric.h"

void *zoe__fabric_array(fabric_maker *m, size_t count, size_t size) {
    ASSERT(m->made->array_count < FABRIC_ARRAYS);
    void *array = m->scratch.failed || count > SIZE_MAX / 2 / size
                      ? NULL
                      : zoe__block_allocate(m->scratch.pool, count * size + sizeof(float));
    m->scratch.failed |= !array;
    return (void *)(m->made->arrays[m->made->array_count++] = array);
}

static zoe_status keep_desc(fabric_maker *m, const zoe_soft_desc *given) {
    const bool solid = given->tetrahedron_count > 0;
    const size_t index_count =
        3 * (size_t)given->triangle_count + 4 * (size_t)given->tetrahedron_count;
    vec3 *vertices = zoe__fabric_array(m, given->vertex_count, sizeof *vertices);
    uint32_t *indices = zoe__fabric_array(m, index_count, sizeof *indices);
    if (!vertices || !indices)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < given->vertex_count; i++)
        vertices[i] = v3_fold_zero(given->vertices[i]);
    memcpy(indices, solid ? given->tetrahedra : given->triangles, index_count * sizeof *indices);
    zoe_soft_desc *desc = &m->made->desc;
    *desc = *given;
    desc->struct_size = sizeof *desc;
    desc->vertices = vertices;
    desc->triangles = solid ? NULL : indices;
    desc->tetrahedra = solid ? indices : NULL;
    desc->stretch_stiffness = min_f(desc->stretch_stiffness, ZOE_UNLIMITED);
    float *const signless[] = {&desc->thickness, &desc->bend_stiffness, &desc->pressure,
                               &desc->poisson_ratio, &desc->damping};
    for (size_t k = 0; k < COUNT_OF(signless); k++)
        *signless[k] = fold_zero(*signless[k]);
    return ZOE_OK;
}

static double measure_of(const fabric *of, const uint32_t *at) {
    if (of->desc.tetrahedra)
        return fabs(tetrahedron_measure(of->desc.vertices, at)) / 6;
    const dvec3 area = d3_area(rest_point(of, at[0]), rest_point(of, at[1]), rest_point(of, at[2]));
    return sqrt(d3_dot(area, area)) / 2;
}

static zoe_status share_mass(fabric_maker *m) {
    fabric *made = m->made;
    const zoe_soft_desc *desc = &made->desc;
    double *sums = ARENA_TAKE(&m->scratch, double, desc->vertex_count);
    float *shares = zoe__fabric_array(m, desc->vertex_count, sizeof *shares);
    if (!sums || !shares)
        return FAIL_MEMORY();
    memset(sums, 0, desc->vertex_count * sizeof *sums);
    const uint32_t corners = desc->tetrahedra ? 4 : 3;
    const uint32_t *at = desc->tetrahedra ? desc->tetrahedra : desc->triangles;
    double total = 0;
    for (uint32_t left = desc->triangle_count + desc->tetrahedron_count; left > 0; left--) {
        const double measure = measure_of(made, at);
        total += measure;
        for (uint32_t k = 0; k < corners; k++)
            sums[*at++] += measure / corners;
    }
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        if (sums[i] == 0)
            return FAIL(ZOE_ERROR_ARGUMENT, "vertices[%u] is in no %s", i,
                        desc->tetrahedra ? "tetrahedron" : "triangle");
        shares[i] = (float)max_d(sums[i] / total, 1e-12);
    }
    made->shares = shares;
    made->volume =
        (float)(desc->tetrahedra ? total : total * (double)max_f(desc->thickness, ZOE_MIN_SIZE));
    return ZOE_OK;
}

/* The order of a tree's leaves keeps neighbours together, at every scale. */
static zoe_status assign_slots(fabric_maker *m) {
    fabric *made = m->made;
    const uint32_t count = made->desc.vertex_count;
    bvh_item *items = ARENA_TAKE(&m->scratch, bvh_item, count);
    uint32_t *vertex_in = zoe__fabric_array(m, 2 * (size_t)count, sizeof *vertex_in);
    if (!items || !vertex_in)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++)
        items[i] = (bvh_item){
            aabb_grow((aabb){made->desc.vertices[i], made->desc.vertices[i]}, ZOE_MIN_SIZE), i};
    if (count > REGION_SLOTS) {
        bvh *tree = zoe__build_bvh(m->scratch.pool, items, count, 4);
        if (!tree)
            return FAIL_MEMORY();
        zoe__block_release(tree);
    }
    uint32_t *slot_of = vertex_in + count;
    for (uint32_t slot = 0; slot < count; slot++) {
        vertex_in[slot] = items[slot].id;
        slot_of[items[slot].id] = slot;
    }
    made->vertex_in = vertex_in;
    made->slot_of = slot_of;
    made->region_count = (count + REGION_SLOTS - 1) / REGION_SLOTS;
    return ZOE_OK;
}

static zoe_status weave(fabric_maker *m, const zoe_soft_desc *desc) {
    TRY(keep_desc(m, desc));
    TRY(share_mass(m));
    TRY(assign_slots(m));
    TRY(zoe__find_surface(m));
    zoe__make_elements(m);
    return m->scratch.failed ? FAIL_MEMORY() : ZOE_OK;
}

zoe_status zoe__make_fabric(pool *owner, const zoe_soft_desc *desc, const fabric **made) {
    TRY(zoe__check_soft(desc));
    fabric_maker m = {zoe__block_allocate(owner, sizeof(fabric)), {.pool = owner}, NULL};
    if (!m.made)
        return FAIL_MEMORY();
    *m.made = (fabric){0};
    const zoe_status status = weave(&m, desc);
    zoe__arena_free(&m.scratch);
    if (status == ZOE_OK)
        *made = m.made;
    else
        zoe__release_fabric(m.made);
    return status;
}

void zoe__release_fabric(const fabric *released) {
    if (!zoe__block_drop(released))
        return;
    for (uint32_t k = 0; k < released->array_count; k++)
        zoe__block_release(released->arrays[k]);
    zoe__block_release(released->tree);
    zoe__block_recycle(released);
}
