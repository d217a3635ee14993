#include "udp.h"

#include "give_up.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

udp udp_open(void) {
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int made = socket(AF_INET, SOCK_DGRAM, 0);
    if (made < 0 || bind(made, (struct sockaddr *)&address, size) != 0 ||
        getsockname(made, (struct sockaddr *)&address, &size) != 0 ||
        fcntl(made, F_SETFL, O_NONBLOCK) != 0)
        give_up("cannot open a socket on 127.0.0.1: %s", strerror(errno));
    return (udp){.socket = made, .port = ntohs(address.sin_port)};
}

void udp_connect(udp *u, uint16_t port) {
    const struct sockaddr_in address = loopback(port);
    if (connect(u->socket, (const struct sockaddr *)&address, sizeof address) != 0)
        give_up("cannot connect to port %u: %s", port, strerror(errno));
    u->peer_port = port;
}

void udp_close(udp *u) {
    close(u->socket);
}

void udp_send(udp *u, const void *data, size_t size) {
    if (send(u->socket, data, size, 0) < 0 && errno == ECONNREFUSED)
        u->refused = true;
}

bool udp_receive(udp *u, void *data, size_t *size, uint16_t *from_port) {
    for (;;) {
        struct sockaddr_in from = {0};
        socklen_t from_size = sizeof from;
        ssize_t got = recvfrom(u->socket, data, *size, 0, (struct sockaddr *)&from, &from_size);
        if (got >= 0) {
            *size = (size_t)got;
            *from_port = ntohs(from.sin_port);
            return true;
        }
        if (errno != ECONNREFUSED)
            return false;
        u->refused = true; /* What the peer sent before it went may still be waiting. */
    }
}
