/* The passes over a soft body's vertices and elements, with one of them in each lane. */
#include "tick/soft/rows.h"

/* ---- Elements. Each turns the edges from its first corner into pushes on the others. */

typedef struct element_lanes {
    wide3 at[4], edges[3];
    wide w[4]; /* Inverse masses. */
    const float_row *values, *spans;
    uint32_t lane;
} element_lanes;

/* Stiffnesses times the square of the substep. */
typedef struct material {
    float stretch, bend, shear, bulk;
} material;

ALWAYS_INLINE wide value_at(const element_lanes *e, size_t number) {
    return row_at(e->values, number, e->lane);
}

/* A force is applied as it is while that cannot overshoot. `give` is how far it would go towards
 * its own rest in one substep. */
ALWAYS_INLINE wide tamed_share(wide give) {
    return 1.0F / w_max(give, w_all(1));
}

/* The same for the elements of a cloth, which also makes up for seeing its neighbours' pulls. */
ALWAYS_INLINE wide eased_share(wide give, float most) {
    return 1.0F / w_max(give * (1 / most), 1.0F + CLOTH_EASING * give);
}

/* Near its length, (a^2 - b^2) / (a^2 + b^2) is (a - b) / a, and needs no root. */
ALWAYS_INLINE void push_edge(const element_lanes *e, wide3 *pushes) {
    const wide square = w3_dot(e->edges[0], e->edges[0]);
    const wide rest = row_at(e->spans, 3, e->lane);
    const wide shortfall = rest - square;
    pushes[0] =
        w3_scale(e->edges[0], w_min(shortfall, shortfall * EDGE_COMPRESSION) /
                                  ((square + rest) * w_max(e->w[0] + e->w[1], w_all(1e-22F))));
}

/* Its energy is the square of its distance from the nearest rotation, which is exact in a plane. */
ALWAYS_INLINE void push_membrane(const element_lanes *e, const material *of, wide3 *pushes) {
    const wide a = value_at(e, 0);
    const wide b = value_at(e, 1);
    const wide c = value_at(e, 2);
    const wide3 u = w3_scale(e->edges[0], a);
    const wide3 v = w3_step(w3_scale(e->edges[0], b), e->edges[1], c);
    const wide3 across = w3_cross(u, v);
    const wide area = w_sqrt(w3_dot(across, across));
    const wide3 normal = w3_scale(across, w_inverse(area));
    const wide to_unit = -w_inverse(w_sqrt(w3_dot(u, u) + w3_dot(v, v) + 2 * area));
    const wide3 strain_u = w3_step(u, w3_add(u, w3_cross(v, normal)), to_unit);
    const wide3 strain_v = w3_step(v, w3_add(v, w3_cross(normal, u)), to_unit);
    const wide stiffness = value_at(e, 3) * of->stretch;
    const wide weight =
        e->w[0] * (a * a + (b + c) * (b + c)) + e->w[1] * (a * a + b * b) + e->w[2] * (c * c);
    const wide pull = -stiffness * eased_share(stiffness * weight, 1);
    pushes[0] = w3_scale(w3_step(w3_scale(strain_u, a), strain_v, b), pull);
    pushes[1] = w3_scale(strain_v, c * pull);
}

/* Its first two corners are the edge. Its moment goes as the sine of its turn from rest. */
ALWAYS_INLINE void push_hinge(const element_lanes *e, const material *of, wide3 *pushes) {
    const wide3 edge = e->edges[0];
    const wide3 left = w3_cross(edge, e->edges[1]);
    const wide3 right = w3_cross(e->edges[2], edge);
    const wide square = w3_dot(edge, edge);
    const wide per_square = w_inverse(square);
    const wide length = w_sqrt(square);
    const wide per_left = w_inverse(w3_dot(left, left));
    const wide per_right = w_inverse(w3_dot(right, right));
    const wide per_both = w_sqrt(per_left) * w_sqrt(per_right);
    const wide sine = w3_dot(w3_cross(left, right), edge) * per_both * (length * per_square);
    const wide turn = sine * value_at(e, 1) - w3_dot(left, right) * per_both * value_at(e, 2);
    const wide3 at_left = w3_scale(left, length * per_left);
    const wide3 at_right = w3_scale(right, length * per_right);
    const wide3 at_end = w3_step(w3_scale(at_left, -w3_dot(e->edges[1], edge) * per_square),
                                 at_right, -w3_dot(e->edges[2], edge) * per_square);
    const wide3 at_start = w3_add(w3_add(at_left, at_right), at_end);
    const wide weight = e->w[0] * w3_dot(at_start, at_start) + e->w[1] * w3_dot(at_end, at_end) +
                        square * (e->w[2] * per_left + e->w[3] * per_right);
    const wide stiffness = value_at(e, 0) * of->bend;
    const wide moment = turn * stiffness * eased_share(stiffness * weight, MOST_HINGE_GIVE);
    pushes[0] = w3_scale(at_end, moment);
    pushes[1] = w3_scale(at_left, moment);
    pushes[2] = w3_scale(at_right, moment);
}

