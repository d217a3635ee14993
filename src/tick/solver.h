/* The plan of a tick's substeps.
 *
 * Constrained bodies are dealt into tiles. A tile has the constraints that its bodies own, sorted
 * by kind into batches of one constraint a lane, and a delta buffer that only the worker running
 * the tile writes. The routes are those buffers' slots sorted by body id, made once a tick.
 *
 * A closed tile holds whole islands, so one worker runs all its substeps, in its own cache, with
 * no barrier. Open tiles share large islands and keep step with each other. Both do the same
 * arithmetic in the same order, so the tiling cannot change a bit. */
#ifndef ZOE_TICK_SOLVER_H
#define ZOE_TICK_SOLVER_H

#include "base/octet.h"
#include "tick/islands.h"

/* The share of an overlap that one substep pushes out, and of its impulse that an overlapping
 * point gives up. Tall piles ring unless the second is at least twice the first. */
#define PUSH_RATE 0.02F
#define SOFTNESS 0.04F
/* The fastest that an overlap is pushed out, m/s. */
#define PUSH_SPEED 3.0F
/* A body faster than this did not get its speed from such pushes. */
#define STRIKE_SPEED (1.2F * PUSH_SPEED)
/* A constraint sees a body's mass divided by 1 + SPLITTING * (its constraints - 1): mass splitting,
 * after Tonge, Benevolenski and Voroshilov (SIGGRAPH 2012). */
#define SPLITTING 0.6F

enum {
    SETTLE_PASSES = 8,
    ROUTE_BODIES = 4
};

/* Contacts by their number of points. Full rows add moving surfaces and rolling resistance. Ball
 * rows are for a sphere against a sphere or a solid, where the normal meets the centres. */
typedef enum row_kind {
    ROWS_1,
    ROWS_2,
    ROWS_3,
    ROWS_4,
    ROWS_FULL_1,
    ROWS_FULL_2,
    ROWS_FULL_3,
    ROWS_FULL_4,
    ROWS_BALL,
    ROWS_TOUCH,
    ROWS_FLAT_TOUCH, /* In a planar world. */
    ROWS_BEAD,       /* Joints: a bare ball joint between round bodies... */
    ROWS_PIVOT,      /* ...or between any; and then the rest, in the order of zoe_joint_type. */
    ROWS_CONE,
    ROWS_HINGE,
    ROWS_SLIDER,
    ROWS_WELD,
    ROWS_DISTANCE,
    ROW_KINDS
} row_kind;

/* In the solver, spins and angular impulses are scaled by the square root of inertia (see
 * zoe__body_spin_root), and inertia is held for the tick. */

/* What joints read of a body: one cache line. */
typedef struct body_turn {
    _Alignas(CACHE_LINE) quat turned; /* Since the tick began. */
    vec3 spin;            /* As predicted; not scaled, and for the inertia as it now is. */
    float tumbles;        /* 1 if its inertia turns with it. */
    quad velocity, moved; /* As predicted, and since the tick began. */
} body_turn;

/* What only the per-body passes read. */
typedef struct body_drive {
    octet velocity;
    octet moved;   /* Since the tick began. */
    octet gravity; /* With forces, torques and the wind's push: the change in one substep. */
    octet gain;    /* From a summed delta to a change of velocity. */
} body_drive;

/* Linear drag over one substep. In each half, [0] is what is kept of a change that is made
 * steadily over the substep, and [1], negative, is what is lost of the velocity. */
typedef octet body_drag;

/* What few bodies need. */
typedef struct body_medium {
    vec3 wind;
    float quadratic;
    vec3 fall; /* The extra gravity while moving along `down`. */
    vec3 down;
    bool falls, particle;
} body_medium;

/* A drive and a drag in a third of the room, for a particle with no use for a body_medium. */
typedef struct light_drive {
    quad velocity;
    quad gravity; /* [3] is what drag keeps... */
    quad gain;    /* ...and [3] what it loses. */
} light_drive;

/* The same in a planar world, for ROUTE_BODIES particles at once. Each has a pair of floats, in the
 * order 0, 2, 1, 3. */
typedef struct flat_drive {
    octet velocity, gravity, gain;
    octet drag; /* What it keeps, and what it loses. */
} flat_drive;

static inline uint32_t flat_place(uint32_t body) {
    return body % 2 * 4 + body / 2 * 2;
}

/* The least that serves all of a tile's bodies. Each gives the same bits as the ones above it. */
typedef enum tile_style {
    STYLE_LIGHT, /* Only a light_drive, or a flat_drive. */
    STYLE_PLAIN,
    STYLE_DRAGGED, /* A body_drag too... */
    STYLE_FULL     /* ...and a body_medium. */
} tile_style;

/* What setting up rows reads of a body, four floats at a time. */
typedef struct body_frame {
    quad_matrix root; /* The rows of the spin root, each with the inverse mass along one axis. */
    float inverse_mass;
    float degree; /* The constraints on it. */
    float pull;   /* The size of its acceleration. */
    float lively; /* 1 if its island settles impacts in this tick. */
} body_frame;

/* One constraint. The bodies are ranks + 1, and 0 stands for all that is not pushed. */
typedef struct lane {
    uint32_t item; /* A contact, a touch or a joint; NO_INDEX for padding. */
    uint32_t a, b;
} lane;

/* The two slots that a lane writes. */
typedef struct delta_pair {
    octet a, b;
} delta_pair;

