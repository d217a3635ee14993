/* The numbers that were chosen for vehicles, each with its reason. As in constants.h, changing one
 * changes the bits. */
#ifndef ZOE_TICK_COMMON_VEHICLE_CONSTANTS_H
#define ZOE_TICK_COMMON_VEHICLE_CONSTANTS_H

/* ---- What is fitted to a body's mass */

/* What the engine can give in first gear, and what the brakes can take, m/s^2. The brakes outdo any
 * tyre. */
#define FITTED_ACCELERATION 6.0F
#define FITTED_BRAKING 25.0F

/* A wheel's share of the mass: 20 kg of 1,500. */
#define FITTED_WHEEL_MASS (1.0F / 75)

/* ---- The drivetrain */

/* The gearbox shifts up at this share of the engine's top speed, and down when the gear below would
 * be under the next. The room between them keeps it from hunting. */
#define SHIFT_UP 0.92F
#define SHIFT_DOWN 0.75F

/* A differential passes all that it can once two wheels' spins differ by this share of their sum,
 * and this many rad/s. */
#define SLIP_BAND 0.2F
#define LEAST_SLIP_BAND 2.0F

/* What slows a wheel in the air, rad/s^2, so that a car on its roof comes to sleep. */
#define BEARING_DRAG 5.0F

/* ---- Wheels on the ground */

/* The driver's aids use this share of a tyre's grip, less what steering takes... */
#define AIDED_GRIP 0.95F

/* ...but always leave this share to the brake. */
#define LEAST_BRAKING 0.5F

/* With tyres that all let go together, nothing would end a slide. So stability control leaves the
 * steered ones this share of their grip sideways. Test: a_flick_of_the_wheel_at_speed_dies_away. */
#define STEERED_GRIP 0.85F

/* A spring's stiffness, for a unit mass and one substep, is at most this. It is explicit. */
#define STIFFEST_SUSPENSION 0.25F

/* The bump stop shares its bodies with the tyre's rows, and takes this part of a full step. */
#define BUMP_STOP_GAIN 0.4F

/* Under a steady load it may give by this share of the radius before it asks for more effort.
 * Test: a_skateboard_bears_the_whole_weight. */
#define BUMP_STOP_SAG 0.04F

/* The fastest that it pushes a wheel out, m/s. A kerb may be a tick deep before it is found. */
#define BUMP_STOP_SPEED 1.0F

/* A sleeper wakes for a wheel that stands on something else only if it would lift it by this share
 * of its radius. Otherwise the two could wake each other for ever. */
#define WAKING_LIFT 0.003F

#endif
