#include "channel.h"

#include "give_up.h"

#include <string.h>
#include <time.h>

enum {
    MAGIC = 0x4E454F5A,
    LARGEST_MESSAGE = 1 << 20,
    FRAME_NANOSECONDS = 2000000, /* Nobody is watching, so the game runs fast. */
    FAREWELL_FRAMES = 20
};

typedef struct datagram {
    uint32_t magic, received, offset;
    uint8_t bytes[DATAGRAM_SIZE - 3 * sizeof(uint32_t)];
} datagram;

typedef struct envelope {
    uint32_t kind, size;
} envelope;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void push(byte_queue *queue, const void *bytes, size_t size) {
    if (size == 0)
        return;
    uint8_t *longer = realloc(queue->bytes, queue->size + size);
    if (!longer)
        give_up("out of memory");
    memcpy(longer + queue->size, bytes, size);
    *queue = (byte_queue){longer, queue->size + size};
}

static void drop(byte_queue *queue, size_t size) {
    queue->size -= size;
    memmove(queue->bytes, queue->bytes + size, queue->size);
}

/* ---- Datagrams */

/* At least one goes, to acknowledge. */
static void transmit(channel *c) {
    const size_t end = c->outbox.size < WINDOW ? c->outbox.size : WINDOW;
    size_t at = 0;
    do {
        datagram d = {MAGIC, c->received, c->acknowledged + (uint32_t)at, {0}};
        const size_t size = end - at < sizeof d.bytes ? end - at : sizeof d.bytes;
        if (size > 0)
            memcpy(d.bytes, c->outbox.bytes + at, size);
        weather_send(&c->weather, &d, offsetof(datagram, bytes) + size);
        at += size;
    } while (at < end);
    weather_release(&c->weather, &c->udp);
}

/* An offset in the past wraps round to one far ahead, so one test refuses both. */
static void absorb(channel *c, const datagram *d, uint32_t size) {
    const uint32_t delivered = d->received - c->acknowledged;
    if (delivered > 0 && delivered <= c->outbox.size) {
        drop(&c->outbox, delivered);
        c->acknowledged += delivered;
    }
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t offset = d->offset + i;
        if (offset - c->received < WINDOW) {
            c->early[offset % WINDOW] = d->bytes[i];
            c->arrived[offset % WINDOW] = true;
        }
    }
    uint8_t run[WINDOW];
    size_t length = 0;
    for (; c->arrived[c->received % WINDOW]; c->received++) {
        c->arrived[c->received % WINDOW] = false;
        run[length++] = c->early[c->received % WINDOW];
    }
    push(&c->inbox, run, length);
}

static void receive(channel *c) {
    datagram d;
    uint16_t port = 0;
    for (size_t size = sizeof d; udp_receive(&c->udp, &d, &size, &port); size = sizeof d) {
        if (size < offsetof(datagram, bytes) || d.magic != MAGIC)
            continue;
        if (c->udp.peer_port == 0)
            udp_connect(&c->udp, port);
        if (port == c->udp.peer_port)
            absorb(c, &d, (uint32_t)(size - offsetof(datagram, bytes)));
    }
}

/* Whether the peer may still be there. One that only repeats itself is as good as gone. */
static bool run_frame(channel *c) {
    const uint32_t progress = c->acknowledged + c->received;
    if (c->udp.peer_port != 0)
        transmit(c);
    nanosleep(&(struct timespec){.tv_nsec = FRAME_NANOSECONDS}, NULL);
    const double now = seconds_now();
    receive(c);
    if (c->acknowledged + c->received == progress)
        return !c->udp.refused && now - c->last_news < c->patience;
    c->last_news = now;
    return true;
}

/* ---- Messages */

void channel_open(channel *c, udp socket, uint64_t seed, uint32_t loss_percent, double patience) {
    *c = (channel){.udp = socket,
                   .weather = {.seed = seed, .loss_percent = loss_percent},
                   .patience = patience,
                   .last_news = seconds_now()};
}

void channel_close(channel *c) {
    /* Nothing acknowledges the last acknowledgement, so it is repeated for a while. */
    for (int left = FAREWELL_FRAMES; left > 0 && run_frame(c);)
        left -= c->outbox.size == 0;
    free(c->outbox.bytes);
    free(c->inbox.bytes);
    udp_close(&c->udp);
}

void channel_send(channel *c, uint32_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size) {
    const envelope e = {kind, (uint32_t)(head_size + tail_size)};
    push(&c->outbox, &e, sizeof e);
    push(&c->outbox, head, head_size);
    push(&c->outbox, tail, tail_size);
}

void channel_pump(channel *c) {
    if (run_frame(c))
        return;
    const char *fate = c->received > 0 ? "has vanished" : "never answered";
    if (c->udp.refused)
        give_up("the peer %s: port %u is closed", fate, c->udp.peer_port);
    give_up("the peer %s: nothing came for %g s", fate, c->patience);
}

bool channel_peek(const channel *c, message *next) {
    envelope e;
    if (c->inbox.size < sizeof e)
        return false;
    memcpy(&e, c->inbox.bytes, sizeof e);
    if (e.size > LARGEST_MESSAGE)
        give_up("the peer's message of %u bytes is too large", e.size);
    *next = (message){e.kind, c->inbox.bytes + sizeof e, e.size};
    return c->inbox.size - sizeof e >= e.size;
}

void channel_pop(channel *c, const message *next) {
    drop(&c->inbox, sizeof(envelope) + next->size);
}
