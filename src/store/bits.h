/* Streams of bits, lowest first, and the codes for numbers in them. Like those of stream.h, both
 * ends remember a failure. */
#ifndef ZOE_STORE_BITS_H
#define ZOE_STORE_BITS_H

#include "store/stream.h"

typedef struct bit_writer {
    writer *out;
    uint64_t pending;
    uint32_t count; /* Of those, which is under 64. */
} bit_writer;

typedef struct bit_reader {
    const char *data;
    uint64_t at, end; /* In bits. */
    bool overrun;
} bit_reader;

static inline uint64_t low_bits(uint64_t value, uint32_t count) {
    return count < 64 ? value & ((UINT64_C(1) << count) - 1) : value;
}

static inline uint32_t bit_length(uint64_t value) {
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

static inline void put_bits(bit_writer *bits, uint64_t value, uint32_t count) {
    value = low_bits(value, count);
    const uint32_t before = bits->count % 64;
    bits->pending |= value << before;
    bits->count = (before + count) % 64;
    if (before + count < 64)
        return;
    put_u64(bits->out, bits->pending);
    bits->pending = before > 0 ? value >> (64 - before) : 0;
}

/* Gives zeros after an overrun. */
static inline uint64_t get_bits(bit_reader *bits, uint32_t count) {
    bits->overrun = bits->overrun || count > bits->end - bits->at;
    if (bits->overrun)
        return 0;
    const char *first = bits->data + bits->at / 8;
    const uint32_t skipped = bits->at % 8;
    const uint64_t bytes = bits->end / 8 - bits->at / 8;
    uint64_t value = 0;
    if (bytes >= sizeof value)
        memcpy(&value, first, sizeof value);
    else
        memcpy(&value, first, (size_t)bytes);
    value >>= skipped;
    if (skipped > 0 && skipped + count > 64)
        value |= (uint64_t)(uint8_t)first[sizeof value] << (64 - skipped);
    bits->at += count;
    return low_bits(value, count);
}

/* Returns the flag, so that the writer can branch on it as the reader does. */
static inline bool put_flag(bit_writer *bits, bool flag) {
    put_bits(bits, flag, 1);
    return flag;
}

static inline bool get_flag(bit_reader *bits) {
    return get_bits(bits, 1);
}

/* A number that is mostly small, in Elias's gamma code: 0 takes one bit, and 1 or 2 three. */
static inline void put_small(bit_writer *bits, uint32_t value) {
    const uint32_t length = bit_length((value + UINT64_C(1)) / 2);
    put_bits(bits, low_bits(UINT64_MAX, length), length + 1);
    put_bits(bits, value + UINT64_C(1), length);
}

static inline uint32_t get_small(bit_reader *bits) {
    uint32_t length = 0;
    while (get_flag(bits))
        bits->overrun = ++length > 32;
    const uint64_t value = low_bits(UINT64_MAX, length) + get_bits(bits, length);
    bits->overrun = bits->overrun || value > UINT32_MAX;
    return bits->overrun ? 0 : (uint32_t)value;
}

/* A count of items of at least `size` bits; 0, and an overrun, if they cannot all be there. */
static inline uint32_t get_small_count(bit_reader *bits, uint32_t size) {
    const uint32_t count = get_small(bits);
    bits->overrun = bits->overrun || count > (bits->end - bits->at) / size;
    return bits->overrun ? 0 : count;
}

/* A number of `width` bits, as its distance from a guess that the reader can make too: the length
 * of that, and then its bits but for the leading one. Floats that are near have near bits. */
static inline void put_near(bit_writer *bits, uint64_t value, uint64_t guess, uint32_t width) {
    const uint64_t step = value - guess;
    const uint64_t folded = low_bits(step >> (width - 1) & 1 ? ~(step << 1) : step << 1, width);
    const uint32_t length = bit_length(folded);
    const bool whole = length >= width - 1;
    put_bits(bits, whole ? width - 1 : length, bit_length(width - 1));
    put_bits(bits, folded, whole ? width : length - (length > 0));
}

static inline uint64_t get_near(bit_reader *bits, uint64_t guess, uint32_t width) {
    const uint32_t length = (uint32_t)get_bits(bits, bit_length(width - 1));
    if (length == 0)
        return guess;
    const uint64_t folded = length == width - 1
                                ? get_bits(bits, width)
                                : UINT64_C(1) << (length - 1) | get_bits(bits, length - 1);
    return low_bits(guess + (folded & 1 ? ~(folded >> 1) : folded >> 1), width);
}

enum {
    LEAST_ID_BITS = 6
};

static inline void put_id(bit_writer *bits, uint64_t id, uint64_t guess) {
    put_near(bits, id, guess, 64);
}

static inline uint64_t get_id(bit_reader *bits, uint64_t guess) {
    return get_near(bits, guess, 64);
}

#endif
