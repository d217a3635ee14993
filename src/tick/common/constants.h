/* The numbers that were chosen for the solver and for moving bodies, each with its reason. Changing
 * one changes the bits. A test that is named fails when the constant's effect is taken away; where
 * none is named, no test of behaviour is known to. Those of effort are in effort_constants.h. */
#ifndef ZOE_TICK_COMMON_CONSTANTS_H
#define ZOE_TICK_COMMON_CONSTANTS_H

/* ---- Contacts */

/* The share of an overlap that one substep pushes out. With SOFTNESS it sets the sag. Test:
 * thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer. */
#define PUSH_RATE 0.02F

/* The share of its impulse that an overlapping point gives up. Tall piles ring unless it is at
 * least twice PUSH_RATE. Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define SOFTNESS 0.04F

/* A row's coupling with itself is taken to be at least this share of what it would be without
 * locks, so that one which a lock fights stays a spring of finite stiffness. Test:
 * an_overlap_that_a_lock_keeps_does_not_shoot_a_body_sideways. */
#define LEAST_MOBILITY 0.05F

/* The fastest that an overlap is pushed out, m/s, so that bodies that spawn inside each other do
 * not explode. Test: a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go. */
#define PUSH_SPEED 3.0F

/* Constraints share each body's mass, or their deltas would overshoot together: mass splitting,
 * after Tonge, Benevolenski and Voroshilov (SIGGRAPH 2012). At 1 a crowd's gain would be 1; see
 * stiffness_for. Tall piles sag in proportion. Test:
 * a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define SPLITTING 0.5F

/* The same for two particles, which have no damper to make room for. Test:
 * a_heap_of_particles_comes_to_rest_and_sleeps. */
#define PARTICLE_SPLITTING 0.6F

/* A row's gain times (lead + 1/2) stays under this. From 2 on, the stiffest mode grows. Test:
 * thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer. */
#define STABLE_GAIN 1.75F

/* The parts of friction's gain that go to twisting and to rolling. The rest is for sliding.
 * Test: a_turntable_carries_its_load_round,
 * rolling_resistance_stops_a_ball_where_its_torque_says. */
#define TWIST_PART 0.2F
#define ROLL_PART 0.2F

/* Where friction and the normal rows move a body the same way, friction gives up this many times
 * the gain, since it does not sag. Test: an_elastic_box_keeps_its_height_and_gains_no_spin. */
#define FRICTION_YIELD 3.0F

/* Friction that holds is a spring. This share of its stiffness is steady, so that nothing
 * creeps... Test: a_box_on_a_slope_does_not_creep. */
#define STEADY_FRICTION 0.5F

/* ...and of the rest, this much is left after each tick, which damps a sway. Test:
 * the_sway_of_a_nudged_stack_dies_down_in_a_third_of_a_second. */
#define FRICTION_KEPT 0.7F

/* A body rides on a turning one if its slip is under this share of their relative speed. Test:
 * a_crate_keeps_its_place_on_a_turntable. */
#define RIDING_SLIP 0.1F

/* That matters only if it would otherwise creep outwards by this much, m/s. */
#define LEAST_CREEP 1e-4F

/* The impulse that is carried over is at most this many times the tick's mean, or a blow would
 * land twice. Test: a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define MOST_CARRIED 1.5F

/* A pair that has touched goes on touching within this gap (m), so that its events do not
 * flicker. Test: a_hop_of_half_a_millimetre_does_not_end_a_contact. */
#define TOUCHING_GAP 1e-3F

/* A body that rocks on a curved side is a pendulum, and an arm that lags pumps it. So its centre of
 * mass is taken where it will be this far into the step. At a half it would keep its energy. Test:
 * a_ball_with_a_low_centre_rocks_with_its_period. */
#define ROCKING_LEAD 0.55F

/* A cylinder is on its end, and does not rock, if the cosine from its axis to the normal is over
 * this. It needs its kept manifold there. Test: lopsided_cylinders_come_to_rest. */
#define STANDING_COSINE 0.99F

/* ---- Settling impacts */

/* The substeps leave an impact half absorbed; this many passes finish it. Test:
 * a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define SETTLE_PASSES 9U

/* Settling pass n runs ahead by n / (n + lag) of its change. Many passes converge as n squared
 * with this lag... Test: a_light_ball_passes_its_rebound_to_a_heavy_one_that_it_is_joined_to. */
#define MOMENTUM_LAG 3.0F

