#include "sampler.h"

#include <stddef.h>

enum {
    PLATFORM = 9,
    FIRST_BOB = 30, /* Joint n holds body FIRST_BOB + n, and has type n. */
    NEWCOMER = 40,
    MOST = 64
};

static zoe_joint_desc sample_joint(uint32_t type, zoe_body_id bob, double x) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.type = type;
    desc.a = 0;
    desc.b = bob;
    desc.anchor = (zoe_position){x, 5, 8};
    desc.anchor_b = (zoe_position){x, 4.2, 8};
    desc.axis = (zoe_vec3){0.1F, 0, 1};
    desc.flags = type % 2 ? ZOE_JOINT_COLLIDE : 0;
    desc.break_force = 1e8F;
    desc.break_torque = 2e8F;
    if (type == ZOE_JOINT_WELD)
        return desc;
    desc.low = -0.7F;
    desc.high = 1.1F;
    desc.swing_limit = type == ZOE_JOINT_BALL ? 0.9F : ZOE_UNLIMITED;
    desc.motor = (zoe_motor){type == ZOE_JOINT_HINGE ? ZOE_MOTOR_SPEED : 0, 0.3F, 0.2F, 9000};
    desc.spring = (zoe_spring){type == ZOE_JOINT_HINGE ? 0 : 3, 0.8F, ZOE_AS_PLACED};
    return desc;
}

/* No two of its numbers are alike, so a reader that swapped two would show. */
static zoe_body_desc odd_body(const playground *p, zoe_body_id id, double height) {
    zoe_body_desc desc = toy_at(p, MALLET, 20, height, -3);
    desc.id = id;
    desc.rotation = (zoe_quat){0.1F, 0.2F, 0.3F, 0.9F};
    desc.velocity = (zoe_vec3){1, 2, 3};
    desc.spin = (zoe_vec3){0.4F, 0.5F, 0.6F};
    desc.force = (zoe_vec3){7, 8, 9};
    desc.torque = (zoe_vec3){10, 11, 12};
    desc.surface_velocity = (zoe_vec3){1.3F, 1.4F, 1.5F};
    desc.density = 160;
    desc.mass = 170;
    desc.friction = 0.18F;
    desc.restitution = 0.19F;
    desc.rolling_resistance = 0.02F;
    desc.drag = 0.21F;
    desc.quadratic_drag = 0.022F;
    desc.spin_drag = 0.23F;
    desc.gravity_scale = 0.24F;
    desc.fall_multiplier = 2.5F;
    desc.category = 27;
    desc.mask = 29;
    desc.locks = ZOE_LOCK_SPIN_Y;
    desc.flags = ZOE_BODY_NEVER_SLEEP;
    return desc;
}

static zoe_status set_odd_settings(zoe_edits *edits, uint32_t substeps) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.substeps = substeps;
    settings.tick_rate = 50;
    settings.limit_center = (zoe_position){1, 2, 3};
    settings.limit_radius = 400;
    settings.gravity = (zoe_vec3){0, -9, 0};
    settings.wind = (zoe_vec3){0.5F, 0.6F, 0.7F};
    settings.hit_speed = 0.8F;
    return zoe_set_settings(edits, &settings);
}

void make_sample_world(playground *p) {
    MUST(set_odd_settings(p->edits, 10));
    furnish_all(p);
    spawn(p, odd_body(p, ZOE_NO_ID, 30));
    for (uint32_t type = 0; type < SAMPLE_JOINTS; type++) {
        zoe_body_desc bob = toy_at(p, CRATE, 3.0 * type, 4, 8);
        bob.id = FIRST_BOB + type;
        zoe_joint_desc joint = sample_joint(type, spawn(p, bob), bob.position.x);
        joint.id = type;
        MUST(zoe_add_joint(p->edits, &joint, NULL));
    }
    run_ticks(p, SAMPLE_TICK - 1);
    zoe_body_desc falling = toy_at(p, BALL, 12, 0.45, 2);
    falling.velocity.y = -6;
    spawn(p, falling);
    spawn(p, toy_at(p, BALL, 2.2, 0.4, 2.9));
    MUST(zoe_wake(p->edits, 99));
    run_ticks(p, 1);
}

static void move_bodies(zoe_edits *e, uint32_t step) {
    const zoe_quat turned = {0.3F, 0.1F, 0.2F, 0.9F};
    if (step == 0) {
        MUST(zoe_set_position(e, 3, (zoe_position){0.1, 2.5, 0.2}));
        MUST(zoe_set_rotation(e, 20, turned));
        MUST(zoe_set_pose(e, 18, (zoe_pose){{-8, 2, -1}, turned}));
        MUST(zoe_correct(e, 14, &(zoe_body_state){{6, 2, 0.5}, turned, {1, 2, 3}, {4, 5, 6}}));
        MUST(zoe_set_velocity(e, 6, (zoe_vec3){0.1F, 0.2F, 0.3F}));
        MUST(zoe_set_spin(e, 4, (zoe_vec3){0.4F, 0.5F, 0.6F}));
        MUST(zoe_set_force(e, 12, (zoe_vec3){70, 80, 90}));
        MUST(zoe_despawn(e, 7));
        MUST(zoe_wake(e, 10));
        return;
    }
    MUST(zoe_move_to(e, PLATFORM, (zoe_pose){{2.01, 0.42, -2.03}, {0, 0.01F, 0, 1}}));
    MUST(zoe_add_force(e, 1, (zoe_vec3){100, 200, 300}));
    MUST(zoe_add_force_at(e, 2, (zoe_vec3){400, 500, 600}, (zoe_position){0.2, 1.3, 0.1}));
    MUST(zoe_add_torque(e, 3, (zoe_vec3){70, 80, 90}));
    MUST(zoe_add_impulse(e, 15, (zoe_vec3){10, 20, 30}));
    MUST(zoe_add_impulse_at(e, 17, (zoe_vec3){40, 50, 60}, (zoe_position){-7, 1, -0.4}));
    MUST(zoe_add_spin_impulse(e, 20, (zoe_vec3){7, 8, 9}));
}

