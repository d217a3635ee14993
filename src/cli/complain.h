/* Messages on standard error. The command's functions say what went wrong where they find it, and
 * then return false. */
#ifndef ZOE_CLI_COMPLAIN_H
#define ZOE_CLI_COMPLAIN_H

#include <zoetrope/types.h>

#include "system/print.h"

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2
} exit_status;

/* Prints one line, as printf would, with control characters made harmless. */
PRINTF_LIKE(1, 2) void notify(const char *format, ...);
#define COMPLAIN(...) (notify(__VA_ARGS__), false)

/* Whether a call into the core went well. If not, prints its message after `subject`, if any. */
static inline bool succeeded(zoe_status status, const char *subject) {
    return status == ZOE_OK ||
           COMPLAIN("%s%s%s", subject ? subject : "", subject ? ": " : "", zoe_last_error());
}

#endif
