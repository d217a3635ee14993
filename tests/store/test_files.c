/* What the library asks of a file system, on POSIX and on Windows. */
#include "stored.h"

#include <sys/stat.h>
#include <unistd.h>
#ifdef _WIN32
#include <wchar.h>
#else
#include <pthread.h>
#include <signal.h>
#include <time.h>
#endif

static void assert_holds(const playground *p, const char *path, const zoe_world *expected) {
    zoe_world *world = NULL;
    MUST(zoe_world_load_file(p->engine, path, NULL, &world, NULL));
    must_match(world, expected);
    zoe_world_release(world);
}

static void a_file_has_the_very_bytes_and_replaces_a_longer_one(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    const zoe_save_desc bare = {sizeof(zoe_save_desc), .omit_all = 1};
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    MUST(zoe_world_save_file(p->engine, p->world, &bare, file.path));
    blob expected = save_blob(p, &bare);
    assert_non_null(memchr(expected.data, '\n', expected.size));
    static char found[1 << 16];
    FILE *stream = fopen(file.path, "rb");
    assert_int_equal(fread(found, 1, sizeof found, stream), expected.size);
    assert_int_equal(fclose(stream), 0);
    assert_memory_equal(found, expected.data, expected.size);
    free(expected.data);
    remove_scratch_file(&file);
}

static void a_path_is_utf8(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    char path[400];
    (void)snprintf(path, sizeof path, "%s/%s", file.folder, u8"\u00E9 \u4E16\U0001F30D");
    MUST(zoe_world_save_file(p->engine, p->world, NULL, path));
    assert_holds(p, path, p->world);
#ifdef _WIN32
    assert_refused(zoe_world_save_file(p->engine, p->world, NULL, "\xE9"), ZOE_ERROR_IO, "UTF-8");
    wchar_t from[400];
    wchar_t to[400];
    swprintf(from, 400, L"%hs/\u00E9 \u4E16\U0001F30D", file.folder);
    swprintf(to, 400, L"%hs", file.path);
    assert_int_equal(_wrename(from, to), 0);
#else
    assert_int_equal(rename(path, file.path), 0);
#endif
    remove_scratch_file(&file);
}

static void a_read_only_file_is_left_alone(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    assert_int_equal(chmod(file.path, 0444), 0);
    zoe_world *later = NULL;
    MUST(zoe_tick(p->engine, p->world, NULL, &later));
    assert_refused(zoe_world_save_file(p->engine, later, NULL, file.path), ZOE_ERROR_IO, "denied");
    zoe_recorder *recorder = NULL;
    const zoe_recorder_desc desc = {sizeof desc, 0, file.path};
    assert_refused(zoe_recorder_create(p->engine, later, &desc, &recorder), ZOE_ERROR_IO, "denied");
    zoe_world_release(later);
    assert_holds(p, file.path, p->world);
    assert_int_equal(chmod(file.path, 0644), 0);
    remove_scratch_file(&file);
}

static void a_recording_replaces_a_file_and_is_read_while_it_grows(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    zoe_recorder *recorder = NULL;
    const zoe_recorder_desc desc = {sizeof desc, 0, file.path};
    MUST(zoe_recorder_create(p->engine, p->world, &desc, &recorder));
    for (uint64_t steps = 1; steps <= 3; steps++) {
        MUST(zoe_recorder_advance(recorder, p->engine, &p->world, NULL));
        zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
        MUST(zoe_replay_verify_file(p->engine, file.path, &report));
        assert_int_equal(report.steps, steps);
    }
    zoe_recorder_destroy(recorder);
    remove_scratch_file(&file);
}

static void a_folder_is_named_as_such(void **state) {
    playground *p = *state;
    zoe_world *world = NULL;
    assert_refused(zoe_world_save_file(p->engine, p->world, NULL, "."), ZOE_ERROR_IO, "directory");
    assert_refused(zoe_world_load_file(p->engine, ".", NULL, &world, NULL), ZOE_ERROR_IO,
                   "directory");
}

