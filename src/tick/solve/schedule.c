#include "tick/solve/schedule.h"

#include "tick/solve/bodies/load.h"
#include "tick/solve/bodies/passes.h"

#include <string.h>

typedef enum repeats {
    ONCE,
    EACH_SUBSTEP,
    EACH_SETTLING_PASS
} repeats;

/* A pass over a tile's constraints, and then one over its bodies. */
typedef struct solver_round {
    repeats repeats;
    row_pass over_constraints;
    void (*over_bodies)(const solver_context *s, const tile *of, uint32_t number);
} solver_round;

static void hand_over(const solver_context *s, const tile *of, uint32_t number) {
    (void)number;
    if (of->turning)
        WIDE(zoe__turn_bodies)(s, of, TURN_FINISH);
    s->sink.take(s->sink.job, s, of);
}

/* Pass 0 loads the tile, and these follow. The last round sums no slots, so its two halves are one
 * pass. */
static const solver_round ROUNDS[] = {
    {ONCE, PASS_PREPARE, WIDE(zoe__predict)},
    {EACH_SUBSTEP, PASS_COLLIDE, WIDE(zoe__advance)},
    {EACH_SETTLING_PASS, PASS_SETTLE, WIDE(zoe__merge_settled)},
    {ONCE, PASS_STORE, hand_over},
};

static uint32_t repeats_of(const solver_context *s, const solver_round *round) {
    return round->repeats == EACH_SUBSTEP ? s->substeps
           : round->repeats == ONCE       ? 1
                                          : s->settle_passes;
}

static uint32_t pass_count(const solver_context *s) {
    uint32_t count = 0;
    for (size_t k = 0; k < COUNT_OF(ROUNDS); k++)
        count += 2 * repeats_of(s, &ROUNDS[k]);
    return count;
}

static void pass_constraints(const solver_context *s, const tile *of, row_pass pass,
                             uint32_t number) {
    const constraint_set *set = s->plan->constraints;
    batches run = {
        .context = s,
        .streaming = s->streaming,
        .lanes = s->plan->lanes + of->first_lane,
        .rows = s->rows + (of->first_row - s->origin->first_row),
        .deltas = s->deltas + local_slot(s->origin, of->first_slot) / PAIR_UNITS,
    };
    for (const constraint_list *list = set->lists; list < set->lists + set->count; list++) {
        const uint32_t *counts = of->counts + list->first_kind;
        batch_pass kernel = list->family->passes[pass];
        run.source = list->source;
        for (uint32_t form = 0, forms = list->form_count; form < forms; form++) {
            if (counts[form] == 0)
                continue;
            run.form = form;
            run.count = (counts[form] + LANES - 1) / LANES;
            uint32_t lanes = run.count * LANES * list->partner_count;
            if (kernel)
                kernel(&run, number);
            else if (pass == PASS_SETTLE && number == 0 && list->slots == SLOT_FULL)
                memset(run.deltas, 0, lanes * sizeof *run.deltas);
            run.lanes += lanes;
            run.deltas += lanes_units(list->slots, lanes) / PAIR_UNITS;
            run.rows += (size_t)run.count * list->batch_bytes[form];
        }
    }
    ASSERT(run.lanes == s->plan->lanes + of[1].first_lane);
}

static void take_pass(const solver_context *s, const tile *of, uint32_t pass) {
    if (pass == 0) {
        zoe__load_tile(s, of);
        return;
    }
    const solver_round *round = ROUNDS;
    const solver_round *last = &ROUNDS[COUNT_OF(ROUNDS) - 1];
    uint32_t number = (pass - 1) / 2;
    for (; round < last && number >= repeats_of(s, round); round++)
        number -= repeats_of(s, round);
    if (pass % 2)
        pass_constraints(s, of, round->over_constraints, number);
    if (pass % 2 == 0 || round == last)
        round->over_bodies(s, of, number);
}

const schedule WIDE(zoe__schedule) = {pass_count, take_pass, WIDE(zoe__turn_bytes)};
