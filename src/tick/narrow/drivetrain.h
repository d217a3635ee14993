/* From a driver's input to the torques on each wheel, which hold for a step. */
#ifndef ZOE_TICK_NARROW_DRIVETRAIN_H
#define ZOE_TICK_NARROW_DRIVETRAIN_H

#include "world/vehicles/vehicle.h"

typedef struct wheel_torques {
    float drive;    /* Positive forward. */
    float top_spin; /* Past this the engine gives it nothing. */
    float brake, handbrake;
} wheel_torques;

/* Shifts gear and sets the engine's readings. `mass` is the body's. */
void zoe__run_drivetrain(vehicle *v, float mass, wheel_torques torques[ZOE_MAX_WHEELS]);

float zoe__wheel_inertia(const wheel_spec *fitted, float mass);

/* The spin that a wheel in the air has after `dt`. */
float zoe__spin_aloft(const wheel_torques *torques, float inertia, float spin, float dt);

static inline float rolled_angle(float angle, float turn) {
    double sum = (double)angle + (double)turn;
    return (float)(sum - 2 * (double)PI_F * floor(sum / (2 * (double)PI_F) + 0.5));
}

#endif
