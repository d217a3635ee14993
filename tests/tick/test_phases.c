/* The phases of a tick, one at a time. */
#include "../store/playground.h"
#include "tick/broad/pair_tests.h"
#include "tick/edit/apply_edits.h"
#include "tick/solve/bodies/integrate.h"
#include "tick/solve/bodies/load.h"
#include "tick/solve/families.h"
#include "tick/solve/schedule.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A tick that has found its pairs. Its bodies are in the order of their spawns. */
typedef struct halted {
    playground p;
    draft d;
    workspace work;
    step_laws laws;
    body_set bodies;
    body_forces forces;
    bounds_set bounds;
    pair_list pairs;
    joint_links joints;
    contact_set contacts;
    constraint_set constraints;
    island_set islands;
} halted;

static void find_pairs(halted *h) {
    MUST(zoe__engine_claim(h->p.engine));
    MUST(zoe__draft_start(&h->d, h->p.engine, h->p.world));
    MUST(zoe__apply_edits(&h->d, h->p.edits));
    h->work = zoe__open_workspace(h->p.engine);
    h->laws = laws_of(&h->d.world->settings, 0);
    h->bodies = zoe__bodies_of(&h->d);
    MUST(zoe__find_forces(&h->work, &h->laws, &h->bodies, &h->forces));
    MUST(zoe__sweep_bounds(&h->work, &h->laws, &h->bodies, &h->forces, &h->bounds));
    MUST(zoe__find_pairs(&h->work, &h->bounds, &h->pairs));
}

static void make_contacts(halted *h) {
    find_pairs(h);
    MUST(zoe__make_contacts(&h->work, &h->laws, &h->bodies, &h->forces, &h->bounds, &h->pairs,
                            &h->joints, &h->contacts));
}

static void abandon(halted *h) {
    release_contact_set(&h->contacts);
    (void)zoe__draft_finish(&h->d, ZOE_ERROR_LIMIT, NULL);
    zoe__engine_yield(h->p.engine);
    close_playground(&h->p);
}

/* Balls with radii from `least` up by `octaves`, most of them small. They are not spread
 * along the axes whose bits are given. */
static void scatter(playground *p, int count, float least, float octaves, float room, float speed,
                    uint32_t flat_axes) {
    for (int i = 0; i < count; i++) {
        zoe_shape *ball = NULL;
        MUST(zoe_shape_create_sphere(p->engine, least * exp2f(octaves * powf(roll(p), 8)), &ball));
        vec3 at = without_locked(roll_vec3(p, i % 4 ? room : room / 8), flat_axes);
        zoe_body_desc desc = toy_at(p, BALL, 5000 + at.x, at.y, at.z);
        desc.shape = ball;
        desc.velocity = roll_vec3(p, speed);
        spawn(p, desc);
        zoe_shape_release(ball);
    }
}

static bool is_paired(const halted *t, uint32_t owner, uint32_t partner) {
    for (uint32_t k = t->pairs.start[owner]; k < t->pairs.start[owner + 1]; k++)
        if (t->pairs.partners[k] == partner)
            return true;
    return false;
}

static float gap_between(const body *a, const body *b) {
    return v3_length(dv3_sub(a->position, b->position)) - a->traits->shape->radius -
           b->traits->shape->radius;
}

/* Tries every pair, and returns how many meet. */
static uint32_t check_pairs(const halted *t) {
    uint32_t meeting = 0;
    for (uint32_t i = 0; i < t->bodies.count; i++) {
        assert_false(is_paired(t, i, i));
        for (uint32_t j = i + 1; j < t->bodies.count; j++) {
            swept_bounds wider = t->bounds.items[j];
            wider.extent = (quad_bounds){wider.extent.low - 0.01F, wider.extent.high + 0.01F};
            const swept_body a = {&t->bodies.awake[i], &t->bounds.items[i]};
            bool meets = extents_meet(a, (swept_body){&t->bodies.awake[j], &t->bounds.items[j]});
            meeting += meets;
            assert_true(meets || gap_between(&t->bodies.awake[i], &t->bodies.awake[j]) > 0);
            if (is_paired(t, i, j) != meets)
                assert_true(!meets && extents_meet(a, (swept_body){&t->bodies.awake[j], &wider}));
        }
    }
    return meeting;
}

