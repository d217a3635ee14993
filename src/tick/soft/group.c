/* The tick of one group, as the list of its stages. */
#include "tick/soft/group.h"

enum {
    SEAM_GRAIN = 48 /* Blocks. */
};

/* Calls `run` for each region or member, in grains of about a region's vertices. */
static void share_out(group *g, uint32_t count, zoe_job_fn run, void *job) {
    zoe__pmap(g->team, count,
              max_u((uint32_t)((uint64_t)count * REGION_SLOTS / g->vertex_count), 1), run, job);
}

typedef struct region_job {
    const group *g;
    uint32_t work;
} region_job;

static void advance_regions(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const region_job *r = job;
    for (const stretch *s = r->g->regions + first; s < r->g->regions + end; s++)
        r->g->kernels->advance(s->of, s->first, r->work, r->g->h);
}

typedef struct seam_job {
    const group *g;
    const member *m;
    uint32_t set, first;
} seam_job;

static void solve_seam(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const seam_job *s = job;
    s->g->kernels->solve(s->m, s->set, s->first + first, s->first + end, s->g->h);
}

static void solve_seams(const group *g, const member *m) {
    for (uint32_t set = 0; set < m->of->set_count; set++) {
        const uint32_t *starts = m->of->sets[set].starts + m->of->region_count;
        for (uint32_t colour = 0; colour < m->of->sets[set].seam_colours; colour++)
            zoe__pmap(g->team, starts[colour + 1] - starts[colour], SEAM_GRAIN, solve_seam,
                      &(seam_job){g, m, set, starts[colour]});
    }
}

static void inflate_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    for (member *m = g->members + first; m < g->members + end; m++)
        if (m->swells)
            g->kernels->inflate(g, m, true);
}

static void survey_regions(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    const float substeps = (float)g->round_substeps;
    for (const stretch *s = g->regions + first; s < g->regions + end; s++) {
        const member *m = s->of;
        const uint32_t last = min_u(s->end * REGION_SLOTS, slot_count(m->of));
        for (uint32_t slot = s->first * REGION_SLOTS; slot < last; slot++) {
            g->places[m->first + slot] =
                quad_vector(m->origin + (m->points[slot] + m->moved[slot]));
            g->ways[m->first + slot] = step_at(m, slot) * substeps;
            g->nearest[m->first + slot] = quad_all(0);
        }
        for (uint32_t block = s->first * REGION_SLOTS / SOFT_BLOCK; block < last / SOFT_BLOCK;
             block++) {
            if (g->substep == 0 || m->has_planes[block])
                memset(&m->planes[block], 0, sizeof *m->planes);
            atomic_init(&m->has_planes[block], false);
        }
    }
}

static bool may_touch(const group *g) {
    return g->proxy_count > 0 || g->member_count > 1 || g->members->meets_soft;
}

static void find_touches(group *g) {
    g->touch_lists = 0;
    if (!may_touch(g))
        return;
    share_out(g, g->region_count, survey_regions, g);
    zoe__place_proxies(g);
    zoe__find_rigid_touches(g);
    zoe__find_pinches(g);
    zoe__find_soft_touches(g);
}

/* All that acts between bodies. */
static void solve_between(group *g) {
    float first = 0;
    for (uint32_t pass = 0; pass < passes_of(g, PINCH_PASSES, 1); pass++) {
        zoe__solve_touches(g, pass > 0);
        zoe__solve_ties(g);
        const float undone = zoe__solve_bonds(g);
        first = pass == 0 ? undone : first;
        if (undone <= 5 * BOND_TOLERANCE * first)
            break;
    }
    zoe__end_bonds(g);
}

static void take_round(group *g, bool inflated) {
    for (uint32_t k = 0; k < g->round_substeps; k++) {

        share_out(g, g->region_count, advance_regions,
                  &(region_job){g, k > 0 ? END_SUBSTEP | START_SUBSTEP : START_SUBSTEP});
        for (const member *m = g->members; m < g->members + g->member_count; m++)
            solve_seams(g, m);
        if (inflated)
            share_out(g, g->member_count, inflate_members, g);
        zoe__advance_proxies(g);
        solve_between(g);
        if (++g->substep < g->substeps)
            zoe__aim_ties(g);
    }
    share_out(g, g->region_count, advance_regions, &(region_job){g, END_SUBSTEP});
}

static void forgive_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    for (const member *m = g->members + first; m < g->members + end; m++)
        if (is_inextensible(m->of))
            g->kernels->forgive(m);
}

static void take_rounds(group *g) {
    bool inflated = false;
    for (uint32_t k = 0; k < g->member_count; k++)
        inflated |= g->members[k].swells != NULL;
    share_out(g, g->member_count, forgive_members, g);
    zoe__aim_ties(g);
    for (uint32_t round = 1; round <= g->rounds && !group_failed(g); round++) {
        g->round_substeps = round * g->substeps / g->rounds - g->substep;
        find_touches(g);
        take_round(g, inflated);
        zoe__sum_touches(g);
    }
}

void zoe__solve_group(group *g) {
    static void (*const stages[])(group * g) = {
        zoe__list_members,  zoe__list_proxies, zoe__choose_substeps, zoe__plot_proxies,
        zoe__load_members,  zoe__list_ties,    zoe__list_bonds,      take_rounds,
        zoe__store_proxies, zoe__store_members};
    for (size_t k = 0; k < COUNT_OF(stages) && !group_failed(g); k++)
        stages[k](g);
    if (group_failed(g))
        g->failed = true;
}
