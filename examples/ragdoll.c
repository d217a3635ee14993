/* A ragdoll is shoved down a flight of stairs, and lies at the bottom until it falls asleep. */
#include "check.h"

#include <math.h>

enum {
    PELVIS,
    CHEST,
    HEAD,
    LIMBS, /* Each side has an arm, a forearm, a thigh and a shin. */
    BONES = LIMBS + 8,
    STEPS = 6
};

static zoe_engine *engine;
static zoe_edits *edits;

/* A capsule, upright or along x. The doll stands on y = 0 with its arms out, and faces +z. */
static void add_bone(zoe_body_id id, float radius, float half, double x, double y, bool upright) {
    zoe_shape *capsule = NULL;
    check(zoe_shape_create_capsule(engine, radius, half, &capsule));
    zoe_body_desc bone = ZOE_BODY_DESC_INIT;
    bone.id = id;
    bone.shape = capsule;
    bone.position = (zoe_position){x, y, 0};
    bone.rotation = (zoe_quat){0, 0, upright ? 0 : 1, 1};
    bone.rolling_resistance = 0.05F;
    check(zoe_spawn(edits, &bone, NULL));
    zoe_shape_release(capsule);
}

/* A joint takes the id of the bone that hangs on it. A weak brake stands in for muscle tone. */
static zoe_joint_desc joint_for(zoe_body_id parent, zoe_body_id bone, double x, double y,
                                zoe_vec3 axis) {
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.id = joint.b = bone;
    joint.a = parent;
    joint.anchor = (zoe_position){x, y, 0};
    joint.axis = axis;
    joint.motor = (zoe_motor){.mode = ZOE_MOTOR_SPEED, .max_force = 0.5F};
    return joint;
}

static void add_socket(zoe_joint_desc joint, float swing, float twist) {
    joint.swing_limit = swing;
    joint.low = -twist;
    joint.high = twist;
    check(zoe_add_joint(edits, &joint, NULL));
}

/* An elbow or a knee, which bends one way only. */
static void add_hinge(zoe_joint_desc joint) {
    joint.type = ZOE_JOINT_HINGE;
    joint.low = 0;
    joint.high = 2.3F;
    check(zoe_add_joint(edits, &joint, NULL));
}

static void add_doll(void) {
    const zoe_vec3 up = {0, 1, 0};
    add_bone(PELVIS, 0.1F, 0.07F, 0, 0.99, false);
    add_bone(CHEST, 0.13F, 0.08F, 0, 1.3, true);
    add_bone(HEAD, 0.1F, 0.02F, 0, 1.65, true);
    add_socket(joint_for(PELVIS, CHEST, 0, 1.09, up), 0.5F, 0.5F);
    add_socket(joint_for(CHEST, HEAD, 0, 1.52, up), 0.7F, 1);
    for (zoe_body_id arm = LIMBS; arm < BONES; arm += 4) {
        float side = arm == LIMBS ? -1 : 1;
        add_bone(arm, 0.05F, 0.1F, 0.3 * side, 1.42, false);
        add_bone(arm + 1, 0.045F, 0.12F, 0.62 * side, 1.42, false);
        add_bone(arm + 2, 0.07F, 0.13F, 0.1 * side, 0.68, true);
        add_bone(arm + 3, 0.055F, 0.18F, 0.1 * side, 0.235, true);
        add_socket(joint_for(CHEST, arm, 0.15 * side, 1.42, (zoe_vec3){side, 0, 0}), 1.5F, 0.9F);
        add_hinge(joint_for(arm, arm + 1, 0.45 * side, 1.42, (zoe_vec3){0, -side, 0}));
        add_socket(joint_for(PELVIS, arm + 2, 0.1 * side, 0.88, up), 1.2F, 0.4F);
        add_hinge(joint_for(arm + 2, arm + 3, 0.1 * side, 0.475, (zoe_vec3){1, 0, 0}));
    }
}

/* The last step is the floor. */
static void add_stairs(void) {
    zoe_shape *slab = NULL;
    check(zoe_shape_create_box(engine, (zoe_vec3){10, 0.5F, 10}, &slab));
    for (int i = 0; i <= STEPS; i++) {
        zoe_body_desc step = ZOE_BODY_DESC_INIT;
        step.motion = ZOE_MOTION_STATIC;
        step.shape = slab;
        step.position = (zoe_position){0, -0.5 - 0.25 * i, i < STEPS ? -9.8 + 0.25 * i : 0};
        check(zoe_spawn(edits, &step, NULL));
    }
    zoe_shape_release(slab);
}

/* Unlike fmax, this keeps a NaN. */
static double wider(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

/* The widest gap at any joint, m. */
static double widest_gap(const zoe_world *world) {
    double widest = 0;
    for (zoe_joint_id id = CHEST; id < BONES; id++) {
        zoe_joint_info info = ZOE_JOINT_INFO_INIT;
        check(zoe_world_joint_info(world, id, &info));
        zoe_position a = info.anchor_a;
        zoe_position b = info.anchor_b;
        widest = wider(widest, hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z));
    }
    return widest;
}

int main(void) {
    zoe_world *world = NULL;
    check(zoe_engine_create(NULL, &engine));
    check(zoe_world_create(engine, NULL, &world));
    check(zoe_edits_create(engine, world, 0, &edits));
    add_stairs();
    add_doll();
    check(zoe_add_impulse(edits, CHEST, (zoe_vec3){10, 0, 120}));

    double widest = 0;
    zoe_body_state head;
    do {
        for (int tick = 0; tick < 30; tick++) {
            check(zoe_advance(engine, &world, edits));
            widest = wider(widest, widest_gap(world));
        }
        check(zoe_world_body_state(world, HEAD, &head));
        printf("%4.1f s: the head is at y = %5.2f, z = %4.2f\n",
               (double)zoe_world_tick_count(world) / 60, head.position.y, head.position.z);
    } while (zoe_world_awake_count(world) > 0 && zoe_world_tick_count(world) < 1200);
    bool asleep = zoe_world_awake_count(world) == 0;
    printf("It is %s. No joint opened more than %.1f mm.\n", asleep ? "asleep" : "still moving",
           1000 * widest);

    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return asleep && head.position.y < -1 && widest < 0.03 ? 0 : 1;
}