/* ...and the base number get further with this one. Test:
 * a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define HASTY_LAG 1.5F

/* A rebound slower than what this many ticks of its own weight would undo is not made, or a
 * bouncing body would never rest. Test: an_elastic_body_that_is_set_down_comes_to_rest. */
#define LEAST_BOUNCE_TICKS 1.5F

/* Only the part of that weight along the normal counts, but at least this share: a ball in a narrow
 * groove falls back faster. */
#define LEAST_PULL_SHARE 0.1F

/* A pair slower than this (m/s) is at rest, and its island is spared the settling passes. Test:
 * a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes. */
#define CALM_SPEED 0.05F

/* Bouncing on a flat face is unstable, so a spin under this share of a blow is dropped as
 * rounding. Test: an_elastic_box_that_lands_flat_stays_flat_at_any_heading. */
#define LEVEL_BLOW 2e-4F

/* ---- Clumps */

/* An overlap deeper than this (m) is pushed out fast enough for the speeds to add up. Test:
 * a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go. */
#define EMBEDDED_DEPTH 0.02F

/* For two particles it is at most this share of their radii, so that small ones count too. Test:
 * a_clump_of_tiny_particles_parts_at_a_capped_speed. */
#define EMBEDDED_SHARE 0.1F

/* A body faster than this did not get its speed from such pushes, so what it strikes is not
 * capped. Test: a_shot_into_an_overlapping_pair_keeps_its_momentum. */
#define STRIKE_SPEED (1.2F * PUSH_SPEED)

/* It must also close on its partner this fast: passing by is not striking. Test:
 * a_clump_in_fast_flight_does_not_explode. */
#define CLOSING_SPEED (PUSH_SPEED / 3)

/* ---- Manifolds from tick to tick */

/* A manifold takes the impulses of an old one of other parts only if the cosine between their
 * normals is over this. The triangle that names a patch of a mesh can change. Test:
 * a_manifold_of_other_parts_is_claimed_only_if_it_faces_the_same_way. */
#define LIKE_NORMAL 0.9F

/* An old manifold of the same parts is surely the same one if that cosine is over this. Test:
 * thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer. */
#define SAME_NORMAL 0.999F

/* A point takes the impulse of an old one within this share of the smaller body's radius. Test:
 * a_sliding_plank_bears_a_load_at_one_end_without_rocking. */
#define SAME_POINT 0.25F

/* A manifold is kept while the pair has slipped under this share of the thinner body's
 * thickness. That skips the narrow phase, and tall columns buckle if their arms follow every
 * sway. Test: stacks_of_nearly_flat_hulls_stay_put. */
#define KEPT_SLIP 0.02F

/* The most that this slip may be, m. Test:
 * a_huge_block_drops_as_soon_as_it_has_crept_off_a_ledge. */
#define KEPT_DISTANCE 0.01F

/* Nor may a body other than a sphere have turned by two degrees. This is the cosine of half. Test:
 * a_box_on_a_slowly_tilting_board_slips_at_the_angle_of_friction. */
#define KEPT_TURN 0.99985F

/* An overlap that a new manifold reveals is paid for if it is over this (m); less is rounding.
 * Test: wobbling_bodies_come_to_rest. */
#define LEAST_LIFT 2e-5F

/* It must also be explained by the pair's turning: no more than its rim would move in this many
 * ticks. Test: wobbling_bodies_come_to_rest. */
#define LIFT_REACH 8.0F

/* Between centres further apart than this (m), a float could not follow the gap. Test:
 * a_box_rests_as_still_far_out_on_a_huge_slab. */
#define KEPT_OFFSET 256

/* ---- Joints */

/* The share of its gap that a joint mends in one substep. Test:
 * a_teleported_body_comes_back_at_a_capped_speed. */
#define JOINT_RATE 0.05F

/* The share of its impulse that it gives up. Its excess over JOINT_RATE is what damps a slow
 * sway. Test: a_door_on_two_hinges_swings_and_sleeps. */
#define JOINT_SOFTNESS 0.09F

/* As SPLITTING. A joint that gives shows more than a contact that does. Test:
 * a_door_on_two_hinges_swings_and_sleeps. */
#define JOINT_SPLITTING 0.3F

/* In sharing out a body's mass, a joint counts for this many contacts. Many of those do not even
 * touch. Test: near_neighbours_take_little_from_a_joints_stiffness. */
#define JOINT_FAVOUR 3.0F

/* The fastest that a joint closes a gap, m/s, so that a teleported body does not come back like
 * a shot. Test: a_teleported_body_comes_back_at_a_capped_speed. */
