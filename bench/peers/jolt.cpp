// Jolt with its default solver settings and one collision step a tick. Its default rules for
// mixing friction (geometric mean) and restitution (larger) are already those of the format.
// --opt-ins turns on linear-cast motion, gyroscopic force, enhanced internal edge removal,
// wheels that are cast as cylinders, and tethers from the pins of a soft body.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>

#include "jolt.h"
#include "jolt_joints.h"
#include "jolt_soft.h"
#include "jolt_vehicles.h"

namespace peer {
namespace {

constexpr float shape_density = 1000; // what every Jolt shape is created with
constexpr int rollback_trials = 9;
// Update makes the jobs of all its steps at once, and crashes if they exceed cMaxPhysicsJobs.
constexpr int most_steps_an_update = 64;

JPH::ShapeSettings::ShapeResult cook(const Shape &shape,
                                     const std::vector<JPH::ShapeRefC> &earlier) {
    switch (shape.type) {
    case Shape::Type::sphere:
        return JPH::SphereShapeSettings(shape.radius).Create();
    case Shape::Type::capsule:
        return JPH::CapsuleShapeSettings(shape.half_height, shape.radius).Create();
    case Shape::Type::cylinder: {
        const float rounding =
            std::min({JPH::cDefaultConvexRadius, shape.half_height, shape.radius});
        return JPH::CylinderShapeSettings(shape.half_height, shape.radius, rounding).Create();
    }
    case Shape::Type::box: {
        const JPH::Vec3 half = native(shape.half_extents);
        return JPH::BoxShapeSettings(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin()))
            .Create();
    }
    case Shape::Type::hull: {
        JPH::Array<JPH::Vec3> points;
        for (const Vec3 &point : shape.points)
            points.push_back(native(point));
        return JPH::ConvexHullShapeSettings(points).Create();
    }
    case Shape::Type::compound: {
        JPH::StaticCompoundShapeSettings compound;
        for (const auto &[index, pose] : shape.parts)
            compound.AddShape(native(pose.position), native(pose.rotation), earlier[index]);
        return compound.Create();
    }
    case Shape::Type::mesh: {
        JPH::VertexList vertices;
        JPH::IndexedTriangleList triangles;
        for (const Vec3 &point : shape.points)
            vertices.emplace_back(point[0], point[1], point[2]);
        for (size_t i = 0; i < shape.indices.size(); i += 3)
            triangles.emplace_back(shape.indices[i], shape.indices[i + 1], shape.indices[i + 2], 0);
        return JPH::MeshShapeSettings(vertices, triangles).Create();
    }
    }
    return {};
}

// One object layer for each distinct (motion, category, mask); a static and a moving broad-phase
// tree.
class Layers final : public JPH::BroadPhaseLayerInterface,
                     public JPH::ObjectVsBroadPhaseLayerFilter,
                     public JPH::ObjectLayerPairFilter {
  public:
    JPH::ObjectLayer layer_of(const Body &body) {
        const bool moves = body.motion != Motion::fixed;
        for (size_t i = 0; i < layers_.size(); ++i) {
            const Layer &layer = layers_[i];
            if (layer.moves == moves && layer.category == body.category && layer.mask == body.mask)
                return JPH::ObjectLayer(i);
        }
        if (layers_.size() == JPH::cObjectLayerInvalid)
            refuse("too many distinct collision filters");
        layers_.push_back({moves, body.category, body.mask});
        tree_categories_[moves] |= body.category;
        return JPH::ObjectLayer(layers_.size() - 1);
    }

    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }

    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layers_[layer].moves);
    }

    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return layers_[layer].mask & tree_categories_[tree.GetValue()];
    }

    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return (layers_[a].category & layers_[b].mask) && (layers_[b].category & layers_[a].mask);
    }

  private:
    struct Layer {
        bool moves;
        uint32_t category;
        uint32_t mask;
    };
    std::vector<Layer> layers_;
    uint32_t tree_categories_[2] = {};
};

// Keeps joined bodies from colliding. Only they carry it; their group id is their scene id.
class JoinedBodies final : public JPH::GroupFilter {
  public:
    void join(size_t id, size_t partner, JPH::Body &body) {
        if (partners_.size() <= id)
            partners_.resize(id + 1);
        partners_[id].push_back(uint32_t(partner));
        body.SetCollisionGroup(JPH::CollisionGroup(this, uint32_t(id), 0));
    }

