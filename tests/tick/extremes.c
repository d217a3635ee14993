#include "extremes.h"

#include <math.h>

enum {
    ROW_SIZE = 140,
    CROWD_SIZE = 4 * ROW_SIZE
};

uint32_t choose(extremes *x, uint32_t choices) {
    if (x->left == 0)
        return 0;
    x->left--;
    return *x->bytes++ % choices;
}

static float about_one(extremes *x) {
    return (float)(int8_t)choose(x, 256) / 64;
}

/* Mostly `usual`; else an end of the range, or any order of magnitude within it. */
static float amount(extremes *x, float usual, float least, float most) {
    uint32_t how = choose(x, 16);
    if (how < 11)
        return usual;
    if (how < 13)
        return how == 11 ? least : most;
    double low = fmax((double)least, 1e-12);
    return fminf((float)(low * pow((double)most / low, choose(x, 256) / 255.0)), most);
}

static zoe_vec3 vector(extremes *x, float usual, float most) {
    float size = amount(x, usual, 0, most);
    float parts[3] = {0};
    for (uint32_t i = 0; i < 3 && size > 0; i++)
        parts[i] = fmaxf(-most, fminf(size * about_one(x), most));
    return (zoe_vec3){parts[0], parts[1], parts[2]};
}

static zoe_quat rotation(extremes *x) {
    zoe_vec3 axis = vector(x, (float)choose(x, 2), 1e6F);
    return (zoe_quat){axis.x, axis.y, axis.z, 1};
}

static zoe_position place(extremes *x) {
    zoe_vec3 off = vector(x, x->size, 1e9F);
    return (zoe_position){x->middle.x + (double)off.x, x->middle.y + (double)off.y,
                          x->middle.z + (double)off.z};
}

static float length(extremes *x) {
    return amount(x, x->size, ZOE_MIN_SIZE, ZOE_MAX_SIZE);
}

static void make_shape(extremes *x, zoe_engine *engine, uint32_t number) {
    static const uint32_t triangles[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5};
    zoe_vec3 points[6];
    float heights[6];
    zoe_shape_part parts[] = {ZOE_SHAPE_PART_INIT, ZOE_SHAPE_PART_INIT, ZOE_SHAPE_PART_INIT};
    zoe_shape_desc desc = {.struct_size = sizeof desc,
                           .type = choose(x, ZOE_SHAPE_HEIGHTFIELD + 1),
                           .point_count = 6,
                           .triangle_count = 4,
                           .columns = 3,
                           .rows = 2,
                           .points = points,
                           .triangles = triangles,
                           .parts = parts,
                           .heights = heights};
    desc.half_extents.x = desc.radius = desc.spacing_x = length(x);
    desc.half_extents.y = desc.half_height = length(x);
    desc.half_extents.z = desc.spacing_z = length(x);
    for (uint32_t i = 0; i < 6 && desc.type >= ZOE_SHAPE_HULL; i++) {
        points[i] = vector(x, x->size, ZOE_MAX_SIZE);
        heights[i] = points[i].y;
    }
    for (; desc.type == ZOE_SHAPE_COMPOUND && desc.part_count < 3 && desc.part_count < number;) {
        zoe_shape_part *part = &parts[desc.part_count];
        part->shape = x->shapes[choose(x, number)];
        part->position = points[desc.part_count++];
        part->rotation = rotation(x);
        part->relative_density = amount(x, 1, 1e-6F, 1e6F);
    }
    if (zoe_shape_create(engine, &desc, &x->shapes[number]) != ZOE_OK)
        MUST(zoe_shape_create_box(engine, desc.half_extents, &x->shapes[number]));
}