static void find_pairs_offers_every_pair_whose_bounds_meet_and_no_distant_one(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        halted h = {.p = open_playground(NULL, seed)};
        scatter(&h.p, 1000, 0.005F, 13, seed % 2 ? 3 : 60, seed % 6 < 3 ? 0 : 20,
                seed < 6 ? 0 : (uint32_t)seed - 5);
        find_pairs(&h);
        assert_true(check_pairs(&h) > 1000);
        abandon(&h);
    }
}

/* Rods, sheets and cubes, from a few cells to many times as many as the table has buckets. */
static void find_pairs_does_so_for_like_bodies_in_a_block_of_any_proportions(void **state) {
    (void)state;
    static const float sides[] = {0.2F, 1.5F, 8, 40};
    uint32_t meeting = 0;
    for (uint32_t seed = 0; seed < 64; seed++) {
        halted h = {.p = open_playground(NULL, seed)};
        vec3 size = v3(sides[seed % 4], sides[seed / 4 % 4], sides[seed / 16]);
        for (uint32_t i = 0; i < 250 + 2 * seed; i++) {
            vec3 at = v3_mul(roll_vec3(&h.p, 1), size);
            spawn(&h.p, toy_at(&h.p, BALL, at.x, at.y, at.z));
        }
        find_pairs(&h);
        meeting += check_pairs(&h);
        abandon(&h);
    }
    assert_true(meeting > 64000);
}

/* Along each axis in turn, as a rod of 2 by 2 and as a line. */
static void a_wide_body_finds_each_of_a_narrow_crowd_once(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 6; trial++) {
        halted h = {.p = open_playground(NULL, trial)};
        zoe_shape *wide = NULL;
        MUST(zoe_shape_create_sphere(h.p.engine, 4, &wide));
        for (uint32_t i = 0; i <= 3000; i++) {
            uint32_t row = i / 4;
            double at[3] = {0};
            at[trial % 3] = i == 3000 ? 100 : trial < 3 ? 1.2 * row : 1.2 * i;
            at[(trial + 1) % 3] = i == 3000 ? 3.5 : trial < 3 ? 1.2 * (i & 1) : 0;
            at[(trial + 2) % 3] = i == 3000 ? 3.5 : trial < 3 ? 0.6 * (i & 2) : 0;
            zoe_body_desc desc = toy_at(&h.p, BALL, at[0], at[1], at[2]);
            desc.shape = i == 3000 ? wide : desc.shape;
            spawn(&h.p, desc);
        }
        zoe_shape_release(wide);
        find_pairs(&h);
        uint32_t meeting = check_pairs(&h);
        assert_true(meeting >= 6);
        assert_int_equal(h.pairs.start[h.bodies.count], meeting);
        abandon(&h);
    }
}

static void make_contacts_gives_near_pairs_a_normal_and_a_gap_in_partner_order(void **state) {
    (void)state;
    halted h = {.p = open_playground(NULL, 1)};
    scatter(&h.p, 400, 0.3F, 1, 5, 0, 0);
    make_contacts(&h);
    const halted *t = &h;
    for (uint32_t i = 0; i < t->bodies.count; i++) {
        const contact *c = t->contacts.contacts + t->contacts.owned[i].contacts.first;
        const contact *end = t->contacts.contacts + t->contacts.owned[i].contacts.end;
        for (uint32_t j = i + 1; j < t->bodies.count; j++) {
            float gap = gap_between(&t->bodies.awake[i], &t->bodies.awake[j]);
            if (c == end || c->partner != t->bodies.awake[j].id) {
                assert_true(gap > 0.01F);
                continue;
            }
            vec3 offset = dv3_sub(t->bodies.awake[j].position, t->bodies.awake[i].position);
            assert_true(gap < 0.03F && c->count == 1);
            assert_float_equal(c->points[0].gap, gap, 1e-5);
            assert_float_equal(v3_dot(c->normal, offset), v3_length(offset), 1e-5);
            c++;
        }
        assert_ptr_equal(c, end);
    }
    abandon(&h);
}

