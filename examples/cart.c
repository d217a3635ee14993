/* A cart on four sprung, driven wheels pulls away, steers to the left, and brakes.
 *
 * Each corner is a chain: the chassis, a slider for the suspension, a strut, a hinge for the
 * steering, a hub, a hinge for the axle, and a wheel. The cart faces +x. */
#include "check.h"

#include <math.h>

#define WHEEL_RADIUS 0.35F
#define WHEELBASE 2.0

typedef struct cart {
    zoe_engine *engine;
    zoe_world *world;
    zoe_edits *edits;
    zoe_body_id chassis;
    zoe_joint_id steering[4], axles[4]; /* The front two come first. */
} cart;

/* The parts meet the ground, whose category is 1, but not each other. */
static zoe_body_id add_part(cart *c, const zoe_shape *shape, float mass, zoe_position at) {
    zoe_body_desc part = ZOE_BODY_DESC_INIT;
    zoe_body_id id = ZOE_NO_ID;
    part.shape = shape;
    part.mass = mass;
    part.position = at;
    part.friction = 1.5F;
    part.category = 2;
    part.mask = 1;
    check(zoe_spawn(c->edits, &part, &id));
    return id;
}

static void add_corner(cart *c, int corner, const zoe_shape *knuckle, const zoe_shape *wheel) {
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.anchor = (zoe_position){(corner < 2 ? 0.5 : -0.5) * WHEELBASE, WHEEL_RADIUS,
                                  corner % 2 ? 0.8 : -0.8};
    joint.axis = (zoe_vec3){0, 1, 0};
    joint.a = c->chassis;
    joint.b = add_part(c, knuckle, 10, joint.anchor);

    /* The frequency is that of the strut alone; under the chassis it rings far more slowly. */
    zoe_joint_desc suspension = joint;
    suspension.type = ZOE_JOINT_SLIDER;
    suspension.low = -0.1F;
    suspension.high = 0.15F;
    suspension.spring = (zoe_spring){.hertz = 5, .damping_ratio = 1.5F, .rest = 0};
    check(zoe_add_joint(c->edits, &suspension, NULL));

    joint.type = ZOE_JOINT_HINGE;
    joint.a = joint.b;
    joint.b = add_part(c, knuckle, 10, joint.anchor);
    check(zoe_add_joint(c->edits, &joint, &c->steering[corner]));

    joint.axis = (zoe_vec3){0, 0, -1};
    joint.a = joint.b;
    joint.b = add_part(c, wheel, 15, joint.anchor);
    check(zoe_add_joint(c->edits, &joint, &c->axles[corner]));
}

static void build(cart *c) {
    zoe_shape *shapes[4] = {NULL};
    check(zoe_shape_create_plane(c->engine, &shapes[0]));
    check(zoe_shape_create_box(c->engine, (zoe_vec3){1.3F, 0.15F, 0.6F}, &shapes[1]));
    check(zoe_shape_create_sphere(c->engine, 0.2F, &shapes[2]));
    check(zoe_shape_create_sphere(c->engine, WHEEL_RADIUS, &shapes[3]));
    zoe_body_desc ground = ZOE_BODY_DESC_INIT;
    ground.motion = ZOE_MOTION_STATIC;
    ground.shape = shapes[0];
    check(zoe_spawn(c->edits, &ground, NULL));
    c->chassis = add_part(c, shapes[1], 200, (zoe_position){0, 0.55, 0});
    for (int corner = 0; corner < 4; corner++)
        add_corner(c, corner, shapes[2], shapes[3]);
    for (int i = 0; i < 4; i++)
        zoe_shape_release(shapes[i]);
}

/* Aims at a speed, m/s, with the front wheels at an angle, rad, for three seconds. */
static zoe_body_state drive(cart *c, const char *what, float speed, float angle) {
    for (int corner = 0; corner < 4; corner++) {
        zoe_motor engine = {ZOE_MOTOR_SPEED, speed / WHEEL_RADIUS, 0, 80};
        zoe_motor servo = {ZOE_MOTOR_POSITION, 1, corner < 2 ? angle : 0, 500};
        check(zoe_set_joint_motor(c->edits, c->axles[corner], engine));
        check(zoe_set_joint_motor(c->edits, c->steering[corner], servo));
    }
    for (int tick = 0; tick < 180; tick++)
        check(zoe_advance(c->engine, &c->world, c->edits));

    zoe_body_state now;
    zoe_joint_info axle = ZOE_JOINT_INFO_INIT;
    check(zoe_world_body_state(c->world, c->chassis, &now));
    check(zoe_world_joint_info(c->world, c->axles[0], &axle));
    printf("%-9s at (%5.1f, %5.1f), %.2f m/s, turning %5.2f rad/s; a wheel has rolled %.1f m\n",
           what, now.position.x, now.position.z, hypotf(now.velocity.x, now.velocity.z), now.spin.y,
           axle.position * WHEEL_RADIUS);
    return now;
}

int main(void) {
    cart c = {0};
    check(zoe_engine_create(NULL, &c.engine));
    check(zoe_world_create(c.engine, NULL, &c.world));
    check(zoe_edits_create(c.engine, c.world, 0, &c.edits));
    build(&c);

    bool cruises = fabsf(drive(&c, "straight:", 5, 0).velocity.x - 5) < 0.05F;
    /* Without a differential the tyres scrub, so it turns less than its wheels point. */
    bool turns = drive(&c, "left:", 5, 0.3F).spin.y > 0.5 * 5 * tan(0.3) / WHEELBASE;
    zoe_vec3 last = drive(&c, "braking:", 0, 0).velocity;

    zoe_edits_destroy(c.edits);
    zoe_world_release(c.world);
    zoe_engine_destroy(c.engine);
    return cruises && turns && hypotf(last.x, last.z) < 0.05F ? 0 : 1;
}
