/* Usage: test_extremes [FIRST_SEED [COUNT]]
 * The fuzzer of worlds, on seeded bytes. Every fourth seed is run again with more of them. */
#include "extremes.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char note[32];
static size_t note_size;

static void name_seed(int number) {
    (void)number;
    _exit(write(STDERR_FILENO, note, note_size) < 0 ? 2 : 1);
}

int main(int argc, char **argv) {
    unsigned long first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    unsigned long count = argc > 2 ? strtoul(argv[2], NULL, 10) : 500;
    (void)signal(SIGABRT, name_seed);
    for (unsigned long seed = first; seed < first + count; seed++) {
        note_size = (size_t)snprintf(note, sizeof note, "seed %lu\n", seed);
        uint8_t bytes[PLAIN_BYTES + 512];
        playground dice = {.seed = seed};
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(128 * (roll(&dice) + 1));
        LLVMFuzzerTestOneInput(bytes, PLAIN_BYTES);
        if (seed % 4 == 1)
            LLVMFuzzerTestOneInput(bytes, sizeof bytes);
        if (seed % 4 == 2)
            LLVMFuzzerTestOneInput(bytes, PLAIN_BYTES - 2);
        if (seed % 8 == 3)
            LLVMFuzzerTestOneInput(bytes, sizeof bytes - 4);
        if (seed % 8 == 0)
            LLVMFuzzerTestOneInput(bytes, PLAIN_BYTES - 1);
    }
    return 0;
}