/* Stable neo-Hookean (Smith, de Goes and Kim, 2018), whose stress is
 * shear (F - cof F) + bulk (det F - 1) cof F. It has a value when flat or inside out. */
ALWAYS_INLINE void push_tetrahedron(const element_lanes *e, const material *of, wide3 *pushes) {
    wide3 rows[3];
    UNROLL for (size_t k = 0; k < 3; k++) rows[k] = rows_at(e->values, 3 * k, e->lane);
    const wide volume = value_at(e, 9);
    const wide per_measure = measure_at(e->values, e->lane);
    wide3 swells[3]; /* The gradients of det F. */
    wide3 all_rows = {0};
    wide3 all_swells = {0};
    wide shear_weight = {0};
    wide bulk_weight = {0};
    UNROLL for (size_t k = 0; k < 3; k++) {
        swells[k] = w3_scale(w3_cross(e->edges[(k + 1) % 3], e->edges[(k + 2) % 3]), per_measure);
        all_rows = w3_add(all_rows, rows[k]);
        all_swells = w3_add(all_swells, swells[k]);
        shear_weight += e->w[k + 1] * w3_dot(rows[k], rows[k]);
        bulk_weight += e->w[k + 1] * w3_dot(swells[k], swells[k]);
    }
    shear_weight += e->w[0] * w3_dot(all_rows, all_rows);
    bulk_weight += e->w[0] * w3_dot(all_swells, all_swells);
    const wide size = w3_dot(swells[0], e->edges[0]);
    const wide shear = volume * of->shear * tamed_share(2 * volume * of->shear * shear_weight);
    const wide crushed = w_where(size < CRUSHED_VOLUME, CRUSHED_STIFFNESS * shear);
    const wide bulk = volume * of->bulk;
    /* Both act on a light corner at once, so the bulk has what the shear leaves. */
    const wide pressure =
        shear + (bulk * (1 - size) + crushed * (CRUSHED_VOLUME - size)) *
                    tamed_share((bulk + crushed) * bulk_weight / (1 - shear * shear_weight));
    wide squares = {0}; /* Of all of F. */
    UNROLL for (size_t k = 0; k < 3; k++) {
        pushes[k] = w3_scale(e->edges[0], w3_dot(rows[0], rows[k]));
        pushes[k] = w3_step(pushes[k], e->edges[1], w3_dot(rows[1], rows[k]));
        pushes[k] = w3_step(pushes[k], e->edges[2], w3_dot(rows[2], rows[k]));
        squares += w3_dot(pushes[k], e->edges[k]);
    }
    const wide pull = shear * (w_max(SHRUNKEN_SQUARES - squares, w_all(0)) - 1);
    UNROLL for (size_t k = 0; k < 3; k++) pushes[k] =
        w3_step(w3_scale(swells[k], pressure), pushes[k], pull);
}

ALWAYS_INLINE void load_lanes(element_kind kind, const slot_row *corner_rows, const quad *moved,
                              element_lanes *e) {
    UNROLL for (size_t k = 0; k < corners_of(kind); k++) {
        const wide4 at = gather_corners(moved, &corner_rows[k][e->lane]);
        e->at[k] = at.xyz;
        e->w[k] = at.w;
        if (k > 0)
            e->edges[k - 1] =
                w3_add(rows_at(e->spans, 3 * (k - 1), e->lane), w3_sub(at.xyz, e->at[0]));
    }
}

