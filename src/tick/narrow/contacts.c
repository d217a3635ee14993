/* Each pushed body goes through its partners in id order, whether the pair finder
 * offered them or they are resting solids, and writes its own contacts. */
#include "tick/narrow/contacts.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/common/crowding.h"
#include "tick/narrow/contact_maker.h"

#include <inttypes.h>

enum {
    RUN = 32,
    SOLIDS_AT_ONCE = 32,
    SHARED_SOLIDS = 8,
    PILE_CONTACTS = 3,   /* For each body. */
    SAMPLED_RUNS = 16,   /* One in so many stands for the rest... */
    LEAST_SAMPLED = 4096 /* ...among this many bodies. */
};

typedef struct narrow_phase {
    slab_source contacts, particles;
    narrow_job job;
    contact_maker *makers; /* For each worker. */
    uint64_t allowed;      /* Contacts, before any for the parts of compounds. */
    bool samples;          /* Once there is no room, it only estimates how much is needed. */
} narrow_phase;

typedef struct solids {
    uint32_t count;
    const resting_body *items[SOLIDS_AT_ONCE]; /* By id. */
} solids;

static const tree_node *solids_round(const narrow_job *job, uint32_t index) {
    return world_at(&job->bodies, index)->places[RESTING_SOLID];
}

/* The lowest ids, from `least` on, among the solids that meet `bounds`. The search gives up once
 * it has `enough`. */
static void gather_solids(const tree_node *root, const aabb *bounds, zoe_body_id least,
                          uint32_t enough, solids *found) {
    tree_walk walk;
    walk_start(&walk, root);
    found->count = 0;
    for (const tree_leaf *leaf = walk_next(&walk, bounds); leaf && found->count < enough;
         leaf = walk_next(&walk, bounds)) {
        if (leaf->minor < least)
            continue;
        uint32_t at = found->count;
        found->count = min_u(at + 1, SOLIDS_AT_ONCE);
        for (; at > 0 && found->items[at - 1]->leaf.minor > leaf->minor; at--)
            if (at < SOLIDS_AT_ONCE)
                found->items[at] = found->items[at - 1];
        if (at < SOLIDS_AT_ONCE)
            found->items[at] = resting_of(leaf);
    }
}

static void meet_awake(contact_maker *m, candidates *awake, zoe_body_id below) {
    const narrow_job *job = m->job;
    bool particle = body_is_particle(m->owner.body);
    while (awake->next < awake->end && job->bodies.awake[*awake->next].id < below) {
        uint32_t j = *awake->next;
        if (particle && body_is_particle(&job->bodies.awake[j])) {
            zoe__make_particle_contacts(m, awake, below);
            continue;
        }
        fetch_partner(job, awake->next, offsetof(body, marks));
        if (++awake->next == awake->end || *awake->next != j)
            zoe__make_pair_contacts(m, (swept_body){&job->bodies.awake[j], &job->bounds[j]}, j);
    }
}

static void meet_solid(contact_maker *m, candidates *awake, const body *solid,
                       const swept_bounds *r) {
    meet_awake(m, awake, solid->id);
    zoe__make_pair_contacts(m, (swept_body){solid, r}, NO_INDEX);
}

static void meet_many_solids(contact_maker *m, candidates *awake, quad_bounds bounds) {
    const aabb box = aabb_of_bounds(bounds);
    solids own = {.count = SOLIDS_AT_ONCE};
    for (zoe_body_id least = 0; own.count == SOLIDS_AT_ONCE;) {
        gather_solids(solids_round(m->job, m->index), &box, least, UINT32_MAX, &own);
        for (uint32_t k = 0; k < own.count; k++) {
            const body *solid = &own.items[k]->body;
            const swept_bounds r = zoe__sweep_body(&m->job->laws, solid);
            meet_solid(m, awake, solid, &r);
            least = solid->id + 1;
        }
    }
}

/* The solids near a run of bodies. */
typedef struct surroundings {
    solids near; /* More than SHARED_SOLIDS: there are too many, and each body must search. */
    quad_bounds bounds[SHARED_SOLIDS];
    swept_bounds swept[SHARED_SOLIDS];
    uint32_t known; /* A bit for each of those that is set. */
    quad_bounds own[RUN];
} surroundings;

