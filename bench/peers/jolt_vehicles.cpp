#include "jolt_vehicles.h"

#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "jolt.h"

namespace peer {

// The wheels come in pairs, the front first. All are driven, as they are by default in a scene.
JPH::VehicleConstraint &add_vehicle(JPH::PhysicsSystem &system, const Vehicle &vehicle,
                                    JPH::Body &body, bool casts) {
    JPH::VehicleConstraintSettings settings;
    settings.mForward = JPH::Vec3::sAxisX();
    for (const Wheel &wheel : vehicle.wheels) {
        auto *made = new JPH::WheelSettingsWV;
        made->mPosition = native(wheel.position);
        made->mWheelForward = settings.mForward;
        made->mRadius = wheel.radius;
        made->mSuspensionMinLength = 0;
        made->mSuspensionMaxLength = wheel.radius * 8 / 7;
        made->mMaxSteerAngle = settings.mWheels.size() < 2 ? 0.5f : 0;
        settings.mWheels.emplace_back(made);
    }
    auto *controller = new JPH::WheeledVehicleControllerSettings;
    const int axles = int(vehicle.wheels.size() / 2);
    for (int left = 0; left < 2 * axles; left += 2) {
        JPH::VehicleDifferentialSettings &differential = controller->mDifferentials.emplace_back();
        JPH::VehicleAntiRollBar &bar = settings.mAntiRollBars.emplace_back();
        bar.mLeftWheel = differential.mLeftWheel = left;
        bar.mRightWheel = differential.mRightWheel = left + 1;
        differential.mEngineTorqueRatio = 1 / float(axles);
    }
    settings.mController = controller;
    auto *constraint = new JPH::VehicleConstraint(body, settings);
    if (casts)
        constraint->SetVehicleCollisionTester(
            new JPH::VehicleCollisionTesterCastCylinder(body.GetObjectLayer()));
    else
        constraint->SetVehicleCollisionTester(
            new JPH::VehicleCollisionTesterRay(body.GetObjectLayer()));
    system.AddStepListener(constraint);
    system.AddConstraint(constraint);
    return *constraint; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the system holds it.
}

void drive(JPH::VehicleConstraint &vehicle, const Input &input) {
    static_cast<JPH::WheeledVehicleController *>(vehicle.GetController())
        ->SetDriverInput(input.throttle, -input.steer, 0, 0);
}

} // namespace peer
