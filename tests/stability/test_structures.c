/* A structure that is set down has its effort from the first tick, so it does not sink and then
 * spring back. */
#include "props.h"

static void a_tall_column_stands_and_does_not_hop(lab *l) {
    static const struct {
        int cubes;
        double sag;
    } columns[] = {{20, 0.01}, {50, 0.02}};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        begin(l, on_earth(), "%d cubes", columns[i].cubes);
        zoe_body_id top = put_floor(l);
        for (int k = 0; k < columns[i].cubes; k++)
            top = put(l, body_at(l->cube, 0, 0.5 + k, 0));
        double dip = 0, hop = 0;
        for (int tick = 0; tick < 240; tick++) {
            play(l, 1);
            double height = state_of(l, top).position.y - (columns[i].cubes - 0.5);
            dip = greater(dip, -height);
            hop = greater(hop, height);
        }
        expect_at_most("deepest, m", dip, columns[i].sag);
        expect_at_most("highest, m", hop, 1e-4);
        expect_rest(l, 4);
    }
}

/* Bricks 40 cm long, welded end to end. */
static void a_welded_cantilever_hardly_droops(lab *l) {
    for (uint32_t bricks = 5; bricks <= 10; bricks += 5) {
        begin(l, on_earth(), "%u bricks", bricks);
        zoe_body_id hook = put_hook(l);
        for (uint32_t k = 0; k < bricks; k++)
            put(l, box_at(l, v3(0.2F, 0.1F, 0.1F), v3(0.4F * (float)k + 0.2F, 0, 0)));
        for (uint32_t k = 0; k < bricks; k++)
            join(l, joint_on(ZOE_JOINT_WELD, hook + k, hook + k + 1, v3(0.4F * (float)k, 0, 0)));
        play(l, 300);
        expect_between("droop over length", -place_of(l, hook + bricks).y / (0.4F * (float)bricks),
                       0, 0.003);
    }
}

/* It lies across the edges of triangles, where it may roll by a hair. */
static void a_batten_that_is_laid_on_a_mesh_sleeps(lab *l) {
    for (int i = 0; i < 40; i++) {
        begin(l, on_earth(), "try %d", i);
        put(l, hilly_floor(l->f, (hills){.type = ZOE_SHAPE_MESH, .cells = 2, .cell = 20}));
        vec3 at = v3(between(l->f, -1, 1), 0.02F, between(l->f, -1, 1));
        put(l, turned(box_at(l, v3(1.5F, 0.02F, 0.02F), at),
                      turn_about(v3(0, 1, 0), between(l->f, 0, PI_F))));
        expect_rest(l, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_tall_column_stands_and_does_not_hop),
        TRIAL(a_batten_that_is_laid_on_a_mesh_sleeps),
        TRIAL(a_welded_cantilever_hardly_droops),
    };
    return RUN_TRIALS(tests);
}