/* Gives a shape materials, a hole and a scale, as far as it takes them. */
static void dress_shape(extremes *x, zoe_engine *engine, zoe_shape **shape) {
    zoe_material materials[2];
    uint8_t indices[4];
    float heights[6];
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    MUST(zoe_shape_describe(*shape, &desc));
    for (uint32_t i = 0; i < 2; i++) {
        materials[i].friction = amount(x, 0.3F, -1, 1e6F);
        materials[i].restitution = amount(x, 0.5F, -1, 1);
    }
    for (uint32_t i = 0; i < 4; i++)
        indices[i] = (uint8_t)choose(x, 2);
    for (uint32_t i = 0; i < 6 && desc.heights; i++)
        heights[i] = choose(x, 8) == 7 ? ZOE_HOLE : desc.heights[i];
    desc.heights = heights;
    desc.materials = materials;
    desc.material_count = 2;
    desc.material_indices = indices;
    zoe_shape *made = NULL;
    if (zoe_shape_create(engine, &desc, &made) == ZOE_OK) {
        zoe_shape_release(*shape);
        *shape = made;
    }
    float factors[3];
    for (uint32_t i = 0; i < 3; i++)
        factors[i] =
            i > 0 && choose(x, 2) ? factors[0] : amount(x, 1.5F, ZOE_MIN_SCALE, ZOE_MAX_SCALE);
    const zoe_vec3 scale = {factors[0], factors[1], factors[2]};
    if (choose(x, 4) > 0 && zoe_shape_create_scaled(engine, *shape, scale, &made) == ZOE_OK) {
        zoe_shape_release(*shape);
        *shape = made;
    }
}

extremes open_extremes(zoe_engine *engine, const uint8_t *bytes, size_t size) {
    extremes x = {.bytes = bytes, .left = size, .machines = size % 4 == 2};
    x.middle = place(&x);
    x.size = amount(&x, 0.5F, ZOE_MIN_SIZE, ZOE_MAX_SIZE);
    for (uint32_t i = 0; i < EXTREME_SHAPES; i++)
        make_shape(&x, engine, i);
    for (uint32_t i = 0; i < EXTREME_SHAPES && size % 2 == 1; i++)
        dress_shape(&x, engine, &x.shapes[i]);
    return x;
}

zoe_settings extreme_settings(extremes *x) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.substeps = (uint32_t)amount(x, 12, 1, choose(x, 16) == 15 ? 1000 : 30);
    /* Nearly every such world is strained, and must still be quick. */
    settings.max_effort = settings.substeps < 100 ? 100 / settings.substeps : 1;
    settings.tick_rate = (double)amount(x, 60, 1, 1e5F);
    settings.gravity = choose(x, 4) < 3 ? settings.gravity : vector(x, 0, 1e6F);
    settings.wind = vector(x, 0, ZOE_MAX_SPEED);
    settings.limit_center = x->middle;
    settings.limit_radius = choose(x, 4) < 3 ? 0 : amount(x, 3 * x->size, 0, 1e9F);
    settings.hit_speed = amount(x, 1, 0, 1e38F);
    settings.planar = choose(x, 8) == 7;
    settings.sleep = choose(x, 4) < 3;
    return settings;
}

static float property(extremes *x, uint32_t which) {
    static const float ranges[][3] = {
        {1000, 1e-6F, 1e12F}, {0, 1e-12F, 1e20F}, {0.6F, 0, 1e6F}, {0, 0, 1},        {0, 0, 1e6F},
        {0, 0, 1e6F},         {0, 0, 1e6F},       {0, 0, 1e6F},    {1, -1e6F, 1e6F}, {1, 0, 1e6F}};
    return amount(x, ranges[which][0], ranges[which][1], ranges[which][2]);
}

void spawn_extreme(extremes *x, zoe_edits *edits, zoe_body_id id) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = x->shapes[choose(x, EXTREME_SHAPES)];
    desc.motion = choose(x, 2) ? choose(x, 4) : ZOE_MOTION_DYNAMIC;
    desc.position = place(x);
    desc.rotation = rotation(x);
    desc.velocity = vector(x, 0, ZOE_MAX_SPEED);
    desc.spin = vector(x, 0, ZOE_MAX_SPEED);
    desc.mass = property(x, ZOE_PROPERTY_MASS);
    desc.mask = ~(uint32_t)SPARE_CATEGORY;
    if (zoe_spawn(edits, &desc, NULL) == ZOE_OK)
        return;
    desc.motion = ZOE_MOTION_STATIC;
    desc.velocity = desc.spin = (zoe_vec3){0, 0, 0};
    (void)zoe_spawn(edits, &desc, NULL);
}

