/* The `script` section. It becomes one edit list for each tick that has entries, so the core checks
 * every value while the file is loaded, and not in the middle of a run. */
#include "scene/loader.h"

static zoe_status start_tick(loader *load, const node *at, UNUSED void *out) {
    uint64_t tick = 0;
    TRY(zoe__json_uint64(load, at, &tick));
    uint64_t length = zoe_scene_script_length(load->scene);
    if (tick + 1 < length)
        return REFUSE(at, "the script must be in tick order, but %llu follows %llu",
                      (unsigned long long)tick, (unsigned long long)length - 1);
    if (tick + 1 == length)
        return ZOE_OK;
    cue *next = zoe__scene_push(&load->scene->cues, sizeof *next);
    if (!next)
        return REFUSE_MEMORY();
    next->tick = tick;
    TRY(relay(at, zoe_edits_create(load->engine, NULL, 0, &next->edits)));
    load->edits = next->edits;
    return ZOE_OK;
}

/* The readers of `set` take the body's id where other readers take their output. */
static zoe_status set_position(loader *load, const node *at, void *body) {
    zoe_position position;
    TRY(zoe__json_position(load, at, &position));
    return relay(at->parent, zoe_set_position(load->edits, *(zoe_body_id *)body, position));
}

static zoe_status set_rotation(loader *load, const node *at, void *body) {
    zoe_quat rotation;
    TRY(zoe__json_quat(load, at, &rotation));
    return relay(at->parent, zoe_set_rotation(load->edits, *(zoe_body_id *)body, rotation));
}

static zoe_status read_vector(loader *load, const node *at, zoe_body_id body, effect kind,
                              zoe_vec3 *value) {
    TRY(zoe__json_vec3(load, at, value));
    return zoe__scene_check_effect(at->parent, at->key, *value, record_of(load, body)->motion,
                                   kind);
}

static zoe_status edit_vector(loader *load, const node *at, const zoe_body_id *body, effect kind,
                              zoe_status (*edit)(zoe_edits *, zoe_body_id, zoe_vec3)) {
    zoe_vec3 value;
    TRY(read_vector(load, at, *body, kind, &value));
    return relay(at->parent, edit(load->edits, *body, value));
}

static zoe_status set_velocity(loader *load, const node *at, void *body) {
    return edit_vector(load, at, body, MOVES, zoe_set_velocity);
}

static zoe_status set_spin(loader *load, const node *at, void *body) {
    return edit_vector(load, at, body, TURNS, zoe_set_spin);
}

static zoe_status set_force(loader *load, const node *at, void *body) {
    return edit_vector(load, at, body, PUSHES, zoe_set_force);
}

static zoe_status set_torque(loader *load, const node *at, void *body) {
    return edit_vector(load, at, body, TWISTS, zoe_set_torque);
}

static const field set_fields[] = {
    {"position", set_position, 0, false},
    {"rotation", set_rotation, 0, false},
    {"velocity", set_velocity, 0, false},
    {"spin", set_spin, 0, false},
    {"force", set_force, 0, false},
    {"torque", set_torque, 0, false},
    {0},
};

typedef struct entry_keys {
    zoe_body_id body;
    node spawn, despawn, set, impulse, at, radial_impulse, vehicle, input;
} entry_keys;

static const field entry_fields[] = {
    {"tick", start_tick, 0, true},
    OPTIONAL(entry_keys, body, zoe__scene_read_body_id),
    OPTIONAL(entry_keys, spawn, zoe__json_later),
    OPTIONAL(entry_keys, despawn, zoe__json_later),
    OPTIONAL(entry_keys, set, zoe__json_later),
    OPTIONAL(entry_keys, impulse, zoe__json_later),
    OPTIONAL(entry_keys, at, zoe__json_later),
    OPTIONAL(entry_keys, vehicle, zoe__json_later),
    OPTIONAL(entry_keys, input, zoe__json_later),
    OPTIONAL(entry_keys, radial_impulse, zoe__json_later),
    {0},
};

