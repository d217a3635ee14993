/* The kernels of one width, and the dealing of a tile's batches to them by kind. */
#include "tick/kernels/contact_rows.h"
#include "tick/kernels/joint_rows.h"

static size_t batch_bytes(row_kind kind) {
    if (kind >= ROWS_BEAD)
        return joint_bytes(kind);
    return kind >= ROWS_TOUCH ? WIDE(zoe__touch_bytes)() : contact_bytes(kind);
}

static batch_pass pass_for(row_kind kind, row_pass pass) {
    static const batch_pass contacts[ROW_PASSES] = {
        WIDE(zoe__prepare_contacts), WIDE(zoe__collide_contacts), WIDE(zoe__settle_contacts),
        WIDE(zoe__store_contacts)};
    static const batch_pass touches[ROW_PASSES] = {
        WIDE(zoe__prepare_touches), WIDE(zoe__collide_touches), NULL, WIDE(zoe__store_touches)};
    static const batch_pass joints[ROW_PASSES] = {
        WIDE(zoe__prepare_joints), WIDE(zoe__collide_joints), WIDE(zoe__settle_joints),
        WIDE(zoe__store_joints)};
    if (kind >= ROWS_BEAD)
        return joints[pass];
    return kind >= ROWS_TOUCH ? touches[pass] : contacts[pass];
}

static void pass_rows(const stage *s, const tile *of, row_pass pass, uint32_t number) {
    batches run = {
        .stage = s,
        .streaming = s->streaming,
        .lanes = s->plan->lanes + of->first_lane,
        .rows = s->rows + (of->first_row - s->origin->first_row),
        .deltas = s->deltas + stage_slot(s, of->first_slot) / PAIR_UNITS,
    };
    for (uint32_t kind = 0; kind < ROW_KINDS; kind++) {
        if (of->counts[kind] == 0)
            continue;
        run.kind = kind;
        run.count = (of->counts[kind] + LANES - 1) / LANES;
        if (pass_for(kind, pass))
            pass_for(kind, pass)(&run, number);
        run.lanes += (size_t)run.count * LANES;
        run.deltas += lanes_units(kind, run.count * LANES) / PAIR_UNITS;
        run.rows += run.count * batch_bytes(kind);
    }
}

static void prepare(const stage *s, const tile *of, uint32_t number) {
    pass_rows(s, of, PASS_PREPARE, number);
}
static void collide(const stage *s, const tile *of, uint32_t number) {
    pass_rows(s, of, PASS_COLLIDE, number);
}
static void settle(const stage *s, const tile *of, uint32_t number) {
    pass_rows(s, of, PASS_SETTLE, number);
}
static void store(const stage *s, const tile *of, uint32_t number) {
    pass_rows(s, of, PASS_STORE, number);
    if (of->jointed)
        WIDE(zoe__turn_bodies)(s, of, TURN_FINISH);
}

const kernels WIDE(zoe__kernels) = {
    .lanes = LANES,
    .batch_bytes = batch_bytes,
    .turn_bytes = WIDE(zoe__turn_bytes),
    .scan_pairs = WIDE(zoe__scan_pairs),
    .prepare = prepare,
    .predict = WIDE(zoe__predict),
    .collide = collide,
    .advance = WIDE(zoe__advance),
    .settle = settle,
    .merge_settled = WIDE(zoe__merge_settled),
    .store = store,
};
