/* What comes from the solid side is given a contact before it arrives, and keeps that however deep
 * it is pressed. What comes from any other is deep inside by the time its manifold faces the solid
 * side, and has no old contact. So the contacts are all the memory that is needed. */
#include "tick/broad/one_way.h"

static bool begins_outside(const body *a, const body *b, const manifold *found) {
    float allowed = 2 * min_f(a->traits->margin, b->traits->margin);
    for (uint32_t k = 0; k < found->count; k++)
        if (found->gaps[k] < -allowed)
            return false;
    return true;
}

/* A visitor's parts each pass or stop by themselves. Those of the one-way body, which may be the
 * triangles of one floor, all count as one. */
static bool was_stopped(const body *a, const body *b, const manifold *found, const contact *old) {
    return (a->traits->one_way || old->part == found->part_a) &&
           (b->traits->one_way || old->partner_part == found->part_b);
}

bool zoe__passes_through(const body *a, const body *b, const manifold *found, const contact *old,
                         uint32_t old_count) {
    if ((a->traits->one_way && !zoe__faces_solid_side(a, found->normal)) ||
        (b->traits->one_way && !zoe__faces_solid_side(b, v3_neg(found->normal))))
        return true;
    for (uint32_t i = 0; i < old_count; i++)
        if (was_stopped(a, b, found, &old[i]))
            return false;
    return !begins_outside(a, b, found);
}
