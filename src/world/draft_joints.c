#include "world/draft_joints.h"

#include "base/sort.h"

typedef enum joint_fate {
    JOINT_ARRIVES,  /* With the state given. */
    JOINT_CHANGES,  /* Its record. */
    JOINT_RECOUNTS, /* Its turns, from the angle given. */
    JOINT_LEAVES
} joint_fate;

typedef struct joint_news {
    zoe_joint_id id;
    joint_fate fate;
    joint_state state;
} joint_news;

static void announce(draft *d, joint_news news) {
    list_add(&d->engine->scratch, &d->joint_news, &news, sizeof news);
}

static void wake_joint(draft *d, zoe_joint_id id) {
    const resting_joint *resting = resting_joint_of(&d->world->joints, id);
    if (!resting || draft_failed(d))
        return;
    announce(d, (joint_news){id, JOINT_ARRIVES, resting->state});
    draft_require(d, zoe__joints_unrest(d->engine->pool, &d->world->joints, resting));
}

void zoe__draft_put_joint(draft *d, zoe_joint_id id, const joint_spec *spec,
                          const joint_extras *extras) {
    joint_set *set = &d->world->joints;
    announce(d, (joint_news){.id = id,
                             .fate = joint_record_of(set, id) ? JOINT_CHANGES : JOINT_ARRIVES});
    draft_require(d, !draft_failed(d) && zoe__joints_put(d->engine->pool, set, id, spec, extras));
}

void zoe__draft_set_joint_angle(draft *d, zoe_joint_id id, double angle) {
    announce(d, (joint_news){id, JOINT_RECOUNTS, {.angle = angle}});
}

void zoe__draft_upset_ends(draft *d, const joint_spec *spec) {
    for (uint32_t side = 0; side < 2 && !draft_failed(d); side++) {
        const body *b = zoe__draft_peek(d, spec->bodies[side]);
        if (b && b->traits->pushed)
            draft_upset(d, b);
    }
}

void zoe__draft_remove_joint(draft *d, zoe_joint_id id) {
    if (!draft_failed(d))
        zoe__draft_upset_ends(d, &joint_record_of(&d->world->joints, id)->spec);
    announce(d, (joint_news){.id = id, .fate = JOINT_LEAVES});
    draft_require(d,
                  !draft_failed(d) && zoe__joints_remove(d->engine->pool, &d->world->joints, id));
}

void zoe__draft_rest_joint(draft *d, const joint *j) {
    announce(d, (joint_news){.id = j->id, .fate = JOINT_LEAVES});
    draft_require(d, !draft_failed(d) &&
                         zoe__joints_rest(d->engine->pool, &d->world->joints, j->id, &j->state));
}

void zoe__draft_wake_joints_of(draft *d, zoe_body_id id) {
    if (!d->world->joints.resting || draft_failed(d))
        return;
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(d->world->joints.ends, id));
    for (const tree_leaf *end = walk_next(&walk, NULL); end && !draft_failed(d);
         end = walk_next(&walk, NULL))
        wake_joint(d, end->minor);
}

void zoe__draft_remove_joints_of(draft *d, zoe_body_id id) {
    while (!draft_failed(d)) {
        tree_walk walk;
        walk_start(&walk, zoe__tree_with_major(d->world->joints.ends, id));
        const tree_leaf *end = walk_next(&walk, NULL);
        if (!end)
            return;
        zoe__draft_remove_joint(d, end->minor);
    }
}

/* An array for the new world, or NULL. */
static joint *take_joints(draft *d, uint64_t count) {
    uint64_t bytes = count * sizeof(joint);
    joint *array = draft_failed(d) || count > INT32_MAX / 4 || bytes > SIZE_MAX / 2
                       ? NULL
                       : zoe__buffer_take(d->engine->pool, BUFFER_JOINTS, (size_t)bytes);
    draft_require(d, array);
    return array;
}

static bool lower_id(const void *a, const void *b) {
    return (*(const joint_news *const *)a)->id < (*(const joint_news *const *)b)->id;
}

/* By id, and then as they happened. */
static const joint_news **sorted_news(draft *d) {
    uint32_t count = d->joint_news.count;
    const joint_news **order =
        ARENA_TAKE(&d->engine->scratch, const joint_news *, 2 * (size_t)count);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (const joint_news *)d->joint_news.items + i;
    zoe__sort((void *)order, (void *)(order + count), count, sizeof *order, lower_id);
    return order;
}

void zoe__draft_merge_joints(draft *d) {
    joint_set *set = &d->world->joints;
    uint32_t news_count = d->joint_news.count;
    const joint_news **news = news_count > 0 ? sorted_news(d) : NULL;
    joint *out = news ? take_joints(d, (uint64_t)set->awake_count + news_count) : NULL;
    if (!out)
        return;
    uint32_t count = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i <= news_count;) {
        zoe_joint_id id = i < news_count ? news[i]->id : ZOE_NO_ID;
        while (next < set->awake_count && set->awake[next].id < id)
            out[count++] = set->awake[next++];
        if (i == news_count)
            break;
        bool present = next < set->awake_count && set->awake[next].id == id;
        joint j = present ? set->awake[next++] : (joint){.id = id};
        for (; i < news_count && news[i]->id == id; i++) {
            if (news[i]->fate == JOINT_ARRIVES)
                j.state = news[i]->state;
            if (news[i]->fate == JOINT_CHANGES)
                j.state.springing = 1; /* A limit may have been moved past it. */
            else if (news[i]->fate == JOINT_RECOUNTS)
                j.state.angle = news[i]->state.angle;
            else
                present = news[i]->fate == JOINT_ARRIVES;
        }
        j.record = present ? joint_record_of(set, id) : NULL;
        if (present)
            out[count++] = j;
    }
    zoe__block_release(set->awake);
    if (count == 0)
        zoe__block_release(out);
    set->awake = count > 0 ? out : NULL;
    set->awake_count = count;
    d->joint_news.count = 0;
}