void spawn_crowd(extremes *x, zoe_engine *engine, zoe_edits *edits, zoe_body_id first) {
    zoe_shape *ball = NULL;
    const float radius = length(x);
    MUST(zoe_shape_create_sphere(engine, radius, &ball));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = ball;
    desc.mass = 1;
    desc.mask = ~(uint32_t)SPARE_CATEGORY;
    desc.motion = choose(x, 2) ? ZOE_MOTION_PARTICLE : ZOE_MOTION_DYNAMIC;
    /* In rows, each of which has its own place and speed. */
    for (desc.id = first; desc.id < first + CROWD_SIZE; desc.id++) {
        if ((desc.id - first) % ROW_SIZE == 0) {
            desc.position = place(x);
            desc.velocity = vector(x, 0, ZOE_MAX_SPEED);
        }
        desc.position.x += 1.99 * (double)radius;
        (void)zoe_spawn(edits, &desc, NULL);
    }
    zoe_shape_release(ball);
}

static float signed_amount(extremes *x, float usual, float most) {
    float size = amount(x, usual, 0, most);
    return choose(x, 2) ? -size : size;
}

static zoe_joint_axis extreme_axis(extremes *x) {
    const uint32_t word = choose(x, 18);
    zoe_joint_axis axis = ZOE_AXIS_FREE;
    if (word % 3 < 2) {
        axis.low = signed_amount(x, 0, 1e9F);
        axis.high = fminf(axis.low + amount(x, (float)(word % 3), 0, 1e9F), 1e9F);
    }
    const float rate = amount(x, 2, 0, 1e6F);
    const float position = signed_amount(x, 0.5F, 1e9F);
    axis.motor = (zoe_motor){word / 3 % 3, rate, position, amount(x, 1000, 0, ZOE_UNLIMITED)};
    if (word >= 9)
        axis.spring = (zoe_spring){rate, amount(x, 1, 0, 1e6F), position};
    return axis;
}

/* `which` is a type of joint that the edit suits. */
static void tune_machine(extremes *x, zoe_edits *edits, zoe_joint_id id, uint32_t which) {
    const float force = amount(x, 1000, 0, ZOE_UNLIMITED);
    if (which == ZOE_JOINT_SIX_AXIS) {
        for (uint32_t axes = choose(x, 64), i = 0; i < ZOE_AXIS_COUNT; i++)
            if (axes >> i & 1)
                (void)zoe_set_joint_axis(edits, id, i, extreme_axis(x));
    } else if (which == ZOE_JOINT_GEAR) {
        (void)zoe_set_joint_ratio(edits, id, signed_amount(x, 2, 1e4F));
    } else if (which == ZOE_JOINT_BALL) {
        zoe_drive drive = {.rotation = rotation(x), .max_torque = force};
        drive.hertz = amount(x, 5, 0, 1e6F);
        drive.damping_ratio = amount(x, 1, 0, 1e6F);
        (void)zoe_set_joint_drive(edits, id, drive);
    }
    if (choose(x, 2))
        (void)zoe_set_joint_friction(edits, id, force);
}

static void tune(extremes *x, zoe_edits *edits, zoe_joint_id id) {
    if (x->machines && choose(x, 2)) {
        tune_machine(x, edits, id, choose(x, ZOE_JOINT_GEAR + 1));
        return;
    }
    uint32_t which = choose(x, 6);
    float position = signed_amount(x, 0.5F, 1e9F);
    float rate = amount(x, 2, 0, 1e6F);
    float force = amount(x, 1000, 0, ZOE_UNLIMITED);
    if (which == 0)
        (void)zoe_set_joint_limits(edits, id, position, position + amount(x, 0, 0, 1e9F));
    else if (which == 1)
        (void)zoe_set_joint_swing_limit(edits, id, position);
    else if (which == 2)
        (void)zoe_set_joint_motor(edits, id, (zoe_motor){choose(x, 3), rate, position, force});
    else if (which == 3)
        (void)zoe_set_joint_spring(edits, id, (zoe_spring){rate, amount(x, 1, 0, 1e6F), position});
    else if (which == 4)
        (void)zoe_set_joint_breaking(edits, id, force, force);
    else
        (void)zoe_set_joint_collide(edits, id, position > 0);
}

