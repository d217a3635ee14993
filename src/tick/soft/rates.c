/* How finely a group's tick is cut: into substeps for its stiffness, and into rounds for its speed.
 */
#include "base/exact_math.h"
#include "tick/soft/group.h"

static float base_rate(const group *g) {
    return SOFT_RATE * (float)g->tick->laws->settings->substeps;
}

static float most_rate(const group *g, uint32_t effort) {
    return base_rate(g) * (float)min_u(g->tick->laws->settings->max_effort, effort);
}

/* By Laplace's law, for a ball with its volume and area, and edges as stiff as a substep can make.
 */
float zoe__pressure_held(const member *m, float rate) {
    const float vertex_mass = m->old->traits->mass / (float)m->of->desc.vertex_count;
    return 2 * vertex_mass * rate * rate * m->of->area / (3 * m->of->enclosed);
}

static float rate_for(const member *m) {
    const fabric *of = m->of;
    float square = of->stiffness * m->old->traits->inverse_mass / ELEMENT_LOAD;
    if (of->desc.pressure > 0 && is_inextensible(of))
        square = max_f(square, of->desc.pressure / (MOST_STRETCH * zoe__pressure_held(m, 1)));
    return max_f(sqrtf(square), m->soft->head.rate);
}

/* Stretch goes as the square of the substep. Between half the aim and the aim, the rate stays. */
float zoe__next_rate(const group *g, const member *m) {
    const float old = max_f(m->soft->head.rate, base_rate(g));
    const double dt = (double)g->tick->laws->dt;
    float rate = old;
    if (m->stretch > MOST_STRETCH)
        rate =
            min_f(sqrtf(m->stretch / MOST_STRETCH), (float)zoe__exp((double)RATE_RISE * dt)) / g->h;
    else if (m->stretch < MOST_STRETCH / 2)
        rate = old * (float)zoe__exp(-(double)RATE_FALL * dt);
    return rate > base_rate(g) ? min_f(rate, most_rate(g, MOST_STRETCH_EFFORT)) : 0;
}

/* The most that a point of a body moves in a tick, over what its centre does. */
static float own_travel(const group *g, uint32_t index) {
    const body *b = &g->tick->old->awake[index];
    return rim_swing(g->tick->laws, b) +
           (b->traits->soft ? soft_of(b->traits->shape)->speed * g->tick->laws->dt : 0);
}

static float travel_between(const group *g, uint32_t soft, uint32_t other) {
    const swept_bounds *a = &g->tick->bounds->items[soft];
    quad way = a->travel + a->fall;
    if (other == NO_INDEX)
        return quad_length(way) + own_travel(g, soft);
    const body *now = &g->tick->step->moved.bodies[other];
    way -= quad_between(&now->position, &g->tick->old->awake[other].position);
    return quad_length(way) + own_travel(g, soft) + own_travel(g, other);
}

void zoe__choose_substeps(group *g) {
    const float dt = g->tick->laws->dt;
    float rate = base_rate(g);
    float spacing = FLT_MAX;
    bool meets_resting = false;
    for (const proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++)
        meets_resting |= p->index == NO_INDEX;
    for (const member *m = g->members; m < g->members + g->member_count; m++) {
        rate = max_f(rate, min_f(rate_for(m), most_rate(g, MOST_SOFT_EFFORT)));
        spacing = min_f(spacing, m->of->spacing);
        if (meets_resting)
            g->travel = max_f(g->travel, travel_between(g, m->index, NO_INDEX));
        else if (m->of->desc.self_collision)
            g->travel = max_f(g->travel, m->soft->speed * dt);
    }
    for (const soft_link *link = g->links; link < g->links + g->link_count; link++)
        g->travel = max_f(g->travel, travel_between(g, link->soft, link->other));
    /* Rounding must not add a substep to a whole number of them. */
    g->substeps = (uint32_t)clamp_f(ceilf(rate * dt - 0.01F), 2, 0x1p20F);
    g->rounds = (uint32_t)clamp_f(ceilf(g->travel / (ROUND_TRAVEL * spacing)), 1,
                                  (float)min_u(g->substeps, MOST_SOFT_ROUNDS));
    g->h = dt / (float)g->substeps;
}