static void survey_run(const narrow_job *job, uint32_t first, uint32_t count,
                       surroundings *around) {
    around->near.count = around->known = 0;
    if (!solids_round(job, first))
        return;
    quad_bounds all = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (uint32_t k = 0; k < count; k++) {
        quad_bounds own = around->own[k] =
            world_bounds((swept_body){&job->bodies.awake[first + k], &job->bounds[first + k]});
        all = bounds_around(all, own);
    }
    const aabb box = aabb_of_bounds(all);
    gather_solids(solids_round(job, first), &box, 0, SHARED_SOLIDS + 1, &around->near);
    for (uint32_t k = 0; k < min_u(around->near.count, SHARED_SOLIDS); k++)
        around->bounds[k] = bounds_of_aabb(&around->near.items[k]->leaf.node.bounds);
}

ALWAYS_INLINE void meet_partners(contact_maker *m, surroundings *around,
                                 const quad_bounds *bounds) {
    const narrow_job *job = m->job;
    candidates awake = {job->pairs.partners + job->pairs.start[m->index],
                        job->pairs.partners + job->pairs.start[m->index + 1]};
    uint32_t count = around->near.count;
    if (count > SHARED_SOLIDS)
        meet_many_solids(m, &awake, *bounds);
    for (uint32_t k = 0; k < count && count <= SHARED_SOLIDS; k++) {
        if (!bounds_meet(around->bounds[k], *bounds))
            continue;
        const body *solid = &around->near.items[k]->body;
        if (!(around->known >> k & 1))
            around->swept[k] = zoe__sweep_body(&job->laws, solid);
        around->known |= 1U << k;
        meet_solid(m, &awake, solid, &around->swept[k]);
    }
    if (awake.next < awake.end)
        meet_awake(m, &awake, ZOE_NO_ID);
    if (job->laws.settings->limit_radius > 0 && nears_boundary(&job->laws, m->owner))
        zoe__make_boundary_contacts(m);
}

ALWAYS_INLINE void close_range(slab *s, index_range *range, uint32_t *total) {
    const uint32_t count = s->next - s->first;
    if (count == 0)
        return;
    *range = (index_range){s->first, s->next};
    *total += count;
    s->first = s->next;
}

ALWAYS_INLINE void make_for_body(contact_maker *m, uint32_t index, surroundings *around,
                                 const quad_bounds *bounds) {
    const narrow_job *job = m->job;
    const body *b = &job->bodies.awake[index];
    m->owner = (swept_body){b, &job->bounds[index]};
    m->index = index;
    m->notes = 0;
    m->old = b->contacts;
    m->old_end = b->contact_count > 0 ? m->old + b->contact_count : m->old;
    m->old_particle = b->particle_contacts;
    m->old_particle_end = b->particle_contact_count > 0
                              ? m->old_particle + b->particle_contact_count
                              : m->old_particle;
    if (b->traits->pushed && !b->traits->aloof)
        meet_partners(m, around, bounds);
    pass_old_contacts(m, ZOE_NO_ID);
    job->owned[index] = (owned_contacts){0};
    close_range(&m->contacts, &job->owned[index].contacts, &m->contact_total);
    close_range(&m->particles, &job->owned[index].particles, &m->particle_total);
    m->all_notes |= m->notes;
    add_notes(job->notes, index, m->notes);
}

ALWAYS_INLINE void fetch_owner(const narrow_job *job, uint32_t index) {
    const body *b = &job->bodies.awake[index];
    prefetch_bytes(b, RUN * sizeof *b, 1);
    prefetch_bytes(b, RUN * sizeof *b + offsetof(body, position), 1);
    prefetch_bytes(&job->bounds[index], RUN * sizeof(swept_bounds), 1);
}

/* What some workers have found, whether or not there was room for it, counted in contacts. */
static uint64_t load_of(const contact_maker *makers, uint32_t count) {
    uint64_t contacts = 0;
    uint64_t particles = 0;
    for (const contact_maker *m = makers; m < makers + count; m++) {
        contacts += m->contact_total + m->contacts.refused;
        particles += m->particle_total + m->particles.refused;
    }
    return contacts + particles / PARTICLE_CONTACTS_PER_CONTACT;
}

