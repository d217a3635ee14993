/* Dealing soft bodies into groups, and the groups to the workers. */
#include "tick/soft/soft.h"

#include "base/error.h"
#include "tick/broad/pair_tests.h"
#include "tick/soft/group.h"

typedef struct dealer {
    const workspace *work;
    soft_tick tick;
    list softs; /* Of indices. */
    list links;
    uint32_t *roots; /* By body. */
    group *groups;
    uint32_t group_count;
    soft_outcome *outcomes;
    arena **arenas; /* By worker. */
    uint64_t vertices;
} dealer;

static bool takes_part(const dealer *d, uint32_t index) {
    return !(notes_at(d->tick.step->moved.notes, index) & MOVED_LOST);
}

static uint32_t find_root(uint32_t *roots, uint32_t index) {
    while (roots[index] != index)
        index = roots[index] = roots[roots[index]];
    return index;
}

static void add_link(dealer *d, uint32_t soft, uint32_t other) {
    if (!takes_part(d, soft) || !takes_part(d, other))
        return;
    list_add(d->work->scratch, &d->links, &(soft_link){soft, other}, sizeof(soft_link));
    if (!d->tick.old->awake[other].traits->pushed)
        return;
    const uint32_t a = find_root(d->roots, soft);
    const uint32_t b = find_root(d->roots, other);
    d->roots[max_u(a, b)] = min_u(a, b);
}

static void link_holders(dealer *d, uint32_t index) {
    const soft_shape *soft = soft_of(d->tick.old->awake[index].traits->shape);
    for (uint32_t k = 0; k < soft->head.hold_count; k++) {
        const zoe_body_id id = soft->holds[k].body;
        const uint32_t other =
            k > 0 && id == soft->holds[k - 1].body ? NO_INDEX : index_of(d->tick.old, id);
        if (other != NO_INDEX && !d->tick.old->awake[other].traits->soft)
            add_link(d, index, other);
    }
}

static void link_pairs(dealer *d, uint32_t index) {
    const pair_list *pairs = &d->tick.step->pairs;
    const swept_body a = {&d->tick.old->awake[index], &d->tick.bounds->items[index]};
    for (uint32_t k = pairs->start[index]; k < pairs->start[index + 1]; k++) {
        const uint32_t other = pairs->partners[k];
        const swept_body b = {&d->tick.old->awake[other], &d->tick.bounds->items[other]};
        if ((k == pairs->start[index] || other != pairs->partners[k - 1]) && may_meet_softly(a, b))
            add_link(d, a.body->traits->soft ? index : other, a.body->traits->soft ? other : index);
    }
}

static void find_links(dealer *d) {
    const body_set *old = d->tick.old;
    for (uint32_t i = 0; i < old->count; i++)
        d->roots[i] = island_of(&d->tick.step->islands, i);
    for (uint32_t i = 0; i < old->count; i++) {
        link_pairs(d, i);
        if (!old->awake[i].traits->soft || !takes_part(d, i))
            continue;
        list_add(d->work->scratch, &d->softs, &i, sizeof i);
        link_holders(d, i);
    }
    for (uint32_t i = 0; i < old->count; i++)
        d->roots[i] = d->roots[d->roots[i]];
}

/* `keys` has each body's group, or NO_INDEX. */
static bool fill_groups(dealer *d, const uint32_t *keys) {
    const workspace *work = d->work;
    const soft_link *links = d->links.items;
    uint32_t *link_keys = TAKE(work, uint32_t, d->links.count);
    soft_link *sorted = TAKE(work, soft_link, d->links.count);
    groups bodies;
    groups by_link;
    for (uint32_t k = 0; link_keys && k < d->links.count; k++)
        link_keys[k] = keys[links[k].soft];
    if (work->scratch->failed ||
        !zoe__group_by(work->engine, work->scratch, keys, d->tick.old->count, d->group_count,
                       &bodies) ||
        !zoe__group_by(work->engine, work->scratch, link_keys, d->links.count, d->group_count,
                       &by_link))
        return false;
    for (uint32_t k = 0; k < d->links.count; k++)
        sorted[k] = links[by_link.order[k]];
    soft_outcome *outcomes = d->outcomes;
    for (uint32_t k = 0; k < d->group_count; k++) {
        group *g = &d->groups[k];
        g->tick = &d->tick;
        g->kernels = OF_WIDTH(work, zoe__soft_kernels);
        g->pool = work->pool;
        g->bodies = bodies.order + bodies.start[k];
        g->body_count = bodies.start[k + 1] - bodies.start[k];
        g->links = sorted + by_link.start[k];
        g->link_count = by_link.start[k + 1] - by_link.start[k];
        g->outcomes = outcomes;
        outcomes += g->member_count;
    }
    return true;
}

