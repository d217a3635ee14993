/* Hashing. XXH3's output is frozen, so stored hashes stay valid. */
#ifndef ZOE_BASE_HASH_H
#define ZOE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3, 64 bits. The bytes must hold no padding and no pointer. */
uint64_t zoe__hash_bytes(const void *bytes, size_t size, uint64_t seed);

/* Scrambles a word, one to one: the finaliser of SplitMix64. */
static inline uint64_t mix_bits(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

#endif