static uint64_t count_parts(const body_set *bodies) {
    uint64_t parts = 0;
    for (const body *b = bodies->awake; b < bodies->awake + bodies->count; b++)
        parts += b->traits->pushed ? b->traits->shape->desc.part_count : 0;
    return parts;
}

/* Parts are counted only if they matter. `*most` keeps the result, and starts at 0. */
static bool is_too_much(const narrow_phase *phase, uint64_t load, uint64_t *most) {
    if (load > phase->allowed && *most == 0)
        *most = phase->allowed + CONTACTS_PER_PART * count_parts(&phase->job.bodies);
    return load > phase->allowed && load > *most;
}

static void make_for_bodies(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    narrow_phase *phase = context;
    const narrow_job *job = &phase->job;
    contact_maker *m = &phase->makers[worker];
    surroundings around;
    for (uint32_t count = 0; first < end; first += count) {
        const body_set *own = world_at(&job->bodies, first);
        count = min_u(min_u(end, first_index(&job->bodies, own) + own->count) - first, RUN);
        if (phase->samples && m->contacts.refused + m->particles.refused > 0 &&
            first / RUN % SAMPLED_RUNS > 0)
            continue;
        survey_run(job, first, count, &around);
        for (uint32_t k = 0; k < count; k++) {
            if (m->contacts.refused + m->particles.refused > 0 &&
                is_too_much(phase, load_of(m, 1), &m->most))
                return;
            fetch_owner(job, first + k);
            make_for_body(m, first + k, &around, &around.own[k]);
        }
    }
}

/* Makes sure that the source's array has room for `expected` items and the gaps between slabs. */
static bool supply(const workspace *work, uint32_t grains, slab_source *source, buffer_role role,
                   uint64_t expected) {
    source->workers = min_u(workers_at_hand(work->team), grains + 1);
    uint64_t wanted = zoe__slab_room(expected, source->workers);
    if (wanted > INT32_MAX / 2)
        return false;
    if (source->room < wanted) {
        zoe__block_release(source->items);
        source->items = take_buffer(work, role, wanted * source->item_size);
        source->room =
            source->items ? (uint32_t)(zoe__block_capacity(source->items) / source->item_size) : 0;
    }
    source->regions = TAKE(work, slab_region, source->workers + 1);
    source->links = zoe__arena_take(work->scratch, source->room, source->link_size);
    if (!source->items || work->scratch->failed)
        return false;
    zoe__open_slabs(source, (uint32_t)expected);
    return true;
}

/* After an overflow: room for all that was asked for, or would have been. A clump in the sample
 * must not stand for many, so more than a pile would have is left for a full count to prove. */
static uint64_t more_room(const narrow_phase *phase, const slab_source *source, uint64_t refused) {
    uint64_t estimate = phase->samples ? refused * SAMPLED_RUNS : refused;
    uint64_t most = refused + (uint64_t)PILE_CONTACTS * phase->job.bodies.count;
    return refused > 0 ? source->room + (estimate < most ? estimate : most) : 0;
}

