#include "query/question.h"

#include "base/error.h"
#include "geometry/cast.h"
#include "geometry/materials.h"

/* Further than any two bodies can be apart, in metres. */
static const double ENDLESS = 4 * ZOE_MAX_POSITION;

static zoe_status check_distance(float max_distance) {
    if (max_distance >= 0)
        return ZOE_OK;
    return FAIL(ZOE_ERROR_ARGUMENT, "max_distance must be 0 or more, got %g", (double)max_distance);
}

static zoe_status check_path(vec3 direction, float max_distance) {
    TRY(zoe__check_vec3("direction", direction, FLT_MAX));
    if (v3_is_zero(direction))
        return FAIL(ZOE_ERROR_ARGUMENT, "direction must not be zero");
    return check_distance(max_distance);
}

static zoe_status check_ray(const void *given) {
    const zoe_ray *ray = given;
    /* A batch checks all its rays on one thread, so the usual case makes no calls. */
    float size = v3_dot(ray->direction, ray->direction);
    if (d3_dot(ray->origin, ray->origin) < ZOE_MAX_POSITION * ZOE_MAX_POSITION && size > 0 &&
        size < FLT_MAX && ray->max_distance >= 0)
        return ZOE_OK;
    TRY(zoe__check_position("origin", ray->origin));
    return check_path(ray->direction, ray->max_distance);
}

static zoe_status check_volume(const void *given) {
    zoe_volume volume = *(const zoe_volume *)given;
    REQUIRE(volume.shape);
    if (is_soft(volume.shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must not be soft");
    if (!is_solid(volume.shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must not be a plane, a mesh or a height field");
    TRY(zoe__check_position("position", volume.pose.position));
    return zoe__check_rotation("rotation", &volume.pose.rotation);
}

static zoe_status check_cast(const void *given) {
    const zoe_shape_cast *cast = given;
    TRY(check_volume(&cast->volume));
    return check_path(cast->direction, cast->max_distance);
}

static zoe_status check_point(const void *given) {
    const zoe_point_query *query = given;
    TRY(zoe__check_position("point", query->point));
    return check_distance(query->max_distance);
}

/* The first of one body's hits. */
typedef struct first_hit {
    shape_hit hit;
    bool found, any;
} first_hit;

static bool is_earlier(const shape_hit *a, const shape_hit *b) {
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction;
    return a->started_inside != b->started_inside ? a->started_inside : a->part < b->part;
}

static double keep_first(void *context, const shape_hit *hit) {
    first_hit *first = context;
    if (!first->found || is_earlier(hit, &first->hit))
        first->hit = *hit;
    first->found = true;
    return first->any ? -1 : first->hit.fraction;
}

static bool ask_path(const question *q, const body *b, double within, zoe_hit *hit) {
    /* A hair further than `within` lets ties in. The end of the path is the same for every body. */
    double most = min_d(within * (1 + 1e-12), q->max_distance) * q->per_metre;
    cast_path path = {q->travel, most, q->back_faces};
    placed_shape target = body_placed(b);
    first_hit first;
    first.found = false;
    first.any = q->any;
    if (q->from.shape)
        zoe__cast_shape(&target, &q->from, path, keep_first, &first);
    else
        zoe__cast_ray(&target, q->from.position, path, keep_first, &first);
    if (!first.found)
        return false;
    *hit = (zoe_hit){.body = b->id,
                     .distance = min_d(first.hit.fraction * q->length, q->max_distance),
                     .point = first.hit.point,
                     .normal = first.hit.normal,
                     .part = first.hit.part,
                     .material = material_number(target.shape, first.hit.part),
                     .flags = first.hit.started_inside ? ZOE_HIT_STARTED_INSIDE : 0};
    return true;
}

static bool ask_overlap(const question *q, const body *b, double within, zoe_hit *hit) {
    (void)within;
    placed_shape target = body_placed(b);
    *hit = (zoe_hit){.body = b->id};
    return zoe__shapes_overlap(&target, &q->from);
}

static bool ask_point(const question *q, const body *b, double within, zoe_hit *hit) {
    placed_shape target = body_placed(b);
    shape_gap gap;
    if (!zoe__find_closest_point(&target, q->from.position, (float)within, &gap))
        return false;
    *hit = (zoe_hit){.body = b->id,
                     .distance = (double)gap.distance,
                     .point = gap.on_a,
                     .normal = gap.normal,
                     .part = gap.part_a,
                     .material = material_number(target.shape, gap.part_a),
                     .flags = gap.distance < 0 ? ZOE_HIT_STARTED_INSIDE : 0};
    return true;
}

static double length_of(vec3 v) {
    return sqrt(d3_dot(d3(v), d3(v)));
}

static vec3 with_length(vec3 direction, double length) {
    return d3_round(d3_scale(d3(direction), length / length_of(direction)));
}

static inline void set_path(question *q, aabb box, vec3 travel) {
    q->travel = travel;
    q->length = length_of(travel);
    q->per_metre = q->length > 0 ? 1 / q->length : 0;
    q->probe = moving_probe(q->from.position, box, travel);
}

/* The direction is used as given, if its length is sane, so that a ray aimed at a point meets it.
 */
static void pose_ray(const void *checked, question *q) {
    const zoe_ray *ray = checked;
    float size = v3_largest(v3_abs(ray->direction));
    q->ask = ask_path;
    q->from = (placed_shape){.position = ray->origin};
    q->max_distance = min_d((double)ray->max_distance, ENDLESS);
    set_path(q, (aabb){0},
             size > 1e-6F && size < 1e10F ? ray->direction : with_length(ray->direction, 1));
}

static void place_volume(const zoe_volume *volume, vec3 travel, question *q) {
    q->from = (placed_shape){volume->shape, volume->pose.position, volume->pose.rotation};
    (void)zoe__check_rotation("rotation", &q->from.rotation);
    set_path(q, zoe__shape_bounds(volume->shape, q->from.rotation), travel);
    q->max_distance = q->length;
}

static void pose_cast(const void *checked, question *q) {
    const zoe_shape_cast *cast = checked;
    double distance = min_d((double)cast->max_distance, ENDLESS);
    q->ask = ask_path;
    place_volume(&cast->volume, with_length(cast->direction, distance), q);
    q->max_distance = distance;
}

static void pose_overlap(const void *checked, question *q) {
    q->ask = ask_overlap;
    place_volume(checked, v3_all(0), q);
    q->probe.by_distance = true;
}

static void pose_point(const void *checked, question *q) {
    const zoe_point_query *query = checked;
    q->ask = ask_point;
    q->from = (placed_shape){.position = query->point};
    q->max_distance = min_d((double)query->max_distance, ENDLESS);
    set_path(q, (aabb){0}, v3_all(0));
    q->probe.by_distance = true;
}

const question_type zoe__ray_question = {"ray", sizeof(zoe_ray), 128, check_ray, pose_ray};
const question_type zoe__cast_question = {"cast", sizeof(zoe_shape_cast), 8, check_cast, pose_cast};
const question_type zoe__overlap_question = {"volume", sizeof(zoe_volume), 16, check_volume,
                                             pose_overlap};
const question_type zoe__point_question = {"query", sizeof(zoe_point_query), 16, check_point,
                                           pose_point};
