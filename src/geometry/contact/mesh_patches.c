/* Judging a shape's contacts with a mesh.
 *
 * One rule removes ghosts. If a contact keeps the whole shape above some plane, the shape cannot
 * reach anything on or under that plane, so any contact there with another normal is false. It
 * needs no neighbours, so it holds across T-junctions, unwelded seams and buried walls. */
#include "geometry/contact/mesh_contact.h"

#include "geometry/contact/merge.h"
#include "geometry/materials.h"

#include <string.h>

static const float SAME_PLANE = 0.999999F;

enum {
    /* With this many patches, materials in one plane share one, to leave room for other planes. */
    CROWDED_PATCHES = 3 * MOST_PATCHES / 4
};

static float patch_cosine(const patch_set *set) {
    return sharing_cosine(is_round(set->kind));
}

/* Gaps are carried back to the start of the tick along the normal that they will have. */
static void pour(const patch *from, vec3 normal, cloud *into) {
    float change = v3_dot(from->plane.moved, v3_sub(from->plane.normal, normal));
    for (uint32_t i = 0; i < from->count; i++)
        cloud_gather(into, normal, from->points[i], from->gaps[i] + change);
}

static inline void turn_patch(patch *p, vec3 normal) {
    float change = v3_dot(p->plane.moved, v3_sub(p->plane.normal, normal));
    for (uint32_t i = 0; i < p->count; i++)
        p->gaps[i] += change;
    p->plane.normal = normal;
}

/* Whether `a` has the better claim to give its normal to a patch that the two share. */
static bool leads(const patch_plane *a, const patch_plane *b, float tolerance) {
    if (a->time != b->time && min_f(a->time, b->time) > 0 && a->on_face == b->on_face)
        return a->time < b->time;
    float lead = a->on_face == b->on_face ? 0 : a->on_face ? tolerance : -tolerance;
    return a->gap < b->gap + lead;
}

/* The patch to put new points in, or NULL if they matter least. A new one has no points. */
static patch *find_room(patch_set *set, const patch_plane *plane) {
    patch *furthest = NULL;
    patch *likest = NULL;
    patch *level = NULL; /* In the same plane, but of another material. */
    float most = patch_cosine(set);
    uint32_t material = set->mixed ? material_number(set->mixed, plane->triangle) : 0;
    for (patch *p = set->all; p < set->all + set->count; p++) {
        float facing = v3_dot(p->plane.normal, plane->normal);
        if (facing > SAME_PLANE && fabsf(p->plane.offset - plane->offset) < set->tolerance) {
            if (p->material == material)
                return p;
            level = p;
        }
        likest = facing > most ? p : likest;
        most = max_f(facing, most);
        furthest = !furthest || p->plane.gap > furthest->plane.gap ? p : furthest;
    }
    if (level && set->count >= CROWDED_PATCHES)
        return level;
    if (set->count < MOST_PATCHES)
        furthest = &set->all[set->count++];
    else if (likest || !furthest || furthest->plane.gap <= plane->gap)
        return likest;
    furthest->count = 0;
    furthest->material = material;
    furthest->plane = *plane;
    return furthest;
}

static void store_points(const cloud *all, patch *into) {
    ASSERT(all->count <= PATCH_POINTS);
    into->count = all->count;
    memcpy(into->points, all->points, all->count * sizeof(vec3));
    memcpy(into->gaps, all->gaps, all->count * sizeof(float));
}

void zoe__add_patch(patch_set *set, patch_plane plane, const vec3 *corners, const cloud *points) {
    if (points->count == 0)
        return;
    plane.gap = least_gap_of(points) - v3_dot(plane.moved, plane.normal);
    patch *into = find_room(set, &plane);
    if (!into)
        return;
    bool holds = plane.holds || into->plane.holds;
    if (into->count == 0 || leads(&plane, &into->plane, 0.2F * set->tolerance)) {
        turn_patch(into, plane.normal);
        into->plane = plane;
        memcpy(into->corners, corners, sizeof into->corners);
    }
    into->plane.holds = holds;
    vec3 normal = into->plane.normal;
    float closed = -v3_dot(plane.moved, normal);
    for (uint32_t i = 0; i < points->count; i++) {
        if (into->count == PATCH_POINTS) {
            cloud all;
            all.count = 0;
            pour(into, normal, &all);
            zoe__thin_cloud(&all, normal);
            store_points(&all, into);
        }
        into->points[into->count] = v3_sub(points->points[i], plane.moved);
        into->gaps[into->count++] = points->gaps[i] + closed;
    }
}

static bool hides(const patch_set *set, const patch_plane *cover, const patch *other) {
    const patch_plane *own = &other->plane;
    if (!cover->holds || v3_dot(cover->normal, own->normal) > patch_cosine(set))
        return false;
    /* In a valley, a corner may rest on both sides at the one point that they share. */
    if (own->on_face && own->holds && !own->deep &&
        !lies_under(other, cover->normal, cover->offset, 0.3F * set->tolerance))
        return false;
    for (uint32_t i = 0; i < other->count; i++) {
        float gap = other->gaps[i] + v3_dot(own->moved, own->normal);
        vec3 on_mesh = v3_step(v3_add(other->points[i], own->moved), own->normal, -gap / 2);
        if (v3_dot(on_mesh, cover->normal) > cover->offset + 0.3F * set->tolerance)
            return false;
    }
    return true;
}

/* Of two that hide each other, the nearer is the true contact; but deep in, the shorter way out. */
static bool prevails(const patch_set *set, const patch_plane *a, const patch_plane *b) {
    return a->deep || b->deep ? a->gap > b->gap : leads(a, b, 0.2F * set->tolerance);
}

static bool is_hidden(const patch_set *set, const patch *p) {
    for (const patch *cover = set->all; cover < set->all + set->count; cover++)
        if (hides(set, &cover->plane, p) &&
            (!hides(set, &p->plane, cover) || prevails(set, &cover->plane, &p->plane)))
            return true;
    return false;
}

void zoe__drop_ghosts(patch_set *set) {
    /* Deep patches are the least sure, so they are judged before they may hide others. */
    for (uint32_t round = 0; round < 2 && set->count > 1; round++)
        for (uint32_t i = set->count; i-- > 0;)
            if (set->all[i].plane.deep == (round == 0) && is_hidden(set, &set->all[i]))
                remove_patch(set, i);
}

uint32_t zoe__take_patches(patch_set *set, patch_plane *plane, cloud *points) {
    if (set->count == 0)
        return 0;
    const patch *first = set->all;
    for (const patch *p = first + 1; p < set->all + set->count; p++)
        first = leads(&p->plane, &first->plane, 0.2F * set->tolerance) ? p : first;
    *plane = first->plane;
    const uint32_t material = first->material;
    points->count = 0;
    uint32_t taken = 0;
    if (set->kind == CORE_POINT)
        cloud_add(points, first->points[0], plane->gap);
    for (uint32_t i = set->count; i-- > 0;) {
        patch *p = &set->all[i];
        if (v3_dot(p->plane.normal, plane->normal) <= patch_cosine(set))
            continue;
        /* It keeps the normal that it would have shared, so a border of materials is no bump. */
        if (p->material != material) {
            turn_patch(p, plane->normal);
            continue;
        }
        taken++;
        if (set->kind != CORE_POINT)
            pour(p, plane->normal, points);

        remove_patch(set, i);
    }
    if (points->count > 1 && (taken > 1 || set->uneven))
        return zoe__reduce_uneven_cloud(points, plane->normal, set->tolerance);
    if (points->count > 1)
        zoe__reduce_cloud(points, plane->normal, set->tolerance);
    return points->count;
}
