#include "query/capsule.h"

#include "base/exact_math.h"
#include "geometry/cast.h"
#include "world/world.h"

/* Of the character's mass: the most that it kicks away rather than steps on. */
#define KICKED_SHARE 0.25F

/* A sweep looks this many skins past its end, to see what its skin would touch at a slant. */
#define FORESIGHT 4.0F

void zoe__shape_capsule(capsule *c, const zoe_character_desc *desc) {
    const vec3 up = desc->up;
    const float radius = desc->radius;
    c->up = up;
    c->mass = desc->mass;
    c->skin = max_f(0.02F * radius, 5e-4F);
    c->middle = desc->height / 2;
    /* The allowance lets a character stand on a slope built at exactly its limit. */
    c->least_up = (float)zoe__cos((double)desc->max_slope) - 1e-4F;
    /* The capsule is the same either way up, and the nearer way is the better conditioned. */
    vec3 axis = up.y < 0 ? v3_neg(up) : up;
    c->rotation = quat_unit((quat){axis.z, 0, -axis.x, 1 + axis.y});
    c->core = zoe__bare_capsule(radius - c->skin, c->middle - radius, c->middle - c->skin);
}

static bool is_loose_and_light(const capsule *c, const body *b) {
    const traits *t = b->traits;
    return t->pushed && t->mass < KICKED_SHARE * c->mass && !(t->props.locks & SPIN_LOCKS) &&
           !zoe__tree_with_major(c->in.world->joints.ends, b->id);
}

static bool is_round(const capsule *c, const body *b) {
    uint32_t type = b->traits->shape->desc.type;
    if (type == ZOE_SHAPE_CYLINDER)
        return fabsf(v3_dot(quat_rotate(b->rotation, v3(0, 1, 0)), c->up)) < 0.7F;
    return type == ZOE_SHAPE_SPHERE || type == ZOE_SHAPE_CAPSULE;
}

bool zoe__rolls_away(const capsule *c, const body *b) {
    return is_loose_and_light(c, b) && is_round(c, b);
}

bool zoe__is_dragged_along(const capsule *c, const body *b) {
    const zoe_query_filter *filter = &c->in.filter;
    if (filter->ignored_count == 0 || !is_loose_and_light(c, b))
        return false;
    for (uint32_t i = 0; i < b->contact_count; i++)
        for (uint32_t k = 0; k < filter->ignored_count; k++)
            if (b->contacts[i].partner == filter->ignored[k] && b->contacts[i].total_impulse > 0) {
                const body *other = zoe__world_find(c->in.world, filter->ignored[k], NULL);
                if (other && other->traits->props.motion == ZOE_MOTION_KINEMATIC)
                    return true;
            }
    return false;
}

bool zoe__turns_underfoot(const capsule *c, const body *b) {
    return is_loose_and_light(c, b) &&
           (is_round(c, b) || b->traits->shape->bounding_radius < 2 * c->core.radius);
}

/* A search for one obstacle. Ties go to the lowest id, then to the lowest part. */
typedef struct feeler {
    placed_shape core;
    vec3 travel;
    const body *own;
    zoe_body_id spared;
    const body *asked;
    double least; /* The fraction, or the gap, of `found`. */
    uint32_t part;
    obstacle found;
} feeler;

static feeler feeler_at(const capsule *c, dvec3 feet) {
    return (feeler){.core = {&c->core, dv3_add(feet, v3_scale(c->up, c->middle)), c->rotation},
                    .own = c->own};
}

static void feel(const capsule *c, feeler *f, float margin, visit_fn visit) {
    aabb box = aabb_grow(zoe__shape_bounds(&c->core, c->rotation), margin);
    bvh_probe probe = moving_probe(f->core.position, box, f->travel);
    zoe__search(&c->in, &probe, visit, f);
}

static void consider(feeler *f, double measure, uint32_t part, dvec3 point, vec3 normal) {
    const body *held = f->found.body;
    if (measure > f->least || (measure == f->least && held &&
                               (held == f->asked ? part >= f->part : held->id < f->asked->id)))
        return;
    f->least = measure;
    f->part = part;
    f->found = (obstacle){f->asked, point, normal, 0};
}

/* A one-way body stops only what is outside it, on its solid side. */
static bool lets_through(const body *b, vec3 normal, bool inside) {
    return b->traits->one_way && (inside || !zoe__faces_solid_side(b, normal));
}

static bool is_own(const feeler *f, const body *b) {
    uint32_t group = b->traits->props.group;
    return f->own && (b->id == f->own->id || (group != 0 && group == f->own->traits->props.group));
}

static double consider_hit(void *context, const shape_hit *hit) {
    feeler *f = context;
    /* What it overlaps does not hold it in. */
    if (v3_dot(hit->normal, f->travel) < 0 &&
        !lets_through(f->asked, hit->normal, hit->started_inside))
        consider(f, hit->fraction, hit->part, hit->point, hit->normal);
    return f->least;
}