#define MEND_SPEED 3.0F

/* It asks to close at most this much faster than it does, m/s. Test:
 * a_lock_outlasts_a_joint_that_it_keeps_open. */
#define MEND_LEAD 0.05F

/* A joint pulls no harder than if it wanted to close its gap this fast, m/s, at the base effort.
 * That bounds the force of one that cannot be met. Test:
 * a_lock_outlasts_a_joint_that_it_keeps_open. */
#define HARDEST_MENDING 5.0F

/* A joint that is closing a gap faster than this (m/s) has its island settle in the next tick too,
 * or its bodies would keep that speed. */
#define SPRINGING_GAP 1.0F

/* The same for one that is being pushed back within a limit. Test:
 * a_lock_outlasts_a_joint_that_it_keeps_open. */
#define SPRINGING_LIMIT 1e-3F

/* A body that turns by more than this in a substep (rad) is fast for its joints. Test:
 * a_fast_wheel_keeps_its_speed_and_counts_its_turns. */
#define FAST_TURN 0.05F

/* Across a gap wider than this (m) a joint gives up conserving angular momentum, or a body that is
 * reeled in would whirl ever faster. Test: a_small_chain_teleported_far_comes_back_gently. */
#define WIDE_GAP 0.1F

/* It must also be wider than this many of its arms. Test:
 * a_lock_outlasts_a_joint_that_it_keeps_open. */
#define WIDE_ARMS 6.0F

/* An angle counts as a length on an arm this long, m. Test:
 * a_wheel_that_spins_into_its_limit_stops_dead. */
#define ANGLE_ARM 0.25F

/* A rod's stiffness must not follow the turning of its bodies, or it would do work round a
 * cycle. So it keeps to the softest that it has lately been, and forgets at this rate a second.
 * Test: a_lock_outlasts_a_joint_that_it_keeps_open. */
#define ROD_FORGETTING 1.0F

/* It forgets only while its coupling is under this share of the one held, or a small sway would be
 * kept up. Test: a_light_body_between_two_taut_rods_comes_to_rest. */
#define ROD_BAND 0.7F

/* The least part of a row's coupling with itself that is taken to be left once the rows before
 * it hold. Less would be rounding. Test: a_grain_swings_on_an_arm_of_200_m. */
#define LEAST_PIVOT 4e-6F

/* A row whose coupling is under this share of its bodies' inverse masses lies along a locked
 * axis, and gets no impulse. Test: a_limit_about_a_locked_axis_moves_nothing. */
#define IMMOVABLE 1e-9F

/* A spring is no stiffer than this many times the joint's share, for a unit mass and one
 * substep. That is as stiff as a locked row. Test:
 * a_bob_swings_on_the_stiffest_spring_as_on_a_rod. */
#define STIFFEST_SPRING (JOINT_RATE * (1 - JOINT_SOFTNESS) / JOINT_SOFTNESS)

/* A drive rings by no more than this in a base substep (rad). It is then nearly as stiff as a
 * locked row, and more damping would only slow it. Test: a_drive_of_any_stiffness_arrives. */
#define FASTEST_DRIVE 2.0F

/* The part of a drive's give that is the rigid joint's is no exact spring, so it is damped as if it
 * lagged by this many base substeps. Test: an_undamped_drive_on_a_thin_limb_gains_nothing. */
#define DRIVE_LAG 4.0F

/* The cosine of a swing, about 155 degrees, beyond which a ball joint's twist means too little
 * to act on. Test: a_ball_joint_with_twist_limits_swings_through_folded. */
#define FOLDED (-0.9F)

/* A motor this near its target (m or rad) lets its bodies sleep. Test:
 * a_motor_reaches_a_position_turns_away_without_overshoot. */
#define MOTOR_ARRIVED 1e-4F

/* So does one at full force that makes under this share of its speed. Test:
 * a_motor_that_makes_little_of_its_speed_has_stalled. */
#define MOTOR_STALLED 0.25F

/* ---- The warm start after edits */

/* A stale impulse that changes a body's speed by less than this in a substep (m/s) is left to
 * the solver. It is the speed of a hop of 2 mm. Test: no_bearer_is_fired_however_its_load_goes. */
#define HARMLESS_KICK 0.2F

/* The cosine of half of a turn, about 25 degrees, after which a contact's arms mean nothing. */
#define TURNED_AWAY 0.976F

/* A joint that is this far within its limits (m or rad) does not lean on them. Test:
 * edits_made_in_every_tick_keep_the_load_borne. */
#define LIMIT_CLEARANCE 0.01

