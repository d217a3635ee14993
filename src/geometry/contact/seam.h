/* Seams between things that lie flush. A pair knows nothing of its neighbours, so it asks only
 * whether one of the two, the mover, skims the plane of a face of the other, the ground. If so, it
 * needs no stopping by an edge or a side of that face, whatever lies beside it. */
#ifndef ZOE_GEOMETRY_CONTACT_SEAM_H
#define ZOE_GEOMETRY_CONTACT_SEAM_H

#include "geometry/convex/convex.h"

/* A normal this far from a face's belongs to the other side of the ground. */
#define OPPOSITE (-0.98F)

/* What to do with a contact. A later one overrules an earlier. */
typedef enum seam_verdict {
    SEAM_NONE,
    SEAM_EASE, /* Turn it to the face, and leave it no deeper than it was. */
    SEAM_FACE, /* Make it a contact with the face's plane. */
    SEAM_DROP
} seam_verdict;

/* A contact on trial. The shapes and points are as they are at `time`; gaps, as the tick begins. */
typedef struct skim {
    const convex *mover;
    cloud *points;
    vec3 travel; /* Of the mover. */
    vec3 normal; /* Towards the mover. */
    float gap;   /* The least. */
    float time;
    float slop;
    bool broad; /* The contact is an area, not a point or a line. */
    /* The ground is no fixed solid, so the contact may well be about to bear weight. */
    bool wary;
    seam_verdict verdict;
    /* The plane that is skimmed, and the mover's height over it as the tick begins. */
    vec3 face;
    float offset, height;
} skim;

/* How far a pair must close in a tick, at least `least`, to run into a contact. A gap that barely
 * stays open may still be closed by sag, and the solver would then stop the pair dead. */
static inline float least_closing(float gap, float slop, float least) {
    return max_f(gap - 0.1F * slop, least);
}

/* Judges the contact by a plane that all the ground is under. */
void zoe__try_plane(skim *s, vec3 face, float offset);
/* The same for each face of `ground` that the contact is on the rim of, and that the mover slides
 * along or stands square to. */
void zoe__try_rims(skim *s, const convex *ground);
/* Carries out the verdict, on `points`, `normal` and `gap`. */
void zoe__mend_skim(skim *s);

/* The same contact with the ground as the mover. */
static inline skim reversed_skim(const skim *s, const convex *ground) {
    skim other = *s;
    other.mover = ground;
    other.travel = v3_neg(s->travel);
    other.normal = v3_neg(s->normal);
    other.wary = true;
    return other;
}

/* For a convex pair, with b placed at `time`. Empties the cloud of a ghost, and may correct it and
 * the normal if not. */
void zoe__mend_seam(const shape_pair *pair, const convex *a, const convex *b, float time,
                    vec3 *normal, cloud *points);

#endif
