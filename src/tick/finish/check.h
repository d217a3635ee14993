/* The check that follows a step: whether it was fine enough for a body and the contacts that it
 * owns. If not, the body gets MOVED_WANTING and says what it needs. Particles never do. */
#ifndef ZOE_TICK_FINISH_CHECK_H
#define ZOE_TICK_FINISH_CHECK_H

#include "tick/common/effort_constants.h"
#include "tick/finish/move_bodies.h"
#include "tick/graph/effort.h"

/* Whether a body that is left to fall would go a good part of its thickness in one tick. */
static inline bool is_tiny(const body_mover *mover, uint32_t index) {
    float most = TINY_FALL * mover->old.awake[index].traits->thickness;
    quad fall = mover->bounds.items[index].fall * (float)(1U << 2 * mover->laws.inner_level);
    return quad_dot(fall, fall) > most * most;
}

/* Tiny things would sink right into each other within a heap's limits. */
static inline bool has_heap_limits(const body_mover *mover, uint32_t index) {
    return is_heap(&mover->islands, island_of(&mover->islands, index)) && !is_tiny(mover, index);
}

/* A large island is taken again only for bodies that outrun their size. It is their contacts, few
 * of which will ever touch, that make it large. */
static inline bool is_checked_in_large(const body_mover *mover, uint32_t index) {
    return size_of(&mover->islands, island_of(&mover->islands, index)) <= EFFORT_BUDGET >>
               LEAST_JOINED_LEVEL &&
           (is_tiny(mover, index) || travel_length(&mover->bounds.items[index]) >
                                         HEAP_LENIENCE * mover->old.awake[index].traits->thickness);
}

/* For a body that has just been moved, its centre by `shift`. `solved` is of solved_note. */
void zoe__check_step(const body_mover *mover, uint32_t index, uint32_t solved, quad shift);

#endif
