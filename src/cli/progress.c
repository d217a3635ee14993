#include "cli/progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

/* There is one terminal, so there is one bar. */
static struct {
    bool started, enabled, visible;
    double start, drawn;
} bar;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void show_progress(uint64_t done, uint64_t total) {
    static const char full[] = "##############################";
    if (!bar.started) {
        bar.started = true;
        bar.enabled = isatty(STDERR_FILENO);
        bar.start = bar.drawn = now();
    }
    if (!bar.enabled || done == 0 || done > total || now() - bar.drawn < REDRAW_SECONDS)
        return;
    bar.drawn = now();
    bar.visible = true;
    double fraction = (double)done / (double)total;
    int width = (int)sizeof full - 1;
    fprintf(stderr, ERASE_LINE "[%-*.*s] tick %" PRIu64 " of %" PRIu64 ", %.0f s left", width,
            (int)(fraction * width), full, done, total,
            (bar.drawn - bar.start) * (1 / fraction - 1));
}

void erase_progress(void) {
    if (bar.visible)
        fputs(ERASE_LINE, stderr);
    bar.visible = false;
}
