/* Solving the contacts that are not a vertex's plane, one after another, and summing all up. */
#include "tick/soft/group.h"

/* Weights that lie almost wholly on led vertices would lever the others far away. */
#define LEAST_GIVE 0.1F

/* Only what has no inside can be tangled. */
static float strain_limit(const group *g, const touch *t) {
    if (t->proxy != NO_INDEX)
        return FLT_MAX;
    if (t->members[0] == t->members[1])
        return TANGLE_ACCELERATION * g->h * g->h;
    return g->members[t->members[0]].has_inside && g->members[t->members[1]].has_inside
               ? FLT_MAX
               : SAG_SPEED * g->h;
}

bool zoe__prime_touch(const group *g, touch *made, float gap) {
    const quad normal = made->normal;
    quad moved = touch_sum(made, g->moved);
    quad way = touch_sum(made, g->ways);
    float lightest = made->give = 0;
    for (uint32_t k = 0; k < 4; k++) {
        const float inverse_mass = g->moved[made->slots[k]][3];
        made->give += made->weights[k] * made->weights[k] * inverse_mass;
        lightest = max_f(lightest, inverse_mass);
    }
    float yield = made->give = max_f(made->give, LEAST_GIVE * lightest);
    if (made->proxy != NO_INDEX) {
        const proxy *p = &g->proxies[made->proxy];
        moved -= proxy_shift_at(p, made->arm);
        way -= proxy_step_at(p, made->arm) * (float)g->round_substeps;
        yield += quad_dot(normal, proxy_yield(p, made->arm, normal));
    }
    if (!(yield > 1e-30F && fabsf(gap) < FLT_MAX))
        return false;
    made->mass = 1 / yield;
    made->grip = moved;
    made->strain = strain_limit(g, made);
    made->debt = max_f(-gap - min_f(SAG_SPEED * g->h, made->strain), 0);
    made->closing = -quad_dot(normal, way);
    made->normal[3] = gap - quad_dot(normal, moved);
    return true;
}

void zoe__add_touch(const group *g, touch *made, float gap, arena *scratch, list *to) {
    if (zoe__prime_touch(g, made, gap))
        list_add(scratch, to, made, sizeof *made);
}

/* A facet that rocks on an edge or a curve meets it as it lay when the round began, and that lag
 * would rock it harder. So its corners resist moving apart along the normal, as by friction. */
ALWAYS_INLINE void resist_rocking(const group *g, const touch *t, quad normal, float pushed) {
    quad steps = quad_all(0);
    float lightest = 0;
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        steps[k] = quad_dot(normal, g->moved[t->slots[k]] - g->last[t->slots[k]]);
        lightest = max_f(lightest, g->moved[t->slots[k]][3]);
    }
    steps = quad_vector(steps - quad_sum(steps) / 3);
    const float most = ROCKING_FRICTION * pushed;
    const float mass = most / max_f(max_f(quad_largest(quad_abs(steps)), most * lightest), 1e-30F);
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        quad *at = &g->moved[t->slots[k]];
        *at -= normal * (steps[k] * mass * (*at)[3]);
    }
}

ALWAYS_INLINE void solve_touch(group *g, touch *t, proxy *p) {
    const float grip_left = p && t->pinching_mass > 0 ? zoe__bear_pinch(g, t) : -1;
    quad moved = touch_sum(t, g->moved);
    if (p)
        moved -= proxy_shift_at(p, t->arm);
    const float gap = t->normal[3] + t->debt + quad_dot(t->normal, moved);
    t->depth = -gap;
    if (!(gap < 0 || grip_left >= 0)) {
        t->grip = moved;
        return;
    }
    const quad normal = quad_vector(t->normal);
    const float pushed = max_f(-gap, 0) * t->mass;
    quad slip = quad_vector(moved - t->grip);
    slip -= normal * quad_dot(slip, normal);
    const float square = quad_dot(slip, slip);
    quad push = normal * pushed;
    if (square > 1e-30F) {
        const float yield = p && p->pushed
                                ? t->give + quad_dot(slip, proxy_yield(p, t->arm, slip)) / square
                                : t->give;
        const float mass = 1 / max_f(yield, 1e-30F);
        const float held =
            min_f(mass, (t->friction * pushed + max_f(grip_left, 0)) / sqrtf(square));
        push -= slip * held;
        t->grip += slip * (1 - held / mass);
    }
    t->pushed += pushed;
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        quad *at = &g->moved[t->slots[k]];
        *at += push * (t->weights[k] * (*at)[3]);
    }
    if (p && t->slots[0] != t->slots[1])
        resist_rocking(g, t, normal, pushed);
    if (p && p->pushed) {
        swerve_proxy(p, -push, quad_cross(push, t->arm));
        g->stirred = true;
    }
}

