/* The contacts of one convex shape with the triangles near it, gathered so that they can be judged
 * together. All is in the mesh's axes, about where the convex shape starts the tick, and normals
 * leave the mesh. */
#ifndef ZOE_GEOMETRY_CONTACT_MESH_CONTACT_H
#define ZOE_GEOMETRY_CONTACT_MESH_CONTACT_H

#include "geometry/convex/convex.h"

enum {
    MOST_PATCHES = 32,
    PATCH_POINTS = 28
};

/* A plane that the shape touches or nears. */
typedef struct patch_plane {
    vec3 normal;
    float offset;
    float gap;  /* Of the nearest point, at the start of the tick. */
    vec3 moved; /* How far the shape had come when the points were found. */
    float time;
    uint32_t triangle;
    bool on_face;
    bool holds; /* Its points include the shape's lowest, so all the shape stays above the plane. */
    bool deep;  /* Deeper than resting, so that the plane may not be the way out. */
} patch_plane;

typedef struct patch {
    patch_plane plane;
    vec3 corners[3]; /* Of the plane's triangle. */
    uint32_t material;
    uint32_t count;
    vec3 points[PATCH_POINTS]; /* As if the shape had not moved. */
    float gaps[PATCH_POINTS];
} patch;

typedef struct patch_set {
    /* The mesh, if each of its materials is to have patches of its own; else NULL. */
    const zoe_shape *mixed;
    core_kind kind; /* Of the convex shape. */
    bool uneven;    /* Several of its faces are nearly level. */
    float tolerance;
    uint32_t count;
    patch all[MOST_PATCHES];
} patch_set;

static inline void remove_patch(patch_set *set, uint32_t i) {
    if (i < --set->count)
        set->all[i] = set->all[set->count];
}

/* Adds points that were found with the shape moved as `plane` says. Sets the plane's gap. */
void zoe__add_patch(patch_set *set, patch_plane plane, const vec3 *corners, const cloud *points);

/* The planes of triangles that the shape skims. */
typedef struct skimmed_planes {
    uint32_t count;
    struct {
        vec3 normal;
        float offset;
    } all[4];
} skimmed_planes;

/* mesh_seams.c: drops or corrects the patches at the mesh's rim that would catch a shape that comes
 * from something flush with it. */
void zoe__mend_mesh_seams(patch_set *set, const skimmed_planes *planes, const convex *shape,
                          vec3 travel);

/* Whether a patch's triangle is nowhere more than `slack` above a plane. */
static inline bool lies_under(const patch *p, vec3 normal, float offset, float slack) {
    for (uint32_t k = 0; k < 3; k++)
        if (v3_dot(p->corners[k], normal) >
            offset + slack + 1e-6F * v3_largest(v3_abs(p->corners[k])))
            return false;
    return true;
}

/* Removes the patches that another one hides. */
void zoe__drop_ghosts(patch_set *set);

/* Takes the nearest patch and those of its material that face nearly its way out of the set, as a
 * reduced cloud. Returns how many of its points make the first manifold, or 0 if the set is empty.
 */
uint32_t zoe__take_patches(patch_set *set, patch_plane *plane, cloud *points);

#endif
