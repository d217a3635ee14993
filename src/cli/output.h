/* Files that the command writes. A full disk or a closed pipe is an error. A file gets its name
 * only once it is whole, so a run that fails or is interrupted leaves what was there. One
 * that may be written but not replaced is written in place. */
#ifndef ZOE_CLI_OUTPUT_H
#define ZOE_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "system/file_draft.h"

typedef struct output {
    FILE *stream; /* NULL until it is opened. */
    const char *path;
    file_draft draft;
} output;

/* Whether it is "-", or another name of the pipe, terminal or file that standard output goes to. It
 * may be NULL. */
bool is_stdout(const char *path);

/* `out` must stay where it is until it is closed. */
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
