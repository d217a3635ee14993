/* The numbers that were chosen for the solver and for moving bodies, each with its reason. Changing
 * one changes the bits. A test that is named fails when the constant's effect is taken away; where
 * none is named, no test of behaviour is known to. */
#ifndef ZOE_TICK_COMMON_CONSTANTS_H
#define ZOE_TICK_COMMON_CONSTANTS_H

/* ---- Contacts */

/* The share of an overlap that one substep pushes out. With SOFTNESS it sets the sag.
 * Test: a_column_of_cylinders_stands */
#define PUSH_RATE 0.02F

/* The share of its impulse that an overlapping point gives up. Tall piles ring unless it is at
 * least twice PUSH_RATE.
 * Test: a_column_of_cylinders_stands */
#define SOFTNESS 0.04F

/* A cube's corner is this many times as easy to move as its centre. No point is made softer, or
 * a long body would sink at its ends.
 * Test: thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer */
#define SOFTEST_POINT 4.0F

/* A row's coupling with itself is taken to be at least this share of the bodies' inverse masses,
 * so that a row along a locked axis has a finite step. */
#define LEAST_COUPLING 0.01F

/* The fastest that an overlap is pushed out, m/s, so that bodies that spawn inside each other do
 * not explode.
 * Test: a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go */
#define PUSH_SPEED 3.0F

/* A constraint sees a body's mass divided by 1 + SPLITTING * (its constraints - 1), or their
 * deltas would overshoot together: mass splitting, after Tonge, Benevolenski and Voroshilov
 * (SIGGRAPH 2012).
 * Test: a_heap_of_particles_comes_to_rest_and_sleeps */
#define SPLITTING 0.6F

/* The impulse that is carried over is at most this many times the tick's mean, or a blow would
 * land twice.
 * Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes */
#define MOST_CARRIED 1.5F

/* A pair that has touched goes on touching within this gap (m), so that its events do not
 * flicker. */
#define TOUCHING_GAP 1e-3F

/* ---- Settling impacts */

/* The substeps leave an impact half absorbed; this many passes finish it.
 * Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes */
#define SETTLE_PASSES 8U

/* Each settling pass but the last goes on by this share of its change, to converge sooner.
 * Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes */
#define OVERSHOOT 0.62F

/* A rebound slower than what this many ticks of its own weight would undo is not made, or a
 * bouncing body would never rest. */
#define LEAST_BOUNCE_TICKS 1.5F

/* The same where nothing pulls, m/s. */
#define LEAST_BOUNCE 1e-3F

/* A pair slower than this (m/s) is at rest, and its island is spared the settling passes.
 * Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes */
#define CALM_SPEED 0.05F

/* Bouncing on a flat face is unstable, so a spin under this share of a blow is dropped as
 * rounding. */
#define LEVEL_BLOW 2e-4F

/* ---- Clumps */

/* An overlap deeper than this (m) is pushed out fast enough for the speeds to add up.
 * Test: a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go */
#define EMBEDDED_DEPTH 0.02F

/* For two particles it is at most this share of their radii, so that small ones count too. */
#define EMBEDDED_SHARE 0.1F

/* A body faster than this did not get its speed from such pushes, so what it strikes is not
 * capped. */
#define STRIKE_SPEED (1.2F * PUSH_SPEED)

/* It must also close on its partner this fast: passing by is not striking. */
#define CLOSING_SPEED (PUSH_SPEED / 3)

/* ---- Manifolds from tick to tick */

/* A manifold takes the impulses of an old one of other parts only if the cosine between their
 * normals is over this. The triangle that names a patch of a mesh can change. */
#define LIKE_NORMAL 0.9F

/* An old manifold of the same parts is surely the same one if that cosine is over this.
 * Test: each_manifold_claims_its_own_old_contact_once */
#define SAME_NORMAL 0.999F

/* A point takes the impulse of an old one within this share of the smaller body's radius.
 * Test: cylinders_and_capsules_roll_true_on_every_floor */
#define SAME_POINT 0.25F

/* A manifold is kept while the pair has slipped under this share of the thinner body's
 * thickness. That skips the narrow phase, and tall columns buckle if their arms follow every
 * sway. */
#define KEPT_SLIP 0.02F

/* The most that this slip may be, m. */
#define KEPT_DISTANCE 0.01F

/* Nor may either body have turned by two degrees. This is the cosine of half. */
#define KEPT_TURN 0.99985F

/* Between centres further apart than this (m), a float could not follow the gap. */
#define KEPT_OFFSET 256

/* ---- Joints */

/* The share of its gap that a joint mends in one substep.
 * Test: a_pendulum_has_its_period_on_every_kind_of_pivot */
#define JOINT_RATE 0.08F

/* The share of its impulse that it gives up. If the two are equal, a whipping chain gains
 * energy.
 * Test: a_spring_of_any_stiffness_is_stable */
