#include "town.h"

#include "specials.h"

enum {
    MOST_BODIES = 1024,
    LINKS = 3
};

uint32_t choose_one(playground *p, uint32_t choices) {
    return (uint32_t)((roll(p) + 1) * (1 << 15)) % choices;
}

static void copy_yard(playground *p, uint32_t yard) {
    uint32_t row = yard / 3;
    for (zoe_body_id id = 1; id < FURNITURE; id++) {
        zoe_body_desc desc = ZOE_BODY_DESC_INIT;
        MUST(zoe_world_body_desc(p->world, id, &desc));
        desc.id = ZOE_NO_ID;
        desc.position.x += 17.0 * (yard % 3);
        desc.position.z += 7.0 * row;
        if (choose_one(p, 3) == 0 && desc.motion == ZOE_MOTION_DYNAMIC)
            desc.flags |= ZOE_BODY_NEVER_SLEEP;
        spawn(p, desc);
    }
}

static void hang_chain(playground *p, double x, double z) {
    zoe_body_desc hook = toy_at(p, BALL, x, 4, z);
    hook.motion = choose_one(p, 2) ? ZOE_MOTION_STATIC : ZOE_MOTION_KINEMATIC;
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.b = spawn(p, hook);
    for (int link = 1; link <= LINKS; link++) {
        joint.a = joint.b;
        joint.b = spawn(p, toy_at(p, PILL, x, 4 - 1.1 * link, z));
        joint.anchor = (zoe_position){x, 4.55 - 1.1 * link, z};
        joint.break_force = choose_one(p, 2) ? ZOE_UNLIMITED : 3e4F;
        MUST(zoe_add_joint(p->edits, &joint, NULL));
    }
}

/* Two limbs that hang from a hook, and are geared to each other. */
static void hang_machine(playground *p, double x, double z) {
    zoe_body_desc hook = toy_at(p, BALL, x, 4, z);
    hook.motion = choose_one(p, 2) ? ZOE_MOTION_STATIC : ZOE_MOTION_KINEMATIC;
    zoe_body_id ids[3] = {spawn(p, hook)};
    for (uint32_t link = 1; link < 3; link++) {
        ids[link] = spawn(p, toy_at(p, link == 1 ? PILL : CRATE, x, 4 - 1.1 * link, z));
        const zoe_joint_desc joint =
            any_machine_joint(p, 2 * choose_one(p, 2), ids[link - 1], ids[link],
                              (zoe_position){x, 4.55 - 1.1 * link, z});
        MUST(zoe_add_joint(p->edits, &joint, NULL));
    }
    const zoe_joint_desc gear = any_machine_joint(p, 1, ids[1], ids[2], hook.position);
    MUST(zoe_add_joint(p->edits, &gear, NULL));
}

void build_town(playground *p, uint32_t yards) {
    furnish_all(p);
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    for (uint32_t yard = 0; yard < yards; yard++) {
        uint32_t row = yard / 3;
        if (yard > 0)
            copy_yard(p, yard);
        hang_chain(p, 17.0 * (yard % 3) - 3.5, 7.0 * row);
        if (p->machines)
            hang_machine(p, 17.0 * (yard % 3) + 3.5, 7.0 * row + 3);
    }
}

void build_outskirts(playground *p) {
    for (level_shape which = 0; which < LEVEL_SHAPES; which++)
        MUST(make_level_shape(p, which));
    for (level_shape which = 0; which < LONG_ROCK; which++) {
        const bool field = which == CRATER || which == WIDE_CRATER;
        const double x = 8.0 * which;
        zoe_body_desc ground = level_at(p, which, field ? x - 3 : x, 1, field ? -12 : -9);
        ground.motion = which == WIDE_RAMP ? ZOE_MOTION_KINEMATIC : ZOE_MOTION_STATIC;
        ground.spin.y = which == WIDE_RAMP ? 0.5F : 0;
        spawn(p, ground);
        zoe_body_desc things[] = {
            toy_at(p, BALL, x + 1.4, 2.4, -7.6), toy_at(p, CRATE, x, 2.3, -9),
            toy_at(p, which % 2 ? DRUM : PILL, x + 1.2, 2.4, -10.2),
            level_at(p, which < 2 ? SMALL_MALLET : LONG_ROCK, x - 1.3, 2.4, -10)};
        for (size_t i = 0; i < sizeof things / sizeof *things; i++) {
            things[i].velocity = roll_vec3(p, 1.5F);
            spawn(p, things[i]);
        }
    }
}

zoe_body_id any_body(playground *p, zoe_position *where) {
    zoe_body_id ids[MOST_BODIES];
    size_t count = 0;
    MUST(zoe_world_bodies(p->world, ids, MOST_BODIES, &count));
    zoe_body_id id =
        ids[count > 1 ? 1 + choose_one(p, (uint32_t)count - 1) % (MOST_BODIES - 1) : 0];
    zoe_body_state state;
    MUST(zoe_world_body_state(p->world, id, &state));
    *where = state.position;
    return id;
}

/* Beside some body, and heading for it. */
static zoe_body_desc newcomer(playground *p, float speed) {
    zoe_position at;
    any_body(p, &at);
    zoe_vec3 off = roll_vec3(p, 1.5F);
    off.y = 0.1F + 0.2F * off.y * off.y;
    zoe_body_desc desc =
        toy_at(p, choose_one(p, FIXED_SHAPES), at.x + off.x, at.y + off.y, at.z + off.z);
    desc.velocity = (zoe_vec3){-off.x * speed, -off.y * speed, -off.z * speed};
    return desc;
}

static void stir(playground *p) {
    zoe_body_desc desc;
    zoe_position at;
    switch (choose_one(p, 10)) {
    case 0: /* It knocks things off their paths, and into sleepers and sensors. */
        desc = newcomer(p, choose_one(p, 2) ? 8 : 50);
        desc.restitution = 0.8F;
        desc.density = choose_one(p, 2) ? 1000 : 50000;
        break;
    case 1:
        desc = newcomer(p, (float)choose_one(p, 3));
        desc.motion = ZOE_MOTION_KINEMATIC;
        desc.spin = roll_vec3(p, 3 * (float)choose_one(p, 3));
        desc.flags = choose_one(p, 2) ? ZOE_BODY_SENSOR : 0;
        break;
    case 2:
        desc = newcomer(p, 0);
        desc.motion = choose_one(p, 3) ? ZOE_MOTION_STATIC : ZOE_MOTION_DYNAMIC;
        desc.gravity_scale = 0;
        desc.flags = choose_one(p, 4) ? ZOE_BODY_SENSOR : 0;
        break;
    case 3:
        MUST(zoe_despawn(p->edits, any_body(p, &at)));
        return;
    case 4: {
        zoe_body_id id = any_body(p, &at);
        any_body(p, &at);
        at.y += 1.2;
        MUST(zoe_set_position(p->edits, id, at));
        return;
    }
    case 5:
        MUST(zoe_wake(p->edits, any_body(p, &at)));
        return;
    default:
        write_edits(p, 1);
        return;
    }
    spawn(p, desc);
}

void stir_town(playground *p, uint32_t most) {
    for (uint32_t left = choose_one(p, most + 1); left > 0; left--)
        stir(p);
    if (p->special)
        write_special_edits(p, most);
}
