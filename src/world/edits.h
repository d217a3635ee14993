/* The inside of an edit list: records of plain values, one after another, with no pointer among
 * them. Every record has passed zoe__edits_add, so a tick can trust it. */
#ifndef ZOE_WORLD_EDITS_H
#define ZOE_WORLD_EDITS_H

#include "world/joint.h"
#include "world/vehicles/vehicle.h"

/* Each has a row in edit_kinds.c. Files store these numbers, so none may change. */
typedef enum edit_kind {
    EDIT_SETTINGS,
    EDIT_SPAWN,
    EDIT_DESPAWN,
    EDIT_WAKE,
    EDIT_POSITION,
    EDIT_ROTATION,
    EDIT_POSE,
    EDIT_MOVE_TO,
    EDIT_CORRECT,
    EDIT_VELOCITY,
    EDIT_SPIN,
    EDIT_FORCE,
    EDIT_TORQUE,
    EDIT_ADD_FORCE,
    EDIT_ADD_FORCE_AT,
    EDIT_ADD_TORQUE,
    EDIT_ADD_IMPULSE,
    EDIT_ADD_IMPULSE_AT,
    EDIT_ADD_SPIN_IMPULSE,
    EDIT_MOTION,
    EDIT_SHAPE,
    EDIT_PROPERTY,
    EDIT_SURFACE_VELOCITY,
    EDIT_FILTER,
    EDIT_LOCKS,
    EDIT_FLAGS,
    EDIT_ADD_JOINT,
    EDIT_REMOVE_JOINT,
    EDIT_CHANGE_JOINT,
    EDIT_ADD_JOINT_FORCE,
    EDIT_JOINT_FRICTION,
    EDIT_JOINT_DRIVE,
    EDIT_JOINT_AXIS,
    EDIT_JOINT_RATIO,
    EDIT_GROUP = 40,
    EDIT_MAX_SPEED,
    EDIT_CENTER_OF_MASS,
    EDIT_INERTIA,
    EDIT_ONE_WAY,
    EDIT_RADIAL_IMPULSE,
    EDIT_FLUID,
    EDIT_VEHICLE = 50,
    EDIT_WHEEL,
    EDIT_REMOVE_VEHICLE,
    EDIT_VEHICLE_INPUT,
    EDIT_HOLD_VERTEX = 60,
    EDIT_RELEASE_VERTEX,
    EDIT_PUSH_VERTEX,
    EDIT_MOVE_VERTEX,
    EDIT_KINDS
} edit_kind;

typedef struct spawn_value {
    BODY_STATE(DECLARE_FIELD, SKIP_FIELD)
    uint32_t asleep;
    body_props props;
} spawn_value;

typedef union edit_value {
    zoe_settings settings;
    spawn_value spawn;
    dvec3 position;
    quat rotation;
    zoe_pose pose;
    zoe_body_state state;
    vec3 vector;
    struct {
        dvec3 point;
        vec3 vector;
    } at;
    body_props props; /* Only those that the kind sets. */
    struct {
        uint32_t which;
        float value;
    } property;
    zoe_radial_impulse blast;
    joint_placing joint;
    joint_change joint_change;
    float joint_number; /* A force, a friction or a ratio. */
    zoe_drive drive;
    axis_change axis_change;
    vehicle_spec vehicle;
    struct {
        wheel_spec spec;
        uint32_t number;
    } wheel;
    zoe_vehicle_input input;
    struct {
        zoe_body_id body; /* ZOE_NO_ID for a pin. */
        uint32_t vertex;
    } hold;
    struct {
        uint32_t vertex;
        vec3 impulse;
    } push;
    struct {
        dvec3 position;
        uint32_t vertex;
    } place;
} edit_value;

/* Its value follows it, padded with zeros to a multiple of 8 bytes. */
typedef struct edit {
    uint64_t id;
    uint16_t kind;
    uint16_t size;  /* Of the whole record. */
    uint32_t shape; /* An index into the list's shapes, if the kind has a shape. */
} edit;

/* A pool block. */
struct zoe_edits {
    uint32_t stream;
    uint64_t counter;
    void *records;
    size_t used; /* Bytes of `records`. */
    size_t count;
    const zoe_shape **shapes; /* Retained. */
    uint32_t shape_count;
};

static inline const edit *edit_at(const zoe_edits *edits, size_t offset) {
    return (const edit *)((const char *)edits->records + offset);
}

/* Only the member that the kind names may be read. */
static inline const edit_value *value_of(const edit *record) {
    return (const edit_value *)(record + 1);
}

/* Checks an edit, normalising its rotations, and adds it. */
zoe_status zoe__edits_add(zoe_edits *edits, edit_kind kind, uint64_t id, edit_value *value,
                          const zoe_shape *shape);

/* Writes the edit for item `index` of a bulk call. */
typedef zoe_status (*item_fn)(zoe_edits *edits, uint64_t id, const void *items, size_t index);

/* Adds an edit of `kind`, which has no shape, for each id; or none, if one is refused. `ids` may be
 * NULL if `add` knows them. */
zoe_status zoe__edits_add_each(zoe_edits *edits, edit_kind kind, const uint64_t *ids, size_t count,
                               item_fn add, const void *items);

/* The id that `*id` asks for: itself, or the next automatic one. The counter is not advanced. */
zoe_status zoe__edits_settle_id(const zoe_edits *edits, uint64_t *id);

/* The reverse of zoe_spawn. */
zoe_status zoe__describe_body(const body *b, zoe_body_desc *desc);

#endif
