/* Messages of any size, whole and in order, over datagrams that are neither.
 *
 * Each direction is a stream of bytes. Every frame repeats all that has not been acknowledged, so
 * a lost turn costs a frame and not a round trip. It has no congestion control and no encryption.
 * Structs are sent as they are, since Zoetrope runs only on little-endian machines. */
#ifndef NETPLAY_CHANNEL_H
#define NETPLAY_CHANNEL_H

#include "weather.h"

enum {
    WINDOW = 8192 /* The most bytes in flight. A power of two, so that offsets may wrap. */
};

typedef struct byte_queue {
    uint8_t *bytes;
    size_t size;
} byte_queue;

typedef struct channel {
    udp udp;
    weather weather;
    byte_queue outbox, inbox;
    uint32_t acknowledged; /* The offset of the outbox in its stream. */
    uint32_t received;     /* That of the first byte that has yet to come. */
    uint8_t early[WINDOW]; /* Bytes from there on, by offset, where `arrived` says so. */
    bool arrived[WINDOW];
    double patience, last_news; /* Seconds. */
} channel;

/* It lasts until the next channel_pop or channel_pump. */
typedef struct message {
    uint32_t kind;
    const uint8_t *bytes;
    size_t size;
} message;

/* A socket that is not connected takes the first who calls. */
void channel_open(channel *c, udp socket, uint64_t seed, uint32_t loss_percent, double patience);
/* First waits until the peer has all that was sent, or is gone. */
void channel_close(channel *c);

/* Queues a message in two parts. The tail may be empty. */
void channel_send(channel *c, uint32_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size);
/* Sends, waits for a frame, and receives. It gives up if the peer is gone. */
void channel_pump(channel *c);

bool channel_peek(const channel *c, message *next);
void channel_pop(channel *c, const message *next);

#endif
