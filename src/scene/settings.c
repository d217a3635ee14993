/* The `world` section. */
#include "scene/loader.h"

static zoe_status read_limit(loader *load, const node *at, void *settings) {
    static const field fields[] = {
        {"center", zoe__json_position, offsetof(zoe_settings, limit_center), false},
        {"radius", zoe__json_positive, offsetof(zoe_settings, limit_radius), true},
        {0},
    };
    return zoe__json_object(load, at, fields, settings);
}

zoe_status zoe__scene_read_settings(loader *load, const node *at, void *out) {
    static const field fields[] = {
        OPTIONAL(zoe_settings, gravity, zoe__json_vec3),
        OPTIONAL(zoe_settings, tick_rate, zoe__json_double),
        OPTIONAL(zoe_settings, substeps, zoe__json_uint32),
        OPTIONAL(zoe_settings, max_effort, zoe__json_uint32),
        OPTIONAL(zoe_settings, sleep, zoe__json_switch),
        OPTIONAL(zoe_settings, sleep_speed, zoe__json_float),
        OPTIONAL(zoe_settings, sleep_time, zoe__json_float),
        OPTIONAL(zoe_settings, bounce_speed, zoe__json_float),
        OPTIONAL(zoe_settings, wind, zoe__json_vec3),
        OPTIONAL(zoe_settings, planar, zoe__json_switch),
        OPTIONAL(zoe_settings, hit_speed, zoe__json_float),
        OPTIONAL(zoe_settings, strict, zoe__json_switch),
        {"limit", read_limit, 0, false},
        {0},
    };
    return zoe__json_object(load, at, fields, out);
}
