/* What becomes of the impulses that hold a heavy load, when an edit changes the load. */
#include "../joints/rig.h"
#include "tick/edit/bearings.h"

enum {
    BEARERS = 3,
    RATIO = 100
};

/* A hop of 2 mm. */
#define STIR 0.2F

typedef enum build {
    STACKED,
    BEADS, /* A stack of particles. */
    HUNG,
    BUILDS
} build;

/* Light bodies in a line, with ids that rise or fall, and a load at its end. */
typedef struct column {
    zoe_body_id bearers[BEARERS], load;
    zoe_joint_id last_joint;
} column;

static zoe_settings wakeful(void) {
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    return settings;
}

static column put_loaded_column(lab *l, build how, bool rising, zoe_settings settings) {
    start(l, settings);
    column made = {0};
    zoe_body_id below = how == HUNG ? put_post(l) : put_ground(l);
    double side = how == HUNG ? -1 : 1;
    for (uint32_t i = 0; i <= BEARERS; i++) {
        zoe_body_desc desc = body_at(how == BEADS ? l->ball : l->cube, 0, side * (i + 0.5), 0);
        desc.id = rising ? i : BEARERS - i;
        desc.mass = i < BEARERS ? 1 : RATIO;
        desc.motion = how == BEADS ? ZOE_MOTION_PARTICLE : ZOE_MOTION_DYNAMIC;
        desc.drag = 3;
        *(i < BEARERS ? &made.bearers[i] : &made.load) = put(l, desc);
        if (how == HUNG) {
            zoe_joint_desc joint = joint_at(i < BEARERS ? ZOE_JOINT_BALL : ZOE_JOINT_SLIDER, below,
                                            desc.id, 0, side * i, 0);
            joint.axis = v3(0, 1, 0);
            joint.low = i < BEARERS ? -ZOE_UNLIMITED : 0;
            made.last_joint = join(l, joint);
        }
        below = desc.id;
    }
    run(l, 240);
    return made;
}

/* The impulse that the first bearer passes to the ground or the post in the next tick, as a mass.
 */
static double load_felt(lab *l, const column *c) {
    run(l, 1);
    zoe_joint_id joint = 0;
    zoe_contact contacts[2];
    size_t count = 0;
    assert_ok(zoe_world_body_joints(l->world, c->bearers[0], &joint, 1, &count));
    if (count > 0)
        return reading(l, joint).force.y / G;
    assert_ok(zoe_world_contacts(l->world, c->bearers[0], contacts, 2, &count));
    assert_int_equal(count, 2);
    return contacts[1].impulse * 60 / G;
}

static float fastest_bearer(lab *l, const column *c, int ticks) {
    float most = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run(l, 1);
        for (uint32_t i = 0; i < BEARERS; i++)
            most = max_f(most, speed_of(l, c->bearers[i]));
    }
    return most;
}

enum {
    WAYS = 10
};

/* False if that way does not apply. */
static bool remove_load(lab *l, const column *c, build how, uint32_t way) {
    zoe_edits *e = l->edits;
    zoe_position place = state_of(l, c->load).position;
    if (way == 0)
        assert_ok(zoe_despawn(e, c->load));
    else if (way == 1)
        assert_ok(zoe_set_property(e, c->load, ZOE_PROPERTY_MASS, 1));
    else if (way == 2)
        assert_ok(zoe_set_property(e, c->load, ZOE_PROPERTY_DENSITY, 1));
    else if (way == 3 && how == HUNG)
        assert_ok(zoe_remove_joint(e, c->last_joint));
    else if (way == 3)
        assert_ok(zoe_set_position(e, c->load, dv3_add(place, v3(9, 0, 0))));
    else if (way == 4 && how == HUNG)
        assert_ok(zoe_set_joint_limits(e, c->last_joint, -9, 0));
    else if (way == 4)
        assert_ok(zoe_set_position(e, c->load, dv3_add(place, v3(0, 0.4F, 0))));
    else if (way == 5 && how == HUNG)
        assert_ok(zoe_set_joint_breaking(e, c->last_joint, 1, 1));
    else if (way == 5)
        assert_ok(zoe_set_filter(e, c->load, 0, 0));
    else if (way == 6 && how != HUNG)
        assert_ok(zoe_set_shape(e, c->load, make_ball(l->f, 0.1F)));
    else if (way == 7 && how != HUNG)
        assert_ok(zoe_set_flags(e, c->load, ZOE_BODY_SENSOR));
    else if (way == 8 && how != HUNG)
        assert_ok(zoe_set_motion(e, c->load, ZOE_MOTION_STATIC));
    else if (way == 9)
        assert_ok(zoe_set_locks(e, c->load, ZOE_LOCK_Y));
    else
        return false;
    return true;
}

