#include "cli/progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "system/clock.h"

#define REDRAW_SECONDS 0.1

/* There is one terminal, so there is one bar. */
static struct {
    bool started, enabled;
    int length; /* On the screen. Spaces erase it, since a Windows console may not know escapes. */
    double start, drawn;
} bar;

void show_progress(uint64_t done, uint64_t total) {
    static const char full[] = "##############################";
    if (!bar.started) {
        bar.started = true;
        bar.enabled = isatty(STDERR_FILENO);
        bar.start = bar.drawn = zoe__seconds();
    }
    if (!bar.enabled || done == 0 || done > total || zoe__seconds() - bar.drawn < REDRAW_SECONDS)
        return;
    bar.drawn = zoe__seconds();
    erase_progress();
    double fraction = (double)done / (double)total;
    int width = (int)sizeof full - 1;
    bar.length = fprintf(stderr, "[%-*.*s] tick %" PRIu64 " of %" PRIu64 ", %.0f s left", width,
                         (int)(fraction * width), full, done, total,
                         (bar.drawn - bar.start) * (1 / fraction - 1));
}

void erase_progress(void) {
    if (bar.length > 0)
        fprintf(stderr, "\r%*s\r", bar.length, "");
    bar.length = 0;
}
