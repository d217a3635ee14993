/* Usage: make_replays FOLDER [FIXTURE_FOLDER]
 * Records the replays whose hashes are pinned. A new feature gets a place in one of these scripts,
 * or a script of its own. With a second folder it also writes samples of the current format. */
#include "laundry.h"
#include "playground.h"
#include "sampler.h"
#include "specials.h"
#include "tour.h"
#include "town.h"
#include "traffic.h"

#include <inttypes.h>
#include <stdio.h>

/* A script writes the edits for one tick. Those of tick 0 make the first world. */
typedef void (*script_fn)(playground *p, int tick);

static void resting(playground *p, int tick) {
    zoe_body_desc ball = toy_at(p, BALL, -4, 1.3, 0);
    ball.velocity.x = 9;
    ball.rolling_resistance = 0.05F;
    ball.restitution = 0.7F;
    if (tick == 0)
        furnish_all(p);
    if (tick == 70)
        MUST(zoe_set_surface_velocity(p->edits, 11, (zoe_vec3){0, 0, 1}));
    if (tick == 80)
        spawn(p, ball);
    if (tick > 90 && tick < 110)
        MUST(zoe_move_to(
            p->edits, 9,
            (zoe_pose){{2, 0.4 + 0.01 * (tick - 90), -2}, {0, 0.002F * (float)(tick - 90), 0, 1}}));
    if (tick == 130)
        MUST(zoe_despawn(p->edits, 9));
}

/* Enough bodies that the phases are split between threads. */
static void pile(playground *p, int tick) {
    if (tick > 0)
        return;
    spawn(p, toy_at(p, GROUND, 0, 0, 0));
    for (int x = 0; x < 10; x++)
        for (int z = 0; z < 10; z++)
            for (int y = 0; y < 6; y++) {
                toy shape = x < 8 ? (x + y + z) % 2 ? CRATE : BALL : (toy)((y + z) % FIXED_SHAPES);
                zoe_body_desc desc = toy_at(p, shape, 1e5 + 0.9 * x, 0.45 + 0.85 * y, 0.9 * z);
                desc.spin = roll_vec3(p, 2);
                spawn(p, desc);
            }
}

static void crowd(playground *p, int tick) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.planar = 1;
    settings.limit_radius = 12.5F;
    if (tick == 0)
        MUST(zoe_set_settings(p->edits, &settings));
    for (int i = 0; i < (tick == 0 ? 600 : tick % 8 == 0); i++) {
        double radius = tick == 0 ? 4 + i / 75.0 : 0;
        zoe_body_desc unit = toy_at(p, i % 50 == 1 ? CRATE : BALL, radius * zoe_cos(2.4 * i),
                                    radius * zoe_sin(2.4 * i), 0);
        unit.motion = i % 25 == 1 ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_PARTICLE;
        spawn(p, unit);
        if (tick > 0) /* Two at one point. */
            spawn(p, unit);
    }
    if (tick % 8 == 4)
        MUST(zoe_despawn(p->edits, ZOE_FIRST_AUTOMATIC_ID + (uint64_t)tick));
}

static void flight(playground *p, int tick) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.wind = (zoe_vec3){3, 0, -1};
    if (tick > 0)
        return;
    MUST(zoe_set_settings(p->edits, &settings));
    for (toy ground = GROUND; ground < TOYS; ground++)
        spawn(p, toy_at(p, ground, ground == HILLS ? 10 : 0, ground == GROUND ? -1 : 0, 0));
    for (uint32_t i = 0; i < 24; i++) {
        zoe_body_desc desc = toy_at(p, i % FIXED_SHAPES, i % 12 < 6 ? 0.5 : 11, 2 + 1.5 * i, 0.5);
        desc.velocity = i % 4 == 3 ? (zoe_vec3){0, -150, 0} : roll_vec3(p, 4);
        desc.spin = roll_vec3(p, i % 5 == 0 ? 60 : 5);
        desc.drag = i % 3 == 0 ? 0.5F : 0;
        desc.quadratic_drag = i % 4 == 1 ? 0.2F : 0;
        desc.spin_drag = i % 5 == 1 ? 2 : 0;
        desc.fall_multiplier = i % 7 == 2 ? 3 : 1;
        desc.locks = i % 5 == 4 ? i : 0;
        spawn(p, desc);
    }
    /* One leaves the range of positions, and one has a speed that flushing to zero would change. */
    zoe_body_desc stray = toy_at(p, BALL, ZOE_MAX_POSITION - 100, 50, 0);
    stray.velocity.x = 500;
    spawn(p, stray);
    stray = toy_at(p, BALL, 0, 80, 0);
    stray.velocity.x = 1e-40F;
    spawn(p, stray);
}