/* A context for every tile at once, with its bodies loaded and its routes written. */
static solver_context load_tiles(halted *h, solver_plan *plan) {
    make_contacts(h);
    zoe__list_constraints(&h->work, &h->laws, &h->contacts, &h->joints, &(wheel_links){0},
                          &h->constraints);
    MUST(zoe__find_islands(&h->work, &h->laws, &h->bodies, &h->forces, &h->constraints,
                           &h->islands));
    MUST(zoe__plan_solver(&h->work, &h->laws, &h->forces, &h->constraints, &h->islands, plan));
    arena *scratch = &h->p.engine->scratch;
    const tile *end = plan->tiles + plan->tiling.count;
    solver_context s = {
        .laws = &h->laws,
        .old = &h->bodies,
        .forces = &h->forces,
        .islands = &h->islands,
        .plan = plan,
        .substeps = h->laws.settings->substeps,
        .h = substep_length(&h->laws, h->laws.settings->substeps),
        .effort = 1,
        .origin = plan->tiles,
    };
    s.bodies = ARENA_TAKE(scratch, octet, end->first + 1);
    s.dynamics = ARENA_TAKE(scratch, body_dynamics, end->first + 1);
    s.frames = ARENA_TAKE(scratch, body_frame, end->first + 1);
    s.strains = ARENA_TAKE(scratch, float, end->first + 1);
    s.deltas = ARENA_TAKE(scratch, delta_pair, end->first_lane + 1);
    s.routes = ARENA_TAKE(scratch, uint32_t, route_offset(plan, end));
    s.rows = ARENA_TAKE(scratch, char, end->first_row);
    s.summaries = ARENA_TAKE(scratch, route_summary, plan->tiling.count);
    s.bodies[0] = octet_zero();
    s.frames[0] = (body_frame){0};
    for (const tile *of = plan->tiles; of < end; of++)
        zoe__load_tile(&s, of);
    return s;
}

/* Checks one body's slots, `ROUTE_BODIES` apart, and returns how many it has. */
static uint32_t check_route(const solver_context *s, uint32_t rank, const uint32_t *slots,
                            uint32_t depth) {
    const solver_plan *plan = s->plan;
    uint32_t used = 0;
    for (zoe_body_id previous = 0; used < depth && slots[used * ROUTE_BODIES] != 0; used++) {
        uint32_t slot = slots[used * ROUTE_BODIES] * SLOT_UNIT / sizeof(octet);
        lane ends = plan->lanes[slot / 2 - 1];
        assert_int_equal(slot % 2 ? ends.b : ends.a, rank + 1);
        zoe_body_id partner = s->old->awake[awake_index(plan, (slot % 2 ? ends.a : ends.b) - 1)].id;
        assert_true(partner > previous);
        previous = partner;
    }
    return used;
}

