/* Ball joints with a drive or friction. To the rows of any ball joint they add three that twist
 * about the world's axes, and those take one torque of bounded size.
 *
 * The drive is as stiff one way as another, so its pull is the gradient of the square of one angle.
 * A thin limb could not bear that about its own axis within a substep, so the drive acts in series
 * with the give of a rigid joint. */
#define BLOCK_ROWS 8

#include "tick/solve/joints/axial.h"
#include "tick/solve/joints/bounded.h"
#include "tick/solve/joints/substep.h"

enum {
    TWIST_ROW = 3,
    SWING_ROW,
    TURN_ROW /* The first of three. */
};

static const layout ALL_ROWS = {BLOCK_ROWS, 3, 0, 3, true};

void WIDE(zoe__prepare_drives)(const batches *run, uint32_t number) {
    (void)number;
    const solver_context *s = run->context;
    const joint_links *set = run->source;
    for (size_t batch = 0; batch < run->count; batch++) {
        drive_rows *r = (drive_rows *)run->rows + batch;
        const lane *lanes = run->lanes + batch * LANES;
        memset(&r->aim, 0, sizeof *r - offsetof(drive_rows, aim));
        for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
            const joint_record *record = set->joints[lanes[k].item].record;
            const zoe_drive *drive = &extras_of(record)->drive;
            const quat aim = quat_mul(set->links[lanes[k].item].ends[0]->rotation,
                                      quat_mul(drive->rotation, record->spec.frames[0]));
            set_lane(&r->aim.xyz, k, quat_vector(aim));
            r->aim.w[k] = aim.w;
            r->rate[k] = min_f(2 * PI_F * drive->hertz * s->h, FASTEST_DRIVE / s->effort);
            r->damping_ratio[k] = drive->damping_ratio;
            r->strongest[k] = drive->hertz > 0 ? min_f(drive->max_torque, MAX_FORCE) * s->h : 0;
            r->friction[k] = friction_of(s, record);
        }
        r->drives = w_bits(r->strongest > 0.0F) != 0;
        r->rubs = w_bits(r->friction > 0.0F) != 0;
    }
}

static void fill_rows(const anchor_rows *r, stance *p, wide gain, wide3 push, wide3 twist,
                      block *b) {
    const wide zero = w_all(0);
    const wide one = w_all(1);
    p->directions[TURN_ROW] = (wide3){one, zero, zero};
    p->directions[TURN_ROW + 1] = (wide3){zero, one, zero};
    p->directions[TURN_ROW + 2] = (wide3){zero, zero, one};
    fill_block(r, p, ALL_ROWS, gain, zero, push, twist, b);
    factor_block(b, ALL_ROWS.locked, ALL_ROWS.count);
}

/* Without the parts about axes that locks hold. */
ALWAYS_INLINE wide3 movable_part(const block *b, wide3 v) {
    const wide *inverses = b->inverses + TURN_ROW;
    return (wide3){w_where(inverses[0] > 0.0F, v.x), w_where(inverses[1] > 0.0F, v.y),
                   w_where(inverses[2] > 0.0F, v.z)};
}

/* What a unit impulse of a row does to the three, while the anchors hold. */
ALWAYS_INLINE wide3 couplings_with(const block *b, uint32_t row) {
    wide parts[3];
    UNROLL for (uint32_t i = TURN_ROW; i < BLOCK_ROWS; i++) parts[i - TURN_ROW] =
        w_where(b->inverses[row] > 0.0F, b->couplings[max_u(i, row)][min_u(i, row)]);
    return movable_part(b, (wide3){parts[0], parts[1], parts[2]});
}

ALWAYS_INLINE wide_matrix turn_couplings(const block *b) {
    return (wide_matrix){couplings_with(b, TURN_ROW), couplings_with(b, TURN_ROW + 1),
                         couplings_with(b, TURN_ROW + 2)};
}

/* The greatest inertia that the drive turns, were the two bodies alone and where it wants them. */
static void weigh_drive(const solver_context *s, drive_rows *r) {
    const wide zero = w_all(0);
    const wide one = w_all(1);
    const wide_matrix turn = wq_matrix(wq_mul(r->aim, wq_inverse(r->joint.frames[1])));
    stance p = {0};
    block b;
    imagine_stance(s, &r->joint.anchor, &turn, &p);
    fill_rows(&r->joint.anchor, &p, r->joint.axial.spring_mass, (wide3){0}, (wide3){0}, &b);
    const wide_matrix ease = turn_couplings(&b);
    const factors f = factor_three(&ease, one, zero);
    const wide_matrix inertia = {solve_three(&f, p.directions[TURN_ROW]),
                                 solve_three(&f, p.directions[TURN_ROW + 1]),
                                 solve_three(&f, p.directions[TURN_ROW + 2])};
    r->inertia = greatest_eigenvalue(&inertia);
}

/* The shortest turn that takes b where it is wanted, as its axis times its angle. */
ALWAYS_INLINE wide3 turn_left(const drive_rows *r, const stance *p) {
    const wide4 q =
        wq_mul(wq_mul(p->turned[0], r->aim), wq_inverse(wq_mul(p->turned[1], r->joint.frames[1])));
    const wide sine = w_sqrt(w3_dot(q.xyz, q.xyz));
    const wide scale = 2.0F * w_angle(sine, w_abs(q.w)) * w_inverse(sine);
    return w3_scale(q.xyz, w_select(q.w < 0.0F, -scale, scale));
}

