/* A group's soft bodies, from their poses to the solver's arrays. */
#include "base/exact_math.h"
#include "tick/soft/group.h"

enum {
    PATCH_FACETS = 256
};

/* In the fit of the motion that damping spares, a held vertex counts as so many whole bodies. */
#define HELD_WEIGHT 100.0F

static uint32_t add_stretches(member *m, uint32_t count, uint32_t size, stretch *to) {
    uint32_t added = 0;
    for (uint32_t first = 0; first < count; first += size, added++)
        if (to)
            to[added] = (stretch){m, first, min_u(first + size, count)};
    return added;
}

static void take_arrays(group *g, member *m) {
    const uint32_t slots = slot_count(m->of);
    m->moved = g->moved + m->first;
    m->last = g->last + m->first;
    m->points = GROUP_TAKE(g, quad, slots);
    m->swells = m->of->desc.pressure > 0 ? GROUP_TAKE(g, quad, slots) : NULL;
    m->motion = GROUP_TAKE(g, motion_block, slots / SOFT_BLOCK);
    m->planes = GROUP_TAKE(g, plane_block, slots / SOFT_BLOCK);
    m->has_planes = GROUP_TAKE(g, atomic_bool, slots / SOFT_BLOCK);
    m->anchors = GROUP_TAKE(g, quad, m->soft->head.hold_count);
    m->tethers = GROUP_TAKE(g, tether_rows, m->soft->tethers ? slots / SOFT_BLOCK * TETHERS : 0);
    m->meets_soft |= g->member_count > 1;
    m->survey = GROUP_TAKE(g, survey_node, m->meets_soft ? m->of->node_count : 0);
    for (uint32_t k = 0; k < m->of->set_count; k++) {
        const element_set *set = &m->of->sets[k];
        m->spans[k] = GROUP_TAKE(g, float_row, (size_t)set->block_count * spans_of(set->kind));
    }
}

static void place_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    for (member *m = g->members + first; m < g->members + end; m++) {
        const fabric *of = m->of;
        const quad_matrix turn = quad_matrix_of(quad_of_quat(&m->old->rotation));
        for (uint32_t slot = 0; slot < of->desc.vertex_count; slot++) {
            const uint32_t i = of->vertex_in[slot];
            m->points[slot] =
                quad_with(quad_apply(&turn, quad_of(m->soft->shape.desc.points[i], 0)),
                          m->old->traits->mass * of->shares[i]);
        }
        for (uint32_t slot = of->desc.vertex_count; slot < slot_count(of); slot++)
            m->points[slot] = quad_all(0);
        for (uint32_t set = 0; set < of->set_count; set++)
            m->stretch = max_f(g->kernels->prepare(m, set), m->stretch);
        m->inverted = of->desc.self_collision && of->desc.tetrahedra && g->kernels->has_inverted(m);
    }
}

static void make_room(group *g) {
    quad **const arrays[] = {&g->moved, &g->last, &g->places, &g->ways, &g->nearest};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        *arrays[k] = GROUP_TAKE(g, quad, g->vertex_count);
    g->outward = g->nearest;
    g->holders = GROUP_TAKE(g, uint32_t, g->vertex_count);
    g->touches = GROUP_TAKE(g, list, 2 * (size_t)g->patch_count + g->member_count + g->link_count);
    for (uint32_t k = 0; k < g->member_count && !group_failed(g); k++)
        take_arrays(g, &g->members[k]);
}

void zoe__list_members(group *g) {
    const soft_tick *tick = g->tick;
    member *m = g->members = GROUP_TAKE(g, member, g->member_count);
    uint32_t slots = 0;
    for (uint32_t k = 0; m && k < g->body_count; k++) {
        const body *b = &tick->old->awake[g->bodies[k]];
        if (!b->traits->soft)
            continue;
        const soft_shape *soft = soft_of(b->traits->shape);
        g->origin = m == g->members ? b->position : g->origin;
        *m = (member){.old = b,
                      .soft = soft,
                      .of = soft->fabric,
                      .outcome = &g->outcomes[m - g->members],
                      .index = g->bodies[k],
                      .first = slots,
                      .locks = locks_of(tick->laws, b) & LINEAR_LOCKS,
                      .radius = soft->fabric->desc.thickness / 2,
                      .meets_soft = soft->fabric->desc.self_collision,
                      .origin = quad_between(&b->position, &g->origin)};
        slots += slot_count(m->of);
        g->region_count += m->of->region_count;
        g->patch_count += add_stretches(m, m->of->facet_count, PATCH_FACETS, NULL);
        m++;
    }
    g->vertex_count = slots;
    stretch *regions = g->regions = GROUP_TAKE(g, stretch, g->region_count);
    stretch *patches = g->patches = GROUP_TAKE(g, stretch, g->patch_count);
    for (m = g->members; patches && regions && m < g->members + g->member_count; m++) {
        regions += add_stretches(m, m->of->region_count, 1, regions);
        patches += add_stretches(m, m->of->facet_count, PATCH_FACETS, patches);
    }
    make_room(g);
    if (!group_failed(g))
        zoe__pmap(g->team, g->member_count, 1, place_members, g);
}

/* Damping spares the motion of the whole, which for a body that is held fast is a swing about its
 * holds. Returns that, less the free body's, in the pose's frame. */
