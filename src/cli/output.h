/* Files that the command writes. A full disk or a closed pipe is an error, and a file that could
 * not be finished is removed, so that a short one is never taken for a whole one. */
#ifndef ZOE_CLI_OUTPUT_H
#define ZOE_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output {
    FILE *stream; /* NULL until it is opened. */
    const char *path;
} output;

/* "-" is standard output. */
bool open_output(output *out, const char *path);

/* Whether all has been written so far. Call it straight after writing, while errno holds. */
bool output_is_sound(const output *out);

/* Closes it, if open. Returns whether it is whole: the caller says so and every write worked. */
bool close_output(output *out, bool whole);

/* Whether writing one would destroy the other. Either may be NULL. */
bool same_file(const char *a, const char *b);

/* An early look at a path that will be written later, without touching it. */
bool check_writable(const char *path);

#endif
