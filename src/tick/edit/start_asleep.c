/* No tick has found these bodies' contacts, so their islands come from their shapes, joints and
 * holds. A wall then wakes as one, as it would if it had fallen asleep. */
#include "tick/edit/start_asleep.h"

#include "base/error.h"
#include "base/sort.h"
#include "geometry/pieces.h"
#include "geometry/soft/soft_shape.h"
#include "geometry/tree/bvh.h"
#include "world/draft_joints.h"
#include "world/resting.h"

/* By awake body. */
typedef struct dormitory {
    draft *draft;
    uint32_t *parents; /* A forest whose roots are lowest; NO_INDEX for one that is not drowsy. */
    bool *roused;      /* On a root: its island must start awake. */
} dormitory;

static uint32_t root_of(const dormitory *all, uint32_t index) {
    while (all->parents[index] != index)
        index = all->parents[index] = all->parents[all->parents[index]];
    return index;
}

static void join(const dormitory *all, uint32_t a, uint32_t b) {
    a = root_of(all, a);
    b = root_of(all, b);
    all->parents[max_u(a, b)] = min_u(a, b);
    all->roused[min_u(a, b)] |= all->roused[max_u(a, b)];
}

static float thickness_of(const body *b) {
    return b->traits->soft ? soft_of(b->traits->shape)->fabric->desc.thickness : 0;
}

/* Two soft bodies sleep and wake together if their bounds meet. */
static bool touch(const body *a, const body *b) {
    if (!filters_meet(a->traits, b->traits) || a->traits->sensor || b->traits->sensor)
        return false;
    const float reach = a->traits->margin + b->traits->margin + thickness_of(a) + thickness_of(b);
    if (can_touch(a->traits->shape, b->traits->shape))
        return zoe__bodies_are_near(a, b, reach);
    const aabb bounds[] = {body_bounds(a, reach), body_bounds(b, 0)};
    return aabb_meets(&bounds[0], &bounds[1]);
}

/* It would belong in that island, which cannot be added to. */
static bool touches_a_sleeper(const zoe_world *world, const body *b, const aabb *bounds) {
    tree_walk walk;
    walk_start(&walk, world->places[RESTING_SLEEPER]);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, bounds));)
        if (touch(b, &resting_of(leaf)->body))
            return true;
    return false;
}

/* Returns how many it has listed in `items`. */
static uint32_t list_drowsy(const dormitory *all, bvh_item *items) {
    const draft *d = all->draft;
    uint32_t count = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        body *b = &d->own[i];
        all->parents[i] = b->marks & MARK_DROWSY && d->world->settings.sleep ? i : NO_INDEX;
        b->marks &= ~(uint32_t)MARK_DROWSY;
        if (all->parents[i] == NO_INDEX)
            continue;
        const aabb bounds = body_bounds(b, b->traits->margin + thickness_of(b));
        items[count++] = (bvh_item){bounds, i};
        all->roused[i] = !v3_is_zero(b->next_force) || !v3_is_zero(b->next_torque) ||
                         touches_a_sleeper(d->world, b, &bounds);
    }
    return count;
}

static void join_touching(const dormitory *all, const bvh *tree, bvh_item own) {
    const body *bodies = all->draft->own;
    bvh_walk walk;
    bvh_start(&walk, tree, bvh_probe_for(tree, own.box, v3_all(0)));
    for (const uint32_t *other; bvh_next(&walk, &other);)
        if (*other > own.id && root_of(all, *other) != root_of(all, own.id) &&
            touch(&bodies[own.id], &bodies[*other]))
            join(all, own.id, *other);
}

/* NO_INDEX unless the body is drowsy. */
static uint32_t drowsy_index(const dormitory *all, zoe_body_id id) {
    const draft *d = all->draft;
    uint32_t at = zoe__lower_bound(d->own, d->count, id, 0);
    return at < d->count && d->own[at].id == id && all->parents[at] != NO_INDEX ? at : NO_INDEX;
}

