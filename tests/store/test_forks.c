/* Any number of threads may read one world, and tick it, each with an engine of its own. */
#include "stored.h"

#include <pthread.h>

enum {
    FORKS = 3
};

/* A fork shares the playground's world and shapes, and ends with a world of its own. */
static void *run_fork(void *argument) {
    playground *p = argument;
    MUST(open_engine(NULL, 1, &p->engine));
    MUST(zoe_edits_create(p->engine, p->world, 0, &p->edits));
    const zoe_world *root = p->world;
    p->world = NULL;
    for (int tick = 0; tick < 80; tick++) {
        if (tick % 10 == 0) {
            zoe_world_release(p->world);
            p->world = zoe_world_retain(root);
        }
        write_edits(p, 3);
        run_ticks(p, 1);
    }
    zoe_edits_destroy(p->edits);
    zoe_engine_destroy(p->engine);
    return NULL;
}

static void threads_tick_forks_of_one_world_while_it_is_read(void **state) {
    playground *p = *state;
    blob before = save_blob(p, NULL);
    playground forks[FORKS];
    pthread_t threads[FORKS];
    for (int i = 0; i < FORKS; i++) {
        forks[i] = *p;
        forks[i].seed = (uint64_t)i;
        assert_int_equal(pthread_create(&threads[i], NULL, run_fork, &forks[i]), 0);
    }
    for (int i = 0; i < 50; i++) {
        blob now = save_blob(p, NULL);
        assert_memory_equal(now.data, before.data, before.size);
        free(now.data);
    }
    for (int i = 0; i < FORKS; i++) {
        pthread_join(threads[i], NULL);
        playground alone = *p;
        alone.seed = (uint64_t)i;
        run_fork(&alone);
        must_match(alone.world, forks[i].world);
        zoe_world_release(alone.world);
        zoe_world_release(forks[i].world);
    }
    free(before.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(threads_tick_forks_of_one_world_while_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