static zoe_status make_groups(dealer *d) {
    const workspace *work = d->work;
    const uint32_t count = d->tick.old->count;
    uint32_t *keys = TAKE(work, uint32_t, count);
    d->groups = zoe__take_zeroed(work, d->softs.count, sizeof *d->groups);
    d->outcomes = zoe__take_zeroed(work, d->softs.count, sizeof *d->outcomes);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    memset(keys, 0xFF, count * sizeof *keys);
    for (uint32_t k = 0; k < d->softs.count; k++) {
        const uint32_t index = ((const uint32_t *)d->softs.items)[k];
        uint32_t *key = &keys[d->roots[index]];
        *key = *key == NO_INDEX ? d->group_count++ : *key;
        const uint32_t slots = slot_count(soft_of(d->tick.old->awake[index].traits->shape)->fabric);
        d->groups[*key].member_count++;
        d->groups[*key].vertex_count += slots;
        d->vertices += slots;
    }
    if (d->vertices > INT32_MAX)
        return FAIL(ZOE_ERROR_LIMIT, "the soft bodies that are awake have more than %d vertices",
                    INT32_MAX);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = keys[d->roots[i]];
    return fill_groups(d, keys) ? ZOE_OK : FAIL_MEMORY();
}

/* A group that would keep one worker long after the rest is shared among them all. */
static bool is_shared(const dealer *d, const group *g) {
    const uint64_t hands = workers_at_hand(d->work->team);
    return hands > 1 && g->vertex_count > 2 * REGION_SLOTS &&
           2 * hands * g->vertex_count > d->vertices;
}

static void solve_with(group *g, workers *team, arena *const *arenas, uint32_t count) {
    g->team = team;
    g->arenas = arenas;
    g->arena_count = count;
    zoe__solve_group(g);
    g->team = NULL;
    for (uint32_t k = 0; k < count; k++)
        zoe__arena_reset(arenas[k]);
}

static void solve_alone(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const dealer *d = job;
    workers alone = {.count = 1, .most_running = 1, .running = 1};
    for (group *g = d->groups + first; g < d->groups + end; g++)
        if (!is_shared(d, g))
            solve_with(g, &alone, d->arenas + worker, 1);
}

static bool solve_groups(dealer *d) {
    const workspace *work = d->work;
    const uint32_t count = work->team->count;
    d->arenas = TAKE(work, arena *, count);
    if (!d->arenas || (count > 1 && !zoe__engine_hire(work->engine)))
        return false;
    for (uint32_t k = 0; k < count; k++) {
        d->arenas[k] = count > 1 ? &work->engine->hands[k].passing : work->passing;
        zoe__arena_reset(d->arenas[k]);
    }
    work->team->solo &= d->vertices < REGION_SLOTS;
    zoe__pmap(work->team, d->group_count, 1, solve_alone, d);
    for (group *g = d->groups; g < d->groups + d->group_count; g++)
        if (is_shared(d, g))
            solve_with(g, work->team, d->arenas, count);
    return true;
}

static void publish_group(const dealer *d, const group *g, retaken_body **news, draft *to) {
    moved_bodies *moved = &d->tick.step->moved;
    soft_outcome *out = g->outcomes;
    bool restless = g->restless;
    for (const uint32_t *i = g->bodies; i < g->bodies + g->body_count; i++) {
        if (!d->tick.old->awake[*i].traits->soft)
            continue;
        const bool lost = !position_is_in_range(&moved->bodies[*i].position);
        add_notes(moved->notes, *i, MOVED_RETAKEN | MOVED_EVENTFUL | (lost ? MOVED_LOST : 0));
        moved->any_lost |= lost;
        restless |= lost;
        news[*i] = &out->news;
        zoe__draft_note_ranges(to, &out++->range, 1);
    }
    atomic_fetch_and_explicit(&moved->notes[*g->bodies], (uint8_t)~MOVED_RESTLESS,
                              memory_order_relaxed);
    add_notes(moved->notes, *g->bodies, restless ? MOVED_RESTLESS : 0);
    to->erratic |= g->erratic;
}

zoe_status zoe__move_soft_bodies(const workspace *work, const step_laws *laws, const body_set *old,
                                 const body_forces *forces, const bounds_set *bounds,
                                 step_outcome *step, retakes *again, draft *to) {
    dealer d = {.work = work,
                .tick = {laws, old, forces, bounds, again, step},
                .roots = TAKE(work, uint32_t, old->count)};
    retaken_body **news =
        again->bodies ? (retaken_body **)again->bodies : TAKE(work, retaken_body *, old->count);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    find_links(&d);
    if (d.softs.count == 0)
        return ZOE_OK;
    TRY(make_groups(&d));
    list_reserve(work->scratch, &to->made_traits, d.softs.count, sizeof(traits *));
    bool done = !work->scratch->failed && solve_groups(&d);
    for (const soft_outcome *out = d.outcomes; out < d.outcomes + d.softs.count; out++) {
        done &= out->traits != NULL;
        if (out->traits)
            list_add(work->scratch, &to->made_traits, (const void *)&out->traits, sizeof(traits *));
    }
    if (!done)
        return FAIL_MEMORY();
    for (uint32_t k = 0; k < d.group_count; k++)
        publish_group(&d, &d.groups[k], news, to);
    again->bodies = news;
    step->islands.roots = (const atomic_uint *)d.roots;
    draft_change_many_traits(to);
    return ZOE_OK;
}
