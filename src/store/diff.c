/* Compares all that a world's hash covers, through the tables that store it. */
#include "base/error.h"
#include "base/float_mode.h"
#include "store/sections.h"
#include "store/soft_shapes.h"
#include "world/changes.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct findings {
    zoe_difference *items;
    size_t capacity, count;
    zoe_difference next; /* Its field and values are filled by whichever comparison fails. */
} findings;

const char *zoe_subject_name(zoe_subject subject) {
    static const char *const names[] = {"tick",   "settings", "body",   "sensor",
                                        "stream", "joint",    "vehicle"};
    return (size_t)subject < COUNT_OF(names) ? names[subject] : NULL;
}

static void note(findings *found, zoe_subject subject, uint64_t id) {
    found->next.subject = subject;
    found->next.id = id;
    if (found->count < found->capacity)
        found->items[found->count] = found->next;
    found->count++;
    found->next = (zoe_difference){0};
}

static bool numbers_differ(const char *name, uint64_t a, uint64_t b, zoe_difference *d) {
    const field number = {.name = name, .type = FIELD_U64};
    return zoe__fields_differ(&(record_layout){.fields = &number, .count = 1}, &a, &b, d);
}

static bool answers_differ(const char *name, bool a, bool b, zoe_difference *d) {
    if (a == b)
        return false;
    (void)snprintf(d->field, sizeof d->field, "%s", name);
    (void)snprintf(d->a, sizeof d->a, a ? "yes" : "no");
    (void)snprintf(d->b, sizeof d->b, b ? "yes" : "no");
    return true;
}

/* Says which item of which array the field belongs to. NO_INDEX: it is not an array. */
static bool within(const char *array, uint32_t index, zoe_difference *d) {
    const zoe_difference inner = *d;
    if (index == NO_INDEX)
        (void)snprintf(d->field, sizeof d->field, "%.10s.%.40s", array, inner.field);
    else
        (void)snprintf(d->field, sizeof d->field, "%.10s[%u].%.40s", array, index, inner.field);
    return true;
}

static bool contacts_differ(const contact *a, const contact *b, zoe_difference *d) {
    if (zoe__fields_differ(&zoe__contact_layout, a, b, d))
        return true;
    for (uint32_t i = 0; i < a->count; i++)
        if (zoe__fields_differ(&zoe__point_layout, &a->points[i], &b->points[i], d))
            return within("points", i, d);
    return a->flags & CONTACT_KEPT &&
           zoe__fields_differ(&zoe__manifold_cache_layout, &a->cache, &b->cache, d) &&
           within("memo", NO_INDEX, d);
}

static bool caches_differ(const body *a, const body *b, zoe_difference *d) {
    if (numbers_differ("contacts", a->contact_count, b->contact_count, d) ||
        numbers_differ("touches", a->particle_contact_count, b->particle_contact_count, d))
        return true;
    for (uint32_t i = 0; i < a->contact_count; i++)
        if (contacts_differ(&a->contacts[i], &b->contacts[i], d))
            return within("contacts", i, d);
    for (uint32_t i = 0; i < a->particle_contact_count; i++)
        if (zoe__fields_differ(&zoe__particle_contact_layout, &a->particle_contacts[i],
                               &b->particle_contacts[i], d))
            return within("touches", i, d);
    return false;
}

static bool shapes_differ(const zoe_shape *a, const zoe_shape *b, zoe_difference *d) {
    return a->hash != b->hash &&
           (numbers_differ("shape", shape_at_rest(a)->hash, shape_at_rest(b)->hash, d) ||
            zoe__poses_differ(a, b, d) || numbers_differ("shape", a->hash, b->hash, d));
}

typedef struct side {
    body_walk walk;
    const body *body;
    const resting_body *resting;
} side;

/* Causes come before their effects: what a body is, then what it does, then its bookkeeping. */
static bool bodies_differ(const side *a, const side *b, zoe_difference *d) {
    const traits *of_a = a->body->traits;
    const traits *of_b = b->body->traits;
    return a->body != b->body &&
           (shapes_differ(of_a->shape, of_b->shape, d) ||
            zoe__fields_differ(&zoe__props_layout, &of_a->props, &of_b->props, d) ||
            zoe__fields_differ(&zoe__body_layout, a->body, b->body, d) ||
            answers_differ("asleep", a->resting, b->resting, d) ||
            (a->resting && numbers_differ("island", a->resting->next, b->resting->next, d)) ||
            caches_differ(a->body, b->body, d));
}

static zoe_body_id step_side(side *s) {
    s->body = zoe__body_walk_next(&s->walk, &s->resting);
    return s->body ? s->body->id : ZOE_NO_ID;
}

static void compare_bodies(const zoe_world *a, const zoe_world *b, findings *found) {
    side sides[2];
    zoe__body_walk_start(&sides[0].walk, a);
    zoe__body_walk_start(&sides[1].walk, b);
    zoe_body_id ids[2] = {step_side(&sides[0]), step_side(&sides[1])};
    for (zoe_body_id id; (id = ids[0] < ids[1] ? ids[0] : ids[1]) != ZOE_NO_ID;) {
        if (answers_differ("exists", ids[0] == id, ids[1] == id, &found->next) ||
            bodies_differ(&sides[0], &sides[1], &found->next))
            note(found, ZOE_SUBJECT_BODY, id);
        for (uint32_t w = 0; w < 2; w++)
            if (ids[w] == id)
                ids[w] = step_side(&sides[w]);
    }
}