static rigid_motion spared_motion(const group *g, const member *m) {
    const soft_shape *soft = m->soft;
    const vec3 *points = soft->shape.desc.points;
    if (!soft->velocities)
        return (rigid_motion){0};
    fit_sums sums = {0};
    for (uint32_t k = 0; k < soft->head.hold_count; k++) {
        const uint32_t i = soft->holds[k].vertex;
        if (holds_fast(g, &soft->holds[k]))
            add_to_fit(&sums, points[i], soft->velocities[i], HELD_WEIGHT);
    }
    if (sums.weight == 0)
        return (rigid_motion){0};
    for (uint32_t i = 0; i < m->of->desc.vertex_count; i++)
        add_to_fit(&sums, points[i], soft->velocities[i], m->of->shares[i]);
    return zoe__fit_motion(&sums);
}

/* The motion of the whole as the tick begins, with all that a torque will add. */
static rigid_motion whole_motion(const group *g, const member *m) {
    const step_laws *laws = g->tick->laws;
    const quad twist = torque_on(g->tick->forces, m->index) * laws->dt;
    const vec3 spin = v3_add(m->old->spin, quad_xyz(quad_apply(&m->inverse_inertia, twist)));
    const body_props *props = &m->old->traits->props;
    return (rigid_motion){
        body_center_arm(m->old), v3_at_most(m->old->velocity, props->max_speed),
        v3_at_most(v3_scale(spin, (float)zoe__exp((double)(-props->spin_drag * laws->dt))),
                   props->max_spin)};
}

static void load_vertices(const group *g, member *m) {
    const fabric *of = m->of;
    const step_laws *laws = g->tick->laws;
    const traits *kind = m->old->traits;
    const rigid_motion whole = whole_motion(g, m);
    const rigid_motion spared = spared_motion(g, m);
    const float kept = (float)zoe__exp((double)(-of->desc.damping * laws->dt));
    const quad_matrix turn = quad_matrix_of(quad_of_quat(&m->old->rotation));
    const float lost = (float)-zoe__expm1((double)(-kind->props.drag * g->h));
    const quad gain = (g->tick->forces->accelerations[m->index] * g->h + laws->wind * lost) * g->h;
    m->keep = 1 - lost;
    for (uint32_t slot = 0; slot < slot_count(of); slot++) {
        quad velocity = quad_all(0);
        float inverse_mass = 0;
        if (slot < of->desc.vertex_count) {
            const uint32_t i = of->vertex_in[slot];
            const vec3 local = m->soft->shape.desc.points[i];

            velocity = quad_of(fitted_velocity(&whole, quad_xyz(m->points[slot])), 0);
            if (m->soft->velocities)
                velocity +=
                    quad_apply(&turn, quad_of(m->soft->velocities[i], 0) * kept +
                                          quad_of(fitted_velocity(&spared, local), 0) * (1 - kept));
            inverse_mass = 1 / m->points[slot][3];
        }

        m->moved[slot] = (quad){0, 0, 0, inverse_mass};
        g->holders[m->first + slot] = NO_INDEX;
        m->last[slot] = free_part(velocity, m->locks) * -g->h;
        set_column(m->motion[slot / SOFT_BLOCK].step, slot, -m->last[slot]);
        set_column(m->motion[slot / SOFT_BLOCK].gain, slot, gain);
    }
    for (uint32_t block = 0; block < slot_count(of) / SOFT_BLOCK; block++)
        atomic_init(&m->has_planes[block], false);
}

/* Air resists a cloth only across its face. The drag is implicit over the tick, so it never
 * reverses a motion. */
static void add_quadratic_drag(const group *g, const member *m) {
    const step_laws *laws = g->tick->laws;
    quad *normals = g->places + m->first;
    memset(normals, 0, slot_count(m->of) * sizeof *normals);
    for (const facet *f = m->of->facets; !m->of->closed && f < m->of->facets + m->of->facet_count;
         f++) {
        const quad first = m->points[f->slots[0]];
        const quad area =
            quad_cross(m->points[f->slots[1]] - first, m->points[f->slots[2]] - first);
        for (uint32_t k = 0; k < 3; k++)
            normals[f->slots[k]] += quad_dot(normals[f->slots[k]], area) < 0 ? -area : area;
    }
    for (uint32_t slot = 0; slot < m->of->desc.vertex_count; slot++) {
        quad air = step_at(m, slot) / g->h - laws->wind;
        const float square = quad_dot(normals[slot], normals[slot]);
        if (square > 1e-30F)
            air = normals[slot] * (quad_dot(air, normals[slot]) / square);
        const float x = m->old->traits->props.quadratic_drag * quad_length(air) * laws->dt;
        const quad gain = air * (-x / (1 + x) * g->h / (float)g->substeps);
        for (uint32_t axis = 0; axis < 3; axis++)
            m->motion[slot / SOFT_BLOCK].gain[axis][slot % SOFT_BLOCK] += gain[axis];
    }
}

static void load_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    for (member *m = g->members + first; m < g->members + end; m++) {
        m->inverse_inertia = inverse_inertia_of(m->old, 0);
        load_vertices(g, m);
        if (m->old->traits->props.quadratic_drag > 0)
            add_quadratic_drag(g, m);
        const float firmness = zoe__firm_rate(g, m) * g->h;
        m->forgiven = max_f(1 - firmness * firmness, 0);
        m->twist = quad_of(m->soft->head.twist, 0) * (m->swells ? g->h : 0);
        if (m->swells)
            g->kernels->inflate(g, m, false);
    }
}

void zoe__load_members(group *g) {
    zoe__pmap(g->team, g->member_count, 1, load_members, g);
}