void join_extreme(extremes *x, zoe_edits *edits, zoe_joint_id id) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.id = id;
    desc.type = choose(x, (x->machines ? ZOE_JOINT_GEAR : ZOE_JOINT_DISTANCE) + 1);
    desc.a = choose(x, EXTREME_BODIES);
    desc.b = choose(x, EXTREME_BODIES);
    desc.anchor = place(x);
    desc.anchor_b = place(x);
    desc.axis = vector(x, 1, 1e38F);
    desc.flags = choose(x, 4);
    zoe_vec3 arm = vector(x, x->size, 8e9F);
    desc.frame_a = (zoe_pose){{(double)arm.x, (double)arm.y, (double)arm.z}, rotation(x)};
    desc.axis_b = arm;
    desc.rotation = desc.frame_a.rotation;
    if (zoe_add_joint(edits, &desc, NULL) != ZOE_OK)
        return;
    if (x->machines)
        tune_machine(x, edits, id, desc.type);
    if (choose(x, 2))
        tune(x, edits, id);
}

static float or_fitted(extremes *x, float usual, float least, float most) {
    return choose(x, 2) ? amount(x, usual, least, most) : ZOE_FITTED;
}

static zoe_wheel_desc extreme_wheel(extremes *x) {
    zoe_wheel_desc wheel = ZOE_WHEEL_DESC_INIT;
    wheel.position = vector(x, x->size, ZOE_MAX_SIZE);
    wheel.radius = amount(x, x->size, 1e-3F, 1e3F);
    if (choose(x, 2) == 0)
        return wheel;
    wheel.mass = or_fitted(x, 20, 1e-9F, 1e12F);
    wheel.friction = amount(x, 1, 0, 1e6F);
    wheel.length = or_fitted(x, x->size, 0, 1e3F);
    wheel.hertz = or_fitted(x, 2, 1e-3F, 1e3F);
    wheel.damping_ratio = amount(x, 0.5F, 0, 100);
    wheel.max_steer = 0.75F * about_one(x);
    wheel.drive = or_fitted(x, 1, 0, 1e6F);
    wheel.brake_torque = or_fitted(x, 1e3F, 0, 1e18F);
    wheel.tyre_stiffness = or_fitted(x, 10, 0.1F, 1e6F);
    return wheel;
}

static void drive_extreme(extremes *x, zoe_edits *edits, zoe_body_id id, uint32_t word) {
    zoe_wheel_desc wheels[4];
    zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
    desc.wheel_count = 2 + word % 3;
    desc.wheels = wheels;
    for (uint32_t k = 0; k < desc.wheel_count; k++)
        wheels[k] = extreme_wheel(x);
    desc.max_torque = or_fitted(x, 300, 0, 1e18F);
    desc.max_speed = amount(x, 600, 1e-3F, 1e5F);
    desc.anti_roll = amount(x, 0.5F, 0, 10);
    desc.flags = word % 8;
    (void)(word % 16 == 15 ? zoe_remove_vehicle(edits, id) : zoe_set_vehicle(edits, id, &desc));
    zoe_vehicle_input input = {.throttle = 0.5F * about_one(x),
                               .brake = word % 5 == 0 ? 1.0F : 0.0F};
    input.steer = 0.5F * about_one(x);
    (void)zoe_set_vehicle_input(edits, id, input);
}