ALWAYS_INLINE void solve_lanes(element_kind kind, const material *of, element_lanes *e) {
    wide3 pushes[3];
    if (kind == ELEMENT_EDGE)
        push_edge(e, pushes);
    else if (kind == ELEMENT_MEMBRANE)
        push_membrane(e, of, pushes);
    else if (kind == ELEMENT_HINGE)
        push_hinge(e, of, pushes);
    else
        push_tetrahedron(e, of, pushes);
    wide3 all = pushes[0];
    UNROLL for (size_t k = 1; k < corners_of(kind); k++) {
        all = k > 1 ? w3_add(all, pushes[k - 1]) : all;
        e->at[k] = w3_step(e->at[k], pushes[k - 1], e->w[k]);
    }
    e->at[0] = w3_sub(e->at[0], w3_scale(all, e->w[0]));
}

ALWAYS_INLINE void store_lanes(element_kind kind, const slot_row *corner_rows,
                               const element_lanes *e, uint32_t count, quad *moved) {
    UNROLL for (size_t k = 0; k < corners_of(kind); k++) scatter_corners(
        moved, &corner_rows[k][e->lane], count - min_u(e->lane, count), (wide4){e->at[k], e->w[k]});
}

/* An edge is one long chain of operations, so two sets of lanes go side by side. */
ALWAYS_INLINE void solve_blocks(element_kind kind, const member *m, uint32_t set, uint32_t first,
                                uint32_t end, const material *of) {
    const element_set all = m->of->sets[set];
    const float_row *spans = (const float_row *)m->spans[set];
    const uint32_t sides = kind == ELEMENT_EDGE && LANES < SOFT_BLOCK ? 2 : 1;
    quad *moved = m->moved;
    for (size_t block = first; block < end; block++) {
        const slot_row *corner_rows = all.corners + block * corners_of(kind);
        for (uint32_t lane = 0, count = all.counts[block]; lane < count; lane += sides * LANES) {
            element_lanes e[2];
            UNROLL for (uint32_t k = 0; k < sides; k++) {
                e[k].values = all.values + block * values_of(kind);
                e[k].spans = spans + block * spans_of(kind);
                e[k].lane = lane + k * LANES;
                load_lanes(kind, corner_rows, moved, &e[k]);
            }
            UNROLL for (uint32_t k = 0; k < sides; k++) solve_lanes(kind, of, &e[k]);
            UNROLL for (uint32_t k = 0; k < sides; k++)
                store_lanes(kind, corner_rows, &e[k], count, moved);
        }
    }
}

static void solve_elements(const member *m, uint32_t set, uint32_t first, uint32_t end, float h) {
    const zoe_soft_desc *desc = &m->of->desc;
    const float square = h * h;
    const material of = {desc->stretch_stiffness * square, desc->bend_stiffness * square,
                         shear_modulus(desc) * square, bulk_stiffness(desc) * square};
    const element_kind kind = m->of->sets[set].kind;
    if (kind == ELEMENT_EDGE)
        solve_blocks(ELEMENT_EDGE, m, set, first, end, &of);
    else if (kind == ELEMENT_MEMBRANE)
        solve_blocks(ELEMENT_MEMBRANE, m, set, first, end, &of);
    else if (kind == ELEMENT_HINGE)
        solve_blocks(ELEMENT_HINGE, m, set, first, end, &of);
    else
        solve_blocks(ELEMENT_TETRAHEDRON, m, set, first, end, &of);
}

static float prepare_elements(const member *m, uint32_t set) {
    const element_set all = m->of->sets[set];
    const size_t corners = corners_of(all.kind);
    wide worst = w_all(0);
    float_row sums = {0}; /* Each lane of a block has its own, so that no width changes them. */
    for (size_t block = 0; block < all.block_count; block++) {
        float_row *spans = m->spans[set] + block * spans_of(all.kind);
        const slot_row *corner_rows = all.corners + block * corners;
        for (uint32_t lane = 0; lane < SOFT_BLOCK; lane += LANES) {
            const wide3 start = gather_corners(m->points, &corner_rows[0][lane]).xyz;
            for (size_t k = 1; k < corners; k++) {
                const wide3 span =
                    w3_sub(gather_corners(m->points, &corner_rows[k][lane]).xyz, start);
                set_rows(spans + 3 * (k - 1), lane, span);
                if (all.kind != ELEMENT_EDGE)
                    continue;
                const wide length = w_sqrt(w3_dot(span, span));
                set_row(spans[3], lane, length);
                const wide stretch = w_max(length / row_at(all.values, block, lane) - 1, w_all(0));
                worst = w_max(stretch, worst);
                set_row(sums, lane, w_load(sums + lane) + stretch);
            }
        }
    }
    float excess = 0;
    float sum = 0;
    for (uint32_t lane = 0; lane < SOFT_BLOCK; lane++) {
        excess = max_f(worst[lane % LANES] / MOST_STRETCH, excess);
        sum += sums[lane];
    }
    /* A pressure stretches every edge, and nothing shows for it. */
    return m->swells ? excess
                     : max_f(excess, sum / (MEAN_STRETCH * SOFT_BLOCK * (float)all.block_count));
}