/* A copy of the world with no impulses at all. */
static zoe_world *cold_copy(lab *l) {
    zoe_world *copy = reloaded_world(l->f, l->world);
    const draft all = {.world = copy, .bodies = copy->awake, .count = copy->awake_count};
    for (uint32_t holder = 0; holder < holder_count(&all); holder++)
        for (uint32_t item = 0; item < bearings_held(&all, holder); item++) {
            const bearing of = zoe__bearing_at(&all, (bearing_place){holder, item});
            zoe__scale_bearing(&of, 0);
        }
    return copy;
}

/* The joints and contacts give back their stretch, whatever the warm start. So this is how much
 * faster a bearer goes than it does from cold. */
static float fired_by(lab *l, const column *c) {
    zoe_world *cold = cold_copy(l);
    float warm = fastest_bearer(l, c, 6);
    zoe_world_release(l->world);
    l->world = cold;
    return warm - fastest_bearer(l, c, 6);
}

static void no_bearer_is_fired_however_its_load_goes(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 2 * BUILDS * WAYS; trial++) {
        build how = trial / 2 % BUILDS;
        uint32_t way = trial / 2 / BUILDS;
        const column c = put_loaded_column(l, how, trial % 2, wakeful());
        if (!remove_load(l, &c, how, way))
            continue;
        if (way == 5 && how == HUNG)
            run(l, 1); /* In which the joint breaks. */
        else
            commit(l);
        float speed = fired_by(l, &c);
        if (!(speed <= STIR))
            fail_msg("build %d, way %u: fired at %g m/s", how, way, speed);
    }
}

/* The sum of what one substep gives along the first bearer's contacts and joint, as a force. */
static double force_carried(const lab *l, const column *c) {
    const zoe_settings *settings = &l->world->settings;
    const body *b = zoe__world_find(l->world, c->bearers[0], NULL);
    double sum = l->world->joints.awake_count ? l->world->joints.awake->state.linear_impulse.y : 0;
    for (uint32_t i = 0; i < b->contact_count; i++)
        for (uint32_t k = 0; k < b->contacts[i].count; k++)
            sum += b->contacts[i].normal_impulses[k];
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        sum += b->particle_contacts[i].impulse;
    return sum * settings->tick_rate * settings->substeps;
}

static void a_shorter_substep_starts_from_the_same_forces(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 2 * BUILDS; trial++) {
        const column c = put_loaded_column(l, trial / 2, true, wakeful());
        double force = force_carried(l, &c);
        assert_true(force > 0.9 * RATIO * G);
        zoe_settings finer = wakeful();
        finer.substeps *= trial % 2 ? 1 : 4;
        finer.tick_rate *= trial % 2 ? 4 : 1;
        assert_ok(zoe_set_settings(l->edits, &finer));
        commit(l);
        assert_close(force_carried(l, &c), force, 1e-4 * force);
    }
}

