#include "tick/finish/check.h"
#include "tick/common/effort_constants.h"

/* Doublings, beyond those that the step had. */
typedef struct shortfall {
    uint32_t inner, substeps;
    float lenience; /* How far past a limit the step may be before it lacks any. */
} shortfall;

static void need_inner(shortfall *lack, uint32_t doublings) {
    lack->inner = max_u(lack->inner, doublings);
}

static void need_to_follow(shortfall *lack, float travel, float allowed) {
    if (travel > lack->lenience * allowed)
        need_inner(lack, halvings(travel / allowed, MOST_INNER_LEVEL));
}

/* Contacts were made only along the path that a body was on. One that is knocked off that path by
 * more than its thickness could pass through something; and one that is sped up sinks into what it
 * meets by as far as it goes. */
static void check_path(const body_mover *mover, uint32_t index, quad shift, shortfall *lack) {
    const body *b = &mover->moved->bodies[index];
    const swept_bounds *swept = &mover->bounds.items[index];
    bool struck =
        lack->lenience == 1 && v3_length(b->velocity) * mover->laws.dt > travel_length(swept);
    float allowed = (struck ? STRAY_SHARE : 1) * b->traits->thickness;
    float room = lack->lenience * allowed + b->traits->margin;
    if (quad_dot(shift, shift) <= room * room)
        return;
    quad path = quad_vector(swept->travel + swept->fall);
    float along = clamp_f(quad_dot(shift, path) / max_f(quad_dot(path, path), FLT_MIN), 0, 1);
    if (quad_length(shift - path * along) > room)
        need_to_follow(lack, max_f(quad_length(shift), v3_length(b->velocity) * mover->laws.dt),
                       allowed);
}

/* A rebound that waits for the end of the step loses its flight. One that does not still puts a
 * corner in the path. A blow that is passed on needs an inner tick for each pair. */
static void check_rebound(const body_mover *mover, uint32_t index, bool late, const contact *c,
                          const contact_link *link, shortfall *lack) {
    if (link->role == ROLE_BLOW)
        need_to_follow(lack, link->closing, (late ? LATE_SHARE : 1) * link->thickness);
    if (!is_relay(&mover->contacts, index, link))
        return;
    const float *eases = mover->forces.inverse_masses;
    float speed = c->total_impulse * (eases[index] + eases[link->partner]);
    if (speed <= lack->lenience * CALM_SPEED)
        return;
    need_to_follow(lack, speed * mover->laws.dt, LATE_SHARE * link->thickness);
    need_inner(lack, RELAY_LEVEL - min_u(mover->laws.inner_level, RELAY_LEVEL));
}

/* How far a blow sinks in goes with the length of a substep. */
static void check_depth(const contact *c, const contact_link *link, shortfall *lack) {
    float allowed = min_f(MOST_SINKING, SINKING_SHARE * link->thickness);
    float depth = (float)c->overlap * OVERLAP_UNIT;
    if (depth <= allowed)
        return;
    float excess = (depth + min_f(contact_least_gap(c), 0)) / allowed;
    if (excess > lack->lenience)
        lack->substeps = max_u(lack->substeps, halvings(excess, EFFORT_LEVELS));
}

void zoe__check_step(const body_mover *mover, uint32_t index, uint32_t solved, quad shift) {
    const uint8_t *kinds = mover->forces.notes;
    if (kinds[index] & BODY_PARTICLE)
        return;
    bool in_heap = has_heap_limits(mover, index);
    shortfall lack = {.substeps = solved & SOLVED_UNSETTLED && !in_heap ? 2 : 0,
                      .lenience = in_heap ? HEAP_LENIENCE : 1};
    if (solved & SOLVED_THROWN)
        need_inner(&lack, THROWN_LEVEL);
    check_path(mover, index, shift, &lack);
    bool pushed = false;
    const index_range own = mover->contacts.owned[index].contacts;
    for (uint32_t k = own.first; k < own.end; k++) {
        const contact *c = &mover->contacts.contacts[k];
        const contact_link *link = &mover->contacts.links[k];
        if (link->partner != NO_INDEX && kinds[link->partner] & BODY_PARTICLE)
            continue;
        if (!in_heap || link->whirl > HEAP_WHIRL)
            need_inner(&lack, link->whirl);
        if (!(c->total_impulse > 0))
            continue;
        pushed = true;
        check_depth(c, link, &lack);
        if (link->role != ROLE_NONE)
            check_rebound(mover, index, solved & SOLVED_LATE, c, link, &lack);
    }
    /* Among tiny things, a contact is out of date long before a tick is over. */
    if (pushed && is_tiny(mover, index))
        need_to_follow(&lack, travel_length(&mover->bounds.items[index]),
                       mover->old.awake[index].traits->thickness);
    if (lack.inner + lack.substeps == 0)
        return;
    const body *b = &mover->moved->bodies[index];
    uint32_t inner = min_u(b->inner_level + lack.inner, MOST_INNER_LEVEL);
    uint32_t total = lack.substeps > 0 ? b->spent_level + lack.substeps : 0;
    mover->moved->wanted[index] = (effort){(uint8_t)inner, (uint8_t)max_u(inner, total)};
    add_notes(mover->moved->notes, index, MOVED_WANTING);
    mover->moved->any_wanting = true;
}
