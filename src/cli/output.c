#include "cli/output.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/complain.h"

static bool complain_of(const output *out) {
    return COMPLAIN("cannot write %s: %s", out->stream == stdout ? "standard output" : out->path,
                    strerror(errno));
}

bool open_output(output *out, const char *path) {
    *out = (output){strcmp(path, "-") == 0 ? stdout : fopen(path, "wb"), path};
    return out->stream || complain_of(out);
}

bool output_is_sound(const output *out) {
    return !ferror(out->stream) || complain_of(out);
}

bool close_output(output *out, bool whole) {
    if (!out->stream)
        return whole;
    fflush(out->stream);
    whole = whole && output_is_sound(out);
    if (out->stream == stdout)
        return whole;
    FILE *stream = out->stream;
    out->stream = NULL;
    if (fclose(stream) != 0 && whole)
        whole = complain_of(out);
    struct stat facts;
    if (!whole && lstat(out->path, &facts) == 0 && S_ISREG(facts.st_mode))
        remove(out->path);
    return whole;
}

bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (!a || !b)
        return false;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool check_writable(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0)
        return !S_ISDIR(facts.st_mode) || COMPLAIN("cannot write %s: it is a folder", path);
    char *copy = strdup(path);
    bool writable =
        (copy && access(dirname(copy), W_OK) == 0) || complain_of(&(output){NULL, path});
    free(copy);
    return writable;
}