static void route_deltas_gives_each_body_all_its_slots_in_partner_order(void **state) {
    (void)state;
    halted h = {.p = open_playground(NULL, 2)};
    scatter(&h.p, 2000, 0.3F, 1, 10, 0, 0);
    solver_plan plan;
    solver_context s = load_tiles(&h, &plan);
    assert_true(plan.tiling.open_count > 1 && plan.tiling.count > plan.tiling.open_count);
    uint64_t slots = 0;
    for (const tile *of = plan.tiles; of < plan.tiles + plan.tiling.count; of++) {
        const uint32_t *routes = tile_routes(&s, of);
        for (uint32_t first = of->first; first < of->end; first += ROUTE_BODIES) {
            for (uint32_t rank = first; rank < min_u(first + ROUTE_BODIES, of->end); rank++)
                slots += check_route(&s, rank, routes + 1 + (rank - first), routes[0]);
            routes += 1 + routes[0] * ROUTE_BODIES;
            assert_int_equal(*routes++, 0); /* The depth of the particles' slots. */
        }
    }
    assert_int_equal(slots, 2 * h.p.engine->stats.contacts);
    abandon(&h);
}

static void collide_writes_equal_and_opposite_deltas_and_no_body(void **state) {
    (void)state;
    halted h = {.p = open_playground(NULL, 0)};
    zoe_body_desc desc = toy_at(&h.p, BALL, 0, 0, 0);
    desc.mass = 2;
    spawn(&h.p, desc);
    desc.position.x = 0.80001;
    desc.velocity = v3(-2, 0, 0.5F);
    spawn(&h.p, desc);
    solver_plan plan;
    solver_context s = load_tiles(&h, &plan);
    numbered_pass take_pass = OF_WIDTH(&h.work, zoe__schedule)->take_pass;
    take_pass(&s, plan.tiles, 1); /* Prepare. */
    octet bodies[3];
    body_dynamics dynamics[3];
    memcpy(bodies, s.bodies, sizeof bodies);
    memcpy(dynamics, s.dynamics, sizeof dynamics);
    take_pass(&s, plan.tiles, 3); /* The first substep. */
    assert_memory_equal(bodies + 1, s.bodies + 1, 2 * sizeof *bodies);
    assert_memory_equal(dynamics + 1, s.dynamics + 1, 2 * sizeof *dynamics);

    /* The reduced mass is 1 kg, and stopping a slip between solid balls takes 2/7 of it. */
    const delta_pair *d = &s.deltas[1];
    assert_float_equal(d->b.linear[0], (2 - SOFTNESS), (SOFTNESS + 0.01));
    assert_float_equal(d->b.linear[2], -0.5 * 2 / 7, 0.001);
    assert_true(v3_is_zero(v3_add(quad_xyz(d->a.linear), quad_xyz(d->b.linear))));
    assert_true(d->a.angular[1] < 0);
    assert_float_equal(d->a.angular[1], d->b.angular[1], 1e-4);
    abandon(&h);
}

static octet linear(float x, float y, float z) {
    return octet_of(v3(x, y, z), v3_all(0));
}

static void merge_collisions_sums_each_bodys_slots_in_the_order_given(void **state) {
    (void)state;
    const octet slots[] = {octet_zero(), linear(1e8F, 1, 0), linear(-1e8F, 2, 0),
                           octet_of(v3(1, 4, 0), v3(0, 0, 5))};
    uint32_t routes[1 + 3 * ROUTE_BODIES] = {3};
    for (uint32_t k = 0; k < 3; k++) {
        routes[1 + k * ROUTE_BODIES] = (1 + k) * sizeof(octet) / SLOT_UNIT;
        routes[2 + k * ROUTE_BODIES] = (3 - k) * sizeof(octet) / SLOT_UNIT;
    }
    octet sums[ROUTE_BODIES];
    assert_ptr_equal(merge_collisions(slots, routes, sums), routes + COUNT_OF(routes));
    assert_true(sums[0].linear[0] == 1 && sums[1].linear[0] == 0);
    assert_true(sums[0].linear[1] == 7 && sums[1].linear[1] == 7 && sums[2].linear[1] == 0);
    assert_true(sums[0].angular[2] == 5);
}

