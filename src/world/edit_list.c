/* An edit list's storage and ids. */
#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/invariant.h"
#include "world/edit_kinds.h"

#include <string.h>

zoe_status zoe_edits_create(zoe_engine *engine, const zoe_world *world, uint32_t stream,
                            zoe_edits **edits) {
    REQUIRE(engine);
    REQUIRE(edits);
    TRY(zoe__check_range("stream", stream, 0, ZOE_MAX_STREAM));
    zoe_edits *made = zoe__block_take(engine->pool, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    *made = (zoe_edits){.stream = stream};
    made->counter = world ? zoe__world_counter(world, stream) : 0;
    *edits = made;
    return ZOE_OK;
}

void zoe_edits_clear(zoe_edits *edits) {
    if (!edits)
        return;
    for (; edits->shape_count > 0; edits->shape_count--)
        zoe_shape_release((zoe_shape *)edits->shapes[edits->shape_count - 1]);
    edits->used = 0;
    edits->count = 0;
}

void zoe_edits_destroy(zoe_edits *edits) {
    if (!edits)
        return;
    zoe_edits_clear(edits);
    zoe__block_release(edits->records);
    zoe__block_release(edits->shapes);
    zoe__block_release(edits);
}

size_t zoe_edits_count(const zoe_edits *edits) {
    return edits ? edits->count : 0;
}

uint64_t zoe_edits_counter(const zoe_edits *edits) {
    return edits ? edits->counter : 0;
}

zoe_status zoe_edits_set_counter(zoe_edits *edits, uint64_t counter) {
    REQUIRE(edits);
    TRY(zoe__check_range("counter", (double)counter, 0, (double)ZOE_FIRST_AUTOMATIC_ID));
    edits->counter = counter;
    return ZOE_OK;
}

zoe_status zoe__edits_settle_id(const zoe_edits *edits, uint64_t *id) {
    if (*id != ZOE_NO_ID)
        return ZOE_OK;
    if (edits->counter >= ZOE_FIRST_AUTOMATIC_ID)
        return FAIL(ZOE_ERROR_LIMIT, "stream %u has used all its automatic ids", edits->stream);
    *id = (edits->stream + UINT64_C(1)) * ZOE_FIRST_AUTOMATIC_ID + edits->counter;
    return ZOE_OK;
}

static zoe_status reserve(zoe_edits *edits, size_t bytes, uint32_t shapes) {
    pool *owner = zoe__block_pool(edits);
    if (!zoe__block_reserve(owner, &edits->records, edits->used, edits->used + bytes))
        return FAIL_MEMORY();
    if (shapes == 0)
        return ZOE_OK;
    void *list = (void *)edits->shapes;
    size_t used = edits->shape_count * sizeof(zoe_shape *);
    if (!zoe__block_reserve(owner, &list, used, used + shapes * sizeof(zoe_shape *)))
        return FAIL_MEMORY();
    edits->shapes = list;
    return ZOE_OK;
}

static size_t record_size(size_t value_size) {
    return sizeof(edit) + (value_size + 7) / 8 * 8;
}

ALWAYS_INLINE edit *write_record(zoe_edits *edits, edit_kind kind, uint64_t id, const void *value,
                                 size_t value_size) {
    size_t size = record_size(value_size);
    edit *record = (edit *)edit_at(edits, edits->used);
    memset(record, 0, size);
    *record = (edit){.id = id, .kind = (uint16_t)kind, .size = (uint16_t)size};
    if (value_size > 0)
        memcpy(record + 1, value, value_size);
    edits->used += size;
    edits->count++;
    return record;
}

static zoe_status check_edit(const edit_class *kind, uint64_t id, edit_value *value,
                             const zoe_shape *shape) {
    if (kind->has_shape)
        REQUIRE(shape);
    for (uint32_t i = 0; kind->size > 0 && i < VALUE_RECORDS && kind->records[i].table; i++)
        TRY(zoe__admit_fields(kind->records[i].table, (char *)value + kind->records[i].offset));
    return kind->check ? kind->check(&(edit_job){kind, id, value, shape, id}, value) : ZOE_OK;
}

zoe_status zoe__edits_add(zoe_edits *edits, edit_kind kind, uint64_t id, edit_value *value,
                          const zoe_shape *shape) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(edits);
    const edit_class *row = zoe__edit_class(kind);
    ASSERT(row && (value || row->size == 0));
    TRY(check_edit(row, id, value, shape));
    TRY(reserve(edits, record_size(row->size), row->has_shape));
    edit *record = write_record(edits, kind, id, value, row->size);
    if (row->has_shape) {
        if (edits->shape_count == 0 || edits->shapes[edits->shape_count - 1] != shape)
            edits->shapes[edits->shape_count++] = zoe_shape_retain(shape);
        record->shape = edits->shape_count - 1;
    }
    return ZOE_OK;
}

