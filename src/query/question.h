/* Every query is a question, which one body can answer by itself, and a way to gather the answers.
 * A body's answer never depends on what was found before it, and gathering follows a total order,
 * so the result is the same in whatever order the bodies come. */
#ifndef ZOE_QUERY_QUESTION_H
#define ZOE_QUERY_QUESTION_H

#include "query/search.h"

typedef struct question question;
struct question {
    /* Fills `hit` if the body is met. It may pass over what is further than `within`. */
    bool (*ask)(const question *q, const body *b, double within, zoe_hit *hit);
    placed_shape from; /* A ray or a point has only a position. */
    vec3 travel;
    double length, per_metre; /* Of `travel`, and its inverse or 0. */
    double max_distance;
    bvh_probe probe;
    bool back_faces;
    bool any; /* Any hit will do, not only the nearest. */
};

/* One of the public structs that a query can start from. */
typedef struct question_type {
    const char *name;
    size_t size;
    uint32_t grain; /* About how many are worth handing to a worker. */
    zoe_status (*check)(const void *given);
    void (*pose)(const void *checked, question *q);
} question_type;

extern const question_type zoe__ray_question;     /* zoe_ray */
extern const question_type zoe__cast_question;    /* zoe_shape_cast */
extern const question_type zoe__overlap_question; /* zoe_volume */
extern const question_type zoe__point_question;   /* zoe_point_query */

/* The `most` for a question's probe that reaches all within a distance. */
static inline float probe_limit(const question *q, double within) {
    if (!q->probe.by_distance)
        return float_above(within * q->per_metre);
    double reach = 1.00001 * max_d(within, 0);
    return float_above(reach * reach);
}

/* gather.c */

void zoe__gather_closest(const scope *in, const question *q, zoe_hit *hit);
bool zoe__gather_any(const scope *in, const question *q);
/* Both keep the first `capacity` in order, and return how many there are. */
size_t zoe__gather_hits(const scope *in, const question *q, zoe_hit *hits, size_t capacity);
size_t zoe__gather_ids(const scope *in, const question *q, zoe_body_id *ids, size_t capacity);

#endif
