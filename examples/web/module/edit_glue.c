/* What the user does to a world: throwing, dragging and driving. */
#include "glue.h"

#define HAND_ID (ZOE_FIRST_AUTOMATIC_ID - 1)
/* Slower than this, in m/s, a pedal against the motion drives; faster, it brakes. */
#define REVERSING_SPEED 1.0F

static zoe_status spawn(zoe_engine *engine, zoe_edits *edits, uint32_t type, float size,
                        zoe_body_desc body) {
    zoe_shape_desc form = ZOE_SHAPE_DESC_INIT;
    form.type = type;
    form.half_extents = (zoe_vec3){size, size, size};
    form.radius = form.half_height = size;
    zoe_shape *shape = NULL;
    zoe_status status = zoe_shape_create(engine, &form, &shape);
    body.shape = shape;
    if (status == ZOE_OK)
        status = zoe_spawn(edits, &body, NULL);
    zoe_shape_release(shape);
    return status;
}

/* `flight` is a position and a velocity. */
ZOE_API zoe_status web_throw(zoe_engine *engine, zoe_edits *edits, uint32_t type, float size,
                             const double *flight) {
    zoe_body_desc body = ZOE_BODY_DESC_INIT;
    body.position = position_at(flight);
    body.velocity = vec3_at(flight + 3);
    body.density = 2000;
    body.rolling_resistance = type == ZOE_SHAPE_BOX ? 0 : 0.05F;
    return spawn(engine, edits, type, size, body);
}

/* Ties a body by springs to a hand, which touches nothing. `points` are the place on the body, in
 * its own frame, and the place of the hand. */
ZOE_API zoe_status web_hold(zoe_engine *engine, zoe_edits *edits, zoe_body_id id, float mass,
                            const double *points) {
    zoe_body_desc hand = ZOE_BODY_DESC_INIT;
    hand.id = HAND_ID;
    hand.motion = ZOE_MOTION_STATIC;
    hand.position = position_at(points + 3);
    hand.category = hand.mask = 0;

    zoe_joint_desc tie = ZOE_JOINT_DESC_INIT;
    tie.type = ZOE_JOINT_SIX_AXIS;
    tie.flags = ZOE_JOINT_LOCAL;
    tie.a = HAND_ID;
    tie.b = id;
    tie.frame_b.position = position_at(points);
    for (int axis = 0; axis < ZOE_AXIS_COUNT; axis++) {
        tie.axes[axis] = (zoe_joint_axis)ZOE_AXIS_FREE;
        if (axis < ZOE_AXIS_SPIN_X)
            tie.axes[axis].spring = (zoe_spring){.hertz = 3, .damping_ratio = 1};
        else /* A little friction, or what hangs from the hand would never stop swinging. */
            tie.axes[axis].motor = (zoe_motor){.mode = ZOE_MOTOR_SPEED, .max_force = mass / 2};
    }
    zoe_status status = spawn(engine, edits, ZOE_SHAPE_SPHERE, 0.01F, hand);
    return status == ZOE_OK ? zoe_add_joint(edits, &tie, NULL) : status;
}

ZOE_API zoe_status web_let_go(const zoe_world *world, zoe_edits *edits) {
    return zoe_world_has_body(world, HAND_ID) ? zoe_despawn(edits, HAND_ID) : ZOE_OK;
}

ZOE_API zoe_status web_drive(const zoe_world *world, zoe_edits *edits, zoe_body_id id, float pedal,
                             float steer) {
    zoe_vehicle_info info = ZOE_VEHICLE_INFO_INIT;
    zoe_status status = zoe_world_vehicle_info(world, id, &info);
    zoe_vehicle_input input = {.steer = steer};
    if (pedal * info.speed < -REVERSING_SPEED)
        input.brake = 1;
    else if (pedal != 0)
        input.throttle = pedal;
    else /* The engine does not brake. */
        input.brake = 0.05F;
    return status == ZOE_OK ? zoe_set_vehicle_input(edits, id, input) : status;
}