/* Whether `a` is there and does not come after `b`. */
static bool leads(const tree_leaf *a, const tree_leaf *b) {
    return a && (!b || a->major < b->major || (a->major == b->major && a->minor <= b->minor));
}

static void compare_overlaps(const zoe_world *a, const zoe_world *b, findings *found) {
    tree_walk walks[2];
    walk_start(&walks[0], a->overlaps);
    walk_start(&walks[1], b->overlaps);
    const tree_leaf *leaves[2] = {next_overlap(&walks[0]), next_overlap(&walks[1])};
    for (zoe_body_id noted = ZOE_NO_ID; leaves[0] || leaves[1];) {
        bool has[2] = {leads(leaves[0], leaves[1]), leads(leaves[1], leaves[0])};
        const tree_leaf *leaf = leaves[!has[0]];
        char name[32];
        (void)snprintf(name, sizeof name, "overlaps[%" PRIu64 "]", leaf->minor);
        if (leaf->major != noted && answers_differ(name, has[0], has[1], &found->next)) {
            noted = leaf->major;
            note(found, ZOE_SUBJECT_SENSOR, noted);
        }
        for (uint32_t w = 0; w < 2; w++)
            if (has[w])
                leaves[w] = next_overlap(&walks[w]);
    }
}

static bool joints_differ(const joint_set *a, const joint_set *b, zoe_joint_id id,
                          zoe_difference *d) {
    const whole_joint wholes[] = {whole_of(joint_record_of(a, id)),
                                  whole_of(joint_record_of(b, id))};
    return zoe__fields_differ(&zoe__joint_layout, &wholes[0], &wholes[1], d) ||
           answers_differ("asleep", resting_joint_of(a, id), resting_joint_of(b, id), d) ||
           zoe__fields_differ(&zoe__joint_state_layout, zoe__joint_state(a, id),
                              zoe__joint_state(b, id), d);
}

static void compare_joints(const joint_set *a, const joint_set *b, findings *found) {
    tree_walk walks[2];
    walk_start(&walks[0], a->records);
    walk_start(&walks[1], b->records);
    const tree_leaf *in_a = walk_next(&walks[0], NULL);
    const tree_leaf *in_b = walk_next(&walks[1], NULL);
    while (in_a || in_b) {
        bool has_a = leads(in_a, in_b);
        bool has_b = leads(in_b, in_a);
        zoe_joint_id id = (has_a ? in_a : in_b)->minor;
        if (answers_differ("exists", has_a, has_b, &found->next) ||
            joints_differ(a, b, id, &found->next))
            note(found, ZOE_SUBJECT_JOINT, id);
        in_a = has_a ? walk_next(&walks[0], NULL) : in_a;
        in_b = has_b ? walk_next(&walks[1], NULL) : in_b;
    }
}

static bool vehicles_differ(const vehicle *a, const vehicle *b, zoe_difference *d) {
    if (zoe__fields_differ(&zoe__vehicle_layout, &a->model->spec, &b->model->spec, d) ||
        zoe__fields_differ(&zoe__drive_layout, &a->drive, &b->drive, d))
        return true;
    for (uint32_t k = 0; k < wheel_count(a); k++)
        if (zoe__fields_differ(&zoe__wheel_layout, &a->model->wheels[k].given,
                               &b->model->wheels[k].given, d) ||
            zoe__fields_differ(&zoe__wheel_state_layout, &a->wheels[k], &b->wheels[k], d))
            return within("wheels", k, d);
    return false;
}

static void compare_vehicles(const zoe_world *a, const zoe_world *b, findings *found) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_MINOR, a->vehicles, b->vehicles);
    for (const tree_leaf *leaf; (leaf = unshared_leaf(&walk)); zoe__unshared_step(&walk)) {
        const vehicle *in_a = (const vehicle *)walk.leaves[0];
        const vehicle *in_b = (const vehicle *)walk.leaves[1];
        if (answers_differ("exists", in_a, in_b, &found->next) ||
            (in_a && in_b && vehicles_differ(in_a, in_b, &found->next)))
            note(found, ZOE_SUBJECT_VEHICLE, leaf->minor);
    }
}

static void compare_marks(const zoe_world *a, const zoe_world *b, findings *found) {
    for (mark_sides of = {0}; zoe__next_mark_change(a, b, &of);)
        if (numbers_differ("counter", of.counters[0], of.counters[1], &found->next))
            note(found, ZOE_SUBJECT_STREAM, of.stream);
}

zoe_status zoe_world_diff(const zoe_world *a, const zoe_world *b, zoe_difference *differences,
                          size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(a);
    REQUIRE(b);
    REQUIRE_ARRAY(differences, capacity);
    REQUIRE(count);
    findings found = {.items = differences, .capacity = capacity};
    if (numbers_differ("tick", a->tick, b->tick, &found.next))
        note(&found, ZOE_SUBJECT_TICK, ZOE_NO_ID);
    if (zoe__fields_differ(&zoe__settings_layout, &a->settings, &b->settings, &found.next))
        note(&found, ZOE_SUBJECT_SETTINGS, ZOE_NO_ID);
    compare_bodies(a, b, &found);
    compare_overlaps(a, b, &found);
    compare_marks(a, b, &found);
    compare_joints(&a->joints, &b->joints, &found);
    compare_vehicles(a, b, &found);
    *count = found.count;
    return ZOE_OK;
}
