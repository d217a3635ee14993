/* What happened in the step that made a world, and what touches what in it. Any thread may
 * read these from a world that it has retained. */
#ifndef ZOETROPE_EVENTS_H
#define ZOETROPE_EVENTS_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What an event tells of. Later releases add kinds: ignore those that you do not know. */
typedef enum zoe_event_kind {
    ZOE_EVENT_CONTACT_END = 0,   /**< `a` and `b` no longer touch, or one is gone. */
    ZOE_EVENT_CONTACT_BEGIN = 1, /**< `a` and `b` touch; in these three, `a` is the lower id. */
    ZOE_EVENT_HIT = 2,           /**< `a` and `b` met at the world's `hit_speed` or more. */
    ZOE_EVENT_SENSOR_LEAVE = 3,  /**< `b` no longer overlaps the sensor `a`, or one is gone. */
    ZOE_EVENT_SENSOR_ENTER = 4,  /**< `b` overlaps the sensor `a`, or has just crossed it. */
    ZOE_EVENT_WAKE = 5,          /**< `a` woke. */
    ZOE_EVENT_SLEEP = 6,         /**< `a` fell asleep. */
    ZOE_EVENT_OUT_OF_RANGE = 7,  /**< `a` passed ZOE_MAX_POSITION and was despawned. */
    ZOE_EVENT_EDIT_SKIPPED = 8,  /**< Edit number `b` of the list, on `a`, could not be made. */
    ZOE_EVENT_JOINT_BROKEN = 9   /**< Joint `a` broke. Its anchor, and the direction and the impulse
                                      of its force on its body b, are given as for a hit. */
} zoe_event_kind;

/** One event. Fields that its kind does not use are 0, and an unused `b` is ZOE_NO_ID. */
typedef struct zoe_event {
    uint32_t kind;      /**< A zoe_event_kind. */
    uint32_t status;    /**< Why an edit was skipped: a zoe_status. */
    uint64_t a, b;      /**< Ids, as the kind says. */
    zoe_position point; /**< Where a hit was. */
    zoe_vec3 normal;    /**< Of a hit, from `a` to `b`. */
    float speed;        /**< The approach speed of a hit, m/s. */
    float impulse;      /**< What the hit's contact delivered along the normal, N s. */
    uint32_t reserved;  /**< 0. */
} zoe_event;

/** The events of the tick or the applied edits that made this world, ordered by `a`, `b` and kind.
 * Applying no edits keeps them. The array lives as long as the world. Two particles raise no events
 * with each other. */
ZOE_API const zoe_event *zoe_world_events(const zoe_world *world, size_t *count);

/** A patch where a body touches another, as the latest tick found it. */
typedef struct zoe_contact {
    zoe_body_id other;   /**< The partner, or ZOE_LIMIT_ID. */
    zoe_position point;  /**< The middle of the patch. */
    zoe_vec3 normal;     /**< From the body to `other`. */
    float gap;           /**< The least; negative where they overlap, m. */
    float impulse;       /**< Delivered along the normal over that tick, N s. */
    uint32_t points;     /**< The corners of the patch, 1 to 4. */
    uint32_t part;       /**< The body's compound part or triangle, else 0. */
    uint32_t other_part; /**< The same for `other`. */
} zoe_contact;

/** Lists a body's contacts by partner id: the first `capacity`, with the total in `*count`. The
 * first few calls on a world may scan its awake bodies. Later ones cost only the body's neighbours.
 */
ZOE_API zoe_status zoe_world_contacts(const zoe_world *world, zoe_body_id id, zoe_contact *contacts,
                                      size_t capacity, size_t *count);

/** What meets in a contact. Each is an index in the `materials` of a shape, or 0 if it has none. */
typedef struct zoe_contact_material {
    uint32_t material;       /**< Of the body's `part`. */
    uint32_t other_material; /**< Of `other_part`. */
} zoe_contact_material;

/** Finds the materials of `count` contacts that zoe_world_contacts listed for a body. A part that
 * an edit has taken away since the latest tick gives 0. */
ZOE_API zoe_status zoe_world_contact_materials(const zoe_world *world, zoe_body_id id,
                                               const zoe_contact *contacts, size_t count,
                                               zoe_contact_material *materials);

#ifdef __cplusplus
}
#endif
#endif