/* The impulse of the drive and of friction together, found as in against_friction. `error` is as if
 * they gave none. */
static wide3 solve_turn(drive_rows *r, const stance *p, const block *b, const mending *m, wide gain,
                        wide3 error) {
    joint_head *head = &r->joint.anchor.head;
    const wide_matrix ease = turn_couplings(b);
    const wide one = w_all(1);
    const wide stiffness = r->rate * r->rate * r->inertia;
    const wide yielding = stiffness / (STIFFEST_SPRING * head->stiffness * head->firmness);
    const wide3 pull = movable_part(b, w3_scale(turn_left(r, p), stiffness * m->per_substep));
    wide3 rubbed = {0};
    wide3 driven = {0};
    if (r->rubs) {
        const wide3 stuck = solve_bounded(&ease, yielding, one, pull, r->strongest);
        rubbed = solve_bounded(&ease, one, w_all(0), w3_neg(w3_add(error, wm_apply(&ease, stuck))),
                               r->friction);
    }
    if (r->drives) {
        const wide least =
            DRIVE_LAG / m->per_effort * stiffness * w_min(yielding * trace_of(&ease), one);
        const wide damping = w_max(2.0F * r->damping_ratio * r->rate * r->inertia, least) / gain;
        error = w3_add(error, wm_apply(&ease, rubbed));
        driven = solve_bounded(&ease, yielding + damping, one, w3_step(pull, error, -damping),
                               r->strongest);
        const wide3 given = wm_apply(&ease, driven);
        head->strain =
            w_select(r->strongest > 0.0F,
                     w_max(head->strain, w_sqrt(w3_dot(given, given)) * (head->leak * ANGLE_ARM)),
                     head->strain);
    }
    return w3_add(rubbed, driven);
}

/* Solves the three rows, and passes what they do on to the twist and the swing. */
ALWAYS_INLINE void solve_turn_rows(drive_rows *r, const stance *p, const mending *m, pace slowed,
                                   const wide *biases, block *b) {
    wide passed[BLOCK_ROWS];
    EACH_ROW(i, 0, BLOCK_ROWS) {
        passed[i] = biases[i];
        EACH_ROW(k, 0, min_u(i, ALL_ROWS.locked))
            passed[i] -= b->lower[i][k] * passed[k];
    }
    const wide *errors = b->errors + TURN_ROW;
    wide3 error = w3_step((wide3){errors[0], errors[1], errors[2]},
                          (wide3){passed[TURN_ROW], passed[TURN_ROW + 1], passed[TURN_ROW + 2]},
                          -slowed.gain * slowed.part);
    const wide3 of_twist = couplings_with(b, TWIST_ROW);
    const wide3 of_swing = couplings_with(b, SWING_ROW);
    error = w3_step(w3_step(error, of_twist, axial_impulse(&r->joint.axial)), of_swing,
                    r->joint.axial.swing);
    const wide3 impulse = solve_turn(r, p, b, m, slowed.gain, movable_part(b, error));
    b->errors[TWIST_ROW] += w3_dot(of_twist, impulse);
    b->errors[SWING_ROW] += w3_dot(of_swing, impulse);
    EACH_ROW(i, TURN_ROW, BLOCK_ROWS)
        b->impulses[i] = w3_at(impulse, i - TURN_ROW);
}

static void collide_batch(const solver_context *s, const mending *m, drive_rows *r,
                          uint32_t number) {
    const uint32_t ball = JOINT_FORM(BALL);
    anchor_rows *anchor = &r->joint.anchor;
    axial_rows *axial = &r->joint.axial;
    if (number == 0 && r->drives)
        weigh_drive(s, r);
    if (number == 0 && axial->powered)
        weigh_spring(s, &r->joint, ball);
    stance p = {0};
    block b;
    wide biases[BLOCK_ROWS] = {0};
    find_stance(s, anchor, ball, (float)number * s->h, anchor->weights, &p);
    fill_rows(anchor, &p, anchor->gain, anchor->head.push, anchor->twist, &b);
    const pace slowed = find_biases(&r->joint, &p, &b, layout_of(ball), m, biases);
    add_speeds(anchor, &p, ALL_ROWS, slowed, biases, number, &b);
    solve_locked(&b, ALL_ROWS.locked, ALL_ROWS.count, slowed.kept);
    solve_turn_rows(r, &p, m, slowed, biases, &b);
    solve_free(axial, &p, ball, anchor->head.firmness, slowed, m, biases, &b);
    if (number == 0)
        axial->first = axial->position;
    substitute_back(&b, ALL_ROWS.locked, ALL_ROWS.count);
    end_substep(anchor, &p, &b, ALL_ROWS);
}

void WIDE(zoe__collide_drives)(const batches *run, uint32_t number) {
    const mending m = mending_of(run->context);
    for (size_t batch = 0; batch < run->count; batch++) {
        drive_rows *r = (drive_rows *)run->rows + batch;
        collide_batch(run->context, &m, r, number);
        emit_anchor(&r->joint.anchor, false, run->deltas + batch * LANES);
    }
}
