/* The trees that hold a world's joints. */
#include "base/hash.h"
#include "world/six_axis.h"

#include <string.h>

static uint64_t record_hash(const joint_record *record) {
    const uint64_t seed = mix_bits(record->leaf.minor);
    if (!record->extended) /* Its later fields all have their defaults. */
        return zoe__hash_bytes(&record->spec, sizeof record->spec, seed);
    const whole_joint whole = whole_of(record);
    return hash_record(&zoe__joint_layout, &whole, seed);
}

static uint64_t state_hash(zoe_joint_id id, const joint_state *state) {
    return hash_record(&zoe__joint_state_layout, state, mix_bits(id));
}

uint32_t zoe__joint_lower_bound(const joint_set *set, zoe_joint_id id) {
    uint32_t first = 0;
    for (uint32_t left = set->awake_count; left > 0; left /= 2) {
        if (set->awake[first + left / 2].id < id)
            first += left-- / 2 + 1;
    }
    return first;
}

const joint_state *zoe__joint_state(const joint_set *set, zoe_joint_id id) {
    const resting_joint *resting = resting_joint_of(set, id);
    return resting ? &resting->state : &set->awake[zoe__joint_lower_bound(set, id)].state;
}

joint_set zoe__joints_share(const joint_set *set) {
    zoe__block_retain(set->records);
    zoe__block_retain(set->resting);
    zoe__block_retain(set->ends);
    zoe__block_retain(set->awake);
    return *set;
}

void zoe__joints_release(const joint_set *set) {
    zoe__tree_release(set->records);
    zoe__tree_release(set->resting);
    zoe__tree_release(set->ends);
    zoe__block_release(set->awake);
}

uint64_t zoe__joints_hash(const joint_set *set) {
    uint64_t sum = set->shared_hash;
    for (uint32_t i = 0; i < set->awake_count; i++)
        sum += mix_bits(state_hash(set->awake[i].id, &set->awake[i].state));
    return sum;
}

static tree_leaf leaf_at(uint64_t major, uint64_t minor) {
    return (tree_leaf){.node.bit = LEAF_BIT, .major = major, .minor = minor};
}

static bool insert_copy(pool *owner, const tree_node **root, tree_key key, const void *leaf,
                        size_t size) {
    tree_leaf *stored = zoe__block_take(owner, size);
    if (!stored)
        return false;
    memcpy(stored, leaf, size);
    bool inserted = zoe__tree_insert(owner, root, key, stored);
    zoe__tree_release(&stored->node);
    return inserted;
}

static bool remove_key(pool *owner, const tree_node **root, uint64_t major, uint64_t minor) {
    const tree_leaf key = leaf_at(major, minor);
    return zoe__tree_remove(owner, root, &key);
}

/* A block with one reference, or NULL. */
static joint_record *make_record(pool *owner, zoe_joint_id id, const joint_spec *spec,
                                 const joint_extras *extras) {
    const bool extended =
        extras != &zoe__no_extras &&
        memcmp((const char *)extras, (const char *)&zoe__no_extras, sizeof *extras) != 0;
    joint_record *record = zoe__block_take(owner, sizeof *record + (extended ? sizeof *extras : 0));
    if (!record)
        return NULL;
    const joint_tuning *tuning = &spec->tuning;
    const bool limited = tuning->low > -ZOE_UNLIMITED || tuning->high < ZOE_UNLIMITED ||
                         tuning->swing_limit < PI_F ||
                         (spec->type == ZOE_JOINT_SIX_AXIS && zoe__axes_have_stops(extras));
    const bool bare = !limited && tuning->motor.mode == ZOE_MOTOR_OFF && tuning->spring.hertz == 0;
    *record = (joint_record){leaf_at(0, id), bare, limited, extended, *spec};
    if (extended)
        record->extras[0] = *extras;
    return record;
}

static bool put_record(pool *owner, joint_set *set, joint_record *record) {
    const zoe_joint_id id = record->leaf.minor;
    const joint_record *old = joint_record_of(set, id);
    set->shared_hash += record_hash(record) - (old ? record_hash(old) : 0);
    set->count += !old;
    for (uint32_t side = 0; side < 2 && !old; side++) {
        const tree_leaf end = leaf_at(record->spec.bodies[side], id);
        if (!insert_copy(owner, &set->ends, KEY_BOTH, &end, sizeof end))
            return false;
    }
    return (!old || remove_key(owner, &set->records, 0, id)) &&
           zoe__tree_insert(owner, &set->records, KEY_MINOR, &record->leaf);
}

bool zoe__joints_put(pool *owner, joint_set *set, zoe_joint_id id, const joint_spec *spec,
                     const joint_extras *extras) {
    joint_record *record = make_record(owner, id, spec, extras);
    if (!record)
        return false;
    bool done = put_record(owner, set, record);
    zoe__tree_release(&record->leaf.node);
    return done;
}

bool zoe__joints_remove(pool *owner, joint_set *set, zoe_joint_id id) {
    const joint_record *record = joint_record_of(set, id);
    const joint_spec *spec = &record->spec;
    const resting_joint *resting = resting_joint_of(set, id);
    set->shared_hash -= record_hash(record);
    set->count--;
    return (!resting || zoe__joints_unrest(owner, set, resting)) &&
           remove_key(owner, &set->ends, spec->bodies[0], id) &&
           remove_key(owner, &set->ends, spec->bodies[1], id) &&
           remove_key(owner, &set->records, 0, id);
}

bool zoe__joints_rest(pool *owner, joint_set *set, zoe_joint_id id, const joint_state *state) {
    const resting_joint resting = {leaf_at(0, id), *state};
    set->shared_hash += state_hash(id, state);
    return insert_copy(owner, &set->resting, KEY_MINOR, &resting, sizeof resting);
}

bool zoe__joints_unrest(pool *owner, joint_set *set, const resting_joint *resting) {
    set->shared_hash -= state_hash(resting->leaf.minor, &resting->state);
    return remove_key(owner, &set->resting, 0, resting->leaf.minor);
}
