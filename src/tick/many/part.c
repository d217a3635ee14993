#include "tick/many/part.h"

#include "base/error.h"

/* Where a world's bodies lie among the joined ones. */
typedef struct span {
    uint32_t first, count;
} span;

static void *copy_to_buffer(const workspace *work, buffer_role role, const void *items,
                            size_t bytes) {
    void *copy = take_buffer(work, role, bytes);
    work->scratch->failed |= !copy;
    return copy && bytes > 0 ? memcpy(copy, items, bytes) : copy;
}

static const uint32_t *shifted(const workspace *work, const uint32_t *indices, uint32_t count,
                               uint32_t shift) {
    uint32_t *own = TAKE(work, uint32_t, count);
    for (uint32_t k = 0; own && k < count; k++)
        own[k] = indices[k] == NO_INDEX ? NO_INDEX : indices[k] - shift;
    return own;
}

static void part_moved(const workspace *work, const moved_bodies *all, span of, moved_bodies *out) {
    uint32_t notes = 0;
    for (uint32_t i = 0; i < of.count; i++)
        notes |= notes_at(all->notes, of.first + i);
    *out = (moved_bodies){.bodies = copy_to_buffer(work, BUFFER_BODIES, all->bodies + of.first,
                                                   of.count * sizeof(body)),
                          .count = of.count,
                          .notes = all->notes + of.first,
                          .wanted = all->wanted + of.first,
                          .any_lost = (notes & MOVED_LOST) != 0,
                          .any_blown_up = (notes & MOVED_BLOWN_UP) != 0,
                          .any_wanting = (notes & MOVED_WANTING) != 0};
}

static uint32_t length_of(index_range range) {
    return range.end - range.first;
}

/* Copies a range of items to `at` in an array, which is NULL if no range has any. */
static index_range copy_range(void *to, uint32_t at, const void *from, index_range range,
                              size_t size) {
    if (to)
        memcpy((char *)to + at * size, (const char *)from + range.first * size,
               length_of(range) * size);
    return (index_range){at, at + length_of(range)};
}

/* It also moves the bodies that already point at their new contacts to the copies. */
static void part_contacts(const workspace *work, const contact_set *all, span of,
                          moved_bodies *moved, contact_set *out) {
    const owned_contacts *owned = all->owned + of.first;
    *out = (contact_set){0};
    for (uint32_t i = 0; i < of.count; i++) {
        out->count += length_of(owned[i].contacts);
        out->particle_count += length_of(owned[i].particles);
    }
    owned_contacts *own = TAKE(work, owned_contacts, of.count);
    out->owned = own;
    if (out->count > 0) {
        out->contacts = take_buffer(work, BUFFER_CONTACTS, out->count * sizeof(contact));
        out->hit_speeds = TAKE(work, float, out->count);
        work->scratch->failed |= !out->contacts;
    }
    if (out->particle_count > 0) {
        out->particle_contacts = take_buffer(work, BUFFER_PARTICLE_CONTACTS,
                                             out->particle_count * sizeof(particle_contact));
        work->scratch->failed |= !out->particle_contacts;
    }
    owned_contacts last = {{0, 0}, {0, 0}};
    for (uint32_t i = 0; i < of.count && !work->scratch->failed; i++) {
        const uint32_t at = last.contacts.end;
        copy_range(out->hit_speeds, at, all->hit_speeds, owned[i].contacts, sizeof(float));
        own[i] = last = (owned_contacts){
            copy_range(out->contacts, at, all->contacts, owned[i].contacts, sizeof(contact)),
            copy_range(out->particle_contacts, last.particles.end, all->particle_contacts,
                       owned[i].particles, sizeof(particle_contact))};
        if (!(notes_at(moved->notes, i) & MOVED_WITH_OLD_CONTACTS))
            adopt_contacts(out, i, &moved->bodies[i]);
    }
}

static void part_joints(const workspace *work, const joint_links *all, span of, span joints,
                        joint_links *out) {
    *out = (joint_links){.count = joints.count};
    if (joints.count == 0)
        return;
    out->joints = copy_to_buffer(work, BUFFER_JOINTS, all->joints + joints.first,
                                 joints.count * sizeof(joint));
    out->links = all->links + joints.first;
    out->owners = shifted(work, all->owners + joints.first, joints.count, of.first);
    out->owned_count = all->owned.start[of.first + of.count] - all->owned.start[of.first];
}

static void part_islands(const workspace *work, const island_set *all, span of, island_set *out) {
    atomic_uint *roots = TAKE(work, atomic_uint, of.count);
    for (uint32_t i = 0; roots && i < of.count; i++)
        atomic_init(&roots[i], island_of(all, of.first + i) - of.first);
    *out = (island_set){roots,
                        all->notes + of.first,
                        all->own_weights + of.first,
                        all->weights + of.first,
                        all->sizes + of.first,
                        all->efforts ? all->efforts + of.first : NULL,
                        of.count};
}

static pair_list part_pairs(const workspace *work, pair_list all, span of) {
    const uint32_t *start = all.start + of.first;
    return (pair_list){shifted(work, start, of.count + 1, *start),
                       shifted(work, all.partners + *start, start[of.count] - *start, of.first)};
}

zoe_status zoe__part_step(const workspace *work, const joined_step *all, const body_set *own,
                          bounds_set *bounds, step_outcome *out) {
    const span of = {first_index(&all->bodies, own), own->count};
    const span joints = {(uint32_t)(own->joints - all->bodies.joints), own->joint_count};
    const step_outcome *step = &all->outcome;
    *bounds = (bounds_set){.items = all->bounds.items + of.first,
                           .count = of.count,
                           .any_sensor = all->bounds.any_sensor};
    part_moved(work, &step->moved, of, &out->moved);
    part_contacts(work, &step->contacts, of, &out->moved, &out->contacts);
    part_joints(work, &step->joints, of, joints, &out->joints);
    part_islands(work, &step->islands, of, &out->islands);
    out->solved = (solution){step->solved.notes + of.first, step->solved.any_broken};
    out->sensor_pairs =
        step->sensor_pairs.start ? part_pairs(work, step->sensor_pairs, of) : (pair_list){0};
    return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
}
