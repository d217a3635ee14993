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

static float elastic_rate(const member *m) {
    return sqrtf(m->of->stiffness * m->old->traits->inverse_mass / ELEMENT_LOAD);
}

/* Edges that were softer than the hinges would let a plate collapse in its own plane. */
static float least_firm_rate(const group *g, const member *m) {
    const float pressure = m->of->desc.pressure;
    const float square = pressure > 0 ? pressure / (MOST_STRETCH * zoe__pressure_held(m, 1)) : 0;
    return max_f(max_f(base_rate(g), elastic_rate(m)) / sqrtf(LEAST_EXCESS), sqrtf(square));
}

float zoe__firm_rate(const group *g, const member *m) {
    return min_f(max_f(least_firm_rate(g, m), m->soft->head.firm_rate),
                 most_rate(g, MOST_SOFT_EFFORT) / sqrtf(LEAST_EXCESS));
}

/* Of the bodies about the group that nothing else bears. */
static float falling_weight(const group *g) {
    const soft_tick *tick = g->tick;
    float weight = 0;
    for (const uint32_t *i = g->bodies; g->carries_all && i < g->bodies + g->body_count; i++) {
        const body *b = &tick->old->awake[*i];
        const float gained =
            v3_length(v3_sub(tick->step->moved.bodies[*i].velocity, b->velocity)) / tick->laws->dt;
        if (!b->traits->soft)
            weight += b->traits->mass * min_f(gained, quad_length(tick->forces->accelerations[*i]));
    }
    return weight;
}

static bool is_held_fast(const group *g, const member *m) {
    for (uint32_t k = 0; k < m->soft->head.hold_count; k++)
        if (holds_fast(g, &m->soft->holds[k]))
            return true;
    return false;
}

static float rate_for(const group *g, const member *m, float weight) {
    const fabric *of = m->of;
    const float inverse_mass = m->old->traits->inverse_mass;
    if (!is_inextensible(of))
        return elastic_rate(m);
    const float firm = zoe__firm_rate(g, m);
    float square = firm * firm * min_f(STRETCHED_EXCESS * m->stretch, MOST_EXCESS);
    if (weight > 0 && is_held_fast(g, m))
        square = max_f(square, weight * inverse_mass * (float)of->desc.vertex_count /
                                   (BEARING_EDGES * MOST_STRETCH * of->spacing));
    return max_f(firm * sqrtf(LEAST_EXCESS),
                 min_f(sqrtf(square), most_rate(g, MOST_STRETCH_EFFORT)));
}

/* Between half the aim and the aim, the rate stays. */
float zoe__next_firm_rate(const group *g, const member *m) {
    const double dt = (double)g->tick->laws->dt;
    float rate = zoe__firm_rate(g, m);
    if (m->stretch > 1)
        rate *= (float)zoe__exp((double)(RATE_RISE * min_f(m->stretch - 1, 1)) * dt);
    else if (m->stretch < 0.5F)
        rate *= (float)zoe__exp(-(double)RATE_FALL * dt);
    rate = min_f(rate, most_rate(g, MOST_STRETCH_EFFORT) / sqrtf(LEAST_EXCESS));
    return is_inextensible(m->of) && rate > least_firm_rate(g, m) ? rate : 0;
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
    const float weight = falling_weight(g);
    float rate = base_rate(g);
    float latest = 0;
    float spacing = FLT_MAX;
    bool meets_resting = false;
    for (const proxy *p = g->proxies; p < g->proxies + g->proxy_count; p++)
        meets_resting |= p->index == NO_INDEX;
    for (const member *m = g->members; m < g->members + g->member_count; m++) {
        rate = max_f(rate, min_f(rate_for(g, m, weight), most_rate(g, MOST_SOFT_EFFORT)));
        latest = max_f(latest, m->soft->head.rate);
        spacing = min_f(spacing, m->of->spacing);
        if (meets_resting)
            g->travel = max_f(g->travel, travel_between(g, m->index, NO_INDEX));
        else if (m->of->desc.self_collision)
            g->travel = max_f(g->travel, m->soft->speed * dt);
    }
    for (const soft_link *link = g->links; link < g->links + g->link_count; link++)
        g->travel = max_f(g->travel, travel_between(g, link->soft, link->other));
    if (rate > LEAST_RATE_SHARE * latest && rate < MOST_RATE_SHARE * latest)
        rate = latest;
    /* Rounding must not add a substep to a whole number of them. */
    g->substeps = (uint32_t)clamp_f(ceilf(rate * dt - 0.01F), 2, 0x1p20F);
    g->rounds = (uint32_t)clamp_f(ceilf(g->travel / (ROUND_TRAVEL * spacing)), 1,
                                  (float)min_u(g->substeps, MOST_SOFT_ROUNDS));
    g->h = dt / (float)g->substeps;
}