zoe_status zoe_edits_append(zoe_edits *edits, const zoe_edits *more) {
    REQUIRE(edits);
    REQUIRE(more);
    if (edits == more)
        return FAIL(ZOE_ERROR_ARGUMENT, "more must be another list than edits");
    if (more->count == 0)
        return ZOE_OK;
    TRY(reserve(edits, more->used, more->shape_count));
    memcpy((char *)edits->records + edits->used, more->records, more->used);
    for (size_t end = edits->used + more->used; edits->used < end;) {
        edit *record = (edit *)edit_at(edits, edits->used);
        if (zoe__edit_class(record->kind)->has_shape)
            record->shape += edits->shape_count;
        edits->used += record->size;
    }
    for (uint32_t i = 0; i < more->shape_count; i++)
        edits->shapes[edits->shape_count++] = zoe_shape_retain(more->shapes[i]);
    edits->count += more->count;
    return ZOE_OK;
}

static zoe_status refuse_item(zoe_status status, size_t index) {
    return FAIL(status, "item %zu: %s", index, zoe_last_error());
}

static zoe_status reserve_items(zoe_edits *edits, edit_kind kind, size_t count) {
    REQUIRE(edits);
    TRY(zoe__check_range("count", (double)count, 0, ZOE_MAX_AWAKE_BODIES));
    const uint64_t bytes = (uint64_t)count * record_size(zoe__edit_class(kind)->size);
    return bytes > SIZE_MAX / 2 ? FAIL_MEMORY() : reserve(edits, (size_t)bytes, 0);
}

zoe_status zoe__edits_add_each(zoe_edits *edits, edit_kind kind, const uint64_t *ids, size_t count,
                               item_fn add, const void *items) {
    DEFAULT_FLOAT_MODE();
    TRY(reserve_items(edits, kind, count));
    const size_t used = edits->used;
    for (size_t i = 0; i < count; i++) {
        zoe_status status = add(edits, ids ? ids[i] : ZOE_NO_ID, items, i);
        if (status != ZOE_OK) {
            edits->used = used;
            edits->count -= i;
            return refuse_item(status, i);
        }
    }
    return ZOE_OK;
}

/* The same for vectors that steer a crowd, with no call for each. */
static zoe_status add_vectors(zoe_edits *edits, edit_kind kind, const zoe_body_id *bodies,
                              size_t count, const vec3 *vectors) {
    DEFAULT_FLOAT_MODE();
    REQUIRE_ARRAY(bodies, count);
    TRY(reserve_items(edits, kind, count));
    const field *range = zoe__edit_class(kind)->records[0].table->fields;
    const float largest = (float)range->high;
    for (size_t i = 0; i < count; i++) {
        vec3 size = v3_abs(vectors[i]);
        if (size.x <= largest && size.y <= largest && size.z <= largest)
            continue;
        return refuse_item(zoe__check_field(range, &vectors[i]), i);
    }
    zoe_edits longer = *edits; /* A copy, which the records cannot alias. */
    for (size_t i = 0; i < count; i++) {
        prefetch_bytes(longer.records, longer.used + STREAM_AHEAD, 1);
        write_record(&longer, kind, bodies[i], &vectors[i], sizeof(vec3));
    }
    *edits = longer;
    return ZOE_OK;
}

zoe_status zoe_set_velocities(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                              const zoe_vec3 *velocities) {
    REQUIRE_ARRAY(velocities, count);
    return add_vectors(edits, EDIT_VELOCITY, bodies, count, velocities);
}

zoe_status zoe_set_forces(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                          const zoe_vec3 *forces) {
    REQUIRE_ARRAY(forces, count);
    return add_vectors(edits, EDIT_FORCE, bodies, count, forces);
}

static zoe_status set_torque(zoe_edits *edits, uint64_t id, const void *torques, size_t index) {
    return zoe_set_torque(edits, id, ((const vec3 *)torques)[index]);
}

zoe_status zoe_set_torques(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                           const zoe_vec3 *torques) {
    REQUIRE_ARRAY(bodies, count);
    REQUIRE_ARRAY(torques, count);
    return zoe__edits_add_each(edits, EDIT_TORQUE, bodies, count, set_torque, torques);
}
