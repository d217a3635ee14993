#include "harness/peer.h"

#include <jansson.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/plan.h"

enum {
    MOST_WORDS = 32
};

bool bench_has_peer(const char *program) {
    char word[PATH_ROOM];
    snprintf(word, sizeof word, " %s ", program);
    return strstr(" " PEER_PROGRAMS " ", word) != NULL;
}

/* What the program printed, or NULL if it failed. */
static json_t *run_program(char *const *words) {
    int ends[2];
    if (pipe(ends) != 0)
        return NULL;
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execv(words[0], words);
        _exit(127);
    }
    close(ends[1]);
    json_t *figures = json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
        return figures;
    json_decref(figures);
    return NULL;
}

void bench_run_peer(bench_state *state, const char *program, const char *arguments, ...) {
    char line[4 * PATH_ROOM];
    size_t used = (size_t)snprintf(line, sizeof line, PEER_FOLDER "/%s\t", program);
    va_list values;
    va_start(values, arguments);
    vsnprintf(line + used, sizeof line - used, arguments, values);
    va_end(values);
    char *words[MOST_WORDS + 1] = {line};
    size_t count = 0;
    for (char *word = strtok(line, "\t"); word && count < MOST_WORDS; word = strtok(NULL, "\t"))
        words[count++] = word;

    json_t *figures = run_program(words);
    if (!figures)
        bench_fail(state, "the peer's program failed");
    double seconds = json_number_value(json_object_get(figures, "seconds"));
    while (bench_next(state)) {
        bench_took(state, seconds);
        seconds = 0;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(figures, key, value) {
        /* Google Benchmark's report has a "threads" of its own. */
        if (json_is_number(value) && strcmp(key, "seconds") != 0 && strcmp(key, "threads") != 0)
            bench_counter(state, key, json_number_value(value));
    }
    json_decref(figures);
}
