/* The constants of soft bodies, each with its reason. A rate is in substeps a second, so that none
 * depends on the tick rate. */
#ifndef ZOE_TICK_COMMON_SOFT_CONSTANTS_H
#define ZOE_TICK_COMMON_SOFT_CONSTANTS_H

/* The least rate, for each of the world's substeps. Tethers bear a cloth's own weight at any rate.
 */
#define SOFT_RATE 40.0F
/* The most that stiffness or pressure may multiply that by. Past it a body is softer than asked. */
#define MOST_SOFT_EFFORT 32U
/* The same for the stretch of a cloth, which a contact can force at any rate. */
#define MOST_STRETCH_EFFORT 16U

/* Any change of substep jolts what is under a load. So the latest rate stays while the one that is
 * wanted is between these shares of it. */
#define LEAST_RATE_SHARE 0.7F
#define MOST_RATE_SHARE 1.1F

/* An element sees what those before it did in the same substep. That error in its stiffness is
 * about a third of its frequency times the substep, squared, and the rate keeps that to this. */
#define ELEMENT_LOAD 0.35F
/* In a cloth that error is this share of the same square, and is taken off. */
#define CLOTH_EASING 0.4F
/* The most of its turn that a hinge undoes in a substep. A dozen share each vertex, and would
 * overshoot together. */
#define MOST_HINGE_GIVE 0.3F

/* Edges are as stiff as the rate can make them, and to stiffen what is stretched makes energy. So a
 * cloth has a firm rate, which sets its stiffness at rest and changes slowly. What its true rate
 * adds resists only stretch that is new in the tick, and so damps it.
 *
 * The stretch that the firm rate aims at, of the worst edge and of the mean; and in a second, the
 * exponents by which it may rise and fall. */
#define MOST_STRETCH 0.04F
#define MEAN_STRETCH 0.003F
#define RATE_RISE 6.0F
#define RATE_FALL 0.5F
/* The square of the true rate over the firm one: the least, what it is at that stretch, and the
 * most that more stretch makes it. */
#define LEAST_EXCESS 2.0F
#define STRETCHED_EXCESS 3.0F
#define MOST_EXCESS 9.0F
/* A weight that is falling on a held cloth is taken to hang by so many edges. */
#define BEARING_EDGES 1.0F
/* The share of its shortening that an edge undoes in a substep. Rigid triangles could not drape. */
#define EDGE_COMPRESSION 0.05F
/* Pressure is cut to what stretches edges by this much at the rate in use. */
#define BURSTING_STRETCH 0.08F
/* And in a skin with a stiffness, to what makes it so many times as wide. Past that, a ball is no
 * longer its stable shape. */
#define MOST_SWELLING 2.0F

/* Taut edges that are solved in turn can flutter. So each triangle of a skin under pressure takes
 * this share of its corners' steps towards their mean. */
#define SKIN_VISCOSITY 0.02F

/* Under this share of its volume a tetrahedron resists more, by that many times its shear modulus.
 * And it stops pulling in as the sum of its stretches squared falls below the last, from 3 at rest.
 * Otherwise one that is crushed flat would shrink to a point and stay there. */
#define CRUSHED_VOLUME 0.5F
#define CRUSHED_STIFFNESS 8.0F
#define SHRUNKEN_SQUARES 2.5F

/* Contacts are planes. They are found anew when things have moved by this many edges' lengths... */
#define ROUND_TRAVEL 1.5F
/* ...and at most so often in a tick. */
#define MOST_SOFT_ROUNDS 8U
/* Contacts are made this share of an edge further out than anything is expected to go. */
#define SOFT_SLACK 0.25F
/* A triangle needs no contact of its own if those of its corners keep it within this share of an
 * edge, or of a quarter of the thickness. */
#define FACET_TOLERANCE 0.01F
/* The share of a facet's contact force with which each of its corners resists its rocking. */
#define ROCKING_FRICTION 0.1F

/* An overlap that a contact starts with is undone at this rate (1/s), and at most at that speed. */
#define OVERLAP_DECAY 20.0F
#define OVERLAP_SPEED 1.0F
/* But touches give a little under a load, and must not sink by that anew in each tick. So they undo
 * at once the overlap that this speed would make in a substep. */
#define SAG_SPEED 0.25F
/* A body that is tangled in itself has touches that cannot all be met, and would tie itself in a
 * knot. So there an overlap is undone only while that takes less than this acceleration; and
 * between cloths, while it takes less than that speed. */
#define TANGLE_ACCELERATION 100.0F
/* The fastest that a vertex goes to a hold that has been moved, m/s. */
#define HOLD_SPEED 20.0F
/* A body with a vertex faster than this has blown up, and is stopped where it was, m/s. */
#define SOFT_RUNAWAY 1e5F

/* So many rigid bodies of a group are solved with it. In a larger one, only those near it are. */
#define MOST_RIGID_IN_GROUP 512U
/* The most passes over the rigid bodies' own contacts and joints in a substep. They end once one
 * changes no push by more than that share of what the first did. */
#define BOND_PASSES 12U
#define BOND_TOLERANCE 0.01F
/* A light body between a soft one and the ground is pushed by each in turn, up to so many times. */
#define PINCH_PASSES 6U
/* Either of those is cut, to 2 and to 1, as a group's bonds grow from this many. */
#define FEW_BONDS 16U

#endif
