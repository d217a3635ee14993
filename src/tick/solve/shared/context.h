/* The memory that tiles are solved in, and all else that a pass over one may read. */
#ifndef ZOE_TICK_SOLVE_SHARED_CONTEXT_H
#define ZOE_TICK_SOLVE_SHARED_CONTEXT_H

#include "base/octet.h"
#include "tick/common/constants.h"
#include "tick/graph/routes.h"

/* In the solver, spins and angular impulses are scaled by the square root of inertia (see
 * zoe__body_spin_root), and inertia is held for the tick. */

/* What constraints read of a turning body: one cache line. */
typedef struct body_turn {
    _Alignas(CACHE_LINE) quat turned; /* Since the tick began. */
    vec3 spin;            /* As predicted; not scaled, and for the inertia as it now is. */
    float tumbles;        /* 1 if its inertia turns with it. */
    quad velocity, moved; /* As predicted, and since the tick began. */
} body_turn;

/* What only the per-body passes read. */
typedef struct body_dynamics {
    octet velocity;
    octet moved;   /* Since the tick began. */
    octet gravity; /* With forces, torques and the wind's push: the change in one substep. */
    octet gain;    /* From a summed delta to a change of velocity. */
} body_dynamics;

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

/* A dynamics and a drag in a third of the room, for a particle with no use for a body_medium. */
typedef struct particle_dynamics {
    quad velocity;
    quad gravity; /* [3] is what drag keeps... */
    quad gain;    /* ...and [3] what it loses. */
} particle_dynamics;

/* The same in a planar world, for ROUTE_BODIES particles at once. Each has a pair of floats, in the
 * order 0, 2, 1, 3. */
typedef struct planar_dynamics {
    octet velocity, gravity, gain;
    octet drag; /* What it keeps, and what it loses. */
} planar_dynamics;

static inline uint32_t planar_place(uint32_t body) {
    return body % 2 * 4 + body / 2 * 2;
}

/* What setting up rows reads of a body, four floats at a time. */
typedef struct body_frame {
    quad_matrix root; /* The rows of the spin root, each with the inverse mass along one axis. */
    float inverse_mass;
    float load;      /* See splitting.h. */
    float pull;      /* The size of its acceleration. */
    float unsettled; /* 1 if its island settles impacts in this tick, and 2 if it also rebounds. */
} body_frame;

/* The two full slots that a lane writes. */
typedef struct delta_pair {
    octet a, b;
} delta_pair;

_Static_assert(sizeof(delta_pair) == PAIR_UNITS * SLOT_UNIT, "the plan must know a slot's size");

/* What the constraints that a body owns have come to. */
enum solved_note {
    SOLVED_EVENTFUL = 1,   /* A contact began, ended or hit. */
    SOLVED_RESTLESS = 2,   /* One of them keeps it awake. */
    SOLVED_BROKEN = 4,     /* One of them is overloaded. */
    SOLVED_UNSETTLED = 16, /* The settling passes were too few for a blow. */
    SOLVED_THROWN = 32,    /* They ran away. */
    SOLVED_LATE = 8        /* A contact's rebound waited for the end of the step. */
};

typedef struct solution {
    _Atomic uint8_t *notes; /* By body, of solved_note. */
    atomic_bool any_broken;
} solution;

/* Is given each tile once, when its bodies have their final velocities and displacements. Several
 * workers call it at the same time. */
struct solver_context;
typedef struct tile_sink {
    void (*take)(const void *job, const struct solver_context *s, const tile *of);
    const void *job;
} tile_sink;

/* For one closed tile, or for all the open tiles. Its indices count from `origin`; entry 0 of the
 * bodies and of the deltas stays zero. */
typedef struct solver_context {
    const step_laws *laws;
    const body_set *old;
    const body_forces *forces;
    const island_set *islands;
    const solver_plan *plan;
    solution *solved;
    tile_sink sink;

    const tile *origin;
    uint32_t substeps, settle_passes;
    float h;      /* The substep, in seconds. */
    float effort; /* Substeps to each of the world's: a power of two. */
    bool planar;
    bool streaming; /* It is too large for a core's own cache. */

    /* All that most constraints read of a body: its predicted velocity. While impacts settle,
     * linear[3] is the load of those that take part. A particle has no spin, and that half holds
     * how far it has moved since the tick began. */
    octet *bodies;
    quad *planar_bodies; /* For particles in a planar world: that distance, and the velocity. */
    body_dynamics *dynamics;
    body_drag *drags;
    body_medium *media;
    body_frame *frames;
    float *strains;   /* The most that a constraint which it owns gives, over what it may. */
    body_turn *turns; /* Set for turning bodies only. */
    delta_pair *deltas;
    uint32_t *routes;
    route_summary *summaries; /* By tile of the plan. */
    char *rows;
} solver_context;

/* Whether its islands are small enough to be given more effort. */
static inline bool is_closed(const solver_context *s) {
    return s->origin >= s->plan->tiles + s->plan->tiling.open_count;
}

/* The index of a body in a context, from a lane's `a` or `b`. */
static inline uint32_t local_index(const solver_context *s, uint32_t ranked) {
    return ranked > 0 ? ranked - s->origin->first : 0;
}

/* A light tile's dynamics, of either sort. */
static inline void *light_dynamics(const solver_context *s, const tile *of) {
    return &s->dynamics[local_index(s, of->first + 1)];
}

static inline uint32_t *tile_routes(const solver_context *s, const tile *of) {
    return s->routes + (route_offset(s->plan, of) - route_offset(s->plan, s->origin));
}

static inline route_summary *summary_of(const solver_context *s, const tile *of) {
    return &s->summaries[of - s->plan->tiles];
}

/* The index among the awake of the body that owns a lane. */
static inline uint32_t owner_index(const solver_context *s, const lane *of) {
    return awake_index(s->plan, of->a - 1);
}

#endif
