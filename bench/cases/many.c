/* Many small worlds, as a learning loop has: cart-poles, each pushed in every tick. They are ticked
 * by zoe_advance_many and by a loop, in turns. One iteration is a tick of them all by the first. */
#include "harness/plan.h"

enum {
    WORLDS = 1000,
    RAIL = 0,
    CART,
    POLE
};

typedef struct farm {
    zoe_world *worlds[WORLDS];
    zoe_edits *edits[WORLDS];
} farm;

static bool add_body(bench_state *state, zoe_engine *engine, zoe_edits *edits, zoe_body_id id,
                     zoe_vec3 half, float mass) {
    zoe_shape *box = NULL;
    bool made = bench_ok(state, zoe_shape_create_box(engine, half, &box));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = box;
    desc.motion = id == RAIL ? ZOE_MOTION_STATIC : ZOE_MOTION_DYNAMIC;
    desc.position.y = id == POLE ? half.y : 0;
    desc.mass = mass;
    desc.mask = id == RAIL ? 0 : desc.mask;
    made = made && bench_ok(state, zoe_spawn(edits, &desc, NULL));
    zoe_shape_release(box);
    return made;
}

static bool add_joint(bench_state *state, zoe_edits *edits, zoe_joint_type type, zoe_body_id a,
                      zoe_vec3 axis) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.type = type;
    desc.a = a;
    desc.b = a + 1;
    desc.axis = axis;
    return bench_ok(state, zoe_add_joint(edits, &desc, NULL));
}

static bool open_farm(bench_state *state, zoe_engine *engine, farm *f) {
    for (int k = 0; k < WORLDS; k++) {
        if (!bench_ok(state, zoe_world_create(engine, NULL, &f->worlds[k])) ||
            !bench_ok(state, zoe_edits_create(engine, NULL, 0, &f->edits[k])))
            return false;
        zoe_edits *edits = f->edits[k];
        if (!(add_body(state, engine, edits, RAIL, (zoe_vec3){5, 0.02F, 0.02F}, 0) &&
              add_body(state, engine, edits, CART, (zoe_vec3){0.25F, 0.15F, 0.15F}, 1) &&
              add_body(state, engine, edits, POLE, (zoe_vec3){0.02F, 0.5F, 0.02F}, 0.1F) &&
              add_joint(state, edits, ZOE_JOINT_SLIDER, RAIL, (zoe_vec3){1, 0, 0}) &&
              add_joint(state, edits, ZOE_JOINT_HINGE, CART, (zoe_vec3){0, 0, 1}) &&
              bench_ok(state, zoe_advance(engine, &f->worlds[k], edits))))
            return false;
    }
    return true;
}

static void push_carts(bench_state *state, farm *f) {
    double tick = (double)zoe_world_tick_count(f->worlds[0]);
    for (int k = 0; k < WORLDS; k++) {
        const zoe_vec3 force = {(float)(10 * zoe_cos(0.2 * tick + k)), 0, 0};
        bench_ok(state, zoe_add_force(f->edits[k], CART, force));
    }
}

static void close_farm(farm *f) {
    for (int k = 0; k < WORLDS; k++) {
        zoe_world_release(f->worlds[k]);
        zoe_edits_destroy(f->edits[k]);
    }
}

static void tick_cart_poles(bench_state *state, const void *argument) {
    zoe_engine *engine = bench_engine(state, *(const uint32_t *)argument, ZOE_SIMD_AUTO);
    farm together = {0};
    farm looped = {0};
    bool ready = engine && open_farm(state, engine, &together) && open_farm(state, engine, &looped);
    double many = 0;
    double loop = 0;
    while (bench_next(state) && ready) {
        push_carts(state, &together);
        push_carts(state, &looped);
        double start = bench_now();
        bench_ok(state, zoe_advance_many(engine, together.worlds, together.edits, WORLDS));
        double middle = bench_now();
        for (int k = 0; k < WORLDS; k++)
            bench_ok(state, zoe_advance(engine, &looped.worlds[k], looped.edits[k]));
        loop += bench_now() - middle;
        many += middle - start;
        bench_took(state, middle - start);
    }
    for (int k = 0; k < WORLDS; k++)
        if (zoe_world_hash(together.worlds[k]) != zoe_world_hash(looped.worlds[k]))
            bench_fail(state, "a world differs from its lone tick");
    bench_counter(state, "times_the_loop", loop / many);
    close_farm(&together);
    close_farm(&looped);
    zoe_engine_destroy(engine);
}

BENCH_SUITE(many_cases) {
    for (const uint32_t *threads = plan.threads; threads < plan.threads + plan.thread_count;
         threads++)
        bench_register(tick_cart_poles, threads, sizeof *threads, plan.quick ? 10 : 200,
                       "many/zoetrope/cart_poles:%d/threads:%u", WORLDS, *threads);
}
