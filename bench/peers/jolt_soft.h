// Soft bodies in Jolt.
#pragma once

#include "jolt.h"

namespace peer {

// The body is made, but not yet added.
JPH::Body &create_soft_body(JPH::PhysicsSystem &system, const SoftBody &soft,
                            JPH::ObjectLayer layer, const Options &options);

// In the world's frame.
std::vector<Vec3> vertices_of(const JPH::Body &body);

} // namespace peer
