/* A group: soft bodies that may touch, and the rigid bodies about them, as one tick solves them.
 *
 * Each substep moves the vertices freely and then corrects them, element by element and contact by
 * contact (Macklin and others, "Small steps in physics simulation", 2019). All is in displacements
 * since the tick began, which keep their precision however short the substep. A "step" is a
 * velocity times the substep, and a "push" an impulse times the substep. */
#ifndef ZOE_TICK_SOFT_GROUP_H
#define ZOE_TICK_SOFT_GROUP_H

#include "geometry/soft/soft_shape.h"
#include "tick/common/soft_constants.h"
#include "tick/retake/retake.h"

/* What a tick makes of a soft body, besides the body. */
typedef struct soft_outcome {
    const traits *traits; /* One reference, or NULL. They hold its pose, and so its contacts. */
    retaken_body news;
    zoe_pose path[2];
    body_range range;
} soft_outcome;

/* The inputs of the phase, and the step whose bodies it corrects. */
typedef struct soft_tick {
    const step_laws *laws;
    const body_set *old;
    const body_forces *forces;
    const bounds_set *bounds;
    const retakes *again;
    step_outcome *step;
} soft_tick;

/* A soft body, and an awake body that it may touch or is attached to; by index. */
typedef struct soft_link {
    uint32_t soft, other;
} soft_link;

typedef struct motion_block {
    float_row step[3];
    float_row gain[3]; /* What outside forces add to it. */
} motion_block;

/* Each vertex's nearest contact with what it cannot push. Its gap is offset + debt + normal .
 * moved.
 */
typedef struct plane_block {
    float_row normal[3];
    float_row slide[3]; /* The step of the surface. */
    float_row offset, debt, friction;
    float_row pushed;  /* How far it has pushed the vertex. */
    float_row load[3]; /* How far a pinch has pushed it in this substep, unseen by other touches. */
    float_row closing;
    slot_row proxy;
} plane_block;

/* Of the four children of a node of the tree: where they are, where they are going, and a box about
 * their unit normals. */
typedef struct survey_node {
    quad_box start, end, normals;
} survey_node;

typedef struct tether_rows {
    float_row span[3]; /* From the anchor to the vertex, as the tick began. */
    float_row square;  /* Of its length in this tick. */
} tether_rows;

typedef struct member {
    const body *old;
    const soft_shape *soft;
    const fabric *of;
    soft_outcome *outcome;
    uint32_t index;
    uint32_t first; /* Its first slot among the group's. */
    uint32_t locks;
    float radius;
    float keep;      /* What drag leaves of a step. */
    float forgiven;  /* The share of its old stretch that an edge or a tether does not resist. */
    float stretch;   /* Over what is aimed at, as the tick began. */
    float volume;    /* Of a skin with pressure, a substep ago. */
    float spread;    /* Its second moment of mass, as the tick began. */
    float jolt;      /* How far rigid bodies may knock a vertex off its way in this round. */
    bool led;        /* Some vertex is, by a hold that cannot be pushed. */
    bool has_inside; /* It is closed, and in this round not crushed. */
    bool inverted;   /* Some tetrahedron is inside out as the tick begins. */
    bool towed;      /* Some anchor has moved in this tick. */
    bool tethered, supported, meets_soft;
    quad twist; /* The moment that its skin has put on it by error, and that is yet to be undone. */
    quad_matrix inverse_inertia;
    quad origin; /* In the group's frame. */

    /* By its own slots. */
    quad *points; /* As the tick began, from its origin. [3] is the mass. */
    quad *moved;  /* [3] is the inverse mass. */
    quad *last;   /* The same as the substep began. */
    quad *swells; /* The push of its pressure in the coming substep; or NULL. */
    motion_block *motion;
    plane_block *planes;
    atomic_bool *has_planes; /* By block. */

    float_row *spans[ELEMENT_SETS]; /* By block: see spans_of. */
    /* By hold: where it is, with 1 in [3] if tethers may pull on it. Once they are set for the
     * tick: how far it has moved. */
    quad *anchors;
    tether_rows *tethers; /* TETHERS for each block. */
    survey_node *survey;
} member;

