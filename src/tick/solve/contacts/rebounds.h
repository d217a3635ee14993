/* Rebounds: the speed that each aims at, and the flight that follows within the step. */
#ifndef ZOE_TICK_SOLVE_CONTACTS_REBOUNDS_H
#define ZOE_TICK_SOLVE_CONTACTS_REBOUNDS_H

#include "tick/solve/contacts/impulses.h"

ALWAYS_INLINE quad lane_normal(contact_rows r, uint32_t k) {
    return (quad){r.head->normal.x[k], r.head->normal.y[k], r.head->normal.z[k], 0};
}

/* The acceleration that a rebound has to climb against. A cushion beside a ball gives it none. */
ALWAYS_INLINE wide pull_across(const solver_context *s, const lane *lanes, contact_rows r) {
    float shares[LANES] = {0};
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        const uint32_t ends[] = {lanes[k].a, lanes[k].b};
        for (uint32_t side = 0; side < 2 && r.late->pull[k] > 0 && ends[side] > 0; side++) {
            quad pull = s->forces->accelerations[awake_index(s->plan, ends[side] - 1)];
            float whole = quad_length(pull);
            if (whole > 0)
                shares[k] = max_f(shares[k], fabsf(quad_dot(pull, lane_normal(r, k))) / whole);
        }
    }
    return w_max(r.late->pull * w_max(w_load(shares), w_all(LEAST_PULL_SHARE)),
                 w_abs(closing_pull(r.late)));
}

/* Every point's speed is reversed from what it was at one moment, the start of the tick, which
 * conserves energy also where impacts meet (Moreau's law). Gravity's work since then is added. */
ALWAYS_INLINE void aim_rebounds(const solver_context *s, const lane *lanes, contact_rows r,
                                const wide *speeds) {
    wide closing = closing_pull(r.late);
    float tick = s->laws->dt * (float)(1U << s->laws->inner_level);
    wide least = w_max(pull_across(s, lanes, r) * (LEAST_BOUNCE_TICKS * tick),
                       w_all(s->laws->settings->bounce_speed));
    EACH_POINT(i, 0, r.count) {
        struct late_point *late = &r.late->points[i];
        wide opened = (r.points[i].gap + speeds[i]) * s->h - late->gap;
        wide rebound =
            w_select(late->speed < 0.0F, impact_speed(late->speed, closing, -opened), -late->speed);
        /* The climb back from the surface is against all of gravity, whatever the restitution. */
        wide e = r.settling->restitution;
        wide climbed = w_where(late->speed < 0.0F, w_max(late->gap + opened, w_all(0)));
        wide target =
            w_select(climbed * closing > 0.0F,
                     impact_speed(e * rebound, closing, climbed * (e * e - 1.0F)), e * rebound);
        r.settling->points[i].target = w_where((w_abs(rebound) > least) & (e > 0.0F), target);
    }
}

ALWAYS_INLINE bool is_lone_ball(const solver_context *s, uint32_t ranked) {
    return ranked == 0 || (rank_degree(s->plan, ranked - 1) == 1 &&
                           !(s->forces->notes[awake_index(s->plan, ranked - 1)] & BODY_PARTICLE));
}

/* Settling leaves a pair where it met. If nothing else holds either ball, they fly apart for what
 * is left of the step, or as far as the top of the bounce. That keeps their energy. */
ALWAYS_INLINE void fly_apart(const solver_context *s, const lane *of, quad normal, float speed,
                             float pull, float left) {
    if (pull * left > speed)
        left = speed / pull;
    const uint32_t ends[] = {local_index(s, of->a), local_index(s, of->b)};
    quad gives[2] = {quad_all(0), quad_all(0)};
    for (uint32_t side = 0; side < 2 && ends[side] > 0; side++)
        gives[side] = normal * quad_vector(s->dynamics[ends[side]].gain.linear);
    float ease = quad_dot(gives[0] + gives[1], normal);
    for (uint32_t side = 0; side < 2 && ends[side] > 0 && ease > 0; side++) {
        quad way = gives[side] * ((side ? left : -left) / ease);
        s->dynamics[ends[side]].moved.linear += way * (speed - 0.5F * pull * left);
        s->bodies[ends[side]].linear -= way * pull;
    }
}

/* Any other rebound is only noted. Inner ticks can bring it nearer its time. */
ALWAYS_INLINE void finish_rebounds(const batches *run, const lane *lanes, contact_rows r) {
    const solver_context *s = run->context;
    wide_mask rebounds = {0};
    EACH_POINT(i, 0, r.count)
        rebounds |= (r.settling->points[i].target > 0.0F) & (r.points[i].total > 0.0F);
    uint32_t bits = w_bits(rebounds & (r.settling->gain > 0.0F));
    if (bits == 0)
        return;
    const struct late_point *late = r.late->points;
    wide pull = closing_pull(r.late);
    wide gap = w_max(late->gap, w_all(0));
    wide left =
        s->laws->dt - 2.0F * gap * w_inverse(impact_speed(late->speed, pull, gap) - late->speed);
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        if (!(bits >> k & 1))
            continue;
        if (!r.is_ball || !is_lone_ball(s, lanes[k].a) || !is_lone_ball(s, lanes[k].b))
            add_notes(s->solved->notes, owner_index(s, &lanes[k]), SOLVED_LATE);
        else if (left[k] > 0 && late->speed[k] < 0)
            fly_apart(s, &lanes[k], lane_normal(r, k), r.settling->points->target[k], pull[k],
                      left[k]);
    }
}

#endif
