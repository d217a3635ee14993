#include "cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/process.h"

#define MOST_TICKS UINT64_C(1000000000000)

typedef struct option option;
typedef bool option_reader(const option *self, const char *text, void *out);

struct option {
    const char *name;
    const char *value; /* NULL for a switch. */
    option_group group;
    option_reader *read;
    size_t offset;
    const char *help;
};

static bool read_whole(const option *self, const char *text, uint64_t least, uint64_t most,
                       uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end || errno || *number < least || *number > most)
        return COMPLAIN("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                        self->name, least, most, text);
    return true;
}

static bool read_ticks(const option *self, const char *text, void *out) {
    return read_whole(self, text, 0, MOST_TICKS, out);
}

static bool read_interval(const option *self, const char *text, void *out) {
    return read_whole(self, text, 1, MOST_TICKS, out);
}

static bool read_threads(const option *self, const char *text, void *out) {
    uint64_t threads = 0;
    if (!read_whole(self, text, 1, ZOE_MAX_THREADS, &threads))
        return false;
    *(uint32_t *)out = (uint32_t)threads;
    return true;
}

static bool read_mebibytes(const option *self, const char *text, void *out) {
    if (!read_whole(self, text, 0, UINT32_MAX, out))
        return false;
    *(uint64_t *)out <<= 20;
    return true;
}

/* The option's value lists the choices, between bars, in the order of their enum. */
static bool read_choice(const option *self, const char *text, void *out) {
    uint32_t index = 0;
    for (const char *choice = self->value; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *(uint32_t *)out = index;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return COMPLAIN("%s takes %s, not \"%s\"", self->name, self->value, text);
}

static bool read_path(const option *self, const char *text, void *out) {
    if (!text[0] || strncmp(text, "--", 2) == 0)
        return COMPLAIN("%s takes a file, not \"%s\"", self->name, text);
    *(const char **)out = text;
    return true;
}

static bool read_switch(const option *self, const char *text, void *out) {
    *(bool *)out = true;
    return !text || COMPLAIN("%s takes no value", self->name);
}

static const option table[] = {
    {"--ticks", "N", RUN_OPTIONS, read_ticks, offsetof(options, ticks),
     "how many ticks to run (required)"},
    {"--csv", "FILE", RUN_OPTIONS, read_path, offsetof(options, csv),
     "write every body at the last tick; - is standard output"},
    {"--points", "FILE", RUN_OPTIONS, read_path, offsetof(options, points),
     "write the vertices of soft bodies, as --csv writes bodies"},
    {"--gltf", "FILE.glb", RUN_OPTIONS, read_path, offsetof(options, gltf),
     "write the run as an animation, for Blender or any viewer"},
    {"--every", "K", RUN_OPTIONS, read_interval, offsetof(options, every),
     "write the first tick, each K-th and the last to those three"},
    {"--save", "SNAPSHOT", RUN_OPTIONS, read_path, offsetof(options, save), "save the last world"},
    {"--record", "REPLAY", RUN_OPTIONS, read_path, offsetof(options, record),
     "record the first world, and each tick's edits and hash"},
    {"--threads", "T", ENGINE_OPTIONS, read_threads, offsetof(options, engine.threads),
     "default: one for each processor"},
    {"--simd", "auto|scalar|simd4|avx2|avx512", ENGINE_OPTIONS, read_choice,
     offsetof(options, engine.simd), "the width of the kernels"},
    {"--pairs", "hash|all", ENGINE_OPTIONS, read_choice, offsetof(options, engine.pair_finder),
     "find pairs by the spatial hash, or try them all"},
    {"--memory-limit", "MIB", ENGINE_OPTIONS, read_mebibytes,
     offsetof(options, engine.memory_limit), "default: half of the machine's memory; 0: none"},
    {"--json", NULL, REPORT_OPTIONS, read_switch, offsetof(options, json),
     "print the result as one JSON object"},
    {0},
};

void print_options(option_group group) {
    enum {
        HELP_COLUMN = 22
    };
    for (const option *row = table; row->name; row++) {
        if (row->group != group)
            continue;
        int used = printf("  %s %s", row->name, row->value ? row->value : "");
        if (used >= HELP_COLUMN)
            used = printf("\n") - 1;
        printf("%*s%s\n", HELP_COLUMN - used, "", row->help);
    }
}

/* Reads the option at `*words`, as --name VALUE or --name=VALUE, and stops on its last word. */
static bool parse_option(const command *chosen, char *const **words, options *given) {
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const option *row = table;
    while (row->name && (strlen(row->name) != length || strncmp(row->name, word, length) != 0))
        row++;
    if (!row->name || !(chosen->groups & row->group))
        return COMPLAIN("%s has no option %.*s; see zoetrope --help", chosen->name, (int)length,
                        word);
    const char *text = word[length] ? word + length + 1 : NULL;
    if (row->value && !text) {
        text = *++*words;
        if (!text)
            return COMPLAIN("%s needs a value: %s %s", row->name, row->name, row->value);
    }
    return row->read(row, text, (char *)given + row->offset);
}

bool parse_options(const command *chosen, char *const *words, options *given) {
    *given = (options){.ticks = NOT_GIVEN, .engine = ZOE_ENGINE_DESC_INIT};
    /* A runaway scene should end in a message, and not in the kernel's choice of what to kill. */
    given->engine.memory_limit = machine_memory() / 2;
    size_t files = 0;
    for (; *words; words++) {
        if ((*words)[0] == '-') {
            if (!parse_option(chosen, &words, given))
                return false;
        } else if (files < chosen->file_count) {
            given->files[files++] = *words;
        } else {
            return COMPLAIN("\"%s\" is one file too many; usage: zoetrope %s %s", *words,
                            chosen->name, chosen->operands);
        }
    }
    return files == chosen->file_count ||
           COMPLAIN("a file is missing; usage: zoetrope %s %s", chosen->name, chosen->operands);
}
