/* How far each vertex is from the held ones, through the cloth at rest.
 *
 * A front spreads from the holds, nearest first. Along edges alone it would overstate a slanting
 * way by up to 41%, so it also crosses triangles, by unfolding each into the plane of the way so
 * far. */
#include "base/sort.h"
#include "geometry/soft/soft_shape.h"

/* So that rounding never makes a tether pull on cloth that lies at rest. */
#define TETHER_SLACK 1.001F

typedef struct way {
    float length;
    uint32_t vertex, hold;
} way;

typedef struct front {
    const fabric *of;
    const zoe_hold *holds;
    arena scratch;
    uint32_t *starts, *corners; /* The corners of triangles at each vertex. */
    uint32_t *patches;          /* By hold: the lowest of those that edges join it to. */
    way (*ways)[TETHERS];       /* By vertex: those found, and then the best that is offered. */
    uint8_t *found;
    list heap;
} front;

static bool is_shorter(way a, way b) {
    return a.length != b.length   ? a.length < b.length
           : a.vertex != b.vertex ? a.vertex < b.vertex
                                  : a.hold < b.hold;
}

static void push_way(front *f, way added) {
    if (!list_extend(&f->scratch, &f->heap, 1, sizeof added))
        return;
    way *heap = f->heap.items;
    uint32_t at = f->heap.count - 1;
    for (; at > 0 && is_shorter(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static way pop_way(front *f) {
    way *heap = f->heap.items;
    const way top = heap[0];
    const way last = heap[--f->heap.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < f->heap.count; child = 2 * at + 1) {
        child += child + 1 < f->heap.count && is_shorter(heap[child + 1], heap[child]);
        if (!is_shorter(heap[child], last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return top;
}

static void list_corners(front *f) {
    const uint32_t count = f->of->desc.vertex_count;
    const uint32_t corners = 3 * f->of->facet_count;
    memset(f->starts, 0, (count + 2) * sizeof *f->starts);
    for (uint32_t corner = 0; corner < corners; corner++)
        f->starts[f->of->surface[corner] + 2]++;
    for (uint32_t i = 0; i < count; i++)
        f->starts[i + 2] += f->starts[i + 1];
    for (uint32_t corner = 0; corner < corners; corner++)
        f->corners[f->starts[f->of->surface[corner] + 1]++] = corner;
}

static uint32_t patch_of(const front *f, uint32_t hold) {
    while (f->patches[hold] != hold)
        hold = f->patches[hold] = f->patches[f->patches[hold]];
    return hold;
}

/* Each held vertex has its own hold as its first way. */
static void join_patches(const front *f) {
    for (uint32_t corner = 0; corner < 3 * f->of->facet_count; corner++) {
        const way *from = f->ways[f->of->surface[corner]];
        const way *to = f->ways[f->of->surface[next_corner(corner)]];
        if (from->length > 0 || to->length > 0)
            continue;
        const uint32_t a = patch_of(f, from->hold);
        const uint32_t b = patch_of(f, to->hold);
        f->patches[max_u(a, b)] = min_u(a, b);
    }
}

static bool is_wanted(const front *f, way offered) {
    const uint32_t found = f->found[offered.vertex];
    return found == 0 || (found < TETHERS && patch_of(f, f->ways[offered.vertex][0].hold) !=
                                                 patch_of(f, offered.hold));
}

static float distance_between(const fabric *of, uint32_t a, uint32_t b) {
    return v3_length(v3_sub(of->desc.vertices[a], of->desc.vertices[b]));
}

/* The straight way to the far corner of a triangle, if it passes between the other two. */
static float unfolded_length(const fabric *of, way a, way b, uint32_t far) {
    const dvec3 edge = d3_sub(rest_point(of, b.vertex), rest_point(of, a.vertex));
    const dvec3 out = d3_sub(rest_point(of, far), rest_point(of, a.vertex));
    const double base = sqrt(d3_dot(edge, edge));
    const double x = d3_dot(out, edge) / base;
    const double y = sqrt(max_d(d3_dot(out, out) - x * x, 0));
    const double near = (double)a.length * (double)a.length;
    const double source_x = (near - (double)b.length * (double)b.length + base * base) / (2 * base);
    const double source_y = sqrt(max_d(near - source_x * source_x, 0));
    const double crossing = (source_x * y + x * source_y) / (y + source_y);
    if (!(crossing >= 0 && crossing <= base))
        return FLT_MAX;
    return (float)sqrt((x - source_x) * (x - source_x) + (y + source_y) * (y + source_y));
}

static void offer(front *f, way from, uint32_t beside, uint32_t vertex) {
    way offered = {from.length + distance_between(f->of, from.vertex, vertex), vertex, from.hold};
    if (!is_wanted(f, offered))
        return;
    for (uint32_t k = 0; k < f->found[beside]; k++)
        if (f->ways[beside][k].hold == from.hold)
            offered.length =
                min_f(offered.length, unfolded_length(f->of, from, f->ways[beside][k], vertex));
    offered.length =
        max_f(offered.length, distance_between(f->of, f->holds[from.hold].vertex, vertex));
    way *best = &f->ways[vertex][f->found[vertex]];
    if (best->hold == offered.hold && best->length <= offered.length)
        return;
    if (offered.length < best->length)
        *best = offered;
    push_way(f, offered);
}

static void spread_front(front *f) {
    while (f->heap.count > 0 && !f->scratch.failed) {
        const way next = pop_way(f);
        if (!is_wanted(f, next))
            continue;
        f->ways[next.vertex][f->found[next.vertex]++] = next;
        for (uint32_t k = f->starts[next.vertex]; k < f->starts[next.vertex + 1]; k++) {
            const uint32_t corner = next_corner(f->corners[k]);
            const uint32_t a = f->of->surface[corner];
            const uint32_t b = f->of->surface[next_corner(corner)];
            offer(f, next, b, a);
            offer(f, next, a, b);
        }
    }
}

static void fill_tethers(front *f, uint32_t hold_count, tether_block *blocks) {
    const uint32_t count = f->of->desc.vertex_count;
    list_corners(f);
    memset(f->found, 0, count * sizeof *f->found);
    for (uint32_t i = 0; i < count; i++)
        f->ways[i][0] = f->ways[i][1] = (way){FLT_MAX, i, NO_INDEX};
    for (uint32_t hold = 0; hold < hold_count; hold++) {
        const uint32_t vertex = f->holds[hold].vertex;
        f->patches[hold] = hold;
        push_way(f, f->ways[vertex][0] = (way){0, vertex, hold});
    }
    join_patches(f);
    spread_front(f);
    for (uint32_t slot = 0; slot < slot_count(f->of); slot++) {
        tether_block *block = &blocks[slot / SOFT_BLOCK];
        for (uint32_t k = 0; k < TETHERS; k++) {
            const bool has = slot < count && k < f->found[f->of->vertex_in[slot]];
            const way *found = has ? &f->ways[f->of->vertex_in[slot]][k] : NULL;
            block->holds[k][slot % SOFT_BLOCK] = has ? found->hold : 0;
            block->lengths[k][slot % SOFT_BLOCK] = has ? TETHER_SLACK * found->length : FLT_MAX;
        }
    }
}

const tether_block *zoe__make_tethers(pool *owner, const fabric *of, const zoe_hold *holds,
                                      uint32_t count) {
    const uint32_t vertices = of->desc.vertex_count;
    front f = {.of = of, .holds = holds, .scratch = {.pool = owner}};
    f.starts = ARENA_TAKE(&f.scratch, uint32_t, vertices + 2);
    f.corners = ARENA_TAKE(&f.scratch, uint32_t, 3 * (size_t)of->facet_count);
    f.patches = ARENA_TAKE(&f.scratch, uint32_t, count);
    f.ways = zoe__arena_take(&f.scratch, vertices, sizeof *f.ways);
    f.found = ARENA_TAKE(&f.scratch, uint8_t, vertices);
    tether_block *blocks = zoe__block_allocate(owner, slot_count(of) / SOFT_BLOCK * sizeof *blocks);
    if (blocks && !f.scratch.failed)
        fill_tethers(&f, count, blocks);
    if (f.scratch.failed) {
        zoe__block_release(blocks);
        blocks = NULL;
    }
    zoe__arena_free(&f.scratch);
    return blocks;
}
