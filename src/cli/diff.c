/* zoetrope diff: what differs between two snapshots. */
#include <inttypes.h>
#include <stdio.h>
#include <zoetrope/world.h>

#include "cli/commands.h"
#include "cli/snapshot.h"

enum {
    MOST_SHOWN = 20
};

static void print_text(const zoe_difference *found, size_t shown, size_t count) {
    for (const zoe_difference *one = found; one < found + shown; one++) {
        printf("%s", zoe_subject_name((zoe_subject)one->subject));
        if (one->id != ZOE_NO_ID)
            printf(" %" PRIu64, one->id);
        printf(": %s is %s in the first and %s in the second\n", one->field, one->a, one->b);
    }
    if (count > shown)
        printf("and %zu more\n", count - shown);
    if (count == 0)
        puts("The worlds are the same.");
}

/* An id is a string, because a JSON number may lose bits past the 53rd. */
static void print_json(const zoe_difference *found, size_t shown, size_t count) {
    printf("{\"count\": %zu, \"differences\": [", count);
    for (const zoe_difference *one = found; one < found + shown; one++) {
        printf("%s{\"subject\": \"%s\"", one > found ? ", " : "",
               zoe_subject_name((zoe_subject)one->subject));
        if (one->id != ZOE_NO_ID)
            printf(", \"id\": \"%" PRIu64 "\"", one->id);
        printf(", \"field\": \"%s\", \"a\": \"%s\", \"b\": \"%s\"}", one->field, one->a, one->b);
    }
    puts("]}");
}

exit_status diff_command(const options *given, zoe_engine *engine) {
    zoe_world *a = NULL;
    zoe_world *b = NULL;
    zoe_difference found[MOST_SHOWN];
    size_t count = 0;
    bool compared = load_snapshot(engine, given->files[0], &a) &&
                    load_snapshot(engine, given->files[1], &b) &&
                    succeeded(zoe_world_diff(a, b, found, MOST_SHOWN, &count), NULL);
    zoe_world_release(a);
    zoe_world_release(b);
    if (!compared)
        return EXIT_BAD_INPUT;
    (given->json ? print_json : print_text)(found, count < MOST_SHOWN ? count : MOST_SHOWN, count);
    return count ? EXIT_CHECK_FAILED : EXIT_DONE;
}
