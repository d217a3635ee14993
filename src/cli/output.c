#include "cli/output.h"

#include <string.h>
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

static FILE *open_draft(output *out) {
    hold_interrupts(out->path);
    int file = zoe__start_draft(out->path, &out->draft);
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
    out->stream = is_stdout(path) ? stdout : leads_to(path, stderr) ? stderr : open_draft(out);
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
    whole = whole && (zoe__publish_draft(&out->draft) || complain_of(out));
    zoe__discard_draft(&out->draft);
    forget_draft(&out->draft);
    return whole;
}

bool same_file(const char *a, const char *b) {
    file_facts first;
    file_facts second;
    if (!a || !b)
        return false;
    if (!zoe__examine_path(a, &first) || !zoe__examine_path(b, &second))
        return strcmp(a, b) == 0;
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
    trial.stream = open_draft(&trial);
    bool writable = trial.stream != NULL;
    close_output(&trial, false);
    return writable;
}
