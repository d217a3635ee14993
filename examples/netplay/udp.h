/* A UDP socket on 127.0.0.1 that talks to one other. No call blocks. */
#ifndef NETPLAY_UDP_H
#define NETPLAY_UDP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct udp {
    int socket;
    uint16_t port;      /* The system's choice. */
    uint16_t peer_port; /* 0 until it is connected. */
    bool refused;       /* The system has said that the peer's port is closed. */
} udp;

udp udp_open(void);
void udp_connect(udp *u, uint16_t port);
void udp_close(udp *u);

/* A datagram that cannot be sent is one more that is lost. */
void udp_send(udp *u, const void *data, size_t size);
/* False if none is waiting. `*size` is the room in `data`, and then the datagram's size. */
bool udp_receive(udp *u, void *data, size_t *size, uint16_t *from_port);

#endif
