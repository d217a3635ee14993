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

static zoe_status read_mass(loader *load, const node *at, void *out) {
    node density;
    if (zoe__scene_find_member(at->parent, "density", &density))
        return REFUSE(at, "give a mass or a density, not both");
    return zoe__json_positive(load, at, out);
}

static const field body_fields[] = {
    REQUIRED(zoe_body_desc, shape, zoe__scene_read_shape),
    OPTIONAL(zoe_body_desc, position, zoe__json_position),
    OPTIONAL(zoe_body_desc, rotation, zoe__json_quat),
    OPTIONAL(zoe_body_desc, velocity, zoe__json_vec3),
    OPTIONAL(zoe_body_desc, spin, zoe__json_vec3),
    OPTIONAL(body_keys, name, zoe__json_text),
    OPTIONAL(zoe_body_desc, motion, read_motion),
    OPTIONAL(zoe_body_desc, density, zoe__json_float),
    OPTIONAL(zoe_body_desc, mass, read_mass),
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
    OPTIONAL(zoe_body_desc, locks, read_locks),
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
    TRY(zoe__scene_check_effect(at, "velocity", desc->velocity, desc->motion, MOVES));
    TRY(zoe__scene_check_effect(at, "spin", desc->spin, desc->motion, TURNS));
    TRY(zoe__scene_check_effect(at, "force", desc->force, desc->motion, PUSHES));
    return zoe__scene_check_effect(at, "torque", desc->torque, desc->motion, TWISTS);
}

static zoe_status remember(loader *load, const body_keys *keys) {
    body_record *record = zoe__scene_push(&load->bodies, sizeof *record);
    if (!record)
        return REFUSE_MEMORY();
    record->rotation = keys->desc.rotation;
    record->motion = (uint8_t)keys->desc.motion;
    if (!keys->name)
        return ZOE_OK;
    body_name *name = zoe__scene_push(&load->scene->names, sizeof *name);
    if (name)
        *name = (body_name){keys->desc.id, strdup(keys->name)};
    if (!name || !name->text)
        return REFUSE_MEMORY();
    return zoe__scene_add_name(&load->body_names, keys->name, (size_t)keys->desc.id);
}

zoe_status zoe__scene_read_body(loader *load, const node *at, UNUSED void *out) {
    body_keys keys = {.desc = ZOE_BODY_DESC_INIT};
    TRY(zoe__json_object(load, at, body_fields, &keys));
    TRY(check_effects(at, &keys.desc));
    keys.desc.id = load->bodies.count;
    keys.desc.flags = keys.sensor * ZOE_BODY_SENSOR | keys.never_sleep * ZOE_BODY_NEVER_SLEEP;
    TRY(relay(at, zoe_spawn(load->edits, &keys.desc, NULL)));
    return remember(load, &keys);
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
    if (id >= load->bodies.count)
        return REFUSE(at, "there is no body %zu: there are %zu so far, counted from 0", id,
                      load->bodies.count);
    if (record_of(load, id)->despawned)
        return REFUSE(at, "body %zu has been despawned by then", id);
    *(zoe_body_id *)out = id;
    return ZOE_OK;
}
