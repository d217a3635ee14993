/* Notes: a byte of flags for each body. Each array of them is part of the output of one phase,
 * whose workers may set flags at the same time. None is ever cleared. */
#ifndef ZOE_TICK_COMMON_NOTES_H
#define ZOE_TICK_COMMON_NOTES_H

#include <stdatomic.h>
#include <stdint.h>

/* In the notes of any family of constraints. */
enum {
    NOTE_UNSETTLED = 1, /* One that the body owns is not at rest, or can bounce, so its island must
                           settle impacts. */
    NOTE_REBOUNDING = 128 /* One of the body's may bounce. */
};

static inline uint32_t notes_at(const _Atomic uint8_t *notes, uint32_t index) {
    return atomic_load_explicit(&notes[index], memory_order_relaxed);
}

static inline void add_notes(_Atomic uint8_t *notes, uint32_t index, uint32_t added) {
    if (added & ~notes_at(notes, index))
        atomic_fetch_or_explicit(&notes[index], (uint8_t)added, memory_order_relaxed);
}

#endif