static void change_bodies(playground *p) {
    zoe_edits *e = p->edits;
    spawn(p, odd_body(p, NEWCOMER, 10));
    MUST(set_odd_settings(e, 11));
    MUST(zoe_set_torque(e, 4, (zoe_vec3){1, 2, 3}));
    MUST(zoe_set_motion(e, 11, ZOE_MOTION_KINEMATIC));
    MUST(zoe_set_shape(e, 3, p->toys[ROCK]));
    for (uint32_t property = 0; property <= ZOE_PROPERTY_FALL_MULTIPLIER; property++)
        MUST(zoe_set_property(e, 18, (zoe_property)property,
                              property < 2 ? 90 : 0.1F * (float)property));
    MUST(zoe_set_surface_velocity(e, 11, (zoe_vec3){0.4F, 0.5F, 0.6F}));
    MUST(zoe_set_filter(e, 2, 3, 5));
    MUST(zoe_set_locks(e, 1, ZOE_LOCK_X | ZOE_LOCK_SPIN_Z));
    MUST(zoe_set_flags(e, 10, ZOE_BODY_NEVER_SLEEP));
}

static void add_joints(zoe_edits *e) {
    for (uint32_t type = 0; type < SAMPLE_JOINTS; type++) {
        zoe_joint_desc joint = sample_joint(type, FIRST_BOB + type, 3.0 * type);
        joint.id = SAMPLE_JOINTS + type;
        joint.flags |= type < 2 ? ZOE_JOINT_LOCAL : 0;
        joint.frame_a = (zoe_pose){{3.0 * type, 5, 8}, {0, 0.1F, 0, 1}};
        joint.frame_b = (zoe_pose){{0.01, 1, 0.02}, {0, 0.11F, 0, 1}};
        MUST(zoe_remove_joint(e, type));
        MUST(zoe_add_joint(e, &joint, NULL));
    }
}

static void change_joints(zoe_edits *e) {
    const zoe_joint_id ball = SAMPLE_JOINTS;
    MUST(zoe_set_joint_limits(e, ball, -0.3F, 0.4F));
    MUST(zoe_set_joint_swing_limit(e, ball, 0.5F));
    MUST(zoe_set_joint_motor(e, ball + 1, (zoe_motor){ZOE_MOTOR_POSITION, 0.6F, 0.7F, 800}));
    MUST(zoe_set_joint_spring(e, ball + 2, (zoe_spring){9, 1, 0.11F}));
    MUST(zoe_set_joint_breaking(e, ball + 3, 12e7F, 13e7F));
    MUST(zoe_set_joint_collide(e, ball + 4, true));
}

bool write_sample_step(playground *p, uint32_t step) {
    if (step < 2)
        move_bodies(p->edits, step);
    else if (step == 2)
        change_bodies(p);
    else if (step == 3)
        add_joints(p->edits);
    else if (step == 4)
        change_joints(p->edits);
    return step < 6;
}

/* FNV-1a. */
static uint64_t absorb(uint64_t digest, const void *record, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        digest = (digest ^ ((const unsigned char *)record)[i]) * UINT64_C(0x100000001B3);
    return digest;
}

#define ABSORB(type, record, first, last)                     \
    digest = absorb(digest, &(record), offsetof(type, first), \
                    offsetof(type, last) + sizeof((record).last))

uint64_t digest_of(const zoe_world *world) {
    uint64_t digest = zoe_world_tick_count(world);
    zoe_settings settings = ZOE_SETTINGS_INIT;
    MUST(zoe_world_settings(world, &settings));
    ABSORB(zoe_settings, settings, substeps, strict);
    uint64_t ids[MOST];
    size_t count = 0;
    MUST(zoe_world_bodies(world, ids, MOST, &count));
    for (size_t i = 0; i < count; i++) {
        zoe_body_desc desc = ZOE_BODY_DESC_INIT;
        MUST(zoe_world_body_desc(world, ids[i], &desc));
        desc.shape_bits = zoe_shape_hash(desc.shape);
        ABSORB(zoe_body_desc, desc, motion, flags);
    }
    MUST(zoe_world_joints(world, ids, MOST, &count));
    for (size_t i = 0; i < count; i++) {
        zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
        zoe_joint_info info = ZOE_JOINT_INFO_INIT;
        MUST(zoe_world_joint_desc(world, ids[i], &desc));
        MUST(zoe_world_joint_info(world, ids[i], &info));
        ABSORB(zoe_joint_desc, desc, type, break_torque);
        ABSORB(zoe_joint_info, info, force, torque);
    }
    const zoe_event *events = zoe_world_events(world, &count);
    for (size_t i = 0; i < count; i++)
        ABSORB(zoe_event, events[i], kind, impulse);
    return digest;
}