#define JOINT_SOFTNESS 0.1F

/* An angle can be mended faster, which keeps a thin limb under a pile nearer to its limits.
 * Test: a_hinge_stops_at_limits_beyond_half_a_turn */
#define ANGLE_RATE 0.1F

/* A wider gap (m) is mended no faster, so that a teleported body does not come back like a shot. */
#define WIDEST_GAP 1.0F

/* The fastest that a joint is brought back within a limit, m/s, for the same reason. */
#define LIMIT_SPEED 4.0F

/* The same in rad/s. */
#define LIMIT_SPIN 15.0F

/* In sharing out a body's mass, a joint counts for this many contacts. Many of those do not even
 * touch, and a joint that gives shows more than a contact that does. */
#define JOINT_FAVOUR 3.0F

/* The least part of a row's coupling with itself that is taken to be left once the rows before
 * it hold. Less would be rounding. */
#define LEAST_PIVOT 4e-6F

/* A row whose coupling is under this share of its bodies' inverse masses lies along a locked
 * axis, and gets no impulse.
 * Test: joints_work_in_a_planar_world */
#define IMMOVABLE 1e-9F

/* A spring is no stiffer than this many times the joint's share, for a unit mass and one
 * substep. That is as stiff as a locked row.
 * Test: a_spring_of_any_stiffness_is_stable */
#define STIFFEST_SPRING (JOINT_RATE * (1 - JOINT_SOFTNESS) / JOINT_SOFTNESS)

/* The cosine of a swing, about 155 degrees, beyond which a ball joint's twist means too little
 * to act on. */
#define FOLDED (-0.9F)

/* A motor this near its target (m or rad) lets its bodies sleep.
 * Test: a_motor_reaches_a_position_turns_away_without_overshoot */
#define MOTOR_ARRIVED 1e-4F

/* So does one at full force that makes under this share of its speed. */
#define MOTOR_STALLED 0.25F

/* ---- The warm start after edits */

/* A stale impulse that changes a body's speed by less than this in a substep (m/s) is left to the
 * solver. It is the speed of a hop of 2 mm. Test: no_bearer_is_fired_however_its_load_goes. */
#define HARMLESS_KICK 0.2F

/* The cosine of half of a turn, about 25 degrees, after which a contact's arms mean nothing. */
#define TURNED_AWAY 0.976F

/* A joint that is this far within its limits (m or rad) does not lean on them. Test:
 * edits_made_in_every_tick_keep_the_load_borne. */
#define LIMIT_CLEARANCE 0.01

/* ---- Moving bodies */

/* A shift, a speed or a spin under this becomes zero, so that decaying values end and are never
 * subnormal. */
#define LEAST_MOTION 1e-12F

/* The largest turn (rad) in one step of a free rotation, whose splitting is exact only for small
 * ones. */
#define TUMBLE_STEP 0.2F

/* The most such steps, which bounds the cost of a whirling body. */
#define TUMBLE_STEPS 32

/* After a blow, a turn was made with another momentum than the body ends with. In a thin body
 * that can tip momentum into the light axis, so its energy may grow by this factor at most. */
#define TUMBLE_GAIN 1.1F

/* A fast body is left this share of its thickness deep in a wall, so that the next tick finds a
 * contact there.
 * Test: bullets_stop_at_thin_walls_from_any_distance */
#define BACKSTOP_SLACK 0.25F

/* A body whirls if it spins by more than this (rad) in a tick. It is then held whole in front of
 * a wall; a slower one may be tipping over an edge, and only its centre is held. */
#define WHIRL_TURN 0.5F

/* It also whirls if the cosine of half of the turn that it made is under this. */
#define WHIRL_COSINE 0.97F

/* ---- Sleep */

/* A body is slow under this speed at its rim, m/s; or under its own size a second, if that is
 * less.
 * Test: a_resting_island_sleeps_as_one_and_then_never_changes */
#define SLEEP_SPEED 0.03F

/* It must be slow for this long, since a swing or a throw is slow at its turning point.
 * Test: a_gentle_steady_acceleration_does_not_doze_off */
#define SLEEP_SECONDS 0.5F

/* Or for this many ticks: a landing takes ticks to die down and show a gentle push.
 * Test: a_gentle_steady_acceleration_does_not_doze_off */
#define SLEEP_TICKS 28

/* An acceleration that has held for this long keeps it awake.
 * Test: a_gentle_steady_acceleration_does_not_doze_off */
#define STEADY_SECONDS 0.25F

/* It holds while it changes by under this share. Jitter and sway change by more. */
#define STEADY_SHARE 0.25F

/* Below this (m/s^2) a steady change counts as none, since rounding can make one. */
#define LEAST_ACCELERATION 5e-4F

#endif
