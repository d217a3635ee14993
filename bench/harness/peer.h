/* Other engines run as programs of their own, from bench/peers, so that their threads and memory
 * are theirs alone. Each prints one JSON object of numbers. */
#ifndef ZOE_BENCH_PEER_H
#define ZOE_BENCH_PEER_H

#include "harness/bench.h"

/* Whether the program was built, which takes its engine being installed. */
bool bench_has_peer(const char *program);

/* Runs a program as a whole case. Its numbers become counters, and its "seconds", spread over the
 * case's iterations, the time. The arguments are as printf would make them, with a tab between
 * each two. */
__attribute__((format(printf, 3, 4))) void bench_run_peer(bench_state *state, const char *program,
                                                          const char *arguments, ...);

#endif
