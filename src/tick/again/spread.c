#include "tick/again/spread.h"

#include "tick/again/window.h"
#include "tick/broad/pairs.h"

enum {
    MOST_PASSES = 48 /* Over the zones in a window. So many cost about as much as a whole tick. */
};

/* The zones that meet a window. */
typedef struct view {
    bounds_set bounds; /* One is passive if its body is clean, and nothing pushes it. */
    zone *zones;
    pair_list pairs;
    uint32_t *parents; /* A forest of those that meet, other than the passive. */
} view;

static bool is_passive(const view *w, uint32_t k) {
    return w->bounds.tags[k] & TAG_PASSIVE;
}

static bool gather(const workspace *work, const zone_set *zones, const dirty_set *set,
                   const window *within, view *w) {
    const draft *now = set->of->now;
    size_t most = (size_t)now->count + zones->others.count;
    quad_bounds *boxes = TAKE(work, quad_bounds, most);
    uint32_t *tags = TAKE(work, uint32_t, most);
    *w = (view){.bounds = {.boxes = boxes, .tags = tags}, .zones = TAKE(work, zone, most)};
    if (!w->zones)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < now->count; i++)
        if (meets_window(within, zones->awake[i]) &&
            meets_window(within, zoe__tight_zone(zones, set, i)))
            w->zones[count++] = (zone){zones->awake[i], now->bodies[i].id, i};
    const zone *others = zones->others.items;
    for (uint32_t k = 0; k < zones->others.count; k++)
        if (meets_window(within, others[k].box))
            w->zones[count++] = others[k];
    for (uint32_t k = 0; k < count; k++) {
        const zone *z = &w->zones[k];
        bool passive =
            z->index != NO_INDEX && !now->bodies[z->index].traits->pushed && !is_dirty(set, z);
        boxes[k] = z->box;
        tags[k] = k << TAG_SHIFT | (passive ? TAG_PASSIVE : 0);
        w->bounds.passive_count += passive;
    }
    w->bounds.count = count;
    return true;
}

static uint32_t root_of(uint32_t *parents, uint32_t k) {
    while (parents[k] != k)
        k = parents[k] = parents[parents[k]];
    return k;
}

static bool join_zones(const workspace *work, view *w) {
    w->parents = TAKE(work, uint32_t, w->bounds.count);
    pair_list pairs;
    if (!w->parents || zoe__find_pairs(work, &w->bounds, &pairs) != ZOE_OK)
        return false;
    w->pairs = pairs;
    for (uint32_t k = 0; k < w->bounds.count; k++)
        w->parents[k] = k;
    for (uint32_t k = 0; k < w->bounds.count; k++)
        for (uint32_t at = w->pairs.start[k]; at < w->pairs.start[k + 1]; at++)
            if (!is_passive(w, k) && !is_passive(w, w->pairs.partners[at]))
                w->parents[root_of(w->parents, w->pairs.partners[at])] = root_of(w->parents, k);
    return true;
}

/* `reached` is by root, and keeps what earlier calls found. */
static void flood(const view *w, bool *reached, dirty_set *set) {
    for (uint32_t k = 0; k < w->bounds.count; k++)
        if (is_dirty(set, &w->zones[k]))
            reached[root_of(w->parents, k)] = true;
    for (uint32_t k = 0; k < w->bounds.count; k++)
        if (reached[root_of(w->parents, k)])
            zoe__add_standing(set, w->zones[k].id, w->zones[k].index, IS_DIRTY);
}

static void find_bystanders(const view *w, dirty_set *set) {
    for (uint32_t k = 0; w->bounds.passive_count > 0 && k < w->bounds.count; k++)
        for (uint32_t at = w->pairs.start[k]; at < w->pairs.start[k + 1]; at++) {
            const uint32_t ends[] = {k, w->pairs.partners[at]};
            for (uint32_t side = 0; side < 2; side++) {
                const zone *z = &w->zones[ends[side]];
                if (is_passive(w, ends[side]) && is_dirty(set, &w->zones[ends[!side]]))
                    zoe__add_standing(set, z->id, z->index, IS_BYSTANDER);
            }
        }
}

static bool search_window(const workspace *work, const zone_set *zones, const window *within,
                          uint32_t *passes, dirty_set *set) {
    const workspace inner = zoe__inner_workspace(work);
    view w;
    if (!gather(&inner, zones, set, within, &w) || !join_zones(&inner, &w))
        return false;
    bool *reached = zoe__take_zeroed(&inner, w.bounds.count, sizeof *reached);
    for (uint32_t known = 0; known < set->bodies.count;) {
        if (!reached || ++*passes > MOST_PASSES)
            return false;
        known = set->bodies.count;
        flood(&w, reached, set);
        zoe__follow_links(set);
        if (!can_go_on(set))
            return false;
    }
    find_bystanders(&w, set);
    return true;
}

bool zoe__spread_dirt(const workspace *work, const zone_set *zones, dirty_set *set) {
    zoe__follow_links(set);
    if (!can_go_on(set))
        return false;
    window within = zoe__frame_dirt(zones, set);
    for (uint32_t passes = 0; search_window(work, zones, &within, &passes, set);)
        if (!zoe__widen_window(zones, set, &within))
            return can_go_on(set);
    return false;
}
