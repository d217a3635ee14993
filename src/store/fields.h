/* One table for each stored struct, which serves writing, reading, checking and comparing. A field
 * that is added to a table is thereby saved, refused when out of range, and named by a diff. */
#ifndef ZOE_STORE_FIELDS_H
#define ZOE_STORE_FIELDS_H

#include "store/stream.h"

#include <zoetrope/snapshot.h>

typedef enum field_type {
    FIELD_U16,
    FIELD_U32,
    FIELD_U64,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_VEC3,
    FIELD_POSITION,
    FIELD_ROTATION, /* It must have unit length. */
    FIELD_FLOATS    /* An array of four. */
} field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    double low, high; /* Of each of its numbers. */
} field;

typedef struct layout {
    const field *fields;
    size_t count;
} layout;

/* A row of a table, and the table. The range is two arguments. */
#define FIELD(owner, member, type, ...) \
    { #member, offsetof(owner, member), FIELD_##type, __VA_ARGS__ }
/* The same for a member that diffs call by another name. */
#define RENAMED(name, owner, member, type, ...) \
    { name, offsetof(owner, member), FIELD_##type, __VA_ARGS__ }
#define LAYOUT(fields) \
    { fields, COUNT_OF(fields) }
#define WITHIN(largest) -(double)(largest), (double)(largest)
/* Any finite value. */
#define ANY WITHIN(1e308)

/* The tables, in layouts.c. */
extern const layout zoe__settings_layout, zoe__mark_layout, zoe__props_layout, zoe__body_layout,
    zoe__contact_layout, zoe__point_layout, zoe__memo_layout, zoe__touch_layout, zoe__event_layout,
    zoe__shape_layout, zoe__part_layout, zoe__joint_layout, zoe__joint_state_layout;

/* The bytes of a stored record. */
size_t zoe__layout_size(const layout *table);

void zoe__put_fields(writer *out, const layout *table, const void *record);

/* Leaves the members that are not in the table alone. */
zoe_status zoe__get_fields(reader *in, const layout *table, void *record);

/* Whether two records differ in a bit. If so, fills the field and the values of `found`. */
bool zoe__fields_differ(const layout *table, const void *a, const void *b, zoe_difference *found);

#endif
