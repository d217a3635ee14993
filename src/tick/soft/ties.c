/* Held vertices. One whose hold cannot be pushed has no inverse mass, and is led to its anchor. One
 * on a pushed body is an ordinary vertex, which shares each correction with that body. */
#include "base/rotation.h"
#include "tick/soft/group.h"

/* Tethers take no notice of an anchor that has moved by less than this share of an edge. */
#define STILL_ANCHOR 1e-4F

static bool is_led(const group *g, const tie *t) {
    return t->proxy == NO_INDEX || !g->proxies[t->proxy].pushed;
}

static void add_tie(group *g, member *m, uint32_t number) {
    const zoe_hold *hold = &m->soft->holds[number];
    tie made = {.of = m,
                .hold = number,
                .slot = m->of->slot_of[hold->vertex],
                .proxy = zoe__proxy_of(g, hold->body)};
    m->anchors[number] = quad_all(0);
    dvec3 anchor = hold->anchor;
    if (made.proxy != NO_INDEX) {
        const body *holder = g->proxies[made.proxy].body;
        anchor = d3_add(holder->position, d3_rotate(holder->rotation, anchor));
        made.arm = quad_of(dv3_sub(anchor, body_center(holder)), 0);
    } else if (hold->body != ZOE_NO_ID) {
        return;
    }
    made.away = quad_between(&anchor, &m->old->position) - m->points[made.slot];
    g->holders[m->first + made.slot] = made.proxy;
    m->supported = true;
    if (is_led(g, &made)) {
        m->moved[made.slot] = quad_all(0);
        m->anchors[number] = quad_with(m->points[made.slot], 1);
        m->led = true;
        m->tethered = m->soft->tethers != NULL;
    }
    list_add(g->arenas[0], &g->ties, &made, sizeof made);
}

void zoe__list_ties(group *g) {
    for (member *m = g->members; m < g->members + g->member_count; m++)
        for (uint32_t k = 0; k < m->soft->head.hold_count; k++)
            add_tie(g, m, k);
}

/* How far the vertex is to have moved once so many substeps are over, if its arm has swung so. */
static quad target_of(const group *g, const tie *t, uint32_t substeps, quad shift, quad swung) {
    return quad_at_most(t->away, HOLD_SPEED * g->h * (float)substeps) + shift + swung;
}

static quad swing_of_arm(quad turn, quad arm) {
    return quad_is_zero(turn) ? quad_all(0) : quad_moved_by(quad_from_turn(turn), arm);
}

void zoe__aim_ties(group *g) {
    static const proxy still;
    const tie *ties = g->ties.items;
    for (uint32_t k = 0; k < g->ties.count; k++) {
        const tie *t = &ties[k];
        if (!is_led(g, t))
            continue;
        const proxy *p = t->proxy == NO_INDEX ? &still : &g->proxies[t->proxy];
        /* A way that is to be made up is spread over the tick, so that a dragged pin moves evenly.
         */
        const quad target = quad_at_most(t->away, HOLD_SPEED * g->tick->laws->dt) *
                                ((float)(g->substep + 1) / (float)g->substeps) +
                            p->shift + p->first_step +
                            swing_of_arm(p->turn + p->steady_turn, t->arm);
        set_column(t->of->motion[t->slot / SOFT_BLOCK].step, t->slot,
                   target - t->of->moved[t->slot]);
        t->of->anchors[t->hold] = target;
        t->of->towed |= quad_largest(quad_abs(target)) > STILL_ANCHOR * t->of->of->spacing;
    }
}

static void solve_tie(const group *g, const tie *t) {
    proxy *p = &g->proxies[t->proxy];
    quad *moved = &t->of->moved[t->slot];
    const quad swung = swing_of_arm(p->turn, t->arm);
    const quad arm = t->arm + swung;
    const quad error = target_of(g, t, g->substep + 1, p->shift, swung) - *moved;
    quad yields[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        quad unit = quad_all(0);
        unit[axis] = 1;
        yields[axis] = unit + proxy_yield(p, arm, unit) / (*moved)[3];
    }
    const quad minors = {quad_dot(error, quad_cross(yields[1], yields[2])),
                         quad_dot(error, quad_cross(yields[2], yields[0])),
                         quad_dot(error, quad_cross(yields[0], yields[1])), 0};
    const quad change = minors / max_f(quad_dot(yields[0], quad_cross(yields[1], yields[2])), 1);
    const quad push = change / -(*moved)[3];
    *moved += change;
    swerve_proxy(p, push, quad_cross(arm, push));
}

void zoe__solve_ties(group *g) {
    const tie *ties = g->ties.items;
    for (uint32_t k = 0; k < g->ties.count; k++) {
        if (is_led(g, &ties[k]))
            continue;
        solve_tie(g, &ties[k]);
        g->stirred = true;
    }
}
