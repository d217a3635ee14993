/* One side of a game, from the hello to the last tick. */
#ifndef NETPLAY_PEER_H
#define NETPLAY_PEER_H

#include "game.h"
#include "udp.h"

typedef struct options {
    uint32_t seed, loss_percent, patience;
    /* These three act on the guest. */
    bugs faults;
    uint32_t leave_tick; /* It goes without a word; 0 for never. */
} options;

/* Closes the socket. False after a desync; else `*hash` is that of the last world. */
bool play_online(int me, udp socket, const options *o, uint64_t *hash);

#endif
