/* Shape casts, distances and overlaps, all from the separation of two pieces. A cast places its
 * pieces afresh in double at each step, so a long one ends as exactly as a short one. */
#include "geometry/cast.h"

#include "geometry/kinds/kinds.h"

enum {
    MOST_STEPS = 40
};

static bool faces_away(const piece *target, vec3 travel) {
    const vec3 *corners = target->face->corners;
    dvec3 area = d3_area(d3(corners[0]), d3(corners[1]), d3(corners[2]));
    return d3_dot(d3_rotate(target->placed.rotation, area), d3(travel)) > 0;
}

/* Conservative advancement: the mover can safely go as far as the plane that parts the two. */
static bool advance(const piece *target, piece mover, cast_path path, shape_hit *hit) {
    dvec3 start = mover.placed.position;
    float tolerance = clamp_f(1e-3F * mover.placed.shape->thickness, 1e-6F, 1e-4F);
    float length = v3_length(path.travel);
    separation apart;
    vec3 normal = v3_all(0);
    double time = 0;
    for (uint32_t step = 0; step < MOST_STEPS; step++) {
        if (!zoe__separate_pieces(target, &mover, length + tolerance, &apart))
            return false;
        double closing = -d3_dot(d3(path.travel), d3(apart.normal));
        /* The last plane is a surer normal than one found at a touch that went a hair too far. */
        normal = step == 0 || apart.gap > 0 ? apart.normal : normal;
        hit->started_inside = step == 0 && apart.gap < -tolerance;
        if (hit->started_inside || (step > 0 && apart.gap <= tolerance))
            break;
        if (closing <= 1e-6 * (double)length)
            return false;
        if (apart.gap <= tolerance)
            break;
        time += (double)(apart.gap - tolerance / 2) / closing;
        if (time > path.most)
            return false;
        mover.placed.position = d3_step(start, d3(path.travel), time);
    }
    hit->fraction = time;
    hit->point = dv3_add(mover.placed.position, v3_step(apart.point, apart.normal, -apart.gap / 2));
    hit->normal = normal;
    hit->part = target->index;
    return hit->started_inside || !target->face || path.back_faces ||
           !faces_away(target, path.travel);
}

double zoe__cast_shape(const placed_shape *target, const placed_shape *mover, cast_path path,
                       hit_fn report, void *context) {
    if (!is_sound(target, mover, path.travel, 0))
        return path.most;
    path.back_faces |= target->shape->two_sided;
    uint32_t parts = mover->shape->desc.part_count;
    for (uint32_t i = 0; i < max_u(parts, 1) && is_solid(mover->shape); i++) {
        piece part = parts ? compound_piece(mover, i) : whole_piece(mover);
        piece_walk walk;
        piece near;
        zoe__start_pieces(&walk, target, &part.placed, path.travel, 1e-4F);
        while (path.most >= 0) {
            walk.inner.boxes.probe.most = float_above(path.most);
            if (!zoe__next_piece(&walk, &near))
                break;
            shape_hit hit;
            if (advance(&near, part, path, &hit))
                path.most = report(context, &hit);
        }
    }
    return path.most;
}

typedef struct gap_search {
    shape_gap best;
    bool found;
    bool any; /* The first within the limit will do. */
} gap_search;

static bool next_within(piece_walk *walk, const gap_search *search, piece *found) {
    float distance = clamp_f(search->best.distance, 0, 1e18F);
    walk->inner.boxes.probe.by_distance = true;
    walk->inner.boxes.probe.most = distance * distance * 1.00001F;
    return !(search->any && search->found) && zoe__next_piece(walk, found);
}

static void try_pieces(const piece *a, const piece *b, gap_search *search) {
    shape_gap *best = &search->best;
    separation apart;
    /* The limit is loose so that a tie is never lost to rounding in the early exit. */
    if (!zoe__separate_pieces(a, b, best->distance + 1e-3F, &apart) || apart.gap > best->distance)
        return;
    bool earlier = a->index != best->part_a ? a->index < best->part_a : b->index < best->part_b;
    if (search->found && apart.gap == best->distance && !earlier)
        return;
    dvec3 middle = dv3_add(b->placed.position, apart.point);
    dvec3 half = d3_scale(d3(apart.normal), (double)apart.gap / 2);
    *best = (shape_gap){apart.gap, apart.normal, d3_sub(middle, half), d3_add(middle, half),
                        a->index,  b->index};
    search->found = true;
}

static bool search_gap(const placed_shape *a, const placed_shape *b, gap_search *search) {
    if (!can_touch(a->shape, b->shape) || !is_sound(a, b, v3_all(0), 0))
        return false;
    /* The outer loop takes the one with fewer pieces, so that the inner one prunes well. */
    bool b_first = is_made_of_triangles(a->shape) || !b->shape->tree;
    const placed_shape *first = b_first ? b : a;
    const placed_shape *second = b_first ? a : b;
    piece_walk outer;
    piece_walk inner;
    piece p;
    piece q;
    zoe__start_pieces(&outer, first, second, v3_all(0), 0);
    while (next_within(&outer, search, &p)) {
        zoe__start_pieces(&inner, second, &p.placed, v3_all(0), 0);
        while (next_within(&inner, search, &q))
            try_pieces(b_first ? &q : &p, b_first ? &p : &q, search);
    }
    return search->found;
}

bool zoe__find_gap(const placed_shape *a, const placed_shape *b, float limit, shape_gap *found) {
    gap_search search = {.best.distance = limit};
    if (!search_gap(a, b, &search))
        return false;
    *found = search.best;
    return true;
}

bool zoe__find_closest_point(const placed_shape *a, dvec3 point, float limit, shape_gap *found) {
    /* A sphere of no radius. Its other sizes only set tolerances. */
    static const zoe_shape speck = {
        .kind = &zoe__sphere_class, .thickness = 0.01F, .extent = 0.01F};
    return zoe__find_gap(a, &(placed_shape){&speck, point, quat_identity()}, limit, found);
}

static bool dips_below(const placed_shape *soft, const placed_shape *plane) {
    const dvec3 up = d3_rotate(plane->rotation, (dvec3){0, 1, 0});
    const vec3 local = quat_unrotate(soft->rotation, d3_round(up));
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < soft->shape->desc.point_count; i++)
        lowest = min_f(lowest, v3_dot(local, soft->shape->desc.points[i]));
    return (double)lowest + d3_dot(up, d3_sub(soft->position, plane->position)) <= 0;
}

bool zoe__shapes_overlap(const placed_shape *a, const placed_shape *b) {
    if (a->shape->kind->half_space && is_soft(b->shape))
        return dips_below(b, a);
    return search_gap(a, b, &(gap_search){.any = true});
}
