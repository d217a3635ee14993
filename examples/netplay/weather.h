/* A bad network, made from a seed: it loses some datagrams, and holds the rest back by a few frames
 * each, so that they overtake one another. A real game leaves this out. */
#ifndef NETPLAY_WEATHER_H
#define NETPLAY_WEATHER_H

#include "udp.h"

enum {
    DATAGRAM_SIZE = 1200, /* It fits any real path. */
    MOST_HELD = 128
};

typedef struct held_datagram {
    uint32_t frames_left, size;
    uint8_t bytes[DATAGRAM_SIZE];
} held_datagram;

typedef struct weather {
    uint64_t seed;
    uint32_t loss_percent;
    uint32_t sent, lost, reordered;
    uint32_t held_count;
    held_datagram held[MOST_HELD]; /* Oldest first. */
} weather;

void weather_send(weather *w, const void *data, size_t size);
/* Ends a frame, and sends what is due. */
void weather_release(weather *w, udp *u);

#endif
