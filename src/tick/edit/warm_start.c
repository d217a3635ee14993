#include "tick/edit/warm_start.h"

#include "base/invariant.h"
#include "base/sort.h"
#include "tick/common/constants.h"
#include "tick/edit/neighbourhood.h"
#include "world/draft_joints.h"

enum {
    MOST_CUTS = 24 /* At one body. It then gives up all its impulses, which bounds the work. */
};

/* ---- Writable impulses */

static bool own_joints(draft *d) {
    joint_set *set = &d->world->joints;
    if (set->awake_count == 0 || zoe__block_is_sole(set->awake))
        return true;
    joint *copy = zoe__buffer_take(d->engine->pool, BUFFER_JOINTS, set->awake_count * sizeof *copy);
    draft_require(d, copy);
    if (!copy)
        return false;
    memcpy(copy, set->awake, set->awake_count * sizeof *copy);
    zoe__block_release(set->awake);
    set->awake = copy;
    return true;
}

static const void *copy_of(draft *d, const void *items, uint32_t count, size_t size) {
    void *copy = count > 0 ? zoe__arena_take(&d->engine->scratch, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : items;
}

static bool own_contacts(draft *d, uint32_t index) {
    if (!zoe__draft_own(d))
        return false;
    body *b = &d->own[index];
    b->contacts = copy_of(d, b->contacts, b->contact_count, sizeof(contact));
    b->particle_contacts =
        copy_of(d, b->particle_contacts, b->particle_contact_count, sizeof(particle_contact));
    return !draft_failed(d);
}

/* A hinge that has blown up is taken to be in the turn that it was in before. */
static void mend_angle(const draft *d, joint *j) {
    const joint_set *old = &d->before->joints;
    if (!isfinite(j->state.angle))
        j->state.angle = joint_record_of(old, j->id) ? zoe__joint_state(old, j->id)->angle : 0;
}

/* Calls must come in order of holder. `*owned` is the latest that was made writable. */
static void scale_at(draft *d, bearing_place at, float scale, uint32_t *owned) {
    if (*owned != at.holder && !(at.holder < d->count ? own_contacts(d, at.holder) : own_joints(d)))
        return;
    *owned = at.holder;
    const bearing of = zoe__bearing_at(d, at);
    zoe__scale_bearing(&of, scale);
    if (of.joint)
        mend_angle(d, (joint *)of.joint);
}

void zoe__rescale_impulses(draft *d) {
    const zoe_settings *old = &d->before->settings;
    const zoe_settings *now = &d->world->settings;
    float scale = (float)(old->tick_rate * old->substeps / (now->tick_rate * now->substeps));
    uint32_t owned = NO_INDEX;
    for (uint32_t holder = 0; scale < 1 && holder < holder_count(d); holder++)
        for (uint32_t item = 0; item < bearings_held(d, holder); item++)
            scale_at(d, (bearing_place){holder, item}, scale, &owned);
}

/* ---- Following the surplus. It goes in an order that no other island can affect. */

typedef struct survey {
    draft *draft;
    neighbourhood near;
    groups by_body; /* Of ends. */
    float *scales;  /* By bearing. */

    /* By body. */
    float *unchecked; /* The most that its balance has changed since it was last looked at. */
    uint8_t *cuts;
    list queue;
} survey;

static bool lower_id(const void *a, const void *b) {
    return ((const upset *)a)->id < ((const upset *)b)->id;
}

/* The earliest of a body's, or NULL. */
static const upset *upset_of(const survey *s, zoe_body_id id) {
    const draft *d = s->draft;
    const upset *all = d->upsets.items;
    uint32_t low = 0;
    for (uint32_t high = d->upsets.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (all[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < d->upsets.count && all[low].id == id ? &all[low] : NULL;
}

static kick kick_at(const survey *s, uint32_t end) {
    const bearing of = zoe__bearing_at(s->draft, s->near.places[end / 2]);
    return kick_step((kick){0}, zoe__kick_of(s->draft, &of, end % 2), s->scales[end / 2]);
}

static float speed_at(const survey *s, uint32_t end) {
    const kick found = kick_at(s, end);
    return sqrtf(kick_dot(found, found));
}

static void unsettle(survey *s, uint32_t index, float change) {
    if (index == NO_INDEX || s->unchecked[index] > HARMLESS_KICK / 2)
        return;
    s->unchecked[index] += change;
    if (s->unchecked[index] > HARMLESS_KICK / 2)
        list_add(&s->draft->engine->scratch, &s->queue, &index, sizeof index);
}

static void cut(survey *s, uint32_t number, float share) {
    for (uint32_t end = 2 * number; end < 2 * number + 2; end++)
        unsettle(s, s->near.ends[end], share * speed_at(s, end));
    s->scales[number] *= 1 - share;
}

/* The bearings that push along the surplus all give up the share that leaves the least of it. */
static void rebalance(survey *s, uint32_t index) {
    const uint32_t *first = s->by_body.order + s->by_body.start[index];
    const uint32_t *last = s->by_body.order + s->by_body.start[index + 1];
    kick surplus = zoe__outside_kick(s->draft, &s->draft->bodies[index]);
    for (const uint32_t *end = first; end < last; end++)
        surplus = kick_step(surplus, kick_at(s, *end), 1);
    s->unchecked[index] = 0;
    if (!(kick_dot(surplus, surplus) > HARMLESS_KICK * HARMLESS_KICK) || s->cuts[index] > MOST_CUTS)
        return;
    kick along = {0};
    for (const uint32_t *end = first; end < last; end++) {
        const kick one = kick_at(s, *end);
        along = kick_step(along, one, kick_dot(one, surplus) > 0 ? 1.0F : 0);
    }
    float share = kick_dot(surplus, along) / kick_dot(along, along);
    if (!(share > 0))
        return;
    bool all = s->cuts[index]++ == MOST_CUTS;
    for (const uint32_t *end = first; end < last; end++)
        if (all || kick_dot(kick_at(s, *end), surplus) > 0)
            cut(s, *end / 2, all ? 1 : min_f(share, 1));
}

/* Drops the bearings that edits have undone, and queues the upset bodies that have any. */
static void start_from_upsets(survey *s) {
    const draft *d = s->draft;
    for (uint32_t number = 0; number < s->near.count; number++) {
        const bearing_place at = s->near.places[number];
        s->scales[number] = 1;
        const upset *const before[] = {upset_of(s, bearing_id(d, at, 0)),
                                       upset_of(s, bearing_id(d, at, 1))};
        if (!before[0] && !before[1])
            continue;
        const bearing of = zoe__bearing_at(d, at);
        if (zoe__is_undone(d, &of, before))
            cut(s, number, 1);
        for (uint32_t side = 0; side < 2; side++)
            unsettle(s, s->near.ends[2 * number + side], before[side] ? HARMLESS_KICK : 0);
    }
}

/* False if the surplus leads out of the neighbourhood. */
static bool follow_surplus(draft *d, bool whole, survey *s) {
    arena *scratch = &d->engine->scratch;
    *s = (survey){.draft = d};
    if (!zoe__find_neighbourhood(d, whole, &s->near) || s->near.count == 0)
        return true;
    s->scales = ARENA_TAKE(scratch, float, s->near.count);
    s->unchecked = ARENA_TAKE(scratch, float, d->count);
    s->cuts = ARENA_TAKE(scratch, uint8_t, d->count);
    if (draft_failed(d))
        return true;
    memset(s->unchecked, 0, d->count * sizeof *s->unchecked);
    memset(s->cuts, 0, d->count * sizeof *s->cuts);
    start_from_upsets(s);
    if (s->queue.count > 0)
        draft_require(d, zoe__group_by(d->engine, scratch, s->near.ends, 2 * s->near.count,
                                       d->count, &s->by_body));
    for (uint32_t next = 0; next < s->queue.count && !draft_failed(d); next++) {
        uint32_t index = ((const uint32_t *)s->queue.items)[next];
        if (!takes_in(&s->near, d->bodies[index].id))
            return false;
        rebalance(s, index);
    }
    return true;
}

static void release_joints(draft *d) {
    const joint_set *set = &d->world->joints;
    for (uint32_t i = 0; i < d->loosened.count && own_joints(d); i++) {
        const loosened_joint *news = (const loosened_joint *)d->loosened.items + i;
        uint32_t at = zoe__joint_lower_bound(set, news->id);
        if (at < set->awake_count && set->awake[at].id == news->id)
            zoe__release_joint(d, news, (joint *)&set->awake[at]);
    }
}

bool zoe__rebalance_impulses(draft *d) {
    upset *spare =
        d->upsets.count > 0 ? ARENA_TAKE(&d->engine->scratch, upset, d->upsets.count) : NULL;
    if (!spare || draft_failed(d))
        return false;
    ASSERT(d->added.count == 0 && d->dead.count == 0);
    zoe__sort(d->upsets.items, spare, d->upsets.count, sizeof *spare, lower_id);
    release_joints(d);
    survey s;
    /* Mostly it ends where it began, and then the rest of the world need not be listed. */
    if (!follow_surplus(d, false, &s))
        follow_surplus(d, true, &s);
    uint32_t owned = NO_INDEX;
    for (uint32_t number = 0; number < s.near.count && !draft_failed(d); number++)
        if (s.scales[number] != 1)
            scale_at(d, s.near.places[number], s.scales[number], &owned);
    d->upsets.count = d->loosened.count = 0;
    return owned != NO_INDEX;
}