static void join_ends(const dormitory *all, const zoe_body_id ids[2]) {
    const uint32_t ends[] = {drowsy_index(all, ids[0]), drowsy_index(all, ids[1])};
    uint32_t side = ends[0] == NO_INDEX;
    if (ends[side] == NO_INDEX)
        return;
    if (ends[!side] != NO_INDEX) {
        join(all, ends[0], ends[1]);
        return;
    }
    const body *other = zoe__draft_peek(all->draft, ids[!side]);
    all->roused[root_of(all, ends[side])] |= other->traits->pushed || !body_is_still(other);
}

static void join_holders(const dormitory *all, const body *b) {
    const soft_shape *soft = soft_of(b->traits->shape);
    for (uint32_t k = 0; k < soft->head.hold_count; k++) {
        const zoe_body_id ids[] = {b->id, soft->holds[k].body};
        if (ids[1] != ZOE_NO_ID && zoe__draft_peek(all->draft, ids[1]))
            join_ends(all, ids);
    }
}

static bool sleeps(const dormitory *all, uint32_t index) {
    return index != NO_INDEX && all->parents[index] != NO_INDEX &&
           !all->roused[root_of(all, index)];
}

/* There is room for `most` of them. */
static void lay_bodies(const dormitory *all, uint32_t most) {
    draft *d = all->draft;
    uint32_t *picks = ARENA_TAKE(&d->engine->scratch, uint32_t, most);
    uint32_t *next = ARENA_TAKE(&d->engine->scratch, uint32_t, most);
    uint32_t *latest = ARENA_TAKE(&d->engine->scratch, uint32_t, d->count); /* By root: a pick. */
    if (draft_failed(d))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        if (!sleeps(all, i))
            continue;
        uint32_t root = root_of(all, i);
        if (root != i)
            next[latest[root]] = i;
        latest[root] = count;
        picks[count] = i;
        next[count++] = root;
        d->own[i].marks = MARK_DISTURBED;
    }
    if (count == 0)
        return;
    zoe__world_rest_many(d->engine, d->world, (resters){d->own, picks, next, count});
    d->laid = zoe__block_retain(d->world->resting);
    zoe__draft_remove_many(d, picks, count);
    for (uint32_t k = 0; k < count; k++)
        d->own[picks[k]].marks = MARK_DEAD;
}

zoe_status zoe__start_asleep(draft *d) {
    if (!zoe__draft_own(d))
        return FAIL_MEMORY();
    arena *scratch = &d->engine->scratch;
    dormitory all = {.draft = d, .parents = ARENA_TAKE(scratch, uint32_t, d->count)};
    all.roused = ARENA_TAKE(scratch, bool, d->count);
    bvh_item *items = ARENA_TAKE(scratch, bvh_item, d->count);
    if (draft_failed(d))
        return FAIL_MEMORY();
    uint32_t count = list_drowsy(&all, items);
    if (count == 0)
        return ZOE_OK;
    const bvh *tree = zoe__build_bvh(d->engine->pool, items, count, 1);
    if (!tree)
        return FAIL_MEMORY();
    for (uint32_t k = 0; k < count; k++)
        join_touching(&all, tree, items[k]);
    zoe__block_release(tree);

    for (uint32_t i = 0; i < d->count; i++)
        if (d->own[i].traits->soft)
            join_holders(&all, &d->own[i]);
    const joint_set *joints = &d->world->joints;
    for (uint32_t k = 0; k < joints->awake_count; k++)
        join_ends(&all, joints->awake[k].record->spec.bodies);
    for (uint32_t k = 0; k < joints->awake_count; k++) {
        const zoe_body_id *ends = joints->awake[k].record->spec.bodies;
        if (sleeps(&all, drowsy_index(&all, ends[0])) || sleeps(&all, drowsy_index(&all, ends[1])))
            zoe__draft_rest_joint(d, &joints->awake[k]);
    }
    lay_bodies(&all, count);
    return draft_failed(d) ? FAIL_MEMORY() : zoe__draft_merge(d);
}
