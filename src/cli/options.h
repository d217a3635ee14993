/* The command line. One table of options serves both the parser and --help. */
#ifndef ZOE_CLI_OPTIONS_H
#define ZOE_CLI_OPTIONS_H

#include <zoetrope/engine.h>

#include "cli/complain.h"

/* Options come in groups, and a command takes whole groups. */
typedef enum option_group {
    RUN_OPTIONS = 1,
    ENGINE_OPTIONS = 2,
    REPORT_OPTIONS = 4
} option_group;

#define NOT_GIVEN UINT64_MAX

typedef struct options {
    const char *files[2];
    uint64_t ticks; /* Or NOT_GIVEN. */
    uint64_t every; /* Or 0. */
    const char *csv;
    const char *points;
    const char *gltf;
    const char *save;
    const char *record;
    bool json;
    zoe_engine_desc engine;
} options;

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    size_t file_count;
    unsigned groups;
    exit_status (*perform)(const options *given, zoe_engine *engine);
} command;

/* `words` are those after the command's name, and end with NULL. */
bool parse_options(const command *chosen, char *const *words, options *given);

void print_options(option_group group);

#endif