/* A rigid body. It follows the way that the rigid step found for it, plus a swerve that soft bodies
 * give it. Turns are rotation vectors. */
typedef struct proxy {
    quad shift, turn, step, turn_step; /* All told. */
    quad swerve, swerve_turn, swerve_step, swerve_turn_step;
    quad inverse_mass; /* Along each axis. */
    quad_matrix inverse_inertia;
    quad first_step, ramp, steady_turn; /* Of its way. */
    quad center;                        /* As the tick began, in the group's frame. */
    const body *body;                   /* NULL for the boundary. */
    zoe_body_id id;
    uint32_t index; /* NO_INDEX if it rests. */
    bool pushed, swerved;
    placed_shape placed; /* As the round begins... */
    quad_bounds box;     /* ...and in the group's frame. */
} proxy;

/* A contact of a weighted sum of vertices, with a proxy or else among themselves. */
typedef struct touch {
    quad normal; /* [3] is the offset of its gap. */
    quad weights;
    uint32_t slots[4];
    quad arm;  /* From the proxy's centre. */
    quad core; /* From there to the centre of the piece's curve; [3] is its radius, or 0. */
    quad belt; /* The step of a conveyor's skin. */
    quad grip; /* Where friction holds it, as a displacement. */
    float debt, friction;
    float depth,
        strain; /* What it undid in the latest substep; and the most at which it pays its debt. */
    float give; /* The inverse mass of the vertices... */
    float mass; /* ...and the mass of all along the normal. */
    float pinching_mass; /* That of the proxy alone, if the vertices have planes behind them. */
    float pushed, closing;
    uint32_t proxy; /* Or NO_INDEX. */
    uint32_t
        members[2]; /* That of its positive weights; and of the others, if there is no proxy. */
} touch;

ALWAYS_INLINE quad touch_sum(const touch *t, const quad *values) {
    return (values[t->slots[0]] * t->weights[0] + values[t->slots[1]] * t->weights[1]) +
           (values[t->slots[2]] * t->weights[2] + values[t->slots[3]] * t->weights[3]);
}

/* A held vertex. */
typedef struct tie {
    member *of;
    uint32_t hold, slot;
    uint32_t proxy; /* NO_INDEX for a pin. */
    quad arm;       /* From the proxy's centre to the anchor, as the tick began. */
    quad away;      /* From the vertex to the anchor then. */
} tie;

/* A run of one member's regions, or of its facets. */
typedef struct stretch {
    member *of;
    uint32_t first, end;
} stretch;

/* What a soft body has had from one partner. The sums are weighted by the push. */
typedef struct meeting {
    uint32_t member;
    zoe_body_id partner;
    quad point, normal;
    float push, closing;
} meeting;

static inline void add_meeting(meeting *sum, const meeting *more) {
    sum->point += more->point;
    sum->normal += more->normal;
    sum->push += more->push;
    sum->closing = max_f(sum->closing, more->closing);
}

typedef struct soft_kernels soft_kernels;