/* A slot is named by its offset in units of this many bytes, the most that an address can scale an
 * index by. A touch moves no spin, so its slots are quads, or in a planar world pairs of floats: a
 * batch's owners', then its partners'. */
#define SLOT_UNIT 8U
#define PAIR_UNITS ((uint32_t)sizeof(delta_pair) / SLOT_UNIT)
#define TOUCH_EDGE 0x80000000U

static inline row_kind touch_kind(const tick *t) {
    return t->settings->planar ? ROWS_FLAT_TOUCH : ROWS_TOUCH;
}

static inline uint32_t slot_units(uint32_t kind) {
    return kind == ROWS_FLAT_TOUCH ? 1 : kind == ROWS_TOUCH ? 2 : PAIR_UNITS / 2;
}

/* The slots of some lanes of one kind, which end where a delta_pair may start. */
static inline uint64_t lanes_units(uint32_t kind, uint32_t lanes) {
    return (2 * (uint64_t)lanes * slot_units(kind) + PAIR_UNITS - 1) / PAIR_UNITS * PAIR_UNITS;
}

typedef struct tile {
    uint32_t first, end;        /* Ranks. */
    uint32_t counts[ROW_KINDS]; /* Constraints. */
    uint32_t first_edge, first_lane, first_slot;
    /* The furthest tiles that its constraints act on, and whose constraints act on its bodies. The
     * second is set with the routes. */
    uint32_t highest_partner, lowest_owner;
    size_t first_row; /* Bytes. */
    tile_style style;
    bool lively, jointed;
    bool only_touched; /* Nothing but touches acts on its bodies. This is set with the routes. */
} tile;

typedef struct solver {
    tick *tick;
    tiling tiling;
    tile *tiles; /* And one more, which marks the end. */
    lane *lanes;
    /* An edge is a constraint, numbered by its owner's rank. */
    uint32_t *own_edges;     /* By rank: the first. */
    uint32_t *edge_slots;    /* By edge: the owner's, with TOUCH_EDGE for a touch. */
    uint32_t *edge_partners; /* By edge: a rank, or NO_INDEX. */
    bool *edge_is_joint;     /* By edge; NULL if no joint is awake. */
    groups incoming;         /* By rank: edges that other bodies own. */
} solver;

/* The memory that a closed tile, or all the open tiles, are solved in. Its indices count from
 * `origin`; entry 0 of the bodies and of the deltas stays zero. */
typedef struct stage {
    const solver *plan;
    const tile *origin;
    /* All that contacts and touches read of a body: its predicted velocity. While impacts settle,
     * linear[3] counts the contacts that push. A particle has no spin, and that half holds how
     * far it has moved since the tick began. */
    octet *bodies;
    quad *flats; /* What touches read in a planar world: that distance, and the velocity. */
    body_drive *drives;
    body_drag *drags;
    body_medium *media;
    body_frame *frames;
    float *joint_degrees; /* As a frame's degree, but as joints count it. */
    body_turn *turns;     /* These two are set for jointed bodies only. */
    delta_pair *deltas;
    uint32_t *routes;
    char *rows;
    uint32_t settle_passes;
    bool streaming; /* It is too large for a core's own cache. */
} stage;

/* The index of a body on a stage, from a lane's `a` or `b`. */
static inline uint32_t stage_index(const stage *s, uint32_t ranked) {
    return ranked > 0 ? ranked - s->origin->first : 0;
}

static inline uint32_t awake_index(const solver *plan, uint32_t rank) {
    return plan->tiling.members.order[rank];
}

static inline uint32_t rank_degree(const solver *plan, uint32_t rank) {
    return plan->incoming.start[rank + 1] - plan->incoming.start[rank] + plan->own_edges[rank + 1] -
           plan->own_edges[rank];
}

/* Where a tile's routes may start. Padding can multiply a block's slots by ROUTE_BODIES. */
static inline size_t route_offset(const solver *plan, const tile *of) {
    return ROUTE_BODIES * ((size_t)of->first_edge + plan->incoming.start[of->first]) +
           2 * (size_t)of->first;
}

static inline uint32_t stage_slot(const stage *s, uint32_t slot) {
    return slot - s->origin->first_slot + PAIR_UNITS;
}

/* A light tile's drives, of either sort. */
static inline void *light_drives(const stage *s, const tile *of) {
    return &s->drives[stage_index(s, of->first + 1)];
}

/* For each ROUTE_BODIES bodies: a depth, and then that many octet slots for each, interleaved; then
 * the same for their touches' slots. */
static inline uint32_t *tile_routes(const stage *s, const tile *of) {
    return s->routes + (route_offset(s->plan, of) - route_offset(s->plan, s->origin));
}

/* The last open tile whose field at `offset`, which rises from tile to tile, is at most `value`. */
static inline uint32_t last_tile_by(const solver *plan, size_t offset, uint32_t value) {
    uint32_t low = 0;
    for (uint32_t left = plan->tiling.open_count; left > 1; left -= left / 2)
        if (*(const uint32_t *)((const char *)&plan->tiles[low + left / 2] + offset) <= value)
            low += left / 2;
    return low;
}

/* How many of a body's constraints are joints. */
uint32_t zoe__rank_joints(const solver *plan, uint32_t rank);

zoe_status zoe__route_deltas(tick *t, solver *plan);
void zoe__write_routes(const stage *s, const tile *of);

/* Also moves the constrained bodies, and stores their contacts' impulses. */
zoe_status zoe__run_substeps(const solver *plan);

#endif