/* The members that are not named here are impulses, those of later revisions too. */
static void clearing_a_contact_leaves_no_impulse_of_any_kind(void **state) {
    (void)state;
    contact c;
    memset(&c, 0xFF, sizeof c);
    c.restitution = 0.5F;
    c.total_impulse = 2;
    zoe__scale_bearing(&(bearing){.contact = &c}, 0);
    const contact cleared = {.restitution = 0.5F, .total_impulse = 2};
    size_t first = offsetof(contact, friction) + sizeof c.friction;
    assert_memory_equal((const char *)&c + first, (const char *)&cleared + first,
                        offsetof(contact, points) - first);
}

static void edits_made_in_every_tick_keep_the_load_borne(void **state) {
    lab *l = *state;
    for (build how = 0; how < BUILDS; how++) {
        const column c = put_loaded_column(l, how, true, wakeful());
        double height = state_of(l, c.load).position.y;
        for (int tick = 0; tick < 60; tick++) {
            /* All of it is carried sideways, to and fro if it hangs from a post that is not. */
            vec3 step = v3(how != HUNG ? 0.3F : 0, 0, tick % 2 ? 0.0005F : -0.0005F);
            for (zoe_body_id id = 0; id <= BEARERS; id++) {
                zoe_body_state now = state_of(l, id);
                now.position = dv3_add(now.position, step);
                assert_ok(zoe_correct(l->edits, id, &now));
            }
            assert_ok(zoe_set_property(l->edits, c.load, ZOE_PROPERTY_MASS,
                                       RATIO - 0.001F * (float)tick));
            if (how == HUNG)
                assert_ok(zoe_set_joint_limits(l->edits, c.last_joint, 0, (float)tick + 1));
            assert_close(load_felt(l, &c), RATIO + BEARERS, 0.03 * RATIO);
        }
        assert_close(state_of(l, c.load).position.y, height, 0.002);
    }
}

static void a_motor_that_is_retargeted_and_weakened_still_holds(void **state) {
    lab *l = *state;
    const column c = put_loaded_column(l, HUNG, true, wakeful());
    for (int tick = 0; tick < 180; tick++) {
        zoe_motor motor = {ZOE_MOTOR_POSITION, 0.1F, 0.1F + 1e-5F * (float)tick,
                           5000 - (float)tick};
        assert_ok(zoe_set_joint_motor(l->edits, c.last_joint, motor));
        double felt = load_felt(l, &c);
        if (tick > 150)
            assert_close(felt, RATIO + BEARERS, 0.03 * RATIO);
    }
    assert_ok(zoe_set_joint_limits(l->edits, c.last_joint, -9, 9));
    assert_ok(zoe_set_joint_motor(l->edits, c.last_joint, (zoe_motor){ZOE_MOTOR_OFF, 0, 0, 0}));
    commit(l);
    assert_true(fired_by(l, &c) <= STIR);
}

/* The load went down through a few of the bricks. The others need not know. */
static void the_rest_of_a_wall_stands_still_when_a_load_is_taken_off_one_end(void **state) {
    lab *l = *state;
    start(l, wakeful());
    put_ground(l);
    zoe_body_id last = ZOE_NO_ID;
    for (int y = 0; y < 6; y++)
        for (int x = 0; x < 20 - y; x++)
            last = put_weight(l, l->cube, 1, 1.05 * (x + 0.5 * y), y + 0.5);
    zoe_body_id load = put_weight(l, l->cube, 50, 1.05 * 2.5, 6.5);
    run(l, 300);
    assert_ok(zoe_despawn(l->edits, load));
    for (int tick = 0; tick < 6; tick++) {
        run(l, 1);
        assert_true(speed_of(l, last) < 0.005F);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(no_bearer_is_fired_however_its_load_goes),
        LAB_TEST(a_shorter_substep_starts_from_the_same_forces),
        cmocka_unit_test(clearing_a_contact_leaves_no_impulse_of_any_kind),
        LAB_TEST(edits_made_in_every_tick_keep_the_load_borne),
        LAB_TEST(a_motor_that_is_retargeted_and_weakened_still_holds),
        LAB_TEST(the_rest_of_a_wall_stands_still_when_a_load_is_taken_off_one_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