    bool CanCollide(const JPH::CollisionGroup &own,
                    const JPH::CollisionGroup &other) const override {
        const std::vector<uint32_t> &partners = partners_[own.GetGroupID()];
        return std::find(partners.begin(), partners.end(), other.GetGroupID()) == partners.end();
    }

  private:
    std::vector<std::vector<uint32_t>> partners_;
};

JPH::EMotionType motion_type(Motion motion) {
    if (motion == Motion::fixed)
        return JPH::EMotionType::Static;
    return motion == Motion::kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

class Jolt final : public JoltEngine {
  public:
    Jolt(const Scene &scene, const Options &options)
        : scene_(scene), opt_ins_(options.opt_ins), joints_(system_, options) {
        // Room for a dense pile, or for 500 bodies that all touch. Unused room is never paged in.
        const size_t count = scene.bodies.size();
        const size_t contacts = std::max<size_t>(8 * (count + scene.spawned.size()), 1 << 17);
        scratch_ = std::make_unique<JPH::TempAllocatorImpl>(
            1024 * (contacts + scene.joints.size()) + (32 << 20));
        if (options.threads == 1)
            jobs_ = std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
        else
            jobs_ = std::make_unique<JPH::JobSystemThreadPool>(
                JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, options.threads - 1);
        system_.Init(JPH::uint(count + scene.spawned.size() + scene.soft_bodies.size() + 1), 0,
                     JPH::uint(2 * contacts), JPH::uint(contacts), layers_, layers_, layers_);
        system_.SetGravity(native(scene.gravity));
        JPH::PhysicsSettings settings;
        settings.mAllowSleeping = scene.sleep;
        system_.SetPhysicsSettings(settings);

        for (const Shape &shape : scene.shapes) {
            const JPH::ShapeSettings::ShapeResult result = cook(shape, shapes_);
            if (!result.IsValid())
                refuse("the engine rejected a shape: " + std::string(result.GetError()));
            shapes_.push_back(result.Get().GetPtr());
        }
        std::vector<JPH::BodyID> ids;
        for (const Body &body : scene.bodies)
            ids.push_back(create_body(body, *shapes_[body.shape]));
        JPH::BodyInterface &bodies = system_.GetBodyInterface();
        const auto batch = bodies.AddBodiesPrepare(ids.data(), int(count));
        bodies.AddBodiesFinalize(ids.data(), int(count), batch, JPH::EActivation::Activate);
        for (const Joint &joint : scene.joints)
            add_joint(joint);
        for (const Vehicle &vehicle : scene.vehicles)
            vehicles_.push_back(&add_vehicle(system_, vehicle, *bodies_[vehicle.body], opt_ins_));
        for (const SoftBody &soft : scene.soft_bodies) {
            JPH::Body &body = create_soft_body(system_, soft, layers_.layer_of({}), options);
            bodies.AddBody(body.GetID(), JPH::EActivation::Activate);
            soft_bodies_.push_back(&body);
        }
        system_.OptimizeBroadPhase();
    }

    void tick() override {
        const int steps = scene_.substeps.value_or(1);
        for (int done = 0; done < steps; done += most_steps_an_update) {
            const int batch = std::min(steps - done, most_steps_an_update);
            const float seconds = scene_.tick_seconds * (float(batch) / float(steps));
            const JPH::EPhysicsUpdateError error =
                system_.Update(seconds, batch, scratch_.get(), jobs_.get());
            if (error != JPH::EPhysicsUpdateError::None)
                fail("Update ran out of room (error bits " + std::to_string(unsigned(error)) + ")");
        }
    }

    void set_velocity(size_t id, const Vec3 &velocity) override {
        system_.GetBodyInterface().SetLinearVelocity(bodies_[id]->GetID(), native(velocity));
    }

    void make(const Edit &edit) override {
        JPH::BodyInterface &bodies = system_.GetBodyInterface();
        if (edit.kind == Edit::Kind::input) {
            drive(*vehicles_[edit.subject], edit.input);
        } else if (edit.kind == Edit::Kind::spawn) {
            const Body &body = scene_.spawned[edit.subject];
            bodies.AddBody(create_body(body, *shapes_[body.shape]), JPH::EActivation::Activate);
        } else if (edit.subject < scene_.bodies.size()) {
            refuse("only a spawned body can be despawned");
        } else {
            const JPH::BodyID id = bodies_[edit.subject]->GetID();
            bodies.RemoveBody(id);
            bodies.DestroyBody(id);
        }
    }

    State state(size_t id) const override {
        const JPH::Body &body = *bodies_[id];
        const JPH::Quat q = body.GetRotation();
        return {{plain(body.GetPosition()), {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}},
                plain(body.GetLinearVelocity()),
                plain(body.GetAngularVelocity())};
    }

    std::vector<Vec3> vertices(size_t soft) const override {
        return vertices_of(*soft_bodies_[soft]);
    }

    size_t awake() const override {
        return system_.GetNumActiveBodies(JPH::EBodyType::RigidBody) +
               system_.GetNumActiveBodies(JPH::EBodyType::SoftBody);
    }

    JPH::PhysicsSystem &system() override {
        return system_;
    }
    JPH::Body &body(size_t id) override {
        return *bodies_[id];
    }

    Figures measure_rollback() override {
        Snapshot snapshot;
        system_.SaveState(snapshot); // grows the buffer
        std::vector<double> saves;
        std::vector<double> restores;
        for (int trial = 0; trial < rollback_trials; ++trial) {
            snapshot.start_writing();
            double start = now_seconds();
            system_.SaveState(snapshot);
            saves.push_back(now_seconds() - start);

            tick(); // so that there is something to undo

            snapshot.start_reading();
            start = now_seconds();
            const bool restored = system_.RestoreState(snapshot);
            restores.push_back(now_seconds() - start);
            if (!restored)
                fail("RestoreState failed");
        }
        return {{"save_seconds", median(saves)},
                {"restore_seconds", median(restores)},
                {"state_bytes", double(snapshot.size())}};
    }

  private:
    JPH::BodyID create_body(const Body &body, const JPH::Shape &shape) {
        JPH::BodyCreationSettings settings(&shape, native(body.start.pose.position),
                                           native(body.start.pose.rotation),
                                           motion_type(body.motion), layers_.layer_of(body));
        settings.mFriction = body.friction;
        settings.mRestitution = body.restitution;
        settings.mLinearVelocity = native(body.start.velocity);
        settings.mAngularVelocity = native(body.start.spin);
        if (body.motion == Motion::dynamic) {
            settings.mLinearDamping = body.drag;
            settings.mAngularDamping = body.spin_drag;
            settings.mGravityFactor = body.gravity_scale;
            settings.mAllowSleeping = scene_.sleep;
            settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
            settings.mMassPropertiesOverride.mMass = body.mass.value_or(
                shape.GetMassProperties().mMass * (body.density / shape_density));
            if (scene_.planar)
                settings.mAllowedDOFs = JPH::EAllowedDOFs::Plane2D;
            if (opt_ins_) {
                settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
                settings.mApplyGyroscopicForce = true;
                settings.mEnhancedInternalEdgeRemoval = true;
            }
        }
        JPH::Body *created = system_.GetBodyInterface().CreateBody(settings);
        if (!created)
            fail("out of bodies");
        bodies_.push_back(created);
        return created->GetID();
    }

    void add_joint(const Joint &joint) {
        JPH::Body &a = *bodies_[joint.a];
        JPH::Body &b = *bodies_[joint.b];
        joints_.add(joint, a, b);
        if (!joint.collide) {
            joined_->join(joint.a, joint.b, a);
            joined_->join(joint.b, joint.a, b);
        }
    }

    const Scene &scene_;
    bool opt_ins_;
    Layers layers_;
    JPH::Ref<JoinedBodies> joined_ = new JoinedBodies;
    std::unique_ptr<JPH::TempAllocator> scratch_;
    std::unique_ptr<JPH::JobSystem> jobs_;
    JPH::PhysicsSystem system_;
    JoltJoints joints_;
    std::vector<JPH::ShapeRefC> shapes_;
    std::vector<JPH::Body *> bodies_;
    std::vector<JPH::Body *> soft_bodies_;
    std::vector<JPH::VehicleConstraint *> vehicles_;
};

} // namespace

const char *const engine_name = "jolt";

std::unique_ptr<JoltEngine> make_jolt(const Scene &scene, const Options &options) {
    if (!JPH::VerifyJoltVersionID())
        fail("built with other definitions than the library's own");
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    return std::make_unique<Jolt>(scene, options);
}

std::unique_ptr<Engine> make_engine(const Scene &scene, const Options &options) {
    return make_jolt(scene, options);
}

} // namespace peer