static zoe_status fill(const workspace *work, narrow_phase *phase) {
    narrow_job *job = &phase->job;
    uint32_t count = job->bodies.count;
    uint32_t grain = workers_at_hand(work->team) > 1
                         ? max_u(2 * RUN / (1 + 2 * zoe__guess_parts(&job->bodies)), 1)
                         : 2 * RUN;
    uint64_t contacts = job->bodies.expected_contacts;
    uint64_t particles = job->bodies.expected_particle_contacts;
    do {
        bool supplied =
            supply(work, count / grain, &phase->contacts, BUFFER_CONTACTS, contacts) &&
            supply(work, count / grain, &phase->particles, BUFFER_PARTICLE_CONTACTS, particles);
        job->contacts = (contact *)phase->contacts.items;
        job->particle_contacts = (particle_contact *)phase->particles.items;
        job->links = (contact_link *)phase->contacts.links;
        job->particle_links = (particle_link *)phase->particles.links;
        if (!supplied)
            return FAIL_MEMORY();
        for (uint32_t worker = 0; worker < work->team->count; worker++)
            phase->makers[worker] =
                (contact_maker){.job = job,
                                .contacts = {.source = &phase->contacts, .worker = worker},
                                .particles = {.source = &phase->particles, .worker = worker}};
        zoe__pmap(work->team, count, grain, make_for_bodies, phase);
        uint64_t *most = &phase->makers->most;
        if (is_too_much(phase, load_of(phase->makers, work->team->count), most))
            return FAIL(ZOE_ERROR_LIMIT,
                        "too many bodies overlap: %u bodies make more than %" PRIu64 " contacts",
                        count, *most);
        contacts = particles = 0;
        for (uint32_t worker = 0; worker < work->team->count; worker++) {
            contacts += phase->makers[worker].contacts.refused;
            particles += phase->makers[worker].particles.refused;
        }
        contacts = more_room(phase, &phase->contacts, contacts);
        particles = more_room(phase, &phase->particles, particles);
        phase->samples = false;
    } while (contacts + particles > 0);
    return ZOE_OK;
}

static void assert_contacts(const body_set *bodies, const contact_set *set) {
    for (uint32_t i = 0; ASSERTS_ON && i < bodies->count; i++) {
        index_range own = set->owned[i].contacts;
        ASSERT(own.first <= own.end && own.end <= set->room);
        for (uint32_t k = own.first; k < own.end; k++) {
            const contact *c = &set->contacts[k];
            uint32_t partner = set->links[k].partner;
            ASSERT(c->count >= 1 && c->count <= MANIFOLD_POINTS);
            ASSERT(k == own.first || c[-1].partner <= c->partner);
            ASSERT(partner == NO_INDEX || bodies->awake[partner].id == c->partner);
        }
    }
}

zoe_status zoe__make_contacts(const workspace *work, const step_laws *laws, const body_set *bodies,
                              const body_forces *forces, const bounds_set *bounds,
                              const pair_list *pairs, const joint_links *joints,
                              contact_set *contacts) {
    narrow_phase phase = {
        .contacts = {.item_size = sizeof(contact), .link_size = sizeof(contact_link)},
        .particles = {.item_size = sizeof(particle_contact), .link_size = sizeof(particle_link)},
        .allowed = most_contacts(bounds->count - bounds->passive_count),
        .samples = bodies->count >= LEAST_SAMPLED,
        .job = {.laws = *laws,
                .bodies = *bodies,
                .body_notes = forces->notes,
                .bounds = bounds->items,
                .pairs = *pairs,
                .pair_count = pairs->start[bodies->count],
                .joints = *joints}};
    narrow_job *job = &phase.job;
    phase.makers = TAKE(work, contact_maker, work->team->count);
    job->owned = TAKE(work, owned_contacts, bodies->count);
    job->notes = zoe__take_zeroed(work, bodies->count, sizeof *job->notes);
    zoe_status filled = work->scratch->failed ? FAIL_MEMORY() : fill(work, &phase);
    *contacts = (contact_set){.contacts = job->contacts,
                              .particle_contacts = job->particle_contacts,
                              .links = job->links,
                              .particle_links = job->particle_links,
                              .owned = job->owned,
                              .notes = job->notes,
                              .room = phase.contacts.room};
    contacts->hit_speeds = TAKE(work, float, contacts->room);
    TRY(filled);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    uint32_t notes = 0;
    for (uint32_t worker = 0; worker < work->team->count; worker++) {
        notes |= phase.makers[worker].all_notes;
        contacts->count += phase.makers[worker].contact_total;
        contacts->particle_count += phase.makers[worker].particle_total;
    }
    contacts->any_conveyed = notes & NOTE_CONVEYED;
    if (notes & NOTE_EMBEDDED)
        zoe__pmap(work->team, bodies->count, LIGHT_GRAIN, zoe__find_clumps, job);
    work->engine->stats.contacts = (uint64_t)contacts->count + contacts->particle_count;
    assert_contacts(bodies, contacts);
    return ZOE_OK;
}
