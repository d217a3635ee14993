// A scene's joints as Jolt's constraints.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsStepListener.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>

#include "harness.h"

namespace peer {

// A scene's motor is rigid, and Jolt's position motor is a spring. So one with a position becomes
// a velocity motor, which is aimed again before each collision step.
class JoltJoints final : public JPH::PhysicsStepListener {
  public:
    JoltJoints(JPH::PhysicsSystem &system, const Options &options)
        : system_(system), servo_rate_(float(options.servo_rate)) {}

    void add(const Joint &joint, JPH::Body &a, JPH::Body &b);
    void OnStep(const JPH::PhysicsStepListenerContext &step) override;

  private:
    struct Drive {
        Motor motor;
        std::function<float()> position;
        std::function<void(float)> set_speed;
    };

    void add_hinge(const Joint &joint, JPH::Body &a, JPH::Body &b);
    void add_slider(const Joint &joint, JPH::Body &a, JPH::Body &b);
    void add_ball(const Joint &joint, JPH::Body &a, JPH::Body &b);
    void start(Drive drive);

    JPH::PhysicsSystem &system_;
    float servo_rate_;
    std::vector<Drive> servos_;
};

} // namespace peer