static bool has_inverted_element(const member *m) {
    const element_set all = m->of->sets[0];
    wide least = w_all(0);
    for (size_t block = 0; block < all.block_count; block++) {
        const float_row *spans =
            (const float_row *)m->spans[0] + block * spans_of(ELEMENT_TETRAHEDRON);
        const float_row *rows = all.values + block * values_of(ELEMENT_TETRAHEDRON);
        for (uint32_t lane = 0; lane < SOFT_BLOCK; lane += LANES)
            least = w_min(measure_at(spans, lane) * measure_at(rows, lane), least);
    }
    bool any = false;
    for (uint32_t lane = 0; lane < LANES; lane++)
        any |= least[lane] < 0;
    return any;
}

static void forgive_stretch(const member *m) {
    const element_set all = m->of->sets[0];
    for (size_t block = 0; block < all.block_count; block++) {
        float *lengths = m->spans[0][block * spans_of(ELEMENT_EDGE) + 3];
        for (uint32_t lane = 0; lane < SOFT_BLOCK; lane += LANES) {
            const wide rest = row_at(all.values, block, lane);
            const wide length = rest + (w_load(lengths + lane) - rest) * m->forgiven;
            set_row(lengths, lane, w_max(length * length, w_all(1e-12F)));
        }
    }
    for (uint32_t slot = 0; m->tethered && slot < slot_count(m->of); slot += LANES) {
        const tether_block *block = &m->soft->tethers[slot / SOFT_BLOCK];
        const uint32_t lane = slot % SOFT_BLOCK;
        for (size_t k = 0; k < TETHERS; k++) {
            const wide4 anchor = gather_slots(m->anchors, &block->holds[k][lane]);
            const wide3 out = w3_sub(gather_run(m->points + slot).xyz, anchor.xyz);
            const wide rest = row_at(block->lengths, k, lane);
            const wide length =
                w_min(rest + w_max(w_sqrt(w3_dot(out, out)) - rest, w_all(0)) * m->forgiven,
                      w_all(1e15F));
            tether_rows *rows = &m->tethers[slot / SOFT_BLOCK * TETHERS + k];
            const wide_mask pulls = anchor.w * gather_run(m->moved + slot).w > 0;
            set_rows(rows->span, lane, out);
            set_row(rows->square, lane, w_select(pulls, length * length, w_all(FLT_MAX)));
        }
    }
}

/* ---- Vertices */

ALWAYS_INLINE wide3 w3_where(wide_mask mask, wide3 a) {
    return (wide3){w_where(mask, a.x), w_where(mask, a.y), w_where(mask, a.z)};
}

ALWAYS_INLINE wide3 meet_planes(plane_block *p, uint32_t lane, wide4 at, wide3 last, float h) {
    at.xyz = w3_add(at.xyz, rows_at((const float_row *)p->load, 0, lane));
    set_rows(p->load, lane, (wide3){0});
    const wide3 normal = rows_at((const float_row *)p->normal, 0, lane);
    const wide3 slide = rows_at((const float_row *)p->slide, 0, lane);
    const wide offset = w_load(&p->offset[lane]) - w3_dot(normal, slide);
    wide debt = w_load(&p->debt[lane]);
    debt -= w_min(debt * OVERLAP_DECAY, w_all(OVERLAP_SPEED)) * h;
    const wide depth =
        w_where(at.w > 0, w_max(-(offset + debt + w3_dot(normal, at.xyz)), w_all(0)));
    const wide3 way = w3_sub(w3_sub(at.xyz, last), slide);
    const wide3 slip = w3_step(way, normal, -w3_dot(way, normal));
    const wide held =
        w_min(w_load(&p->friction[lane]) * depth * w_inverse(w_sqrt(w3_dot(slip, slip))), w_all(1));
    set_row(p->offset, lane, offset);
    set_row(p->debt, lane, debt);
    set_row(p->pushed, lane, w_load(&p->pushed[lane]) + depth);
    const wide3 met = w3_step(w3_step(at.xyz, normal, depth), slip, -held);
    const wide_mask touches = depth > 0;
    return (wide3){w_select(touches, met.x, at.xyz.x), w_select(touches, met.y, at.xyz.y),
                   w_select(touches, met.z, at.xyz.z)};
}

