#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 512,
    LARGEST_DESC = 4096
};

/* The library's only static storage. It is per thread because reads of a shared, immutable world
 * can fail on many threads at once and have no object of their own to leave a message on. */
static _Thread_local char message[MESSAGE_BYTES];

void zoe__set_error(const char *format, ...) {
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vformat_text(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *zoe_last_error(void) {
    return message;
}

const char *zoe_version(void) {
    return ZOE_VERSION;
}

const char *zoe_status_name(zoe_status status) {
    static const char *const names[] = {"ok",
                                        "bad argument",
                                        "out of memory",
                                        "not found",
                                        "already exists",
                                        "past a limit",
                                        "unsupported",
                                        "busy",
                                        "file error",
                                        "damaged data",
                                        "newer format",
                                        "diverged",
                                        "other physics revision"};
    return (size_t)status < COUNT_OF(names) ? names[status] : "unknown status";
}

static zoe_status refuse(const char *field, const char *part, double value, double low,
                         double high) {
    if (!isfinite(value))
        return FAIL(ZOE_ERROR_ARGUMENT, "%s%s must be finite, got %g", field, part, value);
    return FAIL(ZOE_ERROR_ARGUMENT, "%s%s must be between %g and %g, got %.9g", field, part, low,
                high, value);
}

zoe_status zoe__check_range(const char *field, double value, double low, double high) {
    return value >= low && value <= high ? ZOE_OK : refuse(field, "", value, low, high);
}

static zoe_status check_parts(const char *field, const double *parts, size_t count,
                              double largest) {
    static const char *const names[] = {".x", ".y", ".z", ".w"};
    for (size_t i = 0; i < count; i++)
        if (!(fabs(parts[i]) <= largest))
            return refuse(field, names[i], parts[i], -largest, largest);
    return ZOE_OK;
}

zoe_status zoe__check_vec3(const char *field, vec3 value, float largest) {
    return check_parts(field, (double[]){value.x, value.y, value.z}, 3, largest);
}

zoe_status zoe__check_position(const char *field, dvec3 value) {
    return check_parts(field, (double[]){value.x, value.y, value.z}, 3, ZOE_MAX_POSITION);
}

zoe_status zoe__check_rotation(const char *field, quat *value) {
    double q[] = {value->x, value->y, value->z, value->w};
    TRY(check_parts(field, q, 4, FLT_MAX));
    double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (square < 1e-30)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must not be a zero quaternion", field);
    if (fabs(square - 1) > 1e-6) {
        double length = sqrt(square);
        *value = (quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length),
                        (float)(q[3] / length)};
    }
    return ZOE_OK;
}

static zoe_status read_size(const char *type, const void *given, size_t least, uint32_t *size) {
    if (!given)
        return FAIL(ZOE_ERROR_ARGUMENT, "the %s must not be NULL", type);
    memcpy(size, given, sizeof *size);
    if (*size < least || *size > LARGEST_DESC)
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "%s.struct_size is %u: start the struct from its INIT macro", type, *size);
    return ZOE_OK;
}

zoe_status zoe__read_desc(const char *type, const void *given, size_t least, void *full,
                          size_t size) {
    uint32_t given_size = 0;
    TRY(read_size(type, given, least, &given_size));
    if (given_size > size)
        return FAIL(ZOE_ERROR_UNSUPPORTED,
                    "%s.struct_size is %u: the program needs a newer library than %s", type,
                    given_size, ZOE_VERSION);
    size_t skip = sizeof given_size;
    memcpy((char *)full + skip, (const char *)given + skip, given_size - skip);
    return ZOE_OK;
}

zoe_status zoe__write_desc(const char *type, const void *full, size_t size, size_t least,
                           void *given) {
    uint32_t given_size = 0;
    TRY(read_size(type, given, least, &given_size));
    zoe__init_desc(full, size, given, given_size);
    return ZOE_OK;
}

void zoe__init_desc(const void *defaults, size_t size, void *given, size_t given_size) {
    uint32_t stamp = (uint32_t)given_size;
    if (!given || given_size < sizeof stamp)
        return;
    memset(given, 0, given_size);
    memcpy(given, defaults, given_size < size ? given_size : size);
    memcpy(given, &stamp, sizeof stamp);
}
