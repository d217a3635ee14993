/* The elements of a soft shape: their values at rest, and their order. */
#include "base/sort.h"
#include "geometry/soft/fabric.h"

enum {
    MOST_VALUES = 10,
    MASKED_COLOURS = 64
};

typedef struct element {
    uint32_t vertices[4];
    uint32_t region; /* The number of regions, for a seam. */
    uint32_t colour;
} element;

typedef struct element_list {
    element *items; /* With room for as many again. */
    uint32_t count;
} element_list;

static uint32_t far_corner(const fabric *of, const half_edge *side) {
    return of->surface[next_corner(next_corner(side->corner))];
}

static element_list list_edges(fabric_maker *m, bool hinges) {
    const uint32_t sides = 3 * m->made->facet_count;
    uint32_t edges = 0;
    for (uint32_t first = 0; first < sides; first = edge_end(m->sides, sides, first))
        edges++;
    element_list all = {ARENA_TAKE(&m->scratch, element, 2 * (size_t)edges), 0};
    for (uint32_t first = 0, end = 0; all.items && first < sides; first = end) {
        const half_edge *side = &m->sides[first];
        end = edge_end(m->sides, sides, first);
        const element found = {.vertices = {side->low, side->high, far_corner(m->made, side),
                                            far_corner(m->made, &m->sides[end - 1])}};
        if (!hinges || found.vertices[2] != found.vertices[3])
            all.items[all.count++] = found;
    }
    return all;
}

static element_list list_given(fabric_maker *m, const uint32_t *indices, uint32_t count,
                               uint32_t corners) {
    const element_list all = {ARENA_TAKE(&m->scratch, element, 2 * (size_t)count), count};
    for (uint32_t i = 0; all.items && i < count; i++)
        memcpy(all.items[i].vertices, indices + (size_t)corners * i, corners * sizeof *indices);
    return all;
}

/* ---- Values. Each returns its stiffness over the mass of its corners, for a body of 1 kg. */

static double length_of(dvec3 v) {
    return sqrt(d3_dot(v, v));
}

static double measure_membrane(const fabric *of, const dvec3 *e, const double *w, double *values) {
    const double along = length_of(e[0]);
    const double height = length_of(d3_cross(e[0], e[1])) / along;
    const double a = values[0] = 1 / along;
    const double b = values[1] = -d3_dot(e[0], e[1]) / (along * along * height);
    const double c = values[2] = 1 / height;
    values[3] = along * height / 2;
    return (double)of->desc.stretch_stiffness * values[3] *
           (w[0] * (a * a + (b + c) * (b + c)) + w[1] * (a * a + b * b) + w[2] * c * c);
}

static double measure_hinge(const fabric *of, const dvec3 *e, const double *w, double *values) {
    const dvec3 left = d3_cross(e[0], e[1]);
    const dvec3 right = d3_cross(e[2], e[0]);
    const double square = d3_dot(e[0], e[0]);
    const double both = length_of(left) * length_of(right);
    values[0] = 2 * square / (length_of(left) + length_of(right));
    values[1] = d3_dot(left, right) / both;
    values[2] = d3_dot(d3_cross(left, right), e[0]) / (both * sqrt(square));
    return (double)of->desc.bend_stiffness * values[0] * square * (w[0] + w[1] + w[2] + w[3]) /
           both;
}

static double measure_tetrahedron(const fabric *of, const dvec3 *e, const double *w,
                                  double *values) {
    const double measure = d3_dot(d3_cross(e[0], e[1]), e[2]);
    dvec3 sum = {0, 0, 0};
    double weight = 0;
    for (size_t k = 0; k < 3; k++) {
        const dvec3 row = d3_scale(d3_cross(e[(k + 1) % 3], e[(k + 2) % 3]), 1 / measure);
        values[3 * k] = row.x;
        values[3 * k + 1] = row.y;
        values[3 * k + 2] = row.z;
        sum = d3_add(sum, row);
        weight += w[k + 1] * d3_dot(row, row);
    }
    values[9] = fabs(measure) / 6;
    return (double)(shear_modulus(&of->desc) + bulk_stiffness(&of->desc)) * values[9] *
           (weight + w[0] * d3_dot(sum, sum));
}

static double measure_element(const fabric *of, element_kind kind, const element *it,
                              double *values) {
    dvec3 edges[3] = {{0, 0, 0}};
    double w[4] = {0};
    for (uint32_t k = 0; k < corners_of(kind); k++) {
        w[k] = 1 / (double)of->shares[it->vertices[k]];
        if (k > 0)
            edges[k - 1] = d3_sub(rest_point(of, it->vertices[k]), rest_point(of, it->vertices[0]));
    }
    values[0] = length_of(edges[0]);
    return kind == ELEMENT_MEMBRANE      ? measure_membrane(of, edges, w, values)
           : kind == ELEMENT_HINGE       ? measure_hinge(of, edges, w, values)
           : kind == ELEMENT_TETRAHEDRON ? measure_tetrahedron(of, edges, w, values)
                                         : 0;
}

/* ---- Order */

typedef struct palette {
    uint64_t used;
    uint32_t beyond; /* Colours past those that `used` can tell of are given in turn. */
} palette;

