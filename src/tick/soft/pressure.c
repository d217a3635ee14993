/* The gas in a closed skin.
 *
 * All its triangles are measured at one moment, so their forces sum to nothing. The skin pulls back
 * one element after another, each from where the last left it, and that leaves a small moment.
 * Under a steady pressure it would roll a ball away, so it is measured, and undone in the next
 * substep. */
#include "tick/soft/group.h"

/* Of the substep so far, with the push of the gas. */
static quad inner_moment(const member *m) {
    quad moment = quad_all(0);
    for (uint32_t slot = 0; slot < m->of->desc.vertex_count; slot++) {
        const quad change = m->moved[slot] - (m->last[slot] + step_at(m, slot));
        moment += quad_cross(m->points[slot] + (m->last[slot] - m->last[0]),
                             change * m->points[slot][3] + m->swells[slot]);
    }
    return quad_vector(moment);
}

/* Adds the pushes of a pressure, which is given times the square of the substep, and those of the
 * skin's viscosity. `steps` has each vertex's part in that as [3]. Returns the volume. */
static float push_skin(const fabric *of, const quad *places, const quad *steps, float pressure,
                       quad *pushes) {
    quad volume = quad_all(0);
    for (const facet *f = of->facets, *end = f + of->facet_count; f < end; f++) {
        const uint32_t a = f->slots[0];
        const uint32_t b = f->slots[1];
        const uint32_t c = f->slots[2];
        const quad area = quad_cross(places[b] - places[a], places[c] - places[a]);
        const quad least = quad_min(steps[a], quad_min(steps[b], steps[c]));
        const quad viscosity = QUAD_SHUFFLE(least, 3, 3, 3, 3);
        const quad slips[] = {steps[a] * viscosity, steps[b] * viscosity, steps[c] * viscosity};
        const quad all = area * (pressure / 6) + (slips[0] + slips[1] + slips[2]) * (1.0F / 3);
        volume += area * places[a];
        pushes[a] += all - slips[0];
        pushes[b] += all - slips[1];
        pushes[c] += all - slips[2];
    }
    return quad_sum(volume) / 6;
}

/* At its volume at rest. By Laplace's law, for a ball with its volume and area. */
static float bearable_pressure(const fabric *of) {
    const float swelling = 2 * MOST_SWELLING * (MOST_SWELLING - 1) * of->area / (3 * of->enclosed);
    return is_inextensible(of) ? of->desc.pressure
                               : min_f(of->desc.pressure, swelling * of->desc.stretch_stiffness);
}

void zoe__inflate(const group *g, member *m, bool solved) {
    const fabric *of = m->of;
    if (solved)
        m->twist = m->led ? quad_all(0) : m->twist + inner_moment(m);
    if (solved && g->substep + 1 == g->substeps)
        return;
    quad *places = g->places + m->first;
    quad *steps = g->ways + m->first;
    const quad mean_step = m->moved[0] - m->last[0];
    quad center = quad_all(0);
    quad squares = quad_all(0);
    for (uint32_t slot = 0; slot < of->desc.vertex_count; slot++) {
        const quad step = m->moved[slot] - m->last[slot];
        places[slot] = quad_vector(m->points[slot] + (m->moved[slot] - m->moved[0] + step));
        steps[slot] = quad_with(step - mean_step, SKIN_VISCOSITY * m->points[slot][3]);
        center += places[slot] * m->points[slot][3];
        squares += places[slot] * places[slot] * m->points[slot][3];
    }
    center *= m->old->traits->inverse_mass;
    /* As it swells, its inertia outgrows the one that it began the tick with. */
    const float spread = quad_sum(squares) - quad_dot(center, center) * m->old->traits->mass;
    m->spread = solved ? m->spread : spread;
    const quad turn = quad_apply(&m->inverse_inertia, m->twist) *
                      (spread > m->spread && m->spread > 0 ? m->spread / spread : 1);
    if (!solved)
        m->volume =
            push_skin(of, places, steps, 0, memset(m->swells, 0, slot_count(of) * sizeof(quad)));
    for (uint32_t slot = 0; slot < of->desc.vertex_count; slot++)
        m->swells[slot] = quad_cross(places[slot] - center, turn) * m->points[slot][3];
    const float rate = is_inextensible(of) ? zoe__firm_rate(g, m) : 1 / g->h;
    const float pressure =
        min_f(bearable_pressure(of) * of->enclosed / max_f(m->volume, 1e-3F * of->enclosed),
              BURSTING_STRETCH * zoe__pressure_held(m, rate));
    m->volume = push_skin(of, places, steps, pressure * g->h * g->h, m->swells);
}
