/* The gas in a closed skin.
 *
 * All its triangles are measured at one moment, so their forces sum to nothing. The skin pulls back
 * one element after another, each from where the last left it, and that leaves a small moment.
 * Under a steady pressure it would roll a ball away, so it is measured, and undone in the next
 * substep. */
#include "tick/soft/rows.h"

/* Over the vertices, weighted by their masses. */
typedef struct skin_sums {
    quad moment; /* Of the substep so far, with the push of the gas. */
    quad place;  /* [3] is of its square. */
} skin_sums;

enum {
    SUM_ROWS = 7
};

ALWAYS_INLINE void add_to_row(float *row, uint32_t lane, wide value) {
    set_row(row, lane, w_load(row + lane) + value);
}

ALWAYS_INLINE wide3 everywhere(quad v) {
    return (wide3){w_all(v[0]), w_all(v[1]), w_all(v[2])};
}

/* Sets where each vertex will be after one more step, and that step; both beside the first's. Each
 * lane of a block has its own sums, so that no width changes them. */
static skin_sums look_ahead(const member *given, quad *places, quad *steps) {
    const member m = *given; /* A copy, which the vertices cannot alias. */
    const wide3 start = everywhere(m.last[0]);
    const wide3 end = everywhere(m.moved[0]);
    float_row sums[SUM_ROWS] = {0};
    for (uint32_t slot = 0, count = slot_count(m.of); slot < count; slot += LANES) {
        const uint32_t lane = slot % SOFT_BLOCK;
        const wide4 point = gather_run(m.points + slot);
        const wide3 moved = gather_run(m.moved + slot).xyz;
        const wide3 last = gather_run(m.last + slot).xyz;
        const wide3 step = w3_sub(moved, last);
        const wide3 change =
            w3_sub(step, rows_at((const float_row *)m.motion[slot / SOFT_BLOCK].step, 0, lane));
        const wide3 moment = w3_cross(w3_add(point.xyz, w3_sub(last, start)),
                                      w3_step(gather_run(m.swells + slot).xyz, change, point.w));
        const wide3 place = w3_add(point.xyz, w3_add(w3_sub(moved, end), step));
        w_scatter(places + slot, sizeof(quad), place, w_all(0));
        w_scatter(steps + slot, sizeof(quad), w3_sub(step, w3_sub(end, start)),
                  SKIN_VISCOSITY * point.w);
        const wide3 weighed = w3_scale(place, point.w);
        const wide terms[SUM_ROWS] = {
            moment.x, moment.y, moment.z, weighed.x, weighed.y, weighed.z, w3_dot(weighed, place)};
        UNROLL for (uint32_t k = 0; k < SUM_ROWS; k++) add_to_row(sums[k], lane, terms[k]);
    }
    float totals[SUM_ROWS];
    UNROLL for (uint32_t k = 0; k < SUM_ROWS; k++) {
        quad parts[4];
        memcpy(parts, sums[k], sizeof parts);
        const quad all = (parts[0] + parts[1]) + (parts[2] + parts[3]);
        totals[k] = quad_sum(all) + all[3];
    }
    return (skin_sums){{totals[0], totals[1], totals[2], 0},
                       {totals[3], totals[4], totals[5], totals[6]}};
}

/* Starts the swells with the pushes that turn it. */
static void turn_skin(const member *m, const quad *places, quad center, quad turn) {
    const quad *points = m->points;
    quad *swells = m->swells;
    for (uint32_t slot = 0, count = slot_count(m->of); slot < count; slot += LANES) {
        const wide3 arm = w3_sub(gather_run(places + slot).xyz, everywhere(center));
        w_scatter(swells + slot, sizeof(quad),
                  w3_scale(w3_cross(arm, everywhere(turn)), gather_run(points + slot).w), w_all(0));
    }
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

void WIDE(zoe__inflate)(const group *g, member *m, bool solved) {
    const fabric *of = m->of;
    quad *places = g->places + m->first;
    quad *steps = g->ways + m->first;
    if (!solved)
        memset(m->swells, 0, slot_count(of) * sizeof(quad));
    const skin_sums sums = look_ahead(m, places, steps);
    if (solved)
        m->twist = m->led ? quad_all(0) : m->twist + sums.moment;
    if (solved && g->substep + 1 == g->substeps)
        return;
    const quad center = quad_vector(sums.place) * m->old->traits->inverse_mass;
    const float spread = sums.place[3] - quad_dot(center, sums.place);
    if (!solved) {
        m->spread = spread;
        m->volume = push_skin(of, places, steps, 0, m->swells);
    }
    /* As it swells, its inertia outgrows the one that it began the tick with. */
    const float share = spread > m->spread && m->spread > 0 ? m->spread / spread : 1;
    turn_skin(m, places, center, quad_apply(&m->inverse_inertia, m->twist) * share);
    const float rate = is_inextensible(of) ? zoe__firm_rate(g, m) : 1 / g->h;
    const float pressure =
        min_f(bearable_pressure(of) * of->enclosed / max_f(m->volume, 1e-3F * of->enclosed),
              BURSTING_STRETCH * zoe__pressure_held(m, rate));
    m->volume = push_skin(of, places, steps, pressure * g->h * g->h, m->swells);
}
