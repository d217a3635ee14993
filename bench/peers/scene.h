// A scene file as plain data, for engines other than ours. It has the part of the format that the
// reference scenes use, and refuses the rest. The scene library cannot serve: it makes worlds.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace peer {

using Vec3 = std::array<float, 3>;
using Quat = std::array<float, 4>; // x, y, z, w
using Range = std::array<float, 2>;

struct Pose {
    Vec3 position{};
    Quat rotation{0, 0, 0, 1};
};

// The pose is the shape origin's; the velocity is the centre of mass's.
struct State {
    Pose pose;
    Vec3 velocity{};
    Vec3 spin{};
};

struct Part {
    size_t shape = 0; // index in Scene::shapes, lower than that of its compound
    Pose pose;
};

struct Shape {
    enum class Type {
        sphere,
        box,
        capsule,
        cylinder,
        hull,
        mesh,
        compound
    };
    Type type = Type::sphere;
    float radius = 0;
    float half_height = 0;
    Vec3 half_extents{};
    std::vector<Vec3> points;     // of a hull or a mesh
    std::vector<int32_t> indices; // three for each triangle of a mesh
    std::vector<Part> parts;      // of a compound
};

enum class Motion {
    fixed,
    kinematic,
    dynamic
};

struct Body {
    size_t shape = 0; // index in Scene::shapes
    Motion motion = Motion::dynamic;
    State start;
    float density = 1000;
    std::optional<float> mass;
    float friction = 0.6f;
    float restitution = 0;
    float drag = 0;
    float spin_drag = 0;
    float gravity_scale = 1;
    uint32_t category = 1;
    uint32_t mask = UINT32_MAX;
};

struct Motor {
    float speed = 0;     // with a position, the most that it may use to get there; 0 is no limit
    float max_force = 0; // or torque
    std::optional<float> position;
};

// Angles are those of b relative to a, right-handed about the axis, zero at the start.
struct Joint {
    enum class Type {
        ball,
        hinge,
        slider
    };
    Type type = Type::ball;
    size_t a = 0;
    size_t b = 0;
    Pose frame_a; // in a's own frame; its z is the joint's axis
    Pose frame_b; // the same world frame at the start, in b's own frame
    bool collide = false;
    std::optional<float> swing_limit;
    std::optional<Range> axial_limits; // a hinge's or slider's limits, or a ball's twist limits
    std::optional<Motor> motor;
};

struct Wheel {
    Vec3 position{};
    float radius = 0;
};

struct Vehicle {
    size_t body = 0;
    std::vector<Wheel> wheels;
};

// A cloth or a closed skin that does not stretch.
struct SoftBody {
    std::vector<Vec3> vertices;
    std::vector<std::array<uint32_t, 3>> triangles;
    std::vector<uint32_t> pinned;
    float mass = 0;
    float friction = 0.6f;
    float drag = 0;
    float thickness = 0.01f;
    float pressure = 0;
};

struct Input {
    float throttle = 0;
    float steer = 0;
};

// Applied to the world at `tick`, before it advances.
struct Edit {
    enum class Kind {
        velocity,
        spawn,
        despawn,
        input
    };
    Kind kind = Kind::velocity;
    int tick = 0;
    size_t subject = 0; // a body's id, or an index in Scene::spawned or Scene::vehicles
    Vec3 velocity{};
    Input input;
};

struct Scene {
    Vec3 gravity{0, -9.81f, 0};
    float tick_seconds = 1.0f / 60;
    std::optional<int> substeps;
    bool sleep = true;
    bool planar = false;
    std::vector<Shape> shapes;
    std::vector<Body> bodies;
    std::vector<Joint> joints;
    std::vector<Vehicle> vehicles;
    std::vector<SoftBody> soft_bodies;
    std::vector<Body> spawned;
    std::vector<Edit> script; // in order of tick
};

Scene load_scene(const std::string &path);

} // namespace peer
