#include "scene.h"

#include <malloc.h>

#include <cmath>

#include "fields.h"

namespace peer {

namespace {

// ---- Geometry

template <size_t N> std::array<float, N> normalized(std::array<float, N> v) {
    double square = 0;
    for (double x : v)
        square += x * x;
    if (square == 0)
        refuse("an axis or a rotation has no length");
    for (float &x : v)
        x = float(x / std::sqrt(square));
    return v;
}

Quat multiply(const Quat &a, const Quat &b) {
    return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
            a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
            a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
            a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Quat turn_z_onto(const Vec3 &axis) {
    if (axis[2] >= 0)
        return normalized(Quat{-axis[1], axis[0], 0, 1 + axis[2]});
    // Go by way of -z, since the shortest arc is ill-conditioned near a half turn.
    return multiply(normalized(Quat{axis[1], -axis[0], 0, 1 - axis[2]}), Quat{1, 0, 0, 0});
}

Pose seen_from(const Pose &body, const Pose &world) {
    const Quat &q = body.rotation;
    const Quat inverse{-q[0], -q[1], -q[2], q[3]};
    Quat offset{};
    for (size_t i = 0; i < 3; ++i)
        offset[i] = world.position[i] - body.position[i];
    const Quat local = multiply(multiply(inverse, offset), q);
    return {{local[0], local[1], local[2]}, normalized(multiply(inverse, world.rotation))};
}

// ---- The scene

float positive(float value, const char *what) {
    if (!(value > 0))
        refuse(std::string(what) + " must be positive");
    return value;
}

Pose read_pose(Fields &fields) {
    Pose pose;
    fields.maybe("position", pose.position);
    if (fields.maybe("rotation", pose.rotation))
        pose.rotation = normalized(pose.rotation);
    return pose;
}

Motion motion_named(const std::string &name) {
    if (name == "static")
        return Motion::fixed;
    if (name == "kinematic")
        return Motion::kinematic;
    if (name != "dynamic")
        refuse("unsupported motion \"" + name + "\"");
    return Motion::dynamic;
}

Motor read_motor(json_t *object, const char *force_key) {
    Fields fields(object, "motor");
    Motor motor;
    fields.maybe("speed", motor.speed);
    fields.maybe("position", motor.position);
    motor.max_force = positive(fields.need<float>(force_key), force_key);
    if (motor.position && motor.speed < 0)
        refuse("a motor with a position cannot have a negative speed");
    return motor;
}

SoftBody read_soft_body(json_t *object) {
    Fields fields(object, "soft body");
    SoftBody soft;
    soft.vertices = fields.need<std::vector<Vec3>>("vertices");
    soft.triangles = fields.need<decltype(soft.triangles)>("triangles");
    soft.mass = positive(fields.need<float>("mass"), "mass");
    fields.maybe("pinned", soft.pinned);
    fields.maybe("friction", soft.friction);
    fields.maybe("drag", soft.drag);
    fields.maybe("thickness", soft.thickness);
    fields.maybe("pressure", soft.pressure);
    if (fields.need<bool>("self_collision"))
        refuse("self_collision is unsupported");
    std::vector<uint32_t> named = soft.pinned;
    for (const auto &triangle : soft.triangles)
        named.insert(named.end(), triangle.begin(), triangle.end());
    if (soft.triangles.empty() ||
        *std::max_element(named.begin(), named.end()) >= soft.vertices.size())
        refuse("a soft body has no triangles, or names a missing vertex");
    return soft;
}

class SceneReader {
  public:
    explicit SceneReader(json_t *root) {
        Fields fields(root, "scene");
        if (fields.need<int>("zoetrope_scene") != 1)
            refuse("unsupported scene version");
        json_t *part;
        if (fields.maybe("world", part))
            read_world(part);
        if (fields.maybe("shapes", part)) {
            const char *name;
            json_t *shape;
            json_object_foreach(part, name, shape) shape_names_[name] = add_shape(shape);
        }
        for (json_t *body : fields.need<std::vector<json_t *>>("bodies"))
            scene.bodies.push_back(read_body(body));
        std::vector<json_t *> joints;
        fields.maybe("joints", joints);
        for (json_t *joint : joints)
            add_joint(joint);
        std::vector<json_t *> vehicles;
        fields.maybe("vehicles", vehicles);
        for (json_t *vehicle : vehicles)
            add_vehicle(vehicle);
        std::vector<json_t *> soft_bodies;
        fields.maybe("soft_bodies", soft_bodies);
        for (json_t *soft : soft_bodies)
            scene.soft_bodies.push_back(read_soft_body(soft));
        std::vector<json_t *> script;
        fields.maybe("script", script);
        for (json_t *edit : script)
            add_edit(edit);
    }

    Scene scene;

  private:
    void read_world(json_t *object) {
        Fields fields(object, "world");
        float tick_rate = 60;
        fields.maybe("gravity", scene.gravity);
        fields.maybe("tick_rate", tick_rate);
        fields.maybe("substeps", scene.substeps);
        fields.maybe("sleep", scene.sleep);
        fields.maybe("planar", scene.planar);
        scene.tick_seconds = 1 / positive(tick_rate, "tick_rate");
        if (scene.substeps == 0)
            refuse("substeps must be positive");
    }

    size_t add_shape(json_t *object) {
        Fields fields(object, "shape");
        Shape shape;
        const auto type = fields.need<std::string>("type");
        if (type == "sphere") {
            shape.type = Shape::Type::sphere;
            shape.radius = positive(fields.need<float>("radius"), "radius");
        } else if (type == "box") {
            shape.type = Shape::Type::box;
            shape.half_extents = fields.need<Vec3>("half_extents");
            for (float half : shape.half_extents)
                positive(half, "half_extents");
        } else if (type == "capsule" || type == "cylinder") {
            shape.type = type == "capsule" ? Shape::Type::capsule : Shape::Type::cylinder;
            shape.radius = positive(fields.need<float>("radius"), "radius");
            shape.half_height = positive(fields.need<float>("half_height"), "half_height");
        } else if (type == "hull") {
            shape.type = Shape::Type::hull;
            shape.points = fields.need<std::vector<Vec3>>("points");
            if (shape.points.size() < 4)
                refuse("a hull needs four points");
        } else if (type == "mesh") {
            shape.type = Shape::Type::mesh;
            shape.points = fields.need<std::vector<Vec3>>("vertices");
            for (const auto &triangle : fields.need<std::vector<std::array<int, 3>>>("triangles")) {
                for (int index : triangle) {
                    if (size_t(index) >= shape.points.size())
                        refuse("a triangle names a missing vertex");
                    shape.indices.push_back(index);
                }
            }
            if (shape.indices.empty())
                refuse("a mesh needs a triangle");
        } else if (type == "compound") {
            shape.type = Shape::Type::compound;
            for (json_t *part : fields.need<std::vector<json_t *>>("parts"))
                shape.parts.push_back(read_part(part));
            if (shape.parts.empty())
                refuse("a compound needs a part");
        } else {
            refuse("unsupported shape type \"" + type + "\"");
        }
        scene.shapes.push_back(std::move(shape));
        return scene.shapes.size() - 1;
    }

    // Unlike in the full format, a name must be that of an earlier shape.
    size_t shape_id(json_t *value) {
        return json_is_string(value) ? look_up(shape_names_, value, "shape") : add_shape(value);
    }

    Part read_part(json_t *object) {
        Fields fields(object, "part");
        const Part part{shape_id(fields.need<json_t *>("shape")), read_pose(fields)};
        if (scene.shapes[part.shape].type == Shape::Type::mesh)
            refuse("a mesh cannot be a part");
        return part;
    }

    Body read_body(json_t *object) {
        Fields fields(object, "body");
        Body body;
        std::string name;
        if (fields.maybe("name", name))
            body_names_.emplace(name, scene.bodies.size());

        body.shape = shape_id(fields.need<json_t *>("shape"));

        std::string motion = "dynamic";
        fields.maybe("motion", motion);
        body.motion = motion_named(motion);
        if (body.motion != Motion::fixed && scene.shapes[body.shape].type == Shape::Type::mesh)
            refuse("a mesh must be static");

        body.start.pose = read_pose(fields);
        if (body.motion != Motion::fixed) {
            fields.maybe("velocity", body.start.velocity);
            fields.maybe("spin", body.start.spin);
        }
        if (fields.maybe("density", body.density))
            positive(body.density, "density");
        if (fields.maybe("mass", body.mass))
            positive(*body.mass, "mass");
        fields.maybe("friction", body.friction);
        fields.maybe("restitution", body.restitution);
        fields.maybe("drag", body.drag);
        fields.maybe("spin_drag", body.spin_drag);
        fields.maybe("gravity_scale", body.gravity_scale);
        fields.maybe("category", body.category);
        fields.maybe("mask", body.mask);
        return body;
    }

    void add_joint(json_t *object) {
        Fields fields(object, "joint");
        Joint joint;
        Vec3 axis{0, 0, 1};
        const auto type = fields.need<std::string>("type");
        if (type == "ball") {
            joint.type = Joint::Type::ball;
            if (fields.maybe("axis", axis)) {
                fields.maybe("swing_limit", joint.swing_limit);
                fields.maybe("twist_limits", joint.axial_limits);
            }
        } else if (type == "hinge" || type == "slider") {
            joint.type = type == "hinge" ? Joint::Type::hinge : Joint::Type::slider;
            axis = fields.need<Vec3>("axis");
            fields.maybe("limits", joint.axial_limits);
            if (json_t *motor = nullptr; fields.maybe("motor", motor))
                joint.motor = read_motor(motor, type == "hinge" ? "max_torque" : "max_force");
        } else {
            refuse("unsupported joint type \"" + type + "\"");
        }
        if (const auto &limits = joint.axial_limits) {
            const auto [low, high] = *limits;
            if (low > 0 || high < 0)
                refuse("joint limits must contain 0");
            if (joint.type != Joint::Type::slider && (low < -3.1f || high > 3.1f))
                refuse("joint limits must lie within 3.1 rad of 0");
        }
        joint.a = body_id(fields.need<json_t *>("a"));
        joint.b = body_id(fields.need<json_t *>("b"));
        if (joint.a == joint.b)
            refuse("a joint needs two different bodies");
        fields.maybe("collide", joint.collide);

        const Pose frame{fields.need<Vec3>("anchor"), turn_z_onto(normalized(axis))};
        joint.frame_a = seen_from(scene.bodies[joint.a].start.pose, frame);
        joint.frame_b = seen_from(scene.bodies[joint.b].start.pose, frame);
        scene.joints.push_back(joint);
    }

    void add_vehicle(json_t *object) {
        Fields fields(object, "vehicle");
        Vehicle vehicle{body_id(fields.need<json_t *>("body")), {}};
        for (json_t *wheel : fields.need<std::vector<json_t *>>("wheels")) {
            Fields keys(wheel, "wheel");
            vehicle.wheels.push_back({keys.need<Vec3>("position"), keys.need<float>("radius")});
        }
        scene.vehicles.push_back(vehicle);
    }

    Edit read_edit(Fields &fields) {
        Edit edit;
        if (json_t *value = nullptr; fields.maybe("spawn", value)) {
            edit.kind = Edit::Kind::spawn;
            edit.subject = scene.spawned.size();
            scene.spawned.push_back(read_body(value));
        } else if (fields.maybe("despawn", value)) {
            edit.kind = Edit::Kind::despawn;
            edit.subject = body_id(value);
        } else if (fields.maybe("input", value)) {
            edit.kind = Edit::Kind::input;
            edit.subject = size_t(fields.need<int>("vehicle"));
            if (edit.subject >= scene.vehicles.size())
                refuse("the script names a missing vehicle");
            Fields keys(value, "input");
            keys.maybe("throttle", edit.input.throttle);
            keys.maybe("steer", edit.input.steer);
        } else {
            edit.subject = body_id(fields.need<json_t *>("body"));
            edit.velocity = Fields(fields.need<json_t *>("set"), "set").need<Vec3>("velocity");
            if (edit.subject < scene.bodies.size() &&
                scene.bodies[edit.subject].motion == Motion::fixed)
                refuse("a static body has no velocity");
        }
        return edit;
    }

    void add_edit(json_t *object) {
        Fields fields(object, "script");
        Edit edit = read_edit(fields);
        edit.tick = fields.need<int>("tick");
        if (!scene.script.empty() && edit.tick < scene.script.back().tick)
            refuse("the script must be in order of tick");
        scene.script.push_back(edit);
    }

    size_t body_id(json_t *value) const {
        if (json_is_string(value))
            return look_up(body_names_, value, "body");
        int id;
        read(value, "body", id);
        if (size_t(id) >= scene.bodies.size() + scene.spawned.size())
            refuse("no body " + std::to_string(id));
        return size_t(id);
    }

    static size_t look_up(const std::map<std::string, size_t> &names, json_t *name,
                          const char *what) {
        const auto found = names.find(json_string_value(name));
        if (found == names.end())
            refuse(std::string("no ") + what + " named \"" + json_string_value(name) + "\"");
        return found->second;
    }

    std::map<std::string, size_t> shape_names_;
    std::map<std::string, size_t> body_names_;
};

} // namespace

Scene load_scene(const std::string &path) {
    json_error_t error;
    json_t *root = json_load_file(path.c_str(), JSON_REJECT_DUPLICATES, &error);
    if (!root)
        refuse(path + ": " + error.text);
    Scene scene = std::move(SceneReader(root).scene);
    json_decref(root);
    malloc_trim(
        0); // so that the parse tree neither fragments the engine's heap nor adds to its peak
    return scene;
}

} // namespace peer