void edit_extreme(extremes *x, zoe_edits *edits) {
    typedef zoe_status (*vector_fn)(zoe_edits *, zoe_body_id, zoe_vec3);
    static const vector_fn speeds[] = {zoe_set_velocity, zoe_set_spin, zoe_set_surface_velocity};
    static const vector_fn pushes[] = {zoe_set_force,  zoe_set_torque,  zoe_add_force,
                                       zoe_add_torque, zoe_add_impulse, zoe_add_spin_impulse};
    uint64_t id = choose(x, EXTREME_BODIES);
    uint32_t kind = choose(x, 16);
    uint32_t word = choose(x, 240);
    if (kind >= 12 && word >= 160) {
        drive_extreme(x, edits, id, word);
    } else if (kind < 2) {
        (void)speeds[word % 3](edits, id, vector(x, 3, ZOE_MAX_SPEED));
    } else if (kind < 4) {
        (void)pushes[word % 6](edits, id, vector(x, 1e13F, 1e24F));
    } else if (kind < 7) {
        (void)zoe_set_property(edits, id, (zoe_property)(word % 10), property(x, word % 10));
    } else if (kind < 9) {
        zoe_pose pose = {.position = place(x)};
        pose.rotation = rotation(x);
        (void)(word % 2 ? zoe_move_to : zoe_set_pose)(edits, id, pose);
    } else if (kind == 9) {
        zoe_vec3 push = vector(x, 1e3F, 1e24F);
        (void)(word % 2 ? zoe_add_force_at : zoe_add_impulse_at)(edits, id, push, place(x));
    } else if (kind == 10) {
        (void)(word % 2 ? zoe_set_motion(edits, id, (zoe_motion)(word / 2 % 4))
                        : zoe_set_shape(edits, id, x->shapes[word / 2 % EXTREME_SHAPES]));
    } else if (kind == 11) {
        (void)(word < 192 ? zoe_set_locks(edits, id, word % 64)
                          : zoe_set_flags(edits, id, word % 4));
    } else if (kind == 12) {
        (void)(word % 2 ? zoe_despawn : zoe_remove_joint)(edits, id);
        if (word % 4 == 1)
            spawn_extreme(x, edits, id);
    } else {
        (kind == 13 ? join_extreme : tune)(x, edits, id);
    }
}

static void spawn_special(extremes *x, zoe_edits *edits, zoe_body_id id, bool fluid) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = x->shapes[choose(x, EXTREME_SHAPES)];
    desc.position = place(x);
    desc.rotation = rotation(x);
    desc.mask = ~(uint32_t)SPARE_CATEGORY;
    desc.asleep = !fluid;
    desc.motion = fluid ? ZOE_MOTION_STATIC + choose(x, 2) : ZOE_MOTION_DYNAMIC;
    desc.fluid_density = fluid ? amount(x, 1500, 1e-6F, 1e12F) : 0;
    (void)zoe_despawn(edits, id);
    (void)zoe_spawn(edits, &desc, NULL);
}

static void blast(extremes *x, zoe_edits *edits) {
    zoe_radial_impulse desc = ZOE_RADIAL_IMPULSE_INIT;
    desc.mask = ~(uint32_t)SPARE_CATEGORY;
    desc.center = place(x);
    desc.radius = amount(x, 3 * x->size, ZOE_MIN_SIZE, 1e9F);
    desc.impulse = signed_amount(x, 100, 1e24F);
    desc.speed = signed_amount(x, 0, ZOE_MAX_SPEED);
    desc.falloff = amount(x, 1, 0, 1);
    (void)zoe_add_radial_impulse(edits, &desc);
}