typedef struct group {
    const soft_tick *tick;
    const soft_kernels *kernels;
    workers *team;
    arena *const *arenas; /* By worker. The first also serves between jobs. */
    uint32_t arena_count;
    pool *pool;

    /* By index: all the pushed bodies that sleep with it. */
    const uint32_t *bodies;
    uint32_t body_count;
    const soft_link *links;
    uint32_t link_count;
    soft_outcome *outcomes; /* One for each member. */
    uint32_t member_count;
    uint32_t vertex_count;

    dvec3 origin;
    member *members;
    stretch *regions, *patches;
    uint32_t region_count, patch_count;
    proxy *proxies; /* By id. */
    uint32_t proxy_count;
    bool carries_all; /* Every rigid body of the group has a proxy. */
    list ties, bonds, stays, meetings;

    uint32_t substeps, rounds, substep;
    float h;
    float travel; /* How far things that are near each other may close in a tick. */

    /* By the group's slots. */
    quad *moved, *last;
    quad *places, *ways; /* As the round begins: where, and how far it would go in the round. */
    quad *nearest;     /* The plane of its nearest rigid contact, as normal . x = [3]; or zeros. */
    quad *outward;     /* Six times its area. It is in the same memory, and set later. */
    uint32_t *holders; /* The proxy that it is attached to, or NO_INDEX. */
    uint32_t round_substeps;
    list *touches; /* Of touch: a list for each item of the jobs that find them. */
    uint32_t touch_lists;

    bool stirred;  /* Some proxy has swerved. */
    bool erratic;  /* A holder was not to be found. */
    bool restless; /* It may not sleep. */
    atomic_bool failed;
} group;

#define GROUP_TAKE(g, type, count) ARENA_TAKE((g)->arenas[0], type, count)

static inline bool group_failed(const group *g) {
    bool failed = g->failed;
    for (uint32_t k = 0; k < g->arena_count; k++)
        failed |= g->arenas[k]->failed;
    return failed;
}

/* The rows that a block of elements has for a tick: from its first corner to each other, in
 * `points`. An edge also has the square of its length for the tick. */
static inline uint32_t spans_of(element_kind kind) {
    return kind == ELEMENT_EDGE ? 4 : 3 * (corners_of(kind) - 1);
}

static inline uint32_t passes_of(const group *g, uint32_t most, uint32_t least) {
    return max_u(most * FEW_BONDS / max_u(g->bonds.count + g->stays.count, FEW_BONDS), least);
}

/* Rounds differ by a substep, which may be all of the shorter. */
static inline float round_travel(const group *g) {
    return g->travel * (float)g->round_substeps / (float)g->substeps;
}

/* What a job does to a region. Ending a substep and starting the next go together. */
enum region_work {
    END_SUBSTEP = 1,
    START_SUBSTEP = 2
};

struct soft_kernels {
    /* Sets the spans of a set. If they are edges, returns their stretch over what is aimed at. */
    float (*prepare)(const member *m, uint32_t set);
    /* Of a solid, once its spans are set. */
    bool (*has_inverted)(const member *m);
    /* Sets the lengths of its edges and tethers. */
    void (*forgive)(const member *m);
    void (*solve)(const member *m, uint32_t set, uint32_t first, uint32_t end, float h);
    void (*advance)(const member *m, uint32_t region, uint32_t work, float h);
    /* Sets the swells of a member, whose elements have just been solved if `solved`. */
    void (*inflate)(const group *g, member *m, bool solved);
};

extern const soft_kernels AT_EACH_WIDTH(zoe__soft_kernels);

static inline quad column_at(const float *x, const float *y, const float *z, uint32_t slot) {
    return (quad){x[slot % SOFT_BLOCK], y[slot % SOFT_BLOCK], z[slot % SOFT_BLOCK], 0};
}
#define COLUMN_OF(rows, slot) column_at((rows)[0], (rows)[1], (rows)[2], slot)

static inline quad step_at(const member *m, uint32_t slot) {
    return COLUMN_OF(m->motion[slot / SOFT_BLOCK].step, slot);
}

static inline void set_column(float_row *rows, uint32_t slot, quad value) {
    for (uint32_t axis = 0; axis < 3; axis++)
        rows[axis][slot % SOFT_BLOCK] = value[axis];
}

static inline quad proxy_shift_at(const proxy *p, quad arm) {
    return p->shift + quad_cross(p->turn, arm);
}

static inline quad proxy_step_at(const proxy *p, quad arm) {
    return p->step + quad_cross(p->turn_step, arm);
}

