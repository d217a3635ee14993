#include "store/arguments.h"

#include "base/error.h"

enum {
    FIRST_SAVE_SIZE = offsetof(zoe_save_desc, omit) + sizeof(void *),
    FIRST_LOAD_SIZE = offsetof(zoe_load_desc, shapes) + sizeof(void *),
    FIRST_INFO_SIZE = 16
};

/* A pool block. */
struct zoe_bytes {
    void *data;
    size_t size;
};

const void *zoe_bytes_data(const zoe_bytes *bytes) {
    return bytes ? bytes->data : NULL;
}

size_t zoe_bytes_size(const zoe_bytes *bytes) {
    return bytes ? bytes->size : 0;
}

void zoe_bytes_destroy(zoe_bytes *bytes) {
    if (bytes)
        zoe__block_release(bytes->data);
    zoe__block_release(bytes);
}

void zoe_save_desc_init(zoe_save_desc *desc, size_t size) {
    const zoe_save_desc defaults = ZOE_SAVE_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_load_desc_init(zoe_load_desc *desc, size_t size) {
    const zoe_load_desc defaults = ZOE_LOAD_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_load_info_init(zoe_load_info *info, size_t size) {
    const zoe_load_info defaults = ZOE_LOAD_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

zoe_status zoe__read_save_desc(const zoe_save_desc *given, zoe_save_desc *full) {
    *full = (zoe_save_desc)ZOE_SAVE_DESC_INIT;
    if (given)
        TRY(zoe__read_desc("zoe_save_desc", given, FIRST_SAVE_SIZE, full, sizeof *full));
    TRY(zoe__check_range("reserved", full->reserved, 0, 0));
    if (full->omit_count > 0 && !full->omit)
        return FAIL(ZOE_ERROR_ARGUMENT, "omit must not be NULL");
    return ZOE_OK;
}

zoe_status zoe__read_load_desc(const zoe_load_desc *given, zoe_load_desc *full, catalog *known) {
    *full = (zoe_load_desc)ZOE_LOAD_DESC_INIT;
    if (given)
        TRY(zoe__read_desc("zoe_load_desc", given, FIRST_LOAD_SIZE, full, sizeof *full));
    for (uint32_t i = 0; i < full->shape_count; i++) {
        const zoe_shape *shape = full->shapes ? full->shapes[i] : NULL;
        if (!shape)
            return FAIL(ZOE_ERROR_ARGUMENT, "shapes[%u] must not be NULL", i);
        if (!zoe__catalog_add(known, shape->hash, shape))
            return FAIL_MEMORY();
    }
    return ZOE_OK;
}

zoe_status zoe__write_load_info(file_header header, zoe_load_info *info) {
    const zoe_load_info full = {sizeof full, header.format_version, header.physics_revision,
                                header.physics_revision != PHYSICS_REVISION};
    return info ? zoe__write_desc("zoe_load_info", &full, sizeof full, FIRST_INFO_SIZE, info)
                : ZOE_OK;
}

zoe_status zoe__hand_over(const writer *out, zoe_bytes **bytes) {
    zoe_bytes *made = out->failed ? NULL : zoe__block_take(out->pool, sizeof *made);
    if (!made) {
        zoe__block_release(out->data);
        return FAIL_MEMORY();
    }
    *made = (zoe_bytes){out->data, out->size};
    *bytes = made;
    return ZOE_OK;
}