/* Row r is a chain of joints of type r % 5: bare, and then limited, driven and sprung. The last
 * rows hang from a moving body, and the first can break. */
static void add_chain(playground *p, uint32_t row, zoe_body_id last) {
    for (uint32_t i = 0; i < 6; i++) {
        zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
        desc.type = row % 5;
        desc.a = last;
        desc.b = last = spawn(p, toy_at(p, i < 2 ? BALL : (toy)(i - 1), 1.2 * i + 0.6, 2, 2 * row));
        desc.anchor = (zoe_position){1.2 * i, 2, 2 * row};
        desc.anchor_b = (zoe_position){1.2 * i + 0.4, 2.1, 2 * row};
        desc.axis = roll_vec3(p, 1);
        desc.break_force = row == 0 && i == 1 ? 6000 : ZOE_UNLIMITED;
        if (row >= 5 && desc.type != ZOE_JOINT_WELD) {
            desc.low = -0.2F;
            desc.high = 0.5F;
            desc.swing_limit = desc.type == ZOE_JOINT_BALL ? 0.4F : ZOE_UNLIMITED;
            desc.motor = (zoe_motor){i % 3, 1, 0.3F, 3000};
            desc.spring = (zoe_spring){(float)(i % 2 * 4), 0.3F, ZOE_AS_PLACED};
        }
        MUST(zoe_add_joint(p->edits, &desc, NULL));
    }
}

static void joints(playground *p, int tick) {
    if (tick > 0)
        return;
    zoe_body_desc crane = toy_at(p, CRATE, -2, 2, 16);
    crane.motion = ZOE_MOTION_KINEMATIC;
    crane.spin.z = 0.3F;
    zoe_body_id ground = spawn(p, toy_at(p, GROUND, 0, 0, 0));
    zoe_body_id carrier = spawn(p, crane);
    for (uint32_t row = 0; row < 10; row++)
        add_chain(p, row, row < 7 ? ground : carrier);
}

/* Short chains of six-axis joints, and of joints with drives or friction, with gears between them.
 */
static void machines(playground *p, int tick) {
    if (tick > 20 && tick % 3 == 0)
        MUST(write_machine_edit(p, 3 + (uint32_t)tick % 4));
    if (tick > 0)
        return;
    const zoe_body_id ground = spawn(p, toy_at(p, GROUND, 0, 0, 0));
    zoe_body_id last = ground;
    for (uint32_t i = 0; i < 12; i++) {
        const uint32_t row = i / 3;
        const zoe_position at = {1.2 * (i % 3), 1.5, 2.0 * row};
        const zoe_body_id link = spawn(p, toy_at(p, i % 4, at.x + 0.6, at.y, at.z));
        zoe_joint_desc desc = any_machine_joint(p, i % 2 * 2, i % 3 ? last : ground, link, at);
        MUST(zoe_add_joint(p->edits, &desc, NULL));
        desc = any_machine_joint(p, 1, last, link, at);
        if (i % 6 == 3)
            MUST(zoe_add_joint(p->edits, &desc, NULL));
        last = link;
    }
}

static void edits(playground *p, int tick) {
    if (tick == 0)
        furnish_all(p);
    else if (tick > 45)
        MUST(write_edit(p, (uint32_t)tick % ANY_EDITS));
    write_edits(p, tick > 45 ? 2 : 0);
}

static void traffic(playground *p, int tick) {
    if (tick == 0) {
        furnish_all(p);
        add_buggies(p, 10);
    } else {
        MUST(stir_traffic(p, 10));
    }
}

static void laundry(playground *p, int tick) {
    if (tick == 0) {
        furnish_all(p);
        add_laundry(p, 6);
    } else if (tick % 2) {
        MUST(stir_laundry(p, 6));
    }
}

static void levels(playground *p, int tick) {
    if (tick == 0)
        build_outskirts(p);
    if (tick == 50)
        MUST(zoe_set_shape(p->edits, ZOE_FIRST_AUTOMATIC_ID, p->level[WIDE_RAMP]));
}

