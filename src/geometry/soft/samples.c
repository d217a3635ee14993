/* Ready-made soft shapes: a sheet, a ball and a block. */
#include "base/engine.h"
#include "base/exact_math.h"
#include "base/float_mode.h"
#include "geometry/soft/soft_shape.h"

typedef struct sample {
    zoe_soft_desc desc;
    vec3 *vertices; /* A pool block, which also holds the indices. */
    uint32_t *indices;
} sample;

static zoe_status begin_sample(zoe_engine *engine, const zoe_soft_desc *material, double vertices,
                               double elements, bool solid, sample *s) {
    REQUIRE(engine);
    s->desc = (zoe_soft_desc)ZOE_SOFT_DESC_INIT;
    if (material)
        TRY(zoe__read_soft_desc(material, &s->desc));
    if (vertices > ZOE_MAX_SOFT_VERTICES || elements > ZOE_MAX_SOFT_ELEMENTS)
        return FAIL(ZOE_ERROR_LIMIT,
                    "a soft shape has at most %u vertices and %u elements, got %g and %g",
                    ZOE_MAX_SOFT_VERTICES, ZOE_MAX_SOFT_ELEMENTS, vertices, elements);
    s->vertices = zoe__block_allocate(engine->pool, (size_t)vertices * sizeof(vec3) +
                                                        (size_t)elements * 4 * sizeof(uint32_t));
    if (!s->vertices)
        return FAIL_MEMORY();
    s->indices = (uint32_t *)(s->vertices + (size_t)vertices);
    s->desc.vertices = s->vertices;
    s->desc.triangles = s->desc.tetrahedra = s->indices;
    s->desc.vertex_count = (uint32_t)vertices;
    s->desc.triangle_count = solid ? 0 : (uint32_t)elements;
    s->desc.tetrahedron_count = solid ? (uint32_t)elements : 0;
    return ZOE_OK;
}

static zoe_status end_sample(zoe_engine *engine, const sample *s, zoe_shape **shape) {
    const zoe_status status = zoe_shape_create_soft(engine, &s->desc, shape);
    zoe__block_release(s->vertices);
    return status;
}

static void add_triangle(sample *s, uint32_t a, uint32_t b, uint32_t c) {
    *s->indices++ = a;
    *s->indices++ = b;
    *s->indices++ = c;
}

/* Diagonals alternate, so that the mesh leans no way. */
static void add_square(sample *s, const uint32_t *round, uint32_t parity) {
    const uint32_t k = parity % 2;
    add_triangle(s, round[k], round[k + 1], round[k + 2]);
    add_triangle(s, round[k], round[k + 2], round[(k + 3) % 4]);
}

/* From -1 to 1. */
static float along(uint32_t number, uint32_t count) {
    return (float)(2.0 * number / (count - 1) - 1);
}

zoe_status zoe_shape_create_soft_sheet(zoe_engine *engine, const zoe_soft_desc *material,
                                       float width, float depth, uint32_t columns, uint32_t rows,
                                       zoe_shape **shape) {
    DEFAULT_FLOAT_MODE();
    TRY(zoe__check_size("width", width, ZOE_MIN_SIZE));
    TRY(zoe__check_size("depth", depth, ZOE_MIN_SIZE));
    TRY(zoe__check_count("columns", columns, 2, ZOE_MAX_SOFT_VERTICES));
    TRY(zoe__check_count("rows", rows, 2, ZOE_MAX_SOFT_VERTICES));
    sample s;
    TRY(begin_sample(engine, material, (double)columns * rows, 2.0 * (columns - 1) * (rows - 1),
                     false, &s));
    for (uint32_t i = 0; i < s.desc.vertex_count; i++) {
        const uint32_t x = i % columns;
        const uint32_t z = i / columns;
        s.vertices[i] = v3(along(x, columns) * width / 2, 0, along(z, rows) * depth / 2);
        if (x + 1 < columns && z + 1 < rows)
            add_square(&s, (uint32_t[]){i, i + columns, i + columns + 1, i + 1}, x + z);
    }
    return end_sample(engine, &s, shape);
}

/* An octahedron with each face cut into triangles. Ring k from the top has 4 k vertices, as far as
 * the equator. */
static uint32_t ring_vertex(uint32_t divisions, uint32_t ring, bool lower, uint32_t place) {
    const uint32_t above = ring == 0 ? 0 : 2 * ring * (ring - 1) + 1;
    const uint32_t size = max_u(4 * ring, 1);
    const uint32_t first =
        lower && ring < divisions ? 4 * divisions * divisions + 2 - above - size : above;
    return first + place % size;
}

