/* The surface of a soft shape: its triangles, whether they close, and who owns what. */
#include "base/sort.h"
#include "geometry/soft/fabric.h"
#include "geometry/triangles.h"

/* An edge is a crease if the cosine between its triangles is under this, about 30 degrees. */
#define CREASE_COSINE 0.87F

typedef struct tetrahedron_face {
    uint32_t sorted[3];
    uint32_t number; /* Four times its tetrahedron's, plus the corner across from it. */
} tetrahedron_face;

static bool face_precedes(const void *first, const void *second) {
    const uint32_t *a = ((const tetrahedron_face *)first)->sorted;
    const uint32_t *b = ((const tetrahedron_face *)second)->sorted;
    return a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
}

static void face_corners(const zoe_soft_desc *desc, uint32_t number, uint32_t *corners) {
    static const uint8_t outward[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const uint32_t *at = desc->tetrahedra + (size_t)(number / 4) * 4;
    const bool mirrored = tetrahedron_measure(desc->vertices, at) < 0;
    for (uint32_t k = 0; k < 3; k++)
        corners[mirrored ? 2 - k : k] = at[outward[number % 4][k]];
}

/* The faces that only one tetrahedron has. */
static zoe_status skin_solid(fabric_maker *m) {
    const zoe_soft_desc *desc = &m->made->desc;
    const uint32_t count = 4 * desc->tetrahedron_count;
    tetrahedron_face *faces = ARENA_TAKE(&m->scratch, tetrahedron_face, 2 * (size_t)count);
    if (!faces)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        faces[i].number = i;
        face_corners(desc, i, faces[i].sorted);
        zoe__sort_indices(faces[i].sorted, 3);
    }
    zoe__sort(faces, faces + count, count, sizeof *faces, face_precedes);
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && !face_precedes(&faces[first], &faces[end]))
            end++;
        if (end - first > 2)
            return FAIL(ZOE_ERROR_ARGUMENT, "tetrahedra[%u] has a face that two others share",
                        faces[first + 2].number / 4);
        if (end - first == 1)
            faces[kept++] = faces[first];
    }
    if (kept == 0)
        return FAIL(ZOE_ERROR_ARGUMENT, "tetrahedra have no surface: each is there twice");
    uint32_t *surface = zoe__fabric_array(m, kept, 3 * sizeof *surface);
    if (!surface)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < kept; i++)
        face_corners(desc, faces[i].number, surface + 3 * (size_t)i);
    m->made->surface = surface;
    m->made->facet_count = kept;
    return ZOE_OK;
}

static bool side_precedes(const void *first, const void *second) {
    const half_edge *a = first;
    const half_edge *b = second;
    return a->low != b->low ? a->low < b->low : a->high < b->high;
}

const half_edge *zoe__list_sides(arena *scratch, const uint32_t *triangles, uint32_t count) {
    half_edge *sides = ARENA_TAKE(scratch, half_edge, 6 * (size_t)count);
    if (!sides)
        return NULL;
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        const uint32_t from = triangles[corner];
        const uint32_t to = triangles[next_corner(corner)];
        sides[corner] = (half_edge){min_u(from, to), max_u(from, to), corner};
    }
    zoe__sort(sides, sides + 3 * (size_t)count, 3 * (size_t)count, sizeof *sides, side_precedes);
    return sides;
}

static zoe_status check_closed(const fabric_maker *m, bool *closed) {
    const uint32_t *surface = m->made->surface;
    const uint32_t count = 3 * m->made->facet_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const half_edge *side = &m->sides[first];
        end = edge_end(m->sides, count, first);
        if (end - first == 2 && surface[side->corner] != surface[side[1].corner])
            continue;
        if (m->made->desc.pressure == 0)
            return ZOE_OK;
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "pressure needs a closed skin, but at the edge from vertex %u to %u "
                    "triangles[%u] %s",
                    side->low, side->high, m->sides[end - 1].corner / 3,
                    end - first == 1   ? "has no neighbour"
                    : end - first == 2 ? "winds against its neighbour"
                                       : "has several neighbours");
    }
    *closed = true;
    return ZOE_OK;
}

static dvec3 area_of(const fabric *of, uint32_t triangle) {
    const uint32_t *at = of->surface + 3 * (size_t)triangle;
    return d3_area(rest_point(of, at[0]), rest_point(of, at[1]), rest_point(of, at[2]));
}

/* Returns the volume that the surface holds, which is negative if it faces inward. */
static double measure_surface(fabric *of) {
    double area = 0;
    double volume = 0;
    double length = 0;
    for (uint32_t i = 0; i < of->facet_count; i++) {
        const dvec3 twice = area_of(of, i);
        area += sqrt(d3_dot(twice, twice)) / 2;
        volume +=
            d3_dot(twice, d3_sub(rest_point(of, of->surface[3 * (size_t)i]), rest_point(of, 0))) /
            6;
    }
    for (uint32_t corner = 0; corner < 3 * of->facet_count; corner++)
        length += v3_great_length(v3_sub(of->desc.vertices[of->surface[corner]],
                                         of->desc.vertices[of->surface[next_corner(corner)]]));
    of->area = (float)area;
    of->spacing = (float)(length / (3.0 * of->facet_count));
    return volume;
}