ALWAYS_INLINE wide3 obey_tethers(const member *m, uint32_t slot, wide3 at) {
    const tether_block *block = &m->soft->tethers[slot / SOFT_BLOCK];
    const uint32_t lane = slot % SOFT_BLOCK;
    UNROLL for (size_t k = 0; k < TETHERS; k++) {
        const tether_rows *rows = &m->tethers[slot / SOFT_BLOCK * TETHERS + k];
        wide3 span = rows_at(rows->span, 0, lane);
        if (m->towed)
            span = w3_sub(span, gather_slots(m->anchors, &block->holds[k][lane]).xyz);
        const wide3 out = w3_add(span, at);
        const wide square = w3_dot(out, out);
        const wide excess = square - w_load(&rows->square[lane]);
        const wide_mask taut = excess > 0;
        if (w_bits(taut))
            at = w3_sub(at, w3_where(taut, w3_scale(out, excess / (square + square))));
    }
    return at;
}

ALWAYS_INLINE void advance_lanes(const member *m, uint32_t slot, uint32_t work, float h) {
    motion_block *motion = &m->motion[slot / SOFT_BLOCK];
    const uint32_t lane = slot % SOFT_BLOCK;
    wide4 at = gather_run(m->moved + slot);
    wide3 step = rows_at((const float_row *)motion->step, 0, lane);
    const wide_mask is_free = at.w > 0;
    if (work & END_SUBSTEP) {
        const wide3 last = gather_run(m->last + slot).xyz;
        if (atomic_load_explicit(&m->has_planes[slot / SOFT_BLOCK], memory_order_relaxed))
            at.xyz = meet_planes(&m->planes[slot / SOFT_BLOCK], lane, at, last, h);
        if (m->locks)
            at.xyz = (wide3){m->locks & 1 ? w_all(0) : at.xyz.x, m->locks & 2 ? w_all(0) : at.xyz.y,
                             m->locks & 4 ? w_all(0) : at.xyz.z};
        step = w3_add(step, w3_where(is_free, w3_sub(at.xyz, w3_add(last, step))));
    }
    if (work & START_SUBSTEP) {
        wide3 gain =
            w3_step(rows_at((const float_row *)motion->gain, 0, lane), step, w_all(m->keep - 1));
        if (m->swells)
            gain = w3_step(gain, gather_run(m->swells + slot).xyz, at.w);
        step = w3_add(step, w3_where(is_free, gain));
        w_scatter(m->last + slot, sizeof(quad), at.xyz, at.w);
        at.xyz = w3_add(at.xyz, step);
        if (m->tethered)
            at.xyz = obey_tethers(m, slot, at.xyz);
    }
    set_rows(motion->step, lane, step);
    w_scatter(m->moved + slot, sizeof(quad), at.xyz, at.w);
}

static void advance_region(const member *given, uint32_t region, uint32_t work, float h) {
    const member m = *given; /* A copy, which the vertices cannot alias. */
    const uint32_t end = min_u((region + 1) * REGION_SLOTS, slot_count(m.of));
    for (uint32_t slot = region * REGION_SLOTS; slot < end; slot += LANES)
        advance_lanes(&m, slot, work, h);
    for (uint32_t set = 0; work & START_SUBSTEP && set < m.of->set_count; set++) {
        const uint32_t *starts = m.of->sets[set].starts;
        solve_elements(given, set, starts[region], starts[region + 1], h);
    }
}

const soft_kernels WIDE(zoe__soft_kernels) = {prepare_elements, has_inverted_element,
                                              forgive_stretch,  solve_elements,
                                              advance_region,   WIDE(zoe__inflate)};