void spice_extreme(extremes *x, zoe_edits *edits) {
    uint64_t id = choose(x, EXTREME_BODIES);
    uint32_t kind = choose(x, 10);
    if (kind == 0) {
        (void)zoe_set_group(edits, id, choose(x, 2));
    } else if (kind == 1) {
        float speed = amount(x, 1, 0, ZOE_UNLIMITED);
        (void)zoe_set_max_speed(edits, id, speed, amount(x, 1, 0, ZOE_UNLIMITED));
    } else if (kind == 2) {
        const zoe_vec3 center = vector(x, x->size, ZOE_MAX_SIZE);
        (void)zoe_set_center_of_mass(edits, id, &center);
    } else if (kind == 3) {
        zoe_vec3 moments = {.x = amount(x, 50, 1e-22F, 1e34F)};
        moments.y = amount(x, moments.x, 1e-22F, 1e34F);
        moments.z = amount(x, moments.x, 1e-22F, 1e34F);
        (void)zoe_set_inertia(edits, id, moments, vector(x, 0.2F * moments.x, 1e34F));
    } else if (kind == 4) {
        (void)zoe_set_one_way(edits, id, vector(x, 1, 1e6F));
    } else if (kind == 5) {
        blast(x, edits);
    } else if (kind == 6) {
        float density = amount(x, 1500, 0, 1e12F);
        float drag = amount(x, 2, 0, 1e6F);
        (void)zoe_set_fluid(edits, id, density, drag, vector(x, 0, ZOE_MAX_SPEED));
    } else {
        spawn_special(x, edits, id, kind > 7);
    }
}

static void spawn_soft(extremes *x, zoe_engine *engine, zoe_edits *edits, zoe_body_id id) {
    zoe_soft_desc of = ZOE_SOFT_DESC_INIT;
    const uint32_t kind = choose(x, 3);
    const float size = length(x);
    of.thickness = amount(x, 0.02F * size, 0, ZOE_MAX_SIZE);
    of.stretch_stiffness = amount(x, ZOE_UNLIMITED, 1e-6F, 9e14F);
    of.bend_stiffness = amount(x, 0, 0, 9e14F);
    of.pressure = kind == 1 ? amount(x, 100, 0, 9e14F) : 0;
    of.youngs_modulus = amount(x, 1e4F, 1e-6F, 9e14F);
    of.poisson_ratio = amount(x, 0.3F, 0, 0.5F);
    of.damping = amount(x, 3, 0, 1e6F);
    zoe_shape *shape = NULL;
    (void)(kind == 0   ? zoe_shape_create_soft_sheet(engine, &of, size, size, 3, 3, &shape)
           : kind == 1 ? zoe_shape_create_soft_ball(engine, &of, size, 1, &shape)
                       : zoe_shape_create_soft_block(engine, &of, (zoe_vec3){size, size, size}, 2,
                                                     2, 2, &shape));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = shape;
    desc.mask = ~(uint32_t)SPARE_CATEGORY;
    desc.position = place(x);
    desc.rotation = rotation(x);
    desc.velocity = vector(x, 1, ZOE_MAX_SPEED);
    desc.spin = vector(x, 1, ZOE_MAX_SPEED);
    desc.mass = amount(x, 5, 1e-12F, 1e20F);
    desc.quadratic_drag = amount(x, 0, 0, 1e6F);
    (void)zoe_despawn(edits, id);
    (void)zoe_spawn(edits, &desc, NULL);
    zoe_shape_release(shape);
}

void soften_extreme(extremes *x, zoe_engine *engine, zoe_edits *edits) {
    const zoe_body_id id = EXTREME_BODIES - 1 - choose(x, 3);
    const uint32_t kind = choose(x, 8);
    const uint32_t vertex = choose(x, 9);
    const zoe_vec3 impulse = vector(x, 1, 1e24F);
    const zoe_position to = place(x);
    if (kind < 3)
        spawn_soft(x, engine, edits, id);
    else if (kind == 3)
        (void)zoe_pin_vertices(edits, id, &vertex, 1);
    else if (kind == 4)
        (void)zoe_attach_vertices(edits, id, &vertex, 1, choose(x, EXTREME_BODIES));
    else if (kind == 5)
        (void)zoe_release_vertices(edits, id, &vertex, 1);
    else if (kind == 6)
        (void)zoe_push_vertices(edits, id, &vertex, 1, &impulse);
    else
        (void)zoe_move_vertices(edits, id, &vertex, 1, &to);
}
