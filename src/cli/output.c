#include "cli/output.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/complain.h"
#include "cli/process.h"

static bool complain_of(const output *out) {
    char cause[128];
    zoe__describe_errno(cause, sizeof cause);
    return COMPLAIN("cannot write %s: %s", out->stream == stdout ? "standard output" : out->path,
                    cause);
}

static bool are_one(const file_facts *a, const file_facts *b) {
    return a->kind == b->kind && a->volume == b->volume && a->serial == b->serial;
}

/* Any number of writers may share /dev/null. A file with no serial is not known to be any other. */
static bool leads_to(const char *path, FILE *stream) {
    file_facts named;
    file_facts open;
    return zoe__examine_path(path, &named) && zoe__examine_file(fileno(stream), &open) &&
           are_one(&named, &open) && open.serial != 0 &&
           (open.kind != FILE_DEVICE || isatty(fileno(stream)));
}

bool is_stdout(const char *path) {
    return path && (strcmp(path, "-") == 0 || leads_to(path, stdout));
}

/* Whether errno says that a name is not ours to make or replace, as in another user's folder, or
 * where a single file is mounted. The file that has the name may still be ours to write. */
static bool name_is_fixed(const char *path) {
    const int cause = errno;
    const bool fixed = (cause == EACCES || cause == EPERM || cause == EROFS || cause == EBUSY) &&
                       zoe__may_write(path);
    errno = cause;
    return fixed;
}

static bool copy_in_place(const file_draft *draft) {
    const int from = zoe__open_to_read(draft->name);
    const int to = from == NO_FILE ? NO_FILE : zoe__open_to_overwrite(draft->target);
    char bytes[1 << 16];
    ptrdiff_t got = 0;
    ptrdiff_t put = 0;
    bool sound = to != NO_FILE;
    while (sound && (got = zoe__read_some(from, bytes, sizeof bytes)) > 0)
        for (ptrdiff_t done = 0; sound && done < got; done += put) {
            put = zoe__write_some(to, bytes + done, (size_t)(got - done));
            sound = put > 0;
        }
    sound = sound && got == 0 && zoe__sync_file(to);
    if (to != NO_FILE)
        zoe__close_file(to);
    if (from != NO_FILE)
        zoe__close_file(from);
    return sound;
}

static bool publish(output *out) {
    if (zoe__publish_draft(&out->draft))
        return true;
    hold_interrupts(out->path);
    const bool copied =
        (name_is_fixed(out->path) && copy_in_place(&out->draft)) || complain_of(out);
    allow_interrupts();
    return copied;
}

static FILE *open_draft(output *out, bool or_in_place) {
    hold_interrupts(out->path);
    int file = zoe__start_draft(out->path, &out->draft);
    if (file == NO_FILE && or_in_place && name_is_fixed(out->path))
        file = zoe__open_to_overwrite(out->path);
    FILE *stream = file == NO_FILE ? NULL : fdopen(file, "wb");
    if (stream) {
        watch_draft(&out->draft);
    } else {
        complain_of(out);
        zoe__discard_draft(&out->draft);
    }
    if (!stream && file != NO_FILE)
        zoe__close_file(file);
    allow_interrupts();
    return stream;
}

/* Opened a second time, a file would have two positions, and one writer would overwrite the other.
 */
bool open_output(output *out, const char *path) {
    *out = (output){.path = path};
    out->stream = is_stdout(path)          ? stdout
                  : leads_to(path, stderr) ? stderr
                                           : open_draft(out, true);
    return out->stream != NULL;
}

bool output_is_sound(const output *out) {
    return !ferror(out->stream) || complain_of(out);
}

bool close_output(output *out, bool whole) {
    if (!out->stream)
        return whole;
    fflush(out->stream);
    whole = whole && output_is_sound(out);
    if (out->stream == stdout || out->stream == stderr)
        return whole;
    whole = whole && (zoe__sync_file(fileno(out->stream)) || complain_of(out));
    FILE *stream = out->stream;
    out->stream = NULL;
    if (fclose(stream) != 0 && whole)
        whole = complain_of(out);
    whole = whole && publish(out);
    zoe__discard_draft(&out->draft);
    forget_draft(&out->draft);
    return whole;
}

/* Where a file would be made: in which folder, and under what name. */
static bool find_place(const char *path, file_facts *folder, char name[PATH_BYTES]) {
    char target[PATH_BYTES];
    if (!zoe__resolve_path(path, target) || !target[0])
        return false;
    const size_t start = folder_length(target);
    memcpy(name, target + start, strlen(target + start) + 1);
    target[start] = '\0';
    return zoe__examine_path(start ? target : ".", folder);
}

static bool same_place(const char *a, const char *b) {
    file_facts folders[2];
    char names[2][PATH_BYTES];
    if (!find_place(a, &folders[0], names[0]) || !find_place(b, &folders[1], names[1]))
        return strcmp(a, b) == 0;
#if defined _WIN32 || defined __APPLE__
    return are_one(&folders[0], &folders[1]) && strcasecmp(names[0], names[1]) == 0;
#else
    return are_one(&folders[0], &folders[1]) && strcmp(names[0], names[1]) == 0;
#endif
}

bool same_file(const char *a, const char *b) {
    file_facts first;
    file_facts second;
    if (!a || !b)
        return false;
    if (!zoe__examine_path(a, &first) || !zoe__examine_path(b, &second))
        return same_place(a, b);
    return first.kind == FILE_REGULAR && are_one(&first, &second);
}

/* A pipe is left alone, since its reader would take the closing for the end. So is a file that is
 * named by its descriptor, which has no draft and would be emptied. */
bool check_writable(const char *path) {
    file_facts facts;
    output trial = {.path = path};
    if (zoe__examine_path(path, &facts) && facts.kind != FILE_FOLDER &&
        (facts.kind != FILE_REGULAR ||
         (zoe__resolve_path(path, trial.draft.target) && !trial.draft.target[0])))
        return true;
    trial.stream = open_draft(&trial, false);
    bool writable = trial.stream != NULL;
    close_output(&trial, false);
    return writable;
}