static void add_ring(sample *s, float radius, uint32_t divisions, uint32_t ring, bool lower) {
    const double tilt = PI_DOUBLE / 2 * ring / divisions;
    for (uint32_t place = 0; place < max_u(4 * ring, 1); place++) {
        const double turn = PI_DOUBLE / 2 * place / max_u(ring, 1);
        const dvec3 unit = {zoe__sin(tilt) * zoe__sin(turn),
                            lower ? -zoe__cos(tilt) : zoe__cos(tilt),
                            zoe__sin(tilt) * zoe__cos(turn)};
        s->vertices[ring_vertex(divisions, ring, lower, place)] =
            d3_round(d3_scale(unit, (double)radius));
        if (ring == 0)
            continue;
        const uint32_t over = place - place / ring;
        const uint32_t pair[] = {ring_vertex(divisions, ring, lower, place),
                                 ring_vertex(divisions, ring, lower, place + 1)};
        const uint32_t tops[] = {ring_vertex(divisions, ring - 1, lower, over),
                                 ring_vertex(divisions, ring - 1, lower, over + 1)};
        add_triangle(s, tops[0], pair[lower], pair[!lower]);
        if (place % ring + 1 < ring)
            add_triangle(s, pair[1], tops[!lower], tops[lower]);
    }
}

zoe_status zoe_shape_create_soft_ball(zoe_engine *engine, const zoe_soft_desc *material,
                                      float radius, uint32_t divisions, zoe_shape **shape) {
    DEFAULT_FLOAT_MODE();
    TRY(zoe__check_size("radius", radius, ZOE_MIN_SIZE));
    TRY(zoe__check_count("divisions", divisions, 1, ZOE_MAX_SOFT_VERTICES));
    const double square = (double)divisions * divisions;
    sample s;
    TRY(begin_sample(engine, material, 4 * square + 2, 8 * square, false, &s));
    for (uint32_t half = 0; half < 2; half++)
        for (uint32_t ring = 0; ring <= divisions; ring++)
            add_ring(&s, radius, divisions, ring, half);
    return end_sample(engine, &s, shape);
}

/* Five to a cell, mirrored from one cell to the next so that their faces match. */
static void add_cell(sample *s, uint32_t first, const uint32_t *strides, uint32_t parity) {
    static const uint8_t corners[] = {1, 2, 4, 7, 0, 1, 2, 4, 3, 1, 2, 7, 5, 1, 4, 7, 6, 2, 4, 7};
    for (size_t k = 0; k < COUNT_OF(corners); k++) {
        const uint32_t bits = corners[k] ^ parity % 2;
        *s->indices++ = first + (bits & 1) * strides[0] + (bits >> 1 & 1) * strides[1] +
                        (bits >> 2) * strides[2];
    }
}

zoe_status zoe_shape_create_soft_block(zoe_engine *engine, const zoe_soft_desc *material,
                                       zoe_vec3 half_extents, uint32_t columns, uint32_t layers,
                                       uint32_t rows, zoe_shape **shape) {
    DEFAULT_FLOAT_MODE();
    for (uint32_t axis = 0; axis < 3; axis++)
        TRY(zoe__check_size("half_extents", v3_at(half_extents, axis), ZOE_MIN_SIZE));
    TRY(zoe__check_count("columns", columns, 2, ZOE_MAX_SOFT_VERTICES));
    TRY(zoe__check_count("layers", layers, 2, ZOE_MAX_SOFT_VERTICES));
    TRY(zoe__check_count("rows", rows, 2, ZOE_MAX_SOFT_VERTICES));
    sample s;
    TRY(begin_sample(engine, material, (double)columns * layers * rows,
                     5.0 * (columns - 1) * (layers - 1) * (rows - 1), true, &s));
    for (uint32_t i = 0; i < s.desc.vertex_count; i++) {
        const uint32_t x = i % columns;
        const uint32_t z = i / columns % rows;
        const uint32_t y = i / columns / rows;
        s.vertices[i] =
            v3_mul(half_extents, v3(along(x, columns), along(y, layers), along(z, rows)));
        if (x + 1 < columns && y + 1 < layers && z + 1 < rows)
            add_cell(&s, i, (uint32_t[]){1, columns * rows, columns}, x + y + z);
    }
    return end_sample(engine, &s, shape);
}