/* One of each solid falls into a pool, and then every special edit is made a few times. */
static void specials(playground *p, int tick) {
    zoe_body_desc pool = toy_at(p, GROUND, 0, 1, 0);
    pool.fluid_density = 1500;
    if (tick == 0) {
        spawn(p, toy_at(p, GROUND, 0, 0, 0));
        spawn(p, pool);
    }
    for (toy shape = 0; tick == 0 && shape < FIXED_SHAPES; shape++) {
        zoe_body_desc desc = toy_at(p, shape, 1.1 * shape, 1.5, 0);
        desc.spin = roll_vec3(p, 3);
        spawn(p, desc);
    }
    if (tick > 20 && tick <= 20 + 5 * SPECIAL_EDITS)
        MUST(write_special_edit(p, (uint32_t)tick % SPECIAL_EDITS));
}

static void character(playground *p, int tick) {
    static tour state;
    MUST(tour_script(&state, p->engine, p->world, p->edits, tick) ? ZOE_OK : ZOE_ERROR_ARGUMENT);
}

static void record(const char *folder, const char *name, script_fn script, int ticks,
                   uint32_t keyframe_interval) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.replay", folder, name);
    playground p = open_playground(NULL, 1);
    script(&p, 0);
    MUST(zoe_commit(p.engine, &p.world, p.edits));
    zoe_recorder *recorder = NULL;
    zoe_recorder_desc desc = {sizeof desc, keyframe_interval, path};
    MUST(zoe_recorder_create(p.engine, p.world, &desc, &recorder));
    for (int tick = 1; tick <= ticks; tick++) {
        script(&p, tick);
        if (tick % 5 == 0 && zoe_edits_count(p.edits) > 0)
            MUST(zoe_recorder_commit(recorder, p.engine, &p.world, p.edits));
        MUST(zoe_recorder_advance(recorder, p.engine, &p.world, p.edits));
    }
    MUST(zoe_recorder_finish(recorder));
    zoe_recorder_destroy(recorder);
    close_playground(&p);
}

/* The recording has keyframes at its two ends. */
static void write_fixtures(const char *folder) {
    char path[4096];
    playground p = open_playground(NULL, 1);
    make_sample_world(&p);
    (void)snprintf(path, sizeof path, "%s/format-%u-full.snapshot", folder, zoe_format_version());
    MUST(zoe_world_save_file(p.engine, p.world, NULL, path));
    (void)snprintf(path, sizeof path, "%s/format-%u-bare.snapshot", folder, zoe_format_version());
    const zoe_save_desc bare = {sizeof bare, .omit_all = 1};
    MUST(zoe_world_save_file(p.engine, p.world, &bare, path));
    printf("first digest %016" PRIx64 ", with %zu bodies awake\n", digest_of(p.world),
           zoe_world_awake_count(p.world));
    (void)snprintf(path, sizeof path, "%s/format-%u-full.replay", folder, zoe_format_version());
    zoe_recorder *recorder = NULL;
    zoe_recorder_desc desc = {sizeof desc, 3, path};
    MUST(zoe_recorder_create(p.engine, p.world, &desc, &recorder));
    for (uint32_t step = 0; write_sample_step(&p, step); step++)
        MUST((step % 2 ? zoe_recorder_advance : zoe_recorder_commit)(recorder, p.engine, &p.world,
                                                                     p.edits));
    MUST(zoe_recorder_finish(recorder));
    printf("last digest %016" PRIx64 "\n", digest_of(p.world));
    zoe_recorder_destroy(recorder);
    close_playground(&p);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("Usage: make_replays FOLDER [FIXTURE_FOLDER]\n", stderr);
        return 2;
    }
    record(argv[1], "resting", resting, 180, 100);
    record(argv[1], "pile", pile, 12, 0);
    record(argv[1], "crowd", crowd, 24, 0);
    record(argv[1], "flight", flight, 90, 0);
    record(argv[1], "joints", joints, 90, 0);
    record(argv[1], "levels", levels, 70, 0);
    record(argv[1], "machines", machines, 72, 0);
    record(argv[1], "edits", edits, 180, 0);
    record(argv[1], "tour", character, TOUR_TICKS, 0);
    record(argv[1], "traffic", traffic, 70, 0);
    record(argv[1], "specials", specials, 100, 0);
    record(argv[1], "laundry", laundry, 50, 0);
    if (argc > 2)
        write_fixtures(argv[2]);
    return 0;
}
