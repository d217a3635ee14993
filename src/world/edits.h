/* The inside of an edit list: records of plain values, one after another, with no pointer among
 * them. Every record has passed zoe__edits_add, so a tick can trust it. */
#ifndef ZOE_WORLD_EDITS_H
#define ZOE_WORLD_EDITS_H

#include "world/joint.h"

/* Files store these numbers: add at the end only. Each names its member of edit_value. */
typedef enum edit_kind {
    EDIT_SETTINGS,         /* settings */
    EDIT_SPAWN,            /* spawn, and a shape */
    EDIT_DESPAWN,          /* none */
    EDIT_WAKE,             /* none */
    EDIT_POSITION,         /* position */
    EDIT_ROTATION,         /* rotation */
    EDIT_POSE,             /* pose */
    EDIT_MOVE_TO,          /* pose */
    EDIT_CORRECT,          /* state */
    EDIT_VELOCITY,         /* vector */
    EDIT_SPIN,             /* vector */
    EDIT_FORCE,            /* vector */
    EDIT_TORQUE,           /* vector */
    EDIT_ADD_FORCE,        /* vector */
    EDIT_ADD_FORCE_AT,     /* at */
    EDIT_ADD_TORQUE,       /* vector */
    EDIT_ADD_IMPULSE,      /* vector */
    EDIT_ADD_IMPULSE_AT,   /* at */
    EDIT_ADD_SPIN_IMPULSE, /* vector */
    EDIT_MOTION,           /* word */
    EDIT_SHAPE,            /* none, and a shape */
    EDIT_PROPERTY,         /* property */
    EDIT_SURFACE_VELOCITY, /* vector */
    EDIT_FILTER,           /* filter */
    EDIT_LOCKS,            /* word */
    EDIT_FLAGS,            /* word */
    EDIT_ADD_JOINT,        /* joint */
    EDIT_REMOVE_JOINT,     /* none */
    EDIT_CHANGE_JOINT,     /* joint_change */
    EDIT_KINDS
} edit_kind;

typedef struct spawn_value {
    zoe_body_state state;
    vec3 force;
    body_props props;
} spawn_value;

/* The first zoe__edit_value_size bytes of a value hold no padding. */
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
    uint32_t word;
    struct {
        uint32_t which;
        float value;
    } property;
    struct {
        uint32_t category, mask;
    } filter;
    joint_placing joint;
    joint_change joint_change;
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

static inline bool edit_has_shape(uint32_t kind) {
    return kind == EDIT_SPAWN || kind == EDIT_SHAPE;
}

size_t zoe__edit_value_size(edit_kind kind);

/* Checks a value, normalising its rotation if it has one. */
zoe_status zoe__check_edit(edit_kind kind, uint64_t id, edit_value *value, const zoe_shape *shape);

/* Checks an edit and adds it. */
zoe_status zoe__edits_add(zoe_edits *edits, edit_kind kind, uint64_t id, edit_value *value,
                          const zoe_shape *shape);

/* The id that `*id` asks for: itself, or the next automatic one. The counter is not advanced. */
zoe_status zoe__edits_settle_id(const zoe_edits *edits, uint64_t *id);

/* The reverse of zoe_spawn. */
zoe_status zoe__describe_body(const body *b, zoe_body_desc *desc);

#endif