/* The change that gravity and friction make to a ball in one substep, 1/720 s. */
static vec3 substep_change(zoe_vec3 velocity, zoe_property property, float value, bool friction) {
    halted h = {.p = open_playground(NULL, 0)};
    zoe_body_desc desc = toy_at(&h.p, BALL, 0, 0, 0);
    desc.velocity = velocity;
    MUST(zoe_set_property(h.p.edits, spawn(&h.p, desc), property, value));
    find_pairs(&h);
    body_dynamics dynamics;
    body_frame frame;
    float substep = substep_length(&h.laws, h.laws.settings->substeps);
    zoe__load_body(&h.laws, h.bodies.awake, &h.forces, 0, substep, &dynamics, &frame);
    body_medium medium = zoe__medium_of(&h.laws, h.bodies.awake, substep);
    body_drag drag = zoe__drag_of(h.bodies.awake->traits, NULL, substep);
    abandon(&h);
    return quad_xyz((friction ? apply_friction(&dynamics, &drag, &medium, octet_zero())
                              : apply_gravity(&dynamics, &medium, octet_zero()))
                        .linear);
}

static void apply_gravity_scales_and_multiplies_only_a_fall(void **state) {
    (void)state;
    const float step = -ZOE_EARTH_GRAVITY / 720;
    const vec3 up = {0, 1, 0};
    assert_float_equal(substep_change(up, ZOE_PROPERTY_GRAVITY_SCALE, 2, false).y, 2 * step, 1e-7);
    assert_float_equal(substep_change(up, ZOE_PROPERTY_FALL_MULTIPLIER, 3, false).y, step, 1e-7);
    assert_float_equal(substep_change(v3_neg(up), ZOE_PROPERTY_FALL_MULTIPLIER, 3, false).y,
                       3 * step, 1e-7);
}

static void apply_friction_agrees_with_the_designers_drag_steps(void **state) {
    (void)state;
    const vec3 v = {3, 4, 12};
    assert_float_equal(v.z + substep_change(v, ZOE_PROPERTY_DRAG, 50, true).z,
                       zoe_drag_step(v, 50, 1.0F / 720).z, 1e-5);
    assert_float_equal(v.z + substep_change(v, ZOE_PROPERTY_QUADRATIC_DRAG, 5, true).z,
                       zoe_quadratic_drag_step(v, 5, 1.0F / 720).z, 1e-5);
}

static void merge_vectors_moves_by_the_new_velocity_and_predicts_the_next(void **state) {
    (void)state;
    body_dynamics dynamics = {.velocity = octet_of(v3(1, 0, 0), v3(0, 2, 0)),
                              .moved = linear(10, 0, 0)};
    octet predicted = merge_vectors(octet_of(v3(3, 0, 0), v3(0, 4, 0)), 0.5F, false, &dynamics);
    assert_true(dynamics.velocity.linear[0] == 4 && dynamics.velocity.angular[1] == 6);
    assert_true(dynamics.moved.linear[0] == 12 && dynamics.moved.angular[1] == 3);
    assert_true(predicted.linear[0] == 7 && predicted.angular[1] == 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(find_pairs_offers_every_pair_whose_bounds_meet_and_no_distant_one),
        cmocka_unit_test(find_pairs_does_so_for_like_bodies_in_a_block_of_any_proportions),
        cmocka_unit_test(a_wide_body_finds_each_of_a_narrow_crowd_once),
        cmocka_unit_test(make_contacts_gives_near_pairs_a_normal_and_a_gap_in_partner_order),
        cmocka_unit_test(route_deltas_gives_each_body_all_its_slots_in_partner_order),
        cmocka_unit_test(collide_writes_equal_and_opposite_deltas_and_no_body),
        cmocka_unit_test(merge_collisions_sums_each_bodys_slots_in_the_order_given),
        cmocka_unit_test(apply_gravity_scales_and_multiplies_only_a_fall),
        cmocka_unit_test(apply_friction_agrees_with_the_designers_drag_steps),
        cmocka_unit_test(merge_vectors_moves_by_the_new_velocity_and_predicts_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