static inline quad_matrix inverse_inertia_of(const body *b, uint32_t locks) {
    const mat3 root = zoe__body_spin_root(b, locks);
    return (quad_matrix){quad_of(mat3_apply(&root, mat3_unapply(&root, v3(1, 0, 0))), 0),
                         quad_of(mat3_apply(&root, mat3_unapply(&root, v3(0, 1, 0))), 0),
                         quad_of(mat3_apply(&root, mat3_unapply(&root, v3(0, 0, 1))), 0)};
}

/* How far a push at the end of an arm moves that point. */
ALWAYS_INLINE quad proxy_yield(const proxy *p, quad arm, quad push) {
    return push * p->inverse_mass +
           quad_cross(quad_apply(&p->inverse_inertia, quad_cross(arm, push)), arm);
}

ALWAYS_INLINE void swerve_proxy(proxy *p, quad push, quad twist) {
    const quad shift = push * p->inverse_mass;
    const quad turn = quad_apply(&p->inverse_inertia, twist);
    p->shift += shift;
    p->step += shift;
    p->swerve += shift;
    p->swerve_step += shift;
    p->turn += turn;
    p->turn_step += turn;
    p->swerve_turn += turn;
    p->swerve_turn_step += turn;
    p->swerved = true;
}

/* The stages of a group's tick, in order. Each that takes memory may fail, and group_failed tells.
 */

/* group.c: all of them. */
void zoe__solve_group(group *g);

/* members.c: their shapes, and once the substeps are known their motion. */
void zoe__list_members(group *g);
void zoe__load_members(group *g);

/* rates.c: the substeps and rounds. It needs the members and the proxies. */
void zoe__choose_substeps(group *g);
/* Of an inextensible member: in this tick, and as its stretch asks of the next. */
float zoe__firm_rate(const group *g, const member *m);
float zoe__next_firm_rate(const group *g, const member *m);
/* The greatest pressure that its edges can hold at a rate, for each unit of their stretch. */
float zoe__pressure_held(const member *m, float rate);

/* proxies.c */
void zoe__list_proxies(group *g);
uint32_t zoe__proxy_of(const group *g, zoe_body_id id);
void zoe__plot_proxies(group *g);
/* Moves them on by a substep. */
void zoe__advance_proxies(group *g);
void zoe__place_proxies(group *g);
void zoe__store_proxies(group *g);

static inline bool holds_fast(const group *g, const zoe_hold *hold) {
    const uint32_t at = zoe__proxy_of(g, hold->body);
    return hold->body == ZOE_NO_ID || (at != NO_INDEX && !g->proxies[at].pushed);
}

/* ties.c */
void zoe__list_ties(group *g);
/* Sets the steps that take vertices to the holds that cannot be pushed, in the coming substep. */
void zoe__aim_ties(group *g);
void zoe__solve_ties(group *g);

/* bonds.c: what the proxies' own contacts and joints allow of their swerves. */
void zoe__list_bonds(group *g);
/* Returns the largest push that it made. */
float zoe__solve_bonds(group *g);
void zoe__end_bonds(group *g);

/* rigid_touches.c and soft_touches.c. Each adds lists to `touches`. */
void zoe__find_rigid_touches(group *g);
void zoe__find_soft_touches(group *g);

/* pinches.c: marks the touches in which a pushed proxy holds vertices against their planes. */
void zoe__find_pinches(group *g);
/* Solves such a touch as far as the planes can bear it. Returns the friction that is left unused,
 * or -1 if they bear nothing. */
float zoe__bear_pinch(group *g, touch *t);

/* touches.c */

/* Completes a touch whose normal, weights, slots, arm, friction, proxy and members are set.
 * False if it could do nothing. */
bool zoe__prime_touch(const group *g, touch *made, float gap);
/* The same, and lists it. */
void zoe__add_touch(const group *g, touch *made, float gap, arena *scratch, list *to);
/* `again`: only those with pushed proxies, once more in the same substep. */
void zoe__solve_touches(group *g, bool again);
/* Sums up the contacts of a round that has ended. */
void zoe__sum_touches(group *g);

/* store.c */
void zoe__store_members(group *g);

#endif