void zoe__solve_touches(group *g, bool again) {
    for (const list *run = g->touches; run < g->touches + g->touch_lists; run++) {
        touch *all = run->items;
        for (uint32_t k = 0; k < run->count; k++) {
            touch *t = &all[k];
            if (!again) {
                t->grip += t->belt;
                t->debt -=
                    t->depth < t->strain ? min_f(t->debt * OVERLAP_DECAY, OVERLAP_SPEED) * g->h : 0;
            }
            if (t->proxy == NO_INDEX && !again)
                solve_touch(g, t, NULL);
            else if (t->proxy != NO_INDEX && (!again || g->proxies[t->proxy].pushed))
                solve_touch(g, t, &g->proxies[t->proxy]);
        }
    }
}

/* `found` is not yet weighted. Its normal leads from the partner. */
static void note_meeting(group *g, meeting found) {
    found.point *= found.push;
    found.normal *= -found.push;
    found.closing /= g->h * (float)g->round_substeps;
    meeting *last =
        g->meetings.count > 0 ? (meeting *)g->meetings.items + g->meetings.count - 1 : NULL;
    if (last && last->member == found.member && last->partner == found.partner)
        add_meeting(last, &found);
    else
        list_add(g->arenas[0], &g->meetings, &found, sizeof found);
}

static quad place_now(const member *m, uint32_t slot) {
    return quad_vector(m->origin + (m->points[slot] + m->moved[slot]));
}

/* Of two soft bodies, the one with the lower id owns their contact. */
static void note_touch(group *g, const touch *t) {
    member *m = &g->members[t->members[0]];
    meeting found = {t->members[0],          ZOE_NO_ID, place_now(m, t->slots[0] - m->first),
                     quad_vector(t->normal), t->pushed, t->closing};
    if (t->proxy != NO_INDEX) {
        found.partner = g->proxies[t->proxy].id;
        found.point = g->proxies[t->proxy].center + g->proxies[t->proxy].shift + t->arm;
        g->restless |= !quad_is_zero(t->belt);
    } else if (t->members[0] == t->members[1]) {
        return;
    } else {
        g->members[t->members[1]].supported = true;
        found.member = min_u(t->members[0], t->members[1]);
        found.partner = g->members[max_u(t->members[0], t->members[1])].old->id;
        found.normal = found.member == t->members[0] ? found.normal : -found.normal;
    }
    m->supported = true;
    note_meeting(g, found);
}

static void note_planes(group *g, member *m, uint32_t block) {
    const plane_block *p = &m->planes[block];
    for (uint32_t lane = 0; lane < SOFT_BLOCK; lane++) {
        const uint32_t slot = block * SOFT_BLOCK + lane;
        if (!(p->pushed[lane] > 0))
            continue;
        const quad normal = COLUMN_OF(p->normal, slot);
        m->supported = true;
        g->restless |= p->slide[0][lane] != 0 || p->slide[1][lane] != 0 || p->slide[2][lane] != 0;
        note_meeting(g, (meeting){(uint32_t)(m - g->members), g->proxies[p->proxy[lane]].id,
                                  place_now(m, slot) - normal * m->radius, normal,
                                  p->pushed[lane] / m->moved[slot][3], p->closing[lane]});
    }
}

void zoe__sum_touches(group *g) {
    for (const list *run = g->touches; run < g->touches + g->touch_lists; run++)
        for (uint32_t k = 0; k < run->count; k++)
            if (((const touch *)run->items)[k].pushed > 0)
                note_touch(g, (const touch *)run->items + k);
    for (member *m = g->members; m < g->members + g->member_count; m++)
        for (uint32_t block = 0; block < slot_count(m->of) / SOFT_BLOCK; block++)
            if (m->has_planes[block])
                note_planes(g, m, block);
}
