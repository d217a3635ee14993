/* The zoetrope command. It uses the libraries as any other program would. */
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/process.h"

static const command commands[] = {
    {"run", "SCENE --ticks N [OPTION...]", "Simulate a scene file, or go on from a snapshot.", 1,
     RUN_OPTIONS | ENGINE_OPTIONS | REPORT_OPTIONS, run_command},
    {"replay", "REPLAY [OPTION...]", "Run a recording again and check the hash of every tick.", 1,
     ENGINE_OPTIONS | REPORT_OPTIONS, replay_command},
    {"diff", "SNAPSHOT SNAPSHOT [--json]", "Name the bodies and fields that differ.", 2,
     REPORT_OPTIONS, diff_command},
    {0},
};

static void print_help(void) {
    puts("Zoetrope: 3D physics that gives the same bits on every machine.\n\nUsage:");
    for (const command *row = commands; row->name; row++)
        printf("  zoetrope %s %s\n      %s\n", row->name, row->operands, row->summary);
    puts("  zoetrope --help | --version\n\nOptions of run:");
    print_options(RUN_OPTIONS);
    puts("\nOptions of run and replay, which never change a result:");
    print_options(ENGINE_OPTIONS);
    puts("\nOptions of every command:");
    print_options(REPORT_OPTIONS);
    puts("\nExit status: 0 done, 1 a check failed, 2 bad usage, bad input or a failed write.");
}

static bool has_word(char *const *words, const char *word) {
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

static exit_status perform(const command *chosen, char *const *words) {
    options given;
    zoe_engine *engine = NULL;
    if (!parse_options(chosen, words, &given) ||
        !succeeded(zoe_engine_create(&given.engine, &engine), NULL))
        return EXIT_BAD_INPUT;
    exit_status status = chosen->perform(&given, engine);
    zoe_engine_destroy(engine);
    return status;
}

static exit_status dispatch(char *const *words) {
    if (!words[0]) {
        notify("no command given; see zoetrope --help");
        return EXIT_BAD_INPUT;
    }
    if (has_word(words, "--help") || has_word(words, "-h") || strcmp(words[0], "help") == 0) {
        print_help();
        return EXIT_DONE;
    }
    if (has_word(words, "--version")) {
        printf("zoetrope %s\n", zoe_version());
        return EXIT_DONE;
    }
    for (const command *row = commands; row->name; row++)
        if (strcmp(words[0], row->name) == 0)
            return perform(row, words + 1);
    notify("unknown command \"%s\"; see zoetrope --help", words[0]);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    char **words = start_process(argc, argv);
    exit_status status = words ? dispatch(words) : EXIT_BAD_INPUT;
    output printed = {.stream = stdout, .path = "-"};
    return close_output(&printed, status != EXIT_BAD_INPUT) ? (int)status : EXIT_BAD_INPUT;
}
