#include "jolt_joints.h"

#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include <algorithm>
#include <cfloat>

#include "jolt.h"

namespace peer {
namespace {

constexpr Range whole_turn{-JPH::JPH_PI, JPH::JPH_PI};

// In the world's frame.
struct Placement {
    JPH::RVec3 anchor;
    JPH::Vec3 axis;
    JPH::Vec3 normal;
};

Placement place(const Joint &joint, const JPH::Body &a) {
    const JPH::Quat frame = a.GetRotation() * native(joint.frame_a.rotation);
    return {a.GetWorldTransform() * native(joint.frame_a.position), frame.RotateAxisZ(),
            frame.RotateAxisX()};
}

} // namespace

void JoltJoints::add(const Joint &joint, JPH::Body &a, JPH::Body &b) {
    switch (joint.type) {
    case Joint::Type::hinge:
        return add_hinge(joint, a, b);
    case Joint::Type::slider:
        return add_slider(joint, a, b);
    case Joint::Type::ball:
        return add_ball(joint, a, b);
    }
}

void JoltJoints::OnStep(const JPH::PhysicsStepListenerContext &step) {
    const float rate = servo_rate_ > 0 ? servo_rate_ : 1 / step.mDeltaTime;
    for (const auto &[motor, position, set_speed] : servos_) {
        const float most = motor.speed > 0 ? motor.speed : FLT_MAX;
        const float error = motor.position.value_or(0) - position();
        set_speed(std::clamp(error * rate, -most, most));
    }
}

void JoltJoints::add_hinge(const Joint &joint, JPH::Body &a, JPH::Body &b) {
    const auto [anchor, axis, normal] = place(joint, a);
    const auto [low, high] = joint.axial_limits.value_or(whole_turn);
    JPH::HingeConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = anchor;
    settings.mHingeAxis1 = settings.mHingeAxis2 = axis;
    settings.mNormalAxis1 = settings.mNormalAxis2 = normal;
    settings.mLimitsMin = low;
    settings.mLimitsMax = high;
    auto *hinge = static_cast<JPH::HingeConstraint *>(settings.Create(a, b));
    system_.AddConstraint(hinge);
    if (joint.motor) {
        hinge->GetMotorSettings().SetTorqueLimit(joint.motor->max_force);
        hinge->SetMotorState(JPH::EMotorState::Velocity);
        start({*joint.motor, [hinge] { return hinge->GetCurrentAngle(); },
               [hinge](float speed) { hinge->SetTargetAngularVelocity(speed); }});
    }
}

void JoltJoints::add_slider(const Joint &joint, JPH::Body &a, JPH::Body &b) {
    const auto [anchor, axis, normal] = place(joint, a);
    const auto [low, high] = joint.axial_limits.value_or(Range{-FLT_MAX, FLT_MAX});
    JPH::SliderConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = anchor;
    settings.mSliderAxis1 = settings.mSliderAxis2 = axis;
    settings.mNormalAxis1 = settings.mNormalAxis2 = normal;
    settings.mLimitsMin = low;
    settings.mLimitsMax = high;
    auto *slider = static_cast<JPH::SliderConstraint *>(settings.Create(a, b));
    system_.AddConstraint(slider);
    if (joint.motor) {
        slider->GetMotorSettings().SetForceLimit(joint.motor->max_force);
        slider->SetMotorState(JPH::EMotorState::Velocity);
        start({*joint.motor, [slider] { return slider->GetCurrentPosition(); },
               [slider](float speed) { slider->SetTargetVelocity(speed); }});
    }
}

void JoltJoints::add_ball(const Joint &joint, JPH::Body &a, JPH::Body &b) {
    const auto [anchor, axis, normal] = place(joint, a);
    if (!joint.swing_limit && !joint.axial_limits) {
        JPH::PointConstraintSettings settings;
        settings.mPoint1 = settings.mPoint2 = anchor;
        system_.AddConstraint(settings.Create(a, b));
        return;
    }
    const auto [low, high] = joint.axial_limits.value_or(whole_turn);
    JPH::SwingTwistConstraintSettings settings;
    settings.mPosition1 = settings.mPosition2 = anchor;
    settings.mTwistAxis1 = settings.mTwistAxis2 = axis;
    settings.mPlaneAxis1 = settings.mPlaneAxis2 = normal;
    settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle =
        joint.swing_limit.value_or(JPH::JPH_PI);
    settings.mTwistMinAngle = low;
    settings.mTwistMaxAngle = high;
    system_.AddConstraint(settings.Create(a, b));
}

void JoltJoints::start(Drive drive) {
    if (!drive.motor.position) {
        drive.set_speed(drive.motor.speed);
        return;
    }
    // Only now, since a listener costs Jolt a job in every step.
    if (servos_.empty())
        system_.AddStepListener(this);
    servos_.push_back(std::move(drive));
}

} // namespace peer
