/* zoetrope-bench: the command line, and a record of how the machine was set up. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/plan.h"

static void print_help(void) {
    puts(
        "zoetrope-bench [--scenes=FOLDER] [--threads=1,2,...] [--csv] [--quick] [--benchmark_...]\n"
        "bench/run makes the folder, and passes on Google Benchmark's flags, such as:\n"
        "  --benchmark_list_tests  --benchmark_filter=REGEX  --benchmark_repetitions=N\n"
        "  --benchmark_format=json  --benchmark_out=FILE");
}

/* The folder's index.txt has a line "name ticks every" for each scene. */
static bool read_index(const char *folder) {
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "%s/index.txt", folder);
    FILE *index = fopen(path, "r");
    if (!index)
        return false;
    bench_scene scene;
    while (plan.scene_count < MOST_IN_PLAN &&
           fscanf(index, "%63s %u %u", scene.name, &scene.ticks, &scene.every) == 3) {
        snprintf(scene.path, sizeof scene.path, "%s/%s.json", folder, scene.name);
        plan.scenes[plan.scene_count++] = scene;
    }
    fclose(index);
    return true;
}

static void add_threads(uint32_t threads) {
    plan.threads[plan.thread_count++] = threads;
    if (threads > plan.most_threads)
        plan.most_threads = threads;
}

static bool read_threads(char *list) {
    do {
        unsigned long threads = strtoul(list, &list, 10);
        if (threads < 1 || threads > ZOE_MAX_THREADS || plan.thread_count == MOST_IN_PLAN)
            return false;
        add_threads((uint32_t)threads);
    } while (*list++ == ',');
    return list[-1] == '\0';
}

static bool read_flag(char *word) {
    if (strncmp(word, "--scenes=", strlen("--scenes=")) == 0)
        return read_index(strchr(word, '=') + 1);
    if (strncmp(word, "--threads=", strlen("--threads=")) == 0)
        return read_threads(strchr(word, '=') + 1);
    if (strcmp(word, "--csv") == 0)
        return plan.csv = true;
    if (strcmp(word, "--quick") == 0)
        return plan.quick = true;
    return false;
}

/* Asked of the library, because OMP_PROC_BIND narrows the main thread's own affinity. */
static void add_default_threads(void) {
    zoe_engine *engine = NULL;
    uint32_t most = zoe_engine_create(NULL, &engine) == ZOE_OK ? zoe_engine_threads(engine) : 1;
    zoe_engine_destroy(engine);
    for (uint32_t threads = 1; threads < most; threads *= 2)
        add_threads(threads);
    add_threads(most);
}

static void record_line(const char *key, const char *path, const char *start) {
    char line[512];
    const char *value = "unknown";
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, start, strlen(start)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            value = line + strlen(start) + strspn(line + strlen(start), ": \t");
            break;
        }
    }
    if (file)
        fclose(file);
    bench_context(key, value);
}

static void record_machine(void) {
    static const char *const variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY"};
    record_line("processor", "/proc/cpuinfo", "model name");
    record_line("allowed_cpus", "/proc/self/status", "Cpus_allowed_list");
    record_line("smt_active", "/sys/devices/system/cpu/smt/active", "");
    record_line("numa_nodes", "/sys/devices/system/node/online", "");
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        bench_context(variables[i], value ? value : "unset");
    }
    bench_context("zoetrope", zoe_version());
    bench_context("compiler", COMPILER);
}

int main(int argc, char **argv) {
    bench_initialize(&argc, argv, print_help);
    for (int i = 1; i < argc; i++) {
        if (!read_flag(argv[i])) {
            fprintf(stderr, "zoetrope-bench: cannot use %s; see --help\n", argv[i]);
            return 2;
        }
    }
    if (plan.thread_count == 0)
        add_default_threads();
    record_machine();
    return bench_run_suites();
}
