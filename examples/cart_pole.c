/* Many cart-poles at once, as a learning loop runs them: the work of cart_pole.py, in C.
 *
 * Usage: cart_pole [WORLDS [TICKS]] */
#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

enum {
    RAIL,
    CART,
    POLE
};

enum {
    SLIDER,
    HINGE
};

static void add_box(zoe_engine *engine, zoe_edits *edits, zoe_body_id id, zoe_vec3 half,
                    float mass) {
    zoe_shape *box = NULL;
    check(zoe_shape_create_box(engine, half, &box));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = box;
    desc.mass = mass;
    desc.position.y = id == POLE ? half.y : 0;
    if (id == RAIL) {
        desc.motion = ZOE_MOTION_STATIC;
        desc.mask = 0;
    }
    check(zoe_spawn(edits, &desc, NULL));
    zoe_shape_release(box);
}

static zoe_world *cart_pole(zoe_engine *engine) {
    zoe_edits *edits = NULL;
    check(zoe_edits_create(engine, NULL, 0, &edits));
    add_box(engine, edits, RAIL, (zoe_vec3){5, 0.02F, 0.02F}, 0);
    add_box(engine, edits, CART, (zoe_vec3){0.25F, 0.15F, 0.15F}, 1);
    add_box(engine, edits, POLE, (zoe_vec3){0.02F, 0.5F, 0.02F}, 0.1F);
    for (zoe_joint_id id = SLIDER; id <= HINGE; id++) {
        zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
        joint.id = id;
        joint.type = id == SLIDER ? ZOE_JOINT_SLIDER : ZOE_JOINT_HINGE;
        joint.a = id == SLIDER ? RAIL : CART;
        joint.b = id == SLIDER ? CART : POLE;
        joint.axis = id == SLIDER ? (zoe_vec3){1, 0, 0} : (zoe_vec3){0, 0, 1};
        check(zoe_add_joint(edits, &joint, NULL));
    }
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.sleep = 0;
    zoe_world *world = NULL;
    check(zoe_world_create(engine, &settings, &world));
    check(zoe_commit(engine, &world, edits));
    zoe_edits_destroy(edits);
    return world;
}

/* Pushes a cart, or starts its world afresh. Returns whether it had fallen. */
static bool control(zoe_world **world, const zoe_world *start, double gain, zoe_edits *edits) {
    zoe_joint_state joints[2];
    check(zoe_world_joint_states(*world, (zoe_joint_id[]){SLIDER, HINGE}, 2, joints));
    double x = joints[SLIDER].position, speed = joints[SLIDER].speed;
    double angle = joints[HINGE].position, spin = joints[HINGE].speed;
    bool fallen = fabs(angle) > 0.2 || fabs(x) > 2.4;
    double force = gain * (2 * x + 4 * speed - 60 * angle - 12 * spin);
    check(zoe_add_joint_force(edits, SLIDER, fallen ? 0 : (float)force));
    if (fallen) {
        zoe_world_release(*world);
        *world = zoe_world_retain(start);
    }
    return fallen;
}

static double now(void) {
#ifdef _WIN32
    return (double)clock() / CLOCKS_PER_SEC; /* The time that has passed, there. */
#else
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
#endif
}

static void *pointers(size_t count) {
    void *array = calloc(count, sizeof(void *));
    if (!array) {
        perror("cart_pole");
        exit(EXIT_FAILURE);
    }
    return array;
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    size_t ticks = argc > 2 ? strtoul(argv[2], NULL, 10) : 600;
    zoe_engine *engine = NULL;
    check(zoe_engine_create(NULL, &engine));
    zoe_world *upright = cart_pole(engine);
    zoe_world **starts = pointers(count), **worlds = pointers(count);
    zoe_edits **edits = pointers(count);
    for (size_t k = 0; k < count; k++) {
        starts[k] = zoe_world_retain(upright);
        check(zoe_edits_create(engine, upright, 0, &edits[k]));
        float spin = (float)((1 + (double)k / (double)count) * 0.5);
        check(zoe_set_spin(edits[k], POLE, (zoe_vec3){0, 0, spin}));
    }
    check(zoe_advance_many(engine, starts, edits, count));
    for (size_t k = 0; k < count; k++)
        worlds[k] = zoe_world_retain(starts[k]);

    size_t falls = 0;
    double began = now();
    for (size_t tick = 0; tick < ticks; tick++) {
        for (size_t k = 0; k < count; k++)
            falls += control(&worlds[k], starts[k], (double)k / (double)count, edits[k]);
        check(zoe_advance_many(engine, worlds, edits, count));
    }
    double seconds = now() - began;

    uint64_t sum = 0;
    for (size_t k = 0; k < count; k++) {
        sum += zoe_world_hash(worlds[k]);
        zoe_world_release(worlds[k]);
        zoe_world_release(starts[k]);
        zoe_edits_destroy(edits[k]);
    }
    printf("%zu falls, hashes sum to %016" PRIx64 "\n", falls, sum);
    printf("%.3f s for %zu ticks of %zu worlds\n", seconds, ticks, count);
    free(edits);
    free(worlds);
    free(starts);
    zoe_world_release(upright);
    zoe_engine_destroy(engine);
    return 0;
}