static uint32_t take_colour(palette *palettes, const element *it, uint32_t corners) {
    palette all = {0, 0};
    for (uint32_t k = 0; k < corners; k++) {
        all.used |= palettes[it->vertices[k]].used;
        all.beyond = max_u(all.beyond, palettes[it->vertices[k]].beyond);
    }
    const uint64_t lowest = ~all.used & (all.used + 1);
    for (uint32_t k = 0; k < corners; k++) {
        palettes[it->vertices[k]].used |= lowest;
        if (!lowest)
            palettes[it->vertices[k]].beyond = all.beyond + 1;
    }
    return lowest ? (uint32_t)__builtin_ctzll(lowest) : MASKED_COLOURS + all.beyond;
}

static bool element_precedes(const void *first, const void *second) {
    const element *a = first;
    const element *b = second;
    return a->region != b->region ? a->region < b->region : a->colour < b->colour;
}

static void order_elements(fabric_maker *m, element_list all, uint32_t corners) {
    const fabric *of = m->made;
    const size_t count = of->desc.vertex_count;
    palette *palettes = ARENA_TAKE(&m->scratch, palette, 2 * count);
    if (!palettes)
        return;
    memset(palettes, 0, 2 * count * sizeof *palettes);
    for (element *it = all.items; it < all.items + all.count; it++) {
        it->region = of->slot_of[it->vertices[0]] / REGION_SLOTS;
        for (uint32_t k = 1; k < corners; k++)
            if (of->slot_of[it->vertices[k]] / REGION_SLOTS != it->region)
                it->region = of->region_count;
        it->colour =
            take_colour(palettes + (it->region == of->region_count ? count : 0), it, corners);
    }
    zoe__sort(all.items, all.items + all.count, all.count, sizeof *all.items, element_precedes);
}

static uint32_t block_size(element_list all, uint32_t first) {
    uint32_t size = 1;
    while (size < SOFT_BLOCK && first + size < all.count &&
           !element_precedes(&all.items[first], &all.items[first + size]))
        size++;
    return size;
}

/* Regions, and then the colours of the seams, are numbered in one run. */
static uint32_t stage_of(const fabric *of, const element *it) {
    return it->region + (it->region == of->region_count ? it->colour : 0);
}

static double fill_block(const fabric *of, element_kind kind, const element *first, uint32_t size,
                         slot_row *slots, float_row *values) {
    double stiffness = 0;
    for (uint32_t lane = 0; lane < SOFT_BLOCK; lane++) {
        const element *it = &first[lane < size ? lane : 0];
        double measured[MOST_VALUES] = {0};
        const double own = measure_element(of, kind, it, measured);
        stiffness += lane < size ? own : 0;
        for (uint32_t k = 0; k < corners_of(kind); k++)
            slots[k][lane] = of->slot_of[it->vertices[k]] * (uint32_t)sizeof(quad);
        for (uint32_t k = 0; k < values_of(kind); k++)
            values[k][lane] = (float)measured[k];
    }
    return stiffness;
}

static void add_set(fabric_maker *m, element_kind kind, element_list all) {
    fabric *of = m->made;
    if (!m->scratch.failed)
        order_elements(m, all, corners_of(kind));
    if (m->scratch.failed || all.count == 0)
        return;
    uint32_t blocks = 0;
    for (uint32_t first = 0; first < all.count; first += block_size(all, first))
        blocks++;
    const uint32_t stages = max_u(stage_of(of, &all.items[all.count - 1]) + 1, of->region_count);
    uint32_t *starts = zoe__fabric_array(m, stages + 1, sizeof *starts);
    uint8_t *counts = zoe__fabric_array(m, blocks, sizeof *counts);
    slot_row *slots = zoe__fabric_array(m, blocks, corners_of(kind) * sizeof *slots);
    float_row *values = zoe__fabric_array(m, blocks, values_of(kind) * sizeof *values);
    if (!starts || !counts || !slots || !values)
        return;
    double stiffness = 0;
    uint32_t stage = 0;
    for (size_t block = 0, first = 0; block < blocks; first += counts[block++]) {
        counts[block] = (uint8_t)block_size(all, (uint32_t)first);
        while (stage <= stage_of(of, &all.items[first]))
            starts[stage++] = (uint32_t)block;
        stiffness += fill_block(of, kind, &all.items[first], counts[block],
                                slots + block * corners_of(kind), values + block * values_of(kind));
    }
    while (stage <= stages)
        starts[stage++] = blocks;
    of->stiffness = max_f(of->stiffness, (float)min_d(stiffness / all.count, 1e30));
    of->sets[of->set_count++] = (element_set){kind,
                                              blocks,
                                              stages - of->region_count,
                                              starts,
                                              counts,
                                              (const slot_row *)slots,
                                              (const float_row *)values};
}

void zoe__make_elements(fabric_maker *m) {
    const zoe_soft_desc *desc = &m->made->desc;
    if (desc->tetrahedra)
        add_set(m, ELEMENT_TETRAHEDRON,
                list_given(m, desc->tetrahedra, desc->tetrahedron_count, 4));
    else if (desc->stretch_stiffness < ZOE_UNLIMITED)
        add_set(m, ELEMENT_MEMBRANE, list_given(m, desc->triangles, desc->triangle_count, 3));
    else
        add_set(m, ELEMENT_EDGE, list_edges(m, false));
    if (desc->triangles && desc->bend_stiffness > 0)
        add_set(m, ELEMENT_HINGE, list_edges(m, true));
}
