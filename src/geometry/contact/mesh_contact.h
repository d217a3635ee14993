/* The contacts of one convex shape with the triangles near it, gathered so that they can be judged
 * together. All is in the mesh's axes, about where the convex shape starts the tick, and normals
 * leave the mesh. */
#ifndef ZOE_GEOMETRY_CONTACT_MESH_CONTACT_H
#define ZOE_GEOMETRY_CONTACT_MESH_CONTACT_H

#include "geometry/convex/convex.h"

enum {
    MOST_PATCHES = 32,
    PATCH_POINTS = 12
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
    uint32_t count;
    vec3 points[PATCH_POINTS]; /* As if the shape had not moved. */
    float gaps[PATCH_POINTS];
} patch;

typedef struct patch_set {
    core_kind kind; /* Of the convex shape. */
    float tolerance;
    uint32_t count;
    patch all[MOST_PATCHES];
} patch_set;

/* Adds points that were found with the shape moved as `plane` says. Sets the plane's gap. */
void zoe__add_patch(patch_set *set, patch_plane plane, const cloud *points);

/* Removes the patches that another one hides. */
void zoe__drop_ghosts(patch_set *set);

/* Takes the nearest patch and those that face nearly its way out of the set, as at most
 * MANIFOLD_POINTS points. False if the set is empty. */
bool zoe__take_patches(patch_set *set, patch_plane *plane, cloud *points);

#endif
