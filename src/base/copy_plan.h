/* An array that is pieced together from stretches of others, in runs for the workers to share. */
#ifndef ZOE_BASE_COPY_PLAN_H
#define ZOE_BASE_COPY_PLAN_H

#include "base/list.h"
#include "base/vec.h"

#include <string.h>

enum {
    COPY_RUN = 512
};

typedef struct copy_run {
    const char *from;
    uint32_t to, count;
} copy_run;

typedef struct copy_plan {
    arena *scratch;
    size_t size; /* Of an item. */
    list runs;
    uint32_t count;
    char *out; /* For the caller to supply, once `count` is known. */
} copy_plan;

/* Appends the items of `from` that start at `first` and stop before `end`. */
static inline void plan_copy(copy_plan *plan, const void *from, uint32_t first, uint32_t end) {
    for (; first < end; first += COPY_RUN) {
        const copy_run next = {(const char *)from + first * plan->size, plan->count,
                               min_u(end - first, COPY_RUN)};
        plan->count += next.count;
        copy_run *last =
            plan->runs.count > 0 ? (copy_run *)plan->runs.items + plan->runs.count - 1 : NULL;
        if (last && last->from + last->count * plan->size == next.from && last->count < COPY_RUN)
            last->count += next.count;
        else
            list_add(plan->scratch, &plan->runs, &next, sizeof next);
    }
}

static inline const copy_run *run_at(const copy_plan *plan, uint32_t number) {
    return (const copy_run *)plan->runs.items + number;
}

/* Returns where the run now is. */
static inline void *carry_out_run(const copy_plan *plan, uint32_t number) {
    const copy_run *run = run_at(plan, number);
    return memcpy(plan->out + run->to * plan->size, run->from, run->count * plan->size);
}

/* How many runs hold about so many items. */
static inline uint32_t runs_for(const copy_plan *plan, uint32_t items) {
    return plan->runs.count / (plan->count / items + 1) + 1;
}

/* Copies bytes to `*room`, which then points past them. Returns where they are. */
static inline const void *moved_to(char **room, const void *items, size_t bytes) {
    if (bytes == 0)
        return items;
    *room += bytes;
    return memcpy(*room - bytes, items, bytes);
}

#endif