#ifdef _WIN32
static void a_file_that_another_program_holds_is_left_whole(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    zoe_world *old = zoe_world_retain(p->world);
    run_ticks(p, 1);
    FILE *holder = fopen(file.path, "rb");
    assert_refused(zoe_world_save_file(p->engine, p->world, NULL, file.path), ZOE_ERROR_IO,
                   "cannot replace");
    assert_int_equal(fclose(holder), 0);
    assert_holds(p, file.path, old);
    zoe_world_release(old);
    remove_scratch_file(&file);
}
#else
static void a_save_keeps_a_link_and_the_permissions(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    scratch_file link = make_scratch_file();
    assert_int_equal(symlink(file.path, link.path), 0);
    MUST(zoe_world_save_file(p->engine, p->world, NULL, link.path));
    const mode_t modes[] = {0600, 0666, 0750};
    for (size_t k = 0; k < sizeof modes / sizeof *modes; k++) {
        assert_int_equal(chmod(file.path, modes[k]), 0);
        bool given = chown(file.path, 1, 2) == 0;
        run_ticks(p, 1);
        MUST(zoe_world_save_file(p->engine, p->world, NULL, link.path));
        struct stat about;
        assert_int_equal(stat(file.path, &about), 0);
        assert_int_equal(about.st_mode & 0777, modes[k]);
        assert_true(!given || (about.st_uid == 1 && about.st_gid == 2));
        assert_holds(p, file.path, p->world);
    }
    remove_scratch_file(&link);
    remove_scratch_file(&file);
}

static void the_longest_name_can_be_saved_to(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    char path[600];
    (void)snprintf(path, sizeof path, "%s/%0255d", file.folder, 0);
    MUST(zoe_world_save_file(p->engine, p->world, NULL, path));
    assert_int_equal(rename(path, file.path), 0);
    remove_scratch_file(&file);
}

typedef struct far_end {
    pthread_t waiter;
    const char *path;
    blob contents;
} far_end;

static void ignore(int number) {
    (void)number;
}

static void pester(pthread_t thread) {
    for (int k = 0; k < 20; k++) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        pthread_kill(thread, SIGUSR1);
    }
}

/* Interrupts the waiter as it opens the pipe to read, as it reads, and as it opens it to write. */
static void *answer_late(void *context) {
    far_end *end = context;
    pester(end->waiter);
    FILE *stream = fopen(end->path, "wb");
    pester(end->waiter);
    (void)fwrite(end->contents.data, 1, end->contents.size, stream);
    (void)fclose(stream);
    pester(end->waiter);
    stream = fopen(end->path, "rb");
    end->contents.size = fread(end->contents.data, 1, end->contents.size + 1, stream);
    (void)fclose(stream);
    return NULL;
}

static void a_signal_does_not_fail_a_load_or_a_save(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    assert_int_equal(mkfifo(file.path, 0600), 0);
    assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL), 0);
    far_end end = {pthread_self(), file.path, save_blob(p, NULL)};
    size_t size = end.contents.size;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, answer_late, &end), 0);
    assert_holds(p, file.path, p->world);
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    pthread_join(thread, NULL);
    assert_int_equal(end.contents.size, size);
    free(end.contents.data);
    remove_scratch_file(&file);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_file_has_the_very_bytes_and_replaces_a_longer_one),
        playground_test(a_path_is_utf8),
        playground_test(a_read_only_file_is_left_alone),
        playground_test(a_recording_replaces_a_file_and_is_read_while_it_grows),
        playground_test(a_folder_is_named_as_such),
#ifdef _WIN32
        playground_test(a_file_that_another_program_holds_is_left_whole),
#else
        playground_test(a_save_keeps_a_link_and_the_permissions),
        playground_test(the_longest_name_can_be_saved_to),
        playground_test(a_signal_does_not_fail_a_load_or_a_save),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