static zoe_status add_impulse(loader *load, const node *at, const entry_keys *keys) {
    if (!keys->at.json)
        return edit_vector(load, &keys->impulse, &keys->body, PUSHES, zoe_add_impulse);
    zoe_vec3 impulse;
    zoe_position point;
    TRY(read_vector(load, &keys->impulse, keys->body, PUSHES, &impulse));
    TRY(zoe__json_position(load, &keys->at, &point));
    return relay(at, zoe_add_impulse_at(load->edits, keys->body, impulse, point));
}

static zoe_status add_radial_impulse(loader *load, const node *at) {
    static const field fields[] = {
        REQUIRED(zoe_radial_impulse, center, zoe__json_position),
        REQUIRED(zoe_radial_impulse, radius, zoe__json_float),
        OPTIONAL(zoe_radial_impulse, impulse, zoe__json_float),
        OPTIONAL(zoe_radial_impulse, speed, zoe__json_float),
        OPTIONAL(zoe_radial_impulse, falloff, zoe__json_float),
        OPTIONAL(zoe_radial_impulse, mask, zoe__json_uint32),
        {0},
    };
    zoe_radial_impulse blast = ZOE_RADIAL_IMPULSE_INIT;
    TRY(zoe__json_object(load, at, fields, &blast));
    if (blast.impulse == 0 && blast.speed == 0)
        return REFUSE(at, "it needs an \"impulse\" or a \"speed\"");
    return relay(at, zoe_add_radial_impulse(load->edits, &blast));
}

static zoe_status despawn(loader *load, const node *at) {
    zoe_body_id body = ZOE_NO_ID;
    TRY(zoe__scene_read_body_id(load, at, &body));
    record_of(load, body)->despawned = true;
    return relay(at, zoe_despawn(load->edits, body));
}

static zoe_status check_entry(const node *at, const entry_keys *keys) {
    bool edits_body = keys->set.json || keys->impulse.json;
    bool drives = keys->input.json;
    if (drives != (keys->vehicle.json != NULL))
        return REFUSE(at, "the key \"%s\" is missing", drives ? "vehicle" : "input");
    bool blasts = keys->radial_impulse.json;
    if (edits_body + drives + blasts + (keys->spawn.json != NULL) + (keys->despawn.json != NULL) !=
        1)
        return REFUSE(at, "an entry does one thing: \"spawn\", \"despawn\", \"input\", "
                          "\"radial_impulse\", or \"set\" and \"impulse\" on a \"body\"");
    if (edits_body && keys->body == ZOE_NO_ID)
        return REFUSE(at, "the key \"body\" is missing");
    if (!edits_body && keys->body != ZOE_NO_ID)
        return REFUSE(at, "\"body\" goes only with \"set\" or \"impulse\"");
    if (keys->at.json && !keys->impulse.json)
        return REFUSE(at, "\"at\" goes only with \"impulse\"");
    return ZOE_OK;
}

static zoe_status read_entry(loader *load, const node *at, UNUSED void *out) {
    entry_keys keys = {.body = ZOE_NO_ID};
    TRY(zoe__json_object(load, at, entry_fields, &keys));
    TRY(check_entry(at, &keys));
    if (keys.spawn.json)
        return zoe__scene_read_body(load, &keys.spawn, NULL);
    if (keys.despawn.json)
        return despawn(load, &keys.despawn);
    if (keys.input.json)
        return zoe__scene_read_input(load, &keys.vehicle, &keys.input);
    if (keys.radial_impulse.json)
        return add_radial_impulse(load, &keys.radial_impulse);
    if (keys.set.json)
        TRY(zoe__json_object(load, &keys.set, set_fields, &keys.body));
    return keys.impulse.json ? add_impulse(load, at, &keys) : ZOE_OK;
}

zoe_status zoe__scene_read_script(loader *load, const node *at, void *out) {
    return zoe__json_each(load, at, read_entry, out, 0);
}
