/* Bodies, in the `bodies` section and in the script's spawns, and references to them. */
#include <stdlib.h>
#include <string.h>

#include "scene/loader.h"
#include "scene/spelling.h"

typedef struct body_keys {
    zoe_body_desc desc; /* First, so that its offsets serve. */
    const char *name;
    uint32_t sensor;
    uint32_t never_sleep;
} body_keys;

zoe_status zoe__scene_read_name(loader *load, const node *at, void *out) {
    return json_is_null(at->json) ? ZOE_OK : zoe__json_text(load, at, out);
}

static zoe_status read_motion(UNUSED loader *load, const node *at, void *out) {
    static const char *const motions[] = {[ZOE_MOTION_DYNAMIC] = "dynamic",
                                          [ZOE_MOTION_STATIC] = "static",
                                          [ZOE_MOTION_KINEMATIC] = "kinematic",
                                          [ZOE_MOTION_PARTICLE] = "particle"};
    size_t motion = 0;
    TRY(READ_CHOICE(at, "motion", motions, &motion));
    *(uint32_t *)out = (uint32_t)motion;
    return ZOE_OK;
}

static zoe_status add_lock(UNUSED loader *load, const node *at, void *locks) {
    static const struct {
        const char *name;
        zoe_lock bit;
    } axes[] = {{"x", ZOE_LOCK_X},           {"y", ZOE_LOCK_Y},
                {"z", ZOE_LOCK_Z},           {"spin_x", ZOE_LOCK_SPIN_X},
                {"spin_y", ZOE_LOCK_SPIN_Y}, {"spin_z", ZOE_LOCK_SPIN_Z}};
    size_t axis = 0;
    TRY(READ_CHOICE(at, "lock", axes, &axis));
    *(uint32_t *)locks |= (uint32_t)axes[axis].bit;
    return ZOE_OK;
}

static zoe_status read_locks(loader *load, const node *at, void *out) {
    return zoe__json_each(load, at, add_lock, out, 0);
}

zoe_status zoe__scene_read_mass(loader *load, const node *at, void *out) {
    node density;
    if (zoe__scene_find_member(at->parent, "density", &density))
        return REFUSE(at, "give a mass or a density, not both");
    TRY(zoe__json_positive(load, at, out));
    return zoe__json_between(at, 1e-12F, 1e20F, out);
}

static zoe_status read_center(loader *load, const node *at, void *out) {
    zoe_body_desc *desc = out;
    desc->has_center_of_mass = 1;
    return zoe__json_vec3(load, at, &desc->center_of_mass);
}

static zoe_status read_inertia(loader *load, const node *at, void *out) {
    zoe_body_desc *desc = out;
    float parts[6] = {0};
    size_t count = 0;
    TRY(zoe__json_length(at, &count));
    if (count != 3 && count != 6)
        return REFUSE(at, "expected 3 or 6 numbers, got %zu", count);
    TRY(zoe__json_each(load, at, zoe__json_float, parts, sizeof *parts));
    if (parts[0] <= 0 || parts[1] <= 0 || parts[2] <= 0)
        return REFUSE(at, "xx, yy and zz must be positive");
    desc->inertia = (zoe_vec3){parts[0], parts[1], parts[2]};
    desc->inertia_products = (zoe_vec3){parts[3], parts[4], parts[5]};
    return ZOE_OK;
}

static zoe_status read_direction(loader *load, const node *at, void *out) {
    const zoe_vec3 *way = out;
    TRY(zoe__json_vec3(load, at, out));
    return way->x == 0 && way->y == 0 && way->z == 0 ? REFUSE(at, "must not be zero") : ZOE_OK;
}

static zoe_status read_fluid(loader *load, const node *at, void *out) {
    static const field fields[] = {
        {"density", zoe__json_positive, offsetof(zoe_body_desc, fluid_density), false},
        {"drag", zoe__json_float, offsetof(zoe_body_desc, fluid_drag), false},
        {"flow", zoe__json_vec3, offsetof(zoe_body_desc, fluid_flow), false},
        {0},
    };
    zoe_body_desc *desc = out;
    node motion;
    desc->fluid_density = 1000;
    if (!zoe__scene_find_member(at->parent, "motion", &motion))
        desc->motion = ZOE_MOTION_STATIC;
    return zoe__json_object(load, at, fields, desc);
}

static const field body_fields[] = {
    REQUIRED(zoe_body_desc, shape, zoe__scene_read_shape),
    OPTIONAL(zoe_body_desc, position, zoe__json_position),
    OPTIONAL(zoe_body_desc, rotation, zoe__json_quat),
    OPTIONAL(zoe_body_desc, velocity, zoe__json_vec3),
    OPTIONAL(zoe_body_desc, spin, zoe__json_vec3),
    OPTIONAL(body_keys, name, zoe__scene_read_name),
    OPTIONAL(zoe_body_desc, motion, read_motion),
    OPTIONAL(zoe_body_desc, density, zoe__json_float),
    OPTIONAL(zoe_body_desc, mass, zoe__scene_read_mass),
    {"center_of_mass", read_center, 0, false},
    {"inertia", read_inertia, 0, false},
    OPTIONAL(zoe_body_desc, friction, zoe__json_float),
    OPTIONAL(zoe_body_desc, restitution, zoe__json_float),
    OPTIONAL(zoe_body_desc, rolling_resistance, zoe__json_float),
    OPTIONAL(zoe_body_desc, drag, zoe__json_float),
    OPTIONAL(zoe_body_desc, spin_drag, zoe__json_float),
    OPTIONAL(zoe_body_desc, quadratic_drag, zoe__json_float),
    OPTIONAL(zoe_body_desc, gravity_scale, zoe__json_float),
    OPTIONAL(zoe_body_desc, fall_multiplier, zoe__json_float),
    OPTIONAL(zoe_body_desc, force, zoe__json_vec3),
    OPTIONAL(zoe_body_desc, torque, zoe__json_vec3),
    OPTIONAL(zoe_body_desc, surface_velocity, zoe__json_vec3),
    OPTIONAL(zoe_body_desc, category, zoe__json_uint32),
    OPTIONAL(zoe_body_desc, mask, zoe__json_uint32),
    OPTIONAL(zoe_body_desc, group, zoe__json_uint32),
    OPTIONAL(zoe_body_desc, one_way, read_direction),
    OPTIONAL(zoe_body_desc, locks, read_locks),
    OPTIONAL(zoe_body_desc, max_speed, zoe__json_float),
    OPTIONAL(zoe_body_desc, max_spin, zoe__json_float),
    OPTIONAL(zoe_body_desc, asleep, zoe__json_switch),
    {"fluid", read_fluid, 0, false},
    OPTIONAL(body_keys, sensor, zoe__json_switch),
    OPTIONAL(body_keys, never_sleep, zoe__json_switch),
    {0},
};