/* ---- Moving bodies */

/* A shift, a speed or a spin under this becomes zero, so that decaying values end and are never
 * subnormal. Test: motion_under_drag_ends_at_zero_and_is_never_subnormal. */
#define LEAST_MOTION 1e-12F

/* The largest turn (rad) in one step of a free rotation, whose splitting is exact only for small
 * ones. Test: a_brick_that_tumbles_fast_keeps_its_energy. */
#define TUMBLE_STEP 0.2F

/* The most such steps, which bounds the cost of a whirling body. Test:
 * a_brick_that_tumbles_fast_keeps_its_energy. */
#define TUMBLE_STEPS 32

/* A free body keeps its momentum, and its energy wavers by less than this factor unless it
 * whirls. A constrained one may gain none: it turned with another momentum than it ends with,
 * which in a thin body can tip momentum into the light axis. Test:
 * a_lath_that_whirls_too_fast_to_follow_gains_little_in_a_tick. */
#define TUMBLE_GAIN 1.1F

/* A fast body is left this share of its thickness deep in a wall, so that the next tick finds a
 * contact there. Test: bullets_stop_at_thin_walls_from_any_distance. */
#define BACKSTOP_SLACK 0.25F

/* A body that is this share of its thickness deep in a wall is held as a fast one is, or a heavy
 * one could press it through a mesh. Test: a_ball_that_is_crushed_onto_a_mesh_stays_above_it. */
#define SUNK_SHARE 0.1F

/* A body whirls if it spins by more than this (rad) in a tick. It is then held whole in front of
 * a wall; a slower one may be tipping over an edge, and only its centre is held. Test:
 * a_whirling_rod_does_not_poke_through_a_wall. */
#define WHIRL_TURN 0.5F

/* It also whirls if the cosine of half of the turn that it made is under this. */
#define WHIRL_COSINE 0.97F

/* ---- Sleep */

/* A body is slow under the world's `sleep_speed` at its rim. Where that is this, m/s, it must also
 * be under its own size a second, and elsewhere in proportion. Test:
 * a_resting_island_sleeps_as_one_and_then_never_changes. */
#define SLEEP_SPEED 0.03F

/* It must be slow for the world's `sleep_time`, since a swing or a throw is slow at its turning
 * point. Under this many seconds, SLEEP_TICKS shrink in proportion. Test:
 * a_gentle_steady_acceleration_does_not_doze_off. */
#define SLEEP_SECONDS 0.5F

/* Or for this many ticks: a landing takes ticks to die down and show a gentle push. Test:
 * a_gentle_steady_acceleration_does_not_doze_off. */
#define SLEEP_TICKS 28

/* An acceleration that has held for this long keeps it awake. Test:
 * a_gentle_steady_acceleration_does_not_doze_off. */
#define STEADY_SECONDS 0.25F

/* It holds while it changes by under this share. Jitter and sway change by more. Test:
 * stacks_of_nearly_flat_hulls_stay_put. */
#define STEADY_SHARE 0.25F

/* Below this (m/s^2) a steady change counts as none, since rounding can make one. Test:
 * a_ball_on_a_rail_sleeps_under_a_vanishing_pull. */
#define LEAST_ACCELERATION 5e-4F

/* ---- Fluids */

/* Buoyancy is a spring that is held for a step, so it is taken this far into the step. At a half
 * that would keep a bobbing body's energy, and under it add some. Test:
 * bobbing_has_its_period_and_never_grows. */
#define BUOYANCY_LEAD 0.6F

/* That is stable only for a soft spring. Past this stiffness, as the square of the radians that it
 * swings through in a step, the body is dragged as well... Test: the_lightest_things_float_calmly.
 */
#define SOFT_BUOYANCY 0.5F

/* ...by this many times the excess, so that it creeps to its draught. */
#define STIFF_BUOYANCY_DRAG 4.0F

/* No body displaces more than this many times its mass, which keeps its motion finite. */
#define MOST_DISPLACED 1e9

/* The same for its stiffness over gravity, 1/m. */
#define MOST_STIFFNESS 1e15F

/* A free body may sleep in a fluid only if what is left of its acceleration is under this share of
 * its buoyancy. That is also the share by which it may be off its draught. Test:
 * a_raft_sleeps_at_its_draught. */
#define AFLOAT_SHARE 2e-3F

/* Bobbing is slow, so any body in a fluid must be under this share of the world's `sleep_speed`. */
#define AFLOAT_SLEEP_SHARE 0.25F

#endif
