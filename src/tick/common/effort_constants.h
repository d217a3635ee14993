/* The numbers that decide how much work an island gets, each with its reason. As in constants.h,
 * changing one changes the bits. */
#ifndef ZOE_TICK_COMMON_EFFORT_CONSTANTS_H
#define ZOE_TICK_COMMON_EFFORT_CONSTANTS_H

/* ---- How far a constraint may give */

/* A contact may sag this far under a steady load (m), or this share of its thinner body's
 * thickness if that is less. Neither shows at the distance from which such a body is seen. */
#define MOST_SAG 0.002F
#define SAG_SHARE 0.04F

/* The same for a joint, by its body's radius. A gap is partly hidden inside the bodies. */
#define MOST_GAP 0.004F
#define GAP_SHARE 0.04F

/* An angle that gives moves the end of a long body further, so such a joint is held to a gap up to
 * this many times smaller. */
#define MOST_LEVER 4.0F

/* ---- Raising and lowering the level */

/* A constraint must be strained for this many ticks, or for two if it gives four times too far:
 * most blows pass sooner. Test: a_strain_that_soon_passes_asks_for_no_effort. */
#define STRAINED_TICKS 4

/* In a tick that was taken again, this many times too far raises the level of a body without joints
 * at once. The load would otherwise fall back on a soft contact. Test:
 * a_small_heavy_cube_does_not_sink_into_a_light_one.
 */
#define PROVEN_STRAIN 16.0F

/* A blow that lasts strains as a load does. So a level that a body without joints has just asked
 * for is on trial, until it has been needed for this many ticks on end... */
#define TRIAL_TICKS 30U

/* ...and meanwhile follows the strain down, after this many in which the level below would have
 * given half as far as it may. Test: a_level_that_a_blow_raised_is_soon_given_back. */
#define EASED_TICKS 6U
#define TRIAL_EASE 0.125F

/* Under this share of what it may give it is slack. One level lower it would give four times as
 * far, and still be well clear of asking again. Test: the_level_falls_again_when_the_load_goes. */
#define SLACK_STRAIN (1.0F / 16)

/* The sags of a stack add up, so in one of more layers than this each must be slacker in
 * proportion, or the top would be seen to sink. */
#define SLACK_LAYERS 4.0F

/* A body's level falls once it has been slack for this many ticks. That is longer than it takes to
 * fall asleep, and than the swings of a load are apart. */
#define SLACK_TICKS 60

/* With more effort, an overlap opens at this share of its pace at the base effort. Undoing one
 * from when the contact was softer is work from nowhere, and so it must wait until the blow is
 * over. Test: a_load_that_has_sunk_in_is_not_thrown_out_as_the_effort_rises. */
#define EASED_RATE 0.1F

/* It may always open this fast, m/s, so that a small sway is damped in full. Test:
 * the_level_falls_again_when_the_load_goes. */
#define EASED_SPEED 0.05F

/* A joint whose anchors are slower than this (m/s) is holding its load still, and grows firmer at
 * this rate a second without waiting for its damping to pay. */
#define FIRMING_SPEED 0.2F
#define FIRMING_RATE 4.0F

/* That is only while its load is under this many times the island's weight. More may come from a
 * gap that cannot close. */
#define WEIGHT_LEVERAGE 2.0F

/* ---- Guessing it beforehand */

/* A joint on a body of mass m, with a weight M g on it, gives by about 5 (M / m) g h^2. An
 * island starts with the effort for this factor instead, to allow for a swing. Test:
 * a_small_hub_bears_four_joints. */
#define GUESSED_STRAIN 16.0F

/* Where a joint can pass a torque, the weight is also guessed to act on an arm whose square is
 * this, m^2. Test: a_small_hub_bears_four_joints. */
#define GUESSED_LEVERAGE 0.006F

/* The same factor for the footings of a structure that has just been placed, which do not swing. */
#define RESTING_STRAIN 5.5F

/* The sags of its layers add up. For each this many layers its footings are held to one more share
 * of their sag, down to the last of this many. */
#define SHALLOW_LAYERS 8.0F
#define DEEPEST_FACTOR 3.0F

/* A rebound of anything but a sphere asks for this level, and one across a joint for the next. It
 * takes that many settling passes to converge without overshooting. Test:
 * jointed_balls_bounce_as_one. */
#define REBOUND_LEVEL 2U

/* ---- Budgets */

/* The most that an island's effort times its bodies may be. It counts bodies, since a budget in
 * contacts would come and go with the sag. */
#define EFFORT_BUDGET 8192U

/* The same for the level that a rebound asks for beforehand: in a crowd some pair always
 * rebounds. */