static void turn_inside_out(fabric_maker *m) {
    fabric *made = m->made;
    uint32_t *turned = zoe__fabric_array(m, made->facet_count, 3 * sizeof *turned);
    if (!turned)
        return;
    for (uint32_t corner = 0; corner < 3 * made->facet_count; corner++)
        turned[corner] = made->surface[corner - corner % 3 + 2 - corner % 3];
    made->surface = turned;
    m->sides = zoe__list_sides(&m->scratch, turned, made->facet_count);
}

static uint32_t find_set(uint32_t *parents, uint32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static bool is_rim(const fabric_maker *m, uint32_t first, uint32_t end) {
    if (end - first != 2)
        return true;
    const vec3 a = d3_round(area_of(m->made, m->sides[first].corner / 3));
    const vec3 b = d3_round(area_of(m->made, m->sides[first + 1].corner / 3));
    return fabsf(v3_dot(v3_unit_or(a, a), v3_unit_or(b, b))) < CREASE_COSINE;
}

/* `places` has each triangle's place among the facets. Also finds whether all are connected. */
static void own_edges(fabric_maker *m, const uint32_t *places, uint32_t *parents, facet *facets) {
    const uint32_t count = 3 * m->made->facet_count;
    uint32_t pieces = m->made->facet_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = edge_end(m->sides, count, first);
        const uint32_t corner = m->sides[first].corner;
        facet *owner = &facets[places[corner / 3]];
        owner->own_edges |= (uint8_t)(1U << corner % 3);
        owner->rims |= (uint8_t)((uint32_t)is_rim(m, first, end) << corner % 3);
        for (uint32_t k = first + 1; k < end; k++) {
            const uint32_t a = find_set(parents, corner / 3);
            const uint32_t b = find_set(parents, m->sides[k].corner / 3);
            pieces -= a != b;
            parents[max_u(a, b)] = min_u(a, b);
        }
    }
    m->made->connected = pieces == 1;
}

static zoe_status make_facets(fabric_maker *m) {
    fabric *made = m->made;
    const uint32_t count = made->facet_count;
    facet *facets = zoe__fabric_array(m, count, sizeof *facets);
    uint32_t *places = ARENA_TAKE(&m->scratch, uint32_t, 2 * (size_t)count);
    bool *owned = ARENA_TAKE(&m->scratch, bool, made->desc.vertex_count);
    if (!facets || !places || !owned)
        return FAIL_MEMORY();
    memset(owned, 0, made->desc.vertex_count * sizeof *owned);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *at = made->surface + 3 * (size_t)made->tree->items[i];
        places[made->tree->items[i]] = i;
        places[count + i] = i;
        facets[i] =
            (facet){.slots = {made->slot_of[at[0]], made->slot_of[at[1]], made->slot_of[at[2]]}};
        for (uint32_t k = 0; k < 3; k++) {
            facets[i].own_corners |= (uint8_t)((uint32_t)!owned[at[k]] << k);
            owned[at[k]] = true;
        }
    }
    own_edges(m, places, places + count, facets);
    made->facets = facets;
    return ZOE_OK;
}

static zoe_status make_tree(fabric_maker *m) {
    fabric *made = m->made;
    bvh_item *items = ARENA_TAKE(&m->scratch, bvh_item, made->facet_count);
    if (!items)
        return FAIL_MEMORY();
    const vec3 *p = made->desc.vertices;
    for (uint32_t i = 0; i < made->facet_count; i++) {
        const uint32_t *at = made->surface + 3 * (size_t)i;
        items[i] = (bvh_item){triangle_bounds(&(triangle){{p[at[0]], p[at[1]], p[at[2]]}, i}), i};
    }
    made->tree = zoe__build_bvh(m->scratch.pool, items, made->facet_count, 4);
    if (!made->tree)
        return FAIL_MEMORY();
    /* Its items follow its nodes. */
    made->node_count =
        (uint32_t)((const bvh_node *)(const void *)made->tree->items - made->tree->nodes);
    return ZOE_OK;
}

zoe_status zoe__find_surface(fabric_maker *m) {
    fabric *made = m->made;
    made->surface = made->desc.triangles;
    made->facet_count = made->desc.triangle_count;
    made->closed = made->desc.tetrahedra != NULL;
    if (made->closed)
        TRY(skin_solid(m));
    m->sides = zoe__list_sides(&m->scratch, made->surface, made->facet_count);
    if (!m->sides)
        return FAIL_MEMORY();
    if (!made->closed)
        TRY(check_closed(m, &made->closed));
    const double volume = measure_surface(made);
    made->enclosed = made->closed ? (float)fabs(volume) : 0;
    if (made->desc.pressure > 0 && made->enclosed < 1e-5F * made->area * made->spacing)
        return FAIL(ZOE_ERROR_ARGUMENT, "pressure needs a skin that holds some volume at rest");
    if (made->closed && volume < 0)
        turn_inside_out(m);
    TRY(make_tree(m));
    return make_facets(m);
}
