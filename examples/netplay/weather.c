#include "weather.h"

#include <string.h>

enum {
    LEAST_DELAY = 2, /* Frames. */
    MOST_DELAY = 7
};

static uint32_t pick(weather *w, uint32_t choices) {
    w->seed = w->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(w->seed >> 33) % choices;
}

void weather_send(weather *w, const void *data, size_t size) {
    w->sent++;
    if (pick(w, 100) < w->loss_percent || w->held_count == MOST_HELD) {
        w->lost++;
        return;
    }
    held_datagram *held = &w->held[w->held_count++];
    held->frames_left = LEAST_DELAY + pick(w, MOST_DELAY - LEAST_DELAY + 1);
    held->size = (uint32_t)size;
    memcpy(held->bytes, data, size);
}

void weather_release(weather *w, udp *u) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < w->held_count; i++) {
        held_datagram *held = &w->held[i];
        if (held->frames_left-- > 0) {
            memmove(&w->held[kept++], held, sizeof *held);
            continue;
        }
        udp_send(u, held->bytes, held->size);
        w->reordered += kept > 0;
    }
    w->held_count = kept;
}
