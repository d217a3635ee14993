/* zoetrope diff: what differs between two snapshots. */
#include <inttypes.h>
#include <stdio.h>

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
    zoe_load_info infos[2] = {ZOE_LOAD_INFO_INIT, ZOE_LOAD_INFO_INIT};
    zoe_difference found[MOST_SHOWN];
    size_t count = 0;
    if (!succeeded(zoe_snapshot_diff_files(engine, given->files[0], given->files[1], found,
                                           MOST_SHOWN, &count, &infos[0], &infos[1]),
                   NULL))
        return EXIT_BAD_INPUT;
    note_revision(given->files[0], &infos[0]);
    note_revision(given->files[1], &infos[1]);
    (given->json ? print_json : print_text)(found, count < MOST_SHOWN ? count : MOST_SHOWN, count);
    return count ? EXIT_CHECK_FAILED : EXIT_DONE;
}
