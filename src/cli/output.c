#include "cli/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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
