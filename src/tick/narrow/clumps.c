/* A body that is wedged between embedded ones would shoot out, unless it shares their cap. */
#include "tick/narrow/contact_maker.h"

ALWAYS_INLINE void join_clump(_Atomic uint8_t *notes, uint32_t i, uint32_t own, uint32_t j) {
    if ((own ^ notes_at(notes, j)) & NOTE_EMBEDDED) {
        add_notes(notes, i, NOTE_IN_CLUMP);
        add_notes(notes, j, NOTE_IN_CLUMP);
    }
}

void zoe__find_clumps(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const narrow_job made = *(const narrow_job *)job;
    for (uint32_t i = first; i < end; i++) {
        owned_contacts owned = made.owned[i];
        uint32_t own = notes_at(made.notes, i);
        for (uint32_t c = owned.contacts.first; c < owned.contacts.end; c++)
            if (made.links[c].partner != NO_INDEX)
                join_clump(made.notes, i, own, made.links[c].partner);
        for (uint32_t c = owned.particles.first; c < owned.particles.end; c++)
            join_clump(made.notes, i, own, made.particle_contacts[c].index);
    }
}
