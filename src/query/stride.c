#include "query/stride.h"

static vec3 along_plane(vec3 v, vec3 normal) {
    return v3_step(v, normal, -min_f(v3_dot(v, normal), 0));
}

static bool clears_walls(const stride *s, vec3 v, float slack) {
    for (uint32_t i = 0; i < s->wall_count; i++)
        if (v3_dot(v, s->walls[i].normal) < -slack)
            return false;
    return true;
}

/* In a plane, the nearest allowed vector runs along one wall, or else is zero. */
vec3 zoe__along_walls(const stride *s, vec3 v) {
    float slack = 1e-3F * v3_length(v);
    for (uint32_t i = s->wall_count; i-- > 0;) {
        vec3 along = along_plane(v, s->walls[i].normal);
        if (clears_walls(s, along, slack))
            return along;
    }
    return s->wall_count > 0 ? v3_all(0) : v;
}

void zoe__slide_level(const capsule *c, vec3 travel, vec3 slope, stride *s) {
    s->wall_count = 0;
    for (uint32_t slides = 0; slides < MOST_SLIDES; slides++) {
        vec3 level = zoe__along_walls(s, travel);
        float slope_up = v3_dot(slope, c->up);
        vec3 on_slope = v3_step(level, c->up, -v3_dot(level, slope) / slope_up);
        obstacle met;
        travel = v3_scale(travel, zoe__sweep_capsule(c, &s->feet, on_slope, ZOE_NO_ID, &met));
        if (!met.body)
            return;
        s->met[s->met_count++] = met;
        if (is_gentle(c, met.normal)) {
            slope = met.normal;
            continue;
        }
        /* Level, and square to the line in which the obstacle meets the slope. */
        vec3 across = v3_step(met.normal, slope, -v3_dot(met.normal, c->up) / slope_up);
        met.normal = v3_unit_or(across, v3_unit_or(v3_neg(level), v3_all(0)));
        s->walls[s->wall_count++] = met;
    }
}

static float height_gained(const capsule *c, dvec3 from, dvec3 to) {
    return v3_dot(dv3_sub(to, from), c->up);
}

/* Up, across and down. False unless that ends on ground no higher than `highest`. */
static bool climb(const capsule *c, float step_height, vec3 travel, dvec3 highest, stride *s) {
    dvec3 start = s->feet;
    obstacle ceiling;
    float lift = max_f(height_gained(c, start, highest), step_height);
    zoe__sweep_capsule(c, &s->feet, v3_scale(c->up, lift), ZOE_NO_ID, &ceiling);
    zoe__slide_level(c, travel, c->up, s);
    return zoe__find_footing(c, &s->feet, height_gained(c, start, s->feet), highest, &s->ground) &&
           !zoe__rolls_away(c, s->ground.body) &&
           height_gained(c, highest, s->ground.point) <= c->skin / 2;
}

/* Replaces `blocked` if a step gets further past its first wall. */
static bool try_step(const capsule *c, float step_height, vec3 travel, dvec3 highest,
                     const stride *start, stride *blocked) {
    vec3 inward = v3_neg(blocked->walls[0].normal);
    /* A slow stride may not reach across the skin to the edge, so the second try is longer. */
    for (uint32_t longer = 0; longer < 2; longer++) {
        stride tried = *start;
        vec3 across = v3_step(travel, inward, longer ? 3 * c->skin : 0);
        if (climb(c, step_height, across, highest, &tried) &&
            height_gained(c, start->feet, tried.feet) > 0.01F * c->skin &&
            v3_dot(dv3_sub(tried.feet, blocked->feet), inward) > 0.01F * c->skin) {
            *blocked = tried;
            return true;
        }
    }
    return false;
}

void zoe__walk(const capsule *c, const zoe_character_desc *desc, vec3 travel, vec3 stood_on,
               stride *s) {
    const stride start = *s;
    zoe__slide_level(c, travel, is_gentle(c, stood_on) ? stood_on : c->up, s);
    /* A step is measured from the point that is stood on, which on an edge is above the feet. */
    float perch = desc->radius * (1 - v3_dot(stood_on, c->up));
    dvec3 highest = dv3_add(start.feet, v3_scale(c->up, perch + desc->step_height));
    if (s->wall_count > 0 && desc->step_height > 0 &&
        try_step(c, desc->step_height, travel, highest, &start, s))
        return;
    /* Over a crest it must come down what it went up, and then the steepest slope beyond. */
    float steepest = sqrtf(1 - c->least_up * c->least_up) / c->least_up;
    float depth = max_f(height_gained(c, start.feet, s->feet), 0) +
                  max_f(desc->snap_distance, steepest * v3_length(travel)) + c->skin;
    zoe__find_footing(c, &s->feet, depth, highest, &s->ground);
}

static bool land(const capsule *c, const zoe_character_desc *desc, stride *s) {
    dvec3 highest = dv3_add(s->feet, v3_scale(c->up, desc->step_height));
    return zoe__find_footing(c, &s->feet, c->skin / 2, highest, &s->ground);
}

void zoe__slide_upright(const capsule *c, const zoe_character_desc *desc, float rise, stride *s) {
    vec3 wanted = v3_scale(c->up, rise);
    vec3 travel = wanted;
    vec3 earlier = v3_all(0);
    for (uint32_t slides = 0; slides < MOST_SLIDES; slides++) {
        obstacle met;
        float left = zoe__sweep_capsule(c, &s->feet, travel, ZOE_NO_ID, &met);
        if (met.body)
            s->met[s->met_count++] = met;
        if ((rise <= 0 && land(c, desc, s)) || !met.body)
            return;
        if (rise > 0 && v3_dot(met.normal, c->up) < CEILING_UP)
            break;
        wanted = v3_scale(wanted, left);
        travel = along_plane(wanted, met.normal);
        if (v3_dot(travel, earlier) < -1e-3F * v3_length(travel)) {
            vec3 crease = v3_unit_or(v3_cross(earlier, met.normal), v3_all(0));
            if (fabsf(v3_dot(crease, c->up)) < 0.1F)
                break;
            travel = v3_scale(crease, v3_dot(wanted, crease));
        }
        earlier = met.normal;
    }
    s->flags |= rise > 0 ? ZOE_CHARACTER_HIT_CEILING : ZOE_CHARACTER_WEDGED;
}
