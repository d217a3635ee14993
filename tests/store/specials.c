#include "specials.h"

#include "town.h"

/* The few ids of fluids and of bodies that start asleep are used again and again. */
enum {
    FIRST_FLUID = 100,
    FIRST_SLEEPER = 110,
    SPARE_IDS = 4
};

static zoe_status pour(playground *p, zoe_position at, zoe_vec3 v) {
    zoe_body_desc desc = toy_at(p, choose_one(p, FIXED_SHAPES), at.x + 0.1, at.y - 0.2, at.z);
    desc.id = FIRST_FLUID + choose_one(p, SPARE_IDS);
    desc.motion = choose_one(p, 2) ? ZOE_MOTION_STATIC : ZOE_MOTION_KINEMATIC;
    desc.fluid_density = 1200 + 1000 * v.x;
    if (desc.motion == ZOE_MOTION_KINEMATIC)
        desc.velocity = desc.spin = (zoe_vec3){v.y, 0, v.z};
    if (desc.id == FIRST_FLUID && desc.motion == ZOE_MOTION_STATIC) {
        desc.shape = p->toys[GROUND];
        desc.position.y = 0.5;
    }
    return zoe_spawn(p->edits, &desc, NULL);
}

/* On top of some body, or in a column of their own. */
static zoe_status put_to_bed(playground *p, zoe_position at, uint32_t number, bool alone) {
    zoe_body_desc desc = alone ? toy_at(p, CRATE, 4, 0.4 + 0.8 * number, 3.5)
                               : toy_at(p, choose_one(p, FIXED_SHAPES), at.x, at.y + 0.85, at.z);
    desc.id = FIRST_SLEEPER + number;
    desc.asleep = 1;
    return zoe_spawn(p->edits, &desc, NULL);
}

static zoe_status change_thresholds(playground *p, zoe_vec3 v) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    MUST(zoe_world_settings(p->world, &settings));
    settings.sleep_speed = 0.1F * (1 + v.x);
    settings.sleep_time = 0.3F * (1 + v.y);
    settings.bounce_speed = 1 + v.z;
    return zoe_set_settings(p->edits, &settings);
}

zoe_status write_special_edit(playground *p, uint32_t kind) {
    zoe_edits *e = p->edits;
    zoe_position at;
    const zoe_body_id id = any_body(p, &at);
    const zoe_vec3 v = roll_vec3(p, 1);
    const zoe_vec3 small = roll_vec3(p, 0.3F);
    const uint32_t number = choose_one(p, SPARE_IDS);
    zoe_radial_impulse blast = ZOE_RADIAL_IMPULSE_INIT;
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    switch (kind) {
    case 0:
        return zoe_set_group(e, id, number % 2);
    case 1:
        return zoe_set_max_speed(e, id, number ? 1 + v.x : ZOE_UNLIMITED, 2 + v.y);
    case 2:
        return zoe_set_center_of_mass(e, id, number ? &small : NULL);
    case 3:
        return zoe_set_inertia(e, id, (zoe_vec3){60 + 30 * v.x, 60 + 30 * v.y, 60 + 30 * v.z},
                               (zoe_vec3){10 * small.x, 10 * small.y, 10 * small.z});
    case 4:
        return zoe_set_one_way(e, id, (zoe_vec3){small.x, number ? 1 : -1, small.z});
    case 5:
        blast.center = (zoe_position){at.x + (double)v.x, at.y - 0.3, at.z + (double)v.z};
        blast.radius = 2;
        blast.impulse = 500 * v.y;
        blast.speed = (float)number;
        return zoe_add_radial_impulse(e, &blast);
    case 6:
        return pour(p, at, v);
    case 7:
        return zoe_set_fluid(e, FIRST_FLUID + number, 1000 + 1000 * v.x, 2 + 2 * v.y, small);
    case 8:
        return put_to_bed(p, at, number, v.x > 0);
    case 9:
        joint.a = v.x > 0 ? FIRST_SLEEPER + (number + 1) % SPARE_IDS : 0;
        joint.b = FIRST_SLEEPER + number;
        joint.anchor = (zoe_position){4, 0.8 * number, 3.5};
        return zoe_add_joint(e, &joint, NULL);
    case 10:
        return zoe_despawn(e, (v.x > 0.3F ? FIRST_FLUID : FIRST_SLEEPER) + number);
    default:
        return change_thresholds(p, v);
    }
}

void write_special_edits(playground *p, uint32_t most) {
    for (uint32_t left = choose_one(p, most + 1); left > 0; left--) {
        /* Settings wake every body, so most of their share goes to sleepers that are joined. */
        uint32_t kind = choose_one(p, SPECIAL_EDITS);
        if (kind + 1 < SPECIAL_EDITS || choose_one(p, 8) == 0) {
            MUST(write_special_edit(p, kind));
            continue;
        }
        for (uint32_t k = 0; k < 5; k++)
            MUST(write_special_edit(p, k < 3 ? 8 : 9));
    }
}