#define REBOUND_BUDGET 256U

/* In an island of up to this many bodies, one of them may raise the level. In a larger one it takes
 * more, since all pay. */
#define FEW_BODIES 32U

/* A column or a chain has two constraints for each body at most, and this many more. */
#define SLENDER_SPARE 4U

/* An island is a heap if it has more than this many bodies, and each body and its constraints count
 * for more than this many. */
#define HEAP_SIZE 64U
#define HEAP_WEIGHT 3U

/* A heap may pass each limit this many times over, and must be strained for this many ticks. It
 * follows a whirl only if that asks for more than this many doublings. */
#define HEAP_LENIENCE 4.0F
#define HEAP_TICKS 30
#define HEAP_WHIRL 4

/* Its jointed bodies may be strained only this many times over. At four times that a limb counts as
 * crushed, when it is about six degrees past its limit. */
#define JOINTED_LENIENCE 2.0F

/* A heap hides a change of level, so its bodies are slack as soon as the level below would do. */
#define HEAP_SLACK 0.2F

/* A heap of up to this many bodies takes twice the substeps for a single joint that is crushed. */
#define SMALL_HEAP 256U

/* A body is tiny if from rest it would fall this share of its thickness in one tick. Its contacts
 * would be out of date before the tick was over. */
#define TINY_FALL 0.05F

/* What a body and its contacts count for in a heap at rest. A fast heap has far more contacts, but
 * only because its tick is long. */
#define PACKED_WEIGHT 4U

/* ---- Checking a step */

/* A blow may sink in this far (m), or this share of the thinner body's thickness if that is less.
 * It is there for a tick or two, so it may be deeper than a sag. */
#define MOST_SINKING 0.015F
#define SINKING_SHARE 0.25F

/* Settling is checked after a blow faster than this (m/s) between masses further apart than this
 * factor. Between like masses it converges. */
#define HARD_BLOW 0.5F
#define UNEVEN_MASSES 3.0F

/* Past this factor the gentlest landing is checked, since the heavier body would hardly slow down.
 * Test: a_small_heavy_cube_does_not_sink_into_a_light_one. */
#define CRUSHING_MASSES 30.0F

/* It has failed if it leaves more than this speed (m/s), and than this share of the blow. That
 * speed is a hop of half a millimetre. */
#define UNSETTLED_SPEED 0.1F
#define UNSETTLED_SHARE 0.03F

/* On a wedged body it can run away: as it takes back pressure, the friction that this bore must go
 * too, which parts the points further. More passes only make that worse, so a point that leaves at
 * this many times the blow asks for this many doublings of the inner ticks. Test:
 * a_wedged_box_is_not_thrown. */
#define THROWN_FACTOR 8.0F
#define THROWN_LEVEL 2

/* It has also failed if a rebound is too fast by this share, which is a gain of energy; or, in an
 * inner tick of the base substeps, too slow. Test:
 * a_fast_elastic_ball_stays_in_its_pen_and_keeps_its_speed. */
#define REBOUND_ERROR 0.002F

/* A turning body's rim may leave the straight path that its contacts assume by this share of the
 * thinner body's thickness. If it goes further, it turns this far (rad) in an inner tick. */
#define WHIRL_BULGE 0.25F
#define FOLLOWED_TURN 0.08F

/* A rebound that waits for the end of its step may lose this share of a thickness in flight. */
#define LATE_SHARE 0.1F

/* A body that was sped up may leave the path for which its contacts were made by this share of its
 * thickness. */
#define STRAY_SHARE 0.25F

/* A slack contact beside a blow gives way by this share of a thickness, so that the blow goes on in
 * the next inner tick. Such a tick has at least this level of them, so a blow passes along eight
 * balls in it. */
#define RELAY_ROOM 0.25F
#define RELAY_LEVEL 3U

/* An island is jammed if it takes this many times the impulse that would stop it dead against a
 * kinematic body. A rebound takes twice. Test: what_kinematic_bodies_crush_is_not_shot_out. */
#define JAMMING_IMPULSE 2.5F

/* ---- Taking a tick again */

/* Islands that meet within a tick are taken again together only if together they can afford this
 * level. One fast body must not lose its effort to a pile that it brushes. */
#define LEAST_JOINED_LEVEL 2U

/* A tick is taken again at most this many times, as its parties grow or ask for more... */
#define MOST_TAKES 6

/* ...and begun again at most this many, for sleepers that they reach. */
#define MOST_WAKINGS 3

/* A pair that moves by less than this share of the thinner one's thickness cannot have crossed a
 * sensor unseen. */
#define CROSSING_SHARE 0.5F

#endif