zoe_status zoe__scene_check_effect(const node *at, const char *key, zoe_vec3 value, uint32_t motion,
                                   effect kind) {
    static const struct {
        const char *name;
        unsigned effects;
    } motions[] = {
        [ZOE_MOTION_DYNAMIC] = {"dynamic", MOVES | TURNS | PUSHES | TWISTS},
        [ZOE_MOTION_STATIC] = {"static", 0},
        [ZOE_MOTION_KINEMATIC] = {"kinematic", MOVES | TURNS},
        [ZOE_MOTION_PARTICLE] = {"particle", MOVES | PUSHES},
    };
    if ((motions[motion].effects & kind) || (value.x == 0 && value.y == 0 && value.z == 0))
        return ZOE_OK;
    node member;
    return REFUSE(zoe__scene_find_member(at, key, &member) ? &member : at,
                  "this would have no effect on a %s body", motions[motion].name);
}

static zoe_status check_effects(const node *at, const zoe_body_desc *desc) {
    const zoe_vec3 max_speed = {.x = desc->max_speed < ZOE_UNLIMITED ? 1.0F : 0};
    const zoe_vec3 max_spin = {.x = desc->max_spin < ZOE_UNLIMITED ? 1.0F : 0};
    TRY(zoe__scene_check_effect(at, "max_speed", max_speed, desc->motion, PUSHES));
    TRY(zoe__scene_check_effect(at, "max_spin", max_spin, desc->motion, TWISTS));
    TRY(zoe__scene_check_effect(at, "inertia", desc->inertia, desc->motion, TWISTS));
    TRY(zoe__scene_check_effect(at, "center_of_mass", desc->center_of_mass, desc->motion, TURNS));
    TRY(zoe__scene_check_effect(at, "velocity", desc->velocity, desc->motion, MOVES));
    TRY(zoe__scene_check_effect(at, "spin", desc->spin, desc->motion, TURNS));
    TRY(zoe__scene_check_effect(at, "force", desc->force, desc->motion, PUSHES));
    return zoe__scene_check_effect(at, "torque", desc->torque, desc->motion, TWISTS);
}

zoe_status zoe__scene_spawn(loader *load, const node *at, const zoe_body_desc *desc,
                            const char *name) {
    TRY(relay(at, zoe_spawn(load->edits, desc, NULL)));
    list *records = desc->id < ZOE_SCENE_FIRST_SOFT_ID ? &load->bodies : &load->soft_bodies;
    body_record *record = zoe__scene_push(records, sizeof *record);
    if (!record)
        return REFUSE_MEMORY();
    record->rotation = desc->rotation;
    record->motion = (uint8_t)desc->motion;
    if (!name)
        return ZOE_OK;
    body_name *kept = zoe__scene_push(&load->scene->names, sizeof *kept);
    if (kept)
        *kept = (body_name){desc->id, strdup(name)};
    if (!kept || !kept->text)
        return REFUSE_MEMORY();
    return zoe__scene_add_name(&load->body_names, name, (size_t)desc->id);
}

zoe_status zoe__scene_read_body(loader *load, const node *at, UNUSED void *out) {
    body_keys keys = {.desc = ZOE_BODY_DESC_INIT};
    TRY(zoe__json_object(load, at, body_fields, &keys));
    TRY(check_effects(at, &keys.desc));
    keys.desc.id = load->bodies.count;
    keys.desc.flags = keys.sensor * ZOE_BODY_SENSOR | keys.never_sleep * ZOE_BODY_NEVER_SLEEP;
    return zoe__scene_spawn(load, at, &keys.desc, keys.name);
}

zoe_status zoe__scene_read_body_id(loader *load, const node *at, void *out) {
    size_t id = 0;
    if (json_is_string(at->json)) {
        TRY(zoe__scene_look_up(&load->body_names, at, "body", &id));
    } else if (json_is_number(at->json)) {
        uint32_t number = 0;
        TRY(zoe__json_uint32(load, at, &number));
        id = number;
    } else {
        return REFUSE_KIND(at, "a body's id or name");
    }
    const bool soft =
        id >= ZOE_SCENE_FIRST_SOFT_ID && id - ZOE_SCENE_FIRST_SOFT_ID < load->soft_bodies.count;
    if (id >= load->bodies.count && !soft)
        return REFUSE(at, "there is no body %zu: there are %zu so far, counted from 0", id,
                      load->bodies.count);
    if (record_of(load, id)->despawned)
        return REFUSE(at, "body %zu has been despawned by then", id);
    *(zoe_body_id *)out = id;
    return ZOE_OK;
}