static float visit_in_path(void *context, const body *b) {
    feeler *f = context;
    placed_shape target = body_placed(b);
    f->asked = b;
    if (b->id != f->spared && !is_own(f, b))
        zoe__cast_shape(&target, &f->core, (cast_path){f->travel, f->least, true}, consider_hit, f);
    return float_above(f->least);
}

/* `direction` is unit. The distance found is negative if the skin is pressed in already. An
 * obstacle met more glancingly than `least_slant` is taken to be met at that slant. */
static obstacle cast_capsule(const capsule *c, dvec3 feet, vec3 direction, float distance,
                             zoe_body_id spared, float least_slant) {
    float length = distance + FORESIGHT * c->skin;
    feeler f = feeler_at(c, feet);
    f.travel = v3_scale(direction, length);
    f.spared = spared;
    f.least = 1;
    feel(c, &f, 0, visit_in_path);
    float slant = max_f(-v3_dot(f.found.normal, direction), least_slant);
    f.found.distance = (float)f.least * length - c->skin / slant;
    if (f.found.distance >= distance)
        f.found.body = NULL;
    return f.found;
}

float zoe__sweep_capsule(const capsule *c, dvec3 *feet, vec3 travel, zoe_body_id spared,
                         obstacle *met) {
    float length = v3_length(travel);
    *met = (obstacle){0};
    if (length < 1e-7F)
        return 0;
    *met = cast_capsule(c, *feet, v3_scale(travel, 1 / length), length, spared, 0.02F);
    float done = met->body ? max_f(met->distance, 0) / length : 1;
    *feet = dv3_add(*feet, v3_scale(travel, done));
    return 1 - done;
}

static float visit_nearby(void *context, const body *b) {
    feeler *f = context;
    placed_shape target = body_placed(b);
    shape_gap gap;
    f->asked = b;
    if (!is_own(f, b) && zoe__find_gap(&target, &f->core, (float)f->least, &gap) &&
        !lets_through(b, gap.normal, gap.distance < 0))
        consider(f, (double)gap.distance, 0, gap.on_a, gap.normal);
    return 1;
}

obstacle zoe__deepest_overlap(const capsule *c, dvec3 feet) {
    feeler f = feeler_at(c, feet);
    f.least = (double)(c->skin / 2);
    feel(c, &f, c->skin, visit_nearby);
    f.found.distance = (float)f.least;
    return f.found;
}

static double keep_top(void *context, const shape_hit *hit) {
    shape_hit *top = context;
    if (hit->fraction < top->fraction || (hit->fraction == top->fraction && hit->part < top->part))
        *top = *hit;
    return top->fraction;
}

/* A round foot meets a step's edge with a steep normal, so rays look for the tread: one just past
 * the edge, and one further in for an edge that is bevelled. */
static bool is_edge_of_tread(const capsule *c, const obstacle *met, dvec3 highest) {
    float room = v3_dot(dv3_sub(highest, met->point), c->up) + c->skin / 2;
    if (room <= 0 || v3_dot(met->normal, c->up) < 0.05F || zoe__rolls_away(c, met->body))
        return false;
    vec3 inward = v3_unit_or(level_part(c, v3_neg(met->normal)), v3_all(0));
    placed_shape target = body_placed(met->body);
    const float insets[] = {c->skin, c->core.radius / 2};
    for (uint32_t i = 0; i < COUNT_OF(insets); i++) {
        dvec3 above = dv3_add(met->point, v3_step(v3_scale(c->up, room), inward, insets[i]));
        cast_path down = {v3_scale(c->up, -(room + 2 * c->skin)), 1, true};
        shape_hit top = {.fraction = 2};
        zoe__cast_ray(&target, above, down, keep_top, &top);
        if (top.fraction <= 1 && !top.started_inside && is_gentle(c, top.normal))
            return true;
    }
    return false;
}

static obstacle look_down(const capsule *c, dvec3 feet, float depth) {
    return cast_capsule(c, feet, v3_neg(c->up), depth, ZOE_NO_ID, 1 / FORESIGHT);
}

bool zoe__find_footing(const capsule *c, dvec3 *feet, float depth, dvec3 highest,
                       obstacle *ground) {
    obstacle below = look_down(c, *feet, depth);
    if (!below.body)
        return false;
    if (!is_gentle(c, below.normal) && !is_edge_of_tread(c, &below, highest)) {
        /* At the foot of a steep slope, the slope may hide the floor by a hair. */
        vec3 away = v3_unit_or(level_part(c, below.normal), v3_all(0));
        below = look_down(c, dv3_add(*feet, v3_scale(away, c->skin)),
                          min_f(depth, max_f(below.distance, 0) + c->skin));
        if (!below.body || !is_gentle(c, below.normal))
            return false;
    }
    *feet = dv3_add(*feet, v3_scale(c->up, -below.distance));
    *ground = below;
    return true;
}
