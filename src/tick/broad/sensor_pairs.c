#include "tick/broad/sensor_pairs.h"

#include "base/error.h"
#include "tick/broad/pair_tests.h"

typedef struct sifter {
    const body *bodies;
    const swept_bounds *bounds;
    pair_list pairs;
    uint32_t *kept;
} sifter;

static void sift_pairs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const sifter s = *(const sifter *)job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t previous = NO_INDEX;
        for (uint32_t k = s.pairs.start[i]; k < s.pairs.start[i + 1]; k++) {
            uint32_t j = s.pairs.partners[k];
            bool senses = j != previous &&
                          s.bodies[i].traits->sensor != s.bodies[j].traits->sensor &&
                          extents_meet((swept_body){&s.bodies[i], &s.bounds[i]},
                                       (swept_body){&s.bodies[j], &s.bounds[j]});
            s.kept[k] = senses ? j : NO_INDEX;
            previous = j;
        }
    }
}

zoe_status zoe__find_sensor_pairs(const workspace *work, const body_set *bodies,
                                  const bounds_set *bounds, const pair_list *pairs,
                                  pair_list *sensor_pairs) {
    *sensor_pairs = (pair_list){0};
    if (!bounds->any_sensor)
        return ZOE_OK;
    sifter s = {bodies->awake, bounds->items, *pairs,
                TAKE(work, uint32_t, pairs->start[bodies->count])};
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, BODY_GRAIN, sift_pairs, &s);
    *sensor_pairs = (pair_list){pairs->start, s.kept};
    return ZOE_OK;
}
