/* One list of fields for each kind of record. Checking, hashing, comparing, saving and loading all
 * follow from it.
 *
 * A list starts with the record's first fields, those that it had when it was first released. They
 * lie together in memory, and are hashed as one run of bytes. A later field counts only while it
 * differs from its default, in a hash and in a file. So adding one changes neither the hash nor the
 * bytes of any world that does not use it, and an older file still has the hash that it states. */
#ifndef ZOE_WORLD_FIELDS_H
#define ZOE_WORLD_FIELDS_H

#include "base/hash.h"
#include "base/vec.h"

#include <string.h>

typedef enum field_type {
    FIELD_U8,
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
    const char *name; /* As errors and diffs print it. */
    uint16_t offset, size;
    field_type type;
    double low, high;  /* Of each of its numbers. */
    bool unchecked;    /* Its record has a check of its own, which also takes infinities. */
    uint16_t property; /* 1 + its zoe_property, or 0. */
    /* If it and all the fields after it lie together, as their defaults do: their size. Else 0. */
    uint16_t rest_size;
    const void *initial; /* Its default, within a descriptor's; NULL for zeros. */
} field;

typedef struct record_layout {
    const char *name;
    const field *fields; /* In the order of the file. */
    uint16_t count;
    uint16_t first_count, first_offset, first_size;
} record_layout;

/* A row of a list. After the type come a range, and any of the other options. */
#define FIELD_NAMED(label, owner, member, kind, ...)                                              \
    {                                                                                             \
        .name = (label), .offset = offsetof(owner, member), .size = sizeof(((owner *)0)->member), \
        .type = FIELD_##kind, __VA_ARGS__                                                         \
    }
#define FIELD(owner, member, kind, ...) FIELD_NAMED(#member, owner, member, kind, __VA_ARGS__)

#define RANGE(least, most) .low = (double)(least), .high = (double)(most)
#define WITHIN(largest) RANGE(-(double)(largest), largest)
#define FINITE WITHIN(DBL_MAX)
#define RARE_FROM(owner, member) .rest_size = (sizeof(owner) - offsetof(owner, member))
#define UNCHECKED .unchecked = true
#define PROPERTY(number) .property = (ZOE_PROPERTY_##number + 1)

/* For a list that is a macro, of rows X(type, member, options): a declaration of each member;
 * an initialiser of each, from the same member of `*from`; and nothing. */
#define DECLARE_FIELD(kind, member, ...) TYPE_OF_##kind member;
#define COPY_FIELD(kind, member, ...) .member = from->member,
#define SKIP_FIELD(...)
#define TYPE_OF_U8 uint8_t
#define TYPE_OF_U16 uint16_t
#define TYPE_OF_U32 uint32_t
#define TYPE_OF_U64 uint64_t
#define TYPE_OF_FLOAT float
#define TYPE_OF_DOUBLE double
#define TYPE_OF_VEC3 vec3
#define TYPE_OF_POSITION dvec3
#define TYPE_OF_ROTATION quat

/* The layouts of a world's records, in layouts.c. */
extern const record_layout zoe__settings_layout, zoe__mark_layout, zoe__props_layout,
    zoe__body_layout, zoe__spawn_layout, zoe__contact_layout, zoe__point_layout,
    zoe__manifold_cache_layout, zoe__particle_contact_layout, zoe__overlap_layout,
    zoe__event_layout, zoe__shape_layout, zoe__part_layout, zoe__joint_layout,
    zoe__joint_state_layout;

/* Refuses a value that is out of its range, by name. */
zoe_status zoe__check_field(const field *f, const void *value);
zoe_status zoe__check_fields(const record_layout *table, const void *record);
/* The same for a caller's record, whose rotations are normalised instead. */
zoe_status zoe__admit_fields(const record_layout *table, void *record);

/* The bytes of each of its numbers. */
uint32_t zoe__field_width(const field *f);

bool zoe__field_is_initial(const field *f, const void *record);
void zoe__reset_field(const field *f, void *record);

/* Whether two records differ in a bit. If so, fills the field and the values of `found`. */
struct zoe_difference;
bool zoe__fields_differ(const record_layout *table, const void *a, const void *b,
                        struct zoe_difference *found);

/* Whether one comparison shows that a field and all after it have their defaults. */
static inline bool rest_is_initial(const field *f, const void *record) {
    return f->rest_size > 0 &&
           memcmp((const char *)record + f->offset, f->initial, f->rest_size) == 0;
}

static inline uint64_t hash_record(const record_layout *table, const void *record, uint64_t seed) {
    const char *bytes = record;
    uint64_t hash = zoe__hash_bytes(bytes + table->first_offset, table->first_size, seed);
    for (uint32_t i = table->first_count; i < table->count; i++) {
        const field *f = &table->fields[i];
        if (rest_is_initial(f, record))
            break;
        if (!zoe__field_is_initial(f, record))
            hash = zoe__hash_bytes(bytes + f->offset, f->size, hash + i);
    }
    return hash;
}

#endif
