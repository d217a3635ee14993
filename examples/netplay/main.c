/* Two processes play one game over UDP on 127.0.0.1. docs/networking.md is the guide to it. */
#include "give_up.h"
#include "peer.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_DESYNC = 2
};

static const char USAGE[] =
    "Usage: netplay [MODE] [OPTION NUMBER]...\n"
    "With no mode it starts both peers, and checks them against a game with no network.\n"
    "  host              print a port, and wait there for a guest\n"
    "  join PORT         be that guest\n"
    "  offline           play with no network\n"
    "  --seed N          of the delays and losses (1)\n"
    "  --loss PERCENT    of the datagrams that this peer sends (20)\n"
    "  --patience S      how long to wait for a silent peer (30)\n"
    "  --desync TICK     the guest alone nudges a crate\n"
    "  --miscount TICK   the guest alone changes a score\n"
    "  --leave TICK      the guest goes without a word\n"
    "The exit status is 2 after a desync, and 1 after any other failure.\n";

static uint32_t read_number(const char *name, const char *text, long least, long most) {
    char *end = NULL;
    const long value = text ? strtol(text, &end, 10) : 0;
    if (!text || end == text || *end || value < least || value > most)
        give_up("%s needs a whole number from %ld to %ld", name, least, most);
    return (uint32_t)value;
}

/* `words` ends with NULL. */
static options read_options(char **words) {
    options o = {.seed = 1, .loss_percent = 20, .patience = 30};
    const struct {
        const char *name;
        uint32_t *value;
        long least, most;
    } known[] = {
        {"--seed", &o.seed, 0, INT32_MAX},
        {"--loss", &o.loss_percent, 0, 100},
        {"--patience", &o.patience, 1, 3600},
        {"--desync", &o.faults.nudge, SNAPSHOT_TICK, LAST_TICK - 1},
        {"--miscount", &o.faults.miscount, SNAPSHOT_TICK, LAST_TICK - 1},
        {"--leave", &o.leave_tick, SNAPSHOT_TICK, LAST_TICK - 1},
    };
    for (; *words; words += 2) {
        size_t i = 0;
        while (strcmp(*words, known[i].name) != 0)
            if (++i == sizeof known / sizeof *known)
                give_up("unknown option %s: try --help", *words);
        *known[i].value = read_number(*words, words[1], known[i].least, known[i].most);
    }
    return o;
}

static int run_host(udp socket, options o, uint64_t *hash) {
    printf("host: waiting on port %u\n", socket.port);
    return play_online(HOST, socket, &o, hash) ? EXIT_SUCCESS : EXIT_DESYNC;
}

static int run_guest(uint16_t port, options o) {
    udp socket = udp_open();
    udp_connect(&socket, port);
    uint64_t hash = 0;
    return play_online(GUEST, socket, &o, &hash) ? EXIT_SUCCESS : EXIT_DESYNC;
}

static int run_both(options o) {
    udp socket = udp_open();
    const pid_t guest = fork(); /* Before any engine, whose threads a child would lack. */
    if (guest < 0)
        give_up("cannot start the guest: %s", strerror(errno));
    if (guest == 0) {
        udp_close(&socket);
        return run_guest(socket.port, o);
    }
    uint64_t hash = 0;
    const int result = run_host(socket, o, &hash);
    int status = 0;
    if (waitpid(guest, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != result)
        give_up("the guest did not end as the host did");
    if (result == EXIT_SUCCESS && play_offline() != hash)
        give_up("the peers agree with each other, but not with the offline game");
    return result;
}

static bool is(const char *word, const char *mode) {
    return word && strcmp(word, mode) == 0;
}

int main(int count, char **words) {
    setvbuf(stdout, NULL, _IOLBF,
            BUFSIZ); /* Two processes share it, and a script may be reading. */
    const char *mode = count > 1 ? words[1] : NULL;
    if (is(mode, "--help")) {
        fputs(USAGE, stdout);
        return EXIT_SUCCESS;
    }
    if (is(mode, "offline")) {
        if (count > 2)
            give_up("offline takes no options");
        play_offline();
        return EXIT_SUCCESS;
    }
    if (is(mode, "host"))
        return run_host(udp_open(), read_options(words + 2), &(uint64_t){0});
    if (is(mode, "join")) {
        const uint16_t port = (uint16_t)read_number("join", words[2], 1, UINT16_MAX);
        return run_guest(port, read_options(words + 3));
    }
    return run_both(read_options(words + 1));
}
