// A scene's vehicles as Jolt's wheeled ones, with its own engine, gearbox and tyres.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>

#include "harness.h"

namespace peer {

// Its wheels are rays, which is Jolt's cheapest; or with `casts`, cylinders.
JPH::VehicleConstraint &add_vehicle(JPH::PhysicsSystem &system, const Vehicle &vehicle,
                                    JPH::Body &body, bool casts);

void drive(JPH::VehicleConstraint &vehicle, const Input &input);

} // namespace peer
