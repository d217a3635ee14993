// Bullet's discrete dynamics world: one thread, sequential impulses, ten iterations.
// --opt-ins turns on swept-sphere continuous collision and internal edge smoothing on meshes.
#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>

#include "harness.h"

namespace peer {
namespace {

constexpr int solver_iterations = 10;

btVector3 native(const Vec3 &v) {
    return {v[0], v[1], v[2]};
}
btQuaternion native(const Quat &q) {
    return {q[0], q[1], q[2], q[3]};
}
btTransform native(const Pose &pose) {
    return btTransform(native(pose.rotation), native(pose.position));
}
Vec3 plain(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

// A scene shape, cooked once. A Bullet body's frame must be its principal frame of inertia.
struct Geometry {
    btCollisionShape *shape = nullptr;
    btTransform principal = btTransform::getIdentity(); // in the scene shape's frame
    btScalar volume = 0;
    btVector3 unit_inertia{0, 0, 0}; // for one kilogram
    btScalar inner_radius = 0;
};

btMatrix3x3 outer_square(const btVector3 &v) {
    return {v * v.x(), v * v.y(), v * v.z()};
}

// From the first and second moments of the volume, about the origin.
void find_principal_frame(const btVector3 &moment, const btMatrix3x3 &second, Geometry &geometry) {
    const btVector3 centre = moment / geometry.volume;
    btMatrix3x3 spread = second * (1 / geometry.volume) - outer_square(centre);
    btMatrix3x3 axes;
    spread.diagonalize(axes, 1e-6f, 50);
    const btScalar x = spread[0][0], y = spread[1][1], z = spread[2][2];
    geometry.principal = btTransform(axes, centre);
    geometry.unit_inertia = {y + z, x + z, x + y};
}

// Bullet would take a hull's inertia from its bounding box, so sum it over tetrahedra instead.
Geometry weigh_hull(const btConvexHullComputer &hull) {
    Geometry geometry;
    btScalar area = 0;
    btVector3 moment(0, 0, 0);
    btMatrix3x3 second(0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (int face = 0; face < hull.faces.size(); ++face) {
        const btConvexHullComputer::Edge *first = &hull.edges[hull.faces[face]];
        const btVector3 &a = hull.vertices[first->getSourceVertex()];
        for (auto *edge = first->getNextEdgeOfFace(); edge != first;
             edge = edge->getNextEdgeOfFace()) {
            const btVector3 &b = hull.vertices[edge->getSourceVertex()];
            const btVector3 &c = hull.vertices[edge->getTargetVertex()];
            const btScalar volume = a.triple(b, c) / 6;
            geometry.volume += volume;
            area += (b - a).cross(c - a).length() / 2;
            moment += (a + b + c) * (volume / 4);
            second +=
                (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(a + b + c)) *
                (volume / 20);
        }
    }
    if (!(geometry.volume > 0))
        refuse("a hull has no volume");
    find_principal_frame(moment, second, geometry);
    geometry.inner_radius = 3 * geometry.volume / area; // the mean distance to a face
    return geometry;
}

Geometry cook_hull(const Shape &shape) {
    btConvexHullComputer hull;
    hull.compute(shape.points[0].data(), sizeof(Vec3), int(shape.points.size()), 0, 0);
    Geometry geometry = weigh_hull(hull);

    // Bullet adds its margin outside a hull, so scale the hull down until its faces are back in
    // place on average. Moving each face exactly would multiply the corners, and the cost.
    const btScalar margin = std::min(CONVEX_DISTANCE_MARGIN, geometry.inner_radius / 4);
    const btScalar scale = 1 - margin / geometry.inner_radius;
    auto *convex = new btConvexHullShape;
    convex->setMargin(margin);
    for (int i = 0; i < hull.vertices.size(); ++i)
        convex->addPoint(geometry.principal.invXform(hull.vertices[i]) * scale);
    geometry.shape = convex;
    return geometry;
}

Geometry cook_capsule(const Shape &shape) {
    // Here too Bullet's own inertia would be that of the bounding box.
    const btScalar r = shape.radius, h = shape.half_height;
    const btScalar tube = 2 * SIMD_PI * r * r * h, caps = 4 * SIMD_PI * r * r * r / 3;
    const btScalar along = tube * r * r / 2 + caps * 0.4f * r * r;
    const btScalar across =
        tube * (r * r / 4 + h * h / 3) + caps * (0.4f * r * r + h * h + 0.75f * h * r);
    Geometry geometry;
    geometry.shape = new btCapsuleShape(r, 2 * h);
    geometry.volume = tube + caps;
    geometry.unit_inertia = btVector3(across, along, across) / geometry.volume;
    geometry.inner_radius = r;
    return geometry;
}

Geometry cook_mesh(const Shape &shape, bool smooth_edges) {
    auto *triangles = new btTriangleIndexVertexArray(
        int(shape.indices.size() / 3), const_cast<int32_t *>(shape.indices.data()),
        3 * sizeof(int32_t), int(shape.points.size()), const_cast<float *>(shape.points[0].data()),
        sizeof(Vec3));
    auto *mesh = new btBvhTriangleMeshShape(triangles, true);
    if (smooth_edges)
        btGenerateInternalEdgeInfo(mesh, new btTriangleInfoMap);
    Geometry geometry;
    geometry.shape = mesh;
    return geometry;
}

Geometry cook_compound(const Shape &shape, const std::vector<Geometry> &earlier) {
    const auto frame_of = [&](const Part &part) {
        return native(part.pose) * earlier[part.shape].principal;
    };
    Geometry geometry;
    btVector3 moment(0, 0, 0);
    btMatrix3x3 second(0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (const Part &part : shape.parts) {
        const Geometry &piece = earlier[part.shape];
        const btTransform frame = frame_of(part);
        const btVector3 &inertia = piece.unit_inertia;
        const btScalar half_trace = (inertia.x() + inertia.y() + inertia.z()) / 2;
        const btVector3 spread = btVector3(half_trace, half_trace, half_trace) - inertia;
        const btMatrix3x3 own = frame.getBasis().scaled(spread).timesTranspose(frame.getBasis());
        geometry.volume += piece.volume;
        moment += frame.getOrigin() * piece.volume;
        second += (own + outer_square(frame.getOrigin())) * piece.volume;
    }
    find_principal_frame(moment, second, geometry);

    // The inner radius stays 0, and so sweeps off: the centre of mass may lie in no part.
    auto *compound = new btCompoundShape;
    for (const Part &part : shape.parts)
        compound->addChildShape(geometry.principal.inverseTimes(frame_of(part)),
                                earlier[part.shape].shape);
    geometry.shape = compound;
    return geometry;
}

Geometry cook(const Shape &shape, const std::vector<Geometry> &earlier, bool opt_ins) {
    Geometry geometry;
    switch (shape.type) {
    case Shape::Type::hull:
        return cook_hull(shape);
    case Shape::Type::capsule:
        return cook_capsule(shape);
    case Shape::Type::mesh:
        return cook_mesh(shape, opt_ins);
    case Shape::Type::compound:
        return cook_compound(shape, earlier);
    case Shape::Type::sphere:
        geometry.shape = new btSphereShape(shape.radius);
        geometry.volume = 4 * SIMD_PI * shape.radius * shape.radius * shape.radius / 3;
        geometry.inner_radius = shape.radius;
        break;
    case Shape::Type::cylinder:
        geometry.shape = new btCylinderShape({shape.radius, shape.half_height, shape.radius});
        geometry.volume = 2 * SIMD_PI * shape.radius * shape.radius * shape.half_height;
        geometry.inner_radius = std::min(shape.radius, shape.half_height);
        break;
    case Shape::Type::box: {
        const btVector3 half = native(shape.half_extents);
        geometry.shape = new btBoxShape(half);
        geometry.volume = 8 * half.x() * half.y() * half.z();
        geometry.inner_radius = half[half.minAxis()];
        break;
    }
    }
    geometry.shape->calculateLocalInertia(1, geometry.unit_inertia);
    return geometry;
}

btScalar larger_restitution(const btCollisionObject *a, const btCollisionObject *b) {
    return std::max(a->getRestitution(), b->getRestitution());
}

bool smooth_edge_contact(btManifoldPoint &point, const btCollisionObjectWrapper *a, int part_a,
                         int index_a, const btCollisionObjectWrapper *b, int part_b, int index_b) {
    if (b->getCollisionShape()->getShapeType() == TRIANGLE_SHAPE_PROXYTYPE)
        btAdjustInternalEdgeContacts(point, b, a, part_b, index_b);
    else
        btAdjustInternalEdgeContacts(point, a, b, part_a, index_a);
    return true;
}

// The scene's category rule, and no pairs of static bodies.
struct PairFilter final : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
        const auto is_static = [](const btBroadphaseProxy *proxy) {
            return static_cast<const btCollisionObject *>(proxy->m_clientObject)->isStaticObject();
        };
        return (a->m_collisionFilterGroup & b->m_collisionFilterMask) &&
               (b->m_collisionFilterGroup & a->m_collisionFilterMask) &&
               !(is_static(a) && is_static(b));
    }
};

class Bullet final : public Engine {
  public:
    Bullet(const Scene &scene, const Options &options) : scene_(scene), opt_ins_(options.opt_ins) {
        gCalculateCombinedRestitutionCallback = larger_restitution; // the default is a product
        if (opt_ins_)
            gContactAddedCallback = smooth_edge_contact;
        world_.setGravity(native(scene.gravity));
        world_.getSolverInfo().m_numIterations = solver_iterations;
        world_.setForceUpdateAllAabbs(false); // leave static and sleeping bodies alone
        world_.getPairCache()->setOverlapFilterCallback(&filter_);
        for (const Shape &shape : scene.shapes)
            geometries_.push_back(cook(shape, geometries_, opt_ins_));
        for (const Body &body : scene.bodies)
            add_body(body);
        for (const Joint &joint : scene.joints)
            world_.addConstraint(create_joint(joint), !joint.collide);
        broadphase_.optimize();
    }

    void tick() override {
        const int steps = scene_.substeps.value_or(1);
        for (int step = 0; step < steps; ++step)
            world_.stepSimulation(scene_.tick_seconds / btScalar(steps), 0);
    }

    void set_velocity(size_t id, const Vec3 &velocity) override {
        bodies_[id]->setLinearVelocity(native(velocity));
        bodies_[id]->activate();
    }

    State state(size_t id) const override {
        const btRigidBody &body = *bodies_[id];
        const btTransform pose = body.getWorldTransform() * principal(id).inverse();
        const btQuaternion q = pose.getRotation();
        return {{plain(pose.getOrigin()), {q.x(), q.y(), q.z(), q.w()}},
                plain(body.getLinearVelocity()),
                plain(body.getAngularVelocity())};
    }

    size_t awake() const override {
        return size_t(std::count_if(bodies_.begin(), bodies_.end(), [](const btRigidBody *body) {
            return !body->isStaticObject() && body->isActive();
        }));
    }

  private:
    const btTransform &principal(size_t id) const {
        return geometries_[scene_.bodies[id].shape].principal;
    }

    void add_body(const Body &body) {
        if (body.motion == Motion::kinematic)
            refuse("this driver has no kinematic bodies");
        const bool dynamic = body.motion == Motion::dynamic;
        const Geometry &geometry = geometries_[body.shape];
        const btScalar mass = dynamic ? body.mass.value_or(body.density * geometry.volume) : 0;
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, geometry.shape,
                                                      geometry.unit_inertia * mass);
        info.m_startWorldTransform = native(body.start.pose) * geometry.principal;
        info.m_friction = std::sqrt(body.friction); // a pair uses the product
        info.m_restitution = body.restitution;
        info.m_linearDamping = 1 - std::exp(-body.drag); // the fraction lost each second
        info.m_angularDamping = 1 - std::exp(-body.spin_drag);
        auto *created = new btRigidBody(info);
        if (dynamic) {
            created->setLinearVelocity(native(body.start.velocity));
            created->setAngularVelocity(native(body.start.spin));
            if (!scene_.sleep)
                created->setActivationState(DISABLE_DEACTIVATION);
            if (scene_.planar) {
                created->setLinearFactor({1, 1, 0});
                created->setAngularFactor({0, 0, 1});
            }
            if (opt_ins_) {
                created->setCcdMotionThreshold(geometry.inner_radius);
                created->setCcdSweptSphereRadius(0.8f * geometry.inner_radius);
            }
        } else if (opt_ins_ && geometry.shape->isConcave()) {
            created->setCollisionFlags(created->getCollisionFlags() |
                                       btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
        }
        world_.addRigidBody(created, int(body.category), int(body.mask));
        created->setGravity(native(scene_.gravity) * body.gravity_scale);
        bodies_.push_back(created);
    }

    btTypedConstraint *create_joint(const Joint &joint) const {
        if (joint.type == Joint::Type::slider || joint.motor)
            refuse("this driver has no sliders or motors");
        btRigidBody &a = *bodies_[joint.a];
        btRigidBody &b = *bodies_[joint.b];
        const btTransform frame_a = principal(joint.a).inverseTimes(native(joint.frame_a));
        const btTransform frame_b = principal(joint.b).inverseTimes(native(joint.frame_b));
        const auto [low, high] = joint.axial_limits.value_or(Range{-SIMD_PI, SIMD_PI});

        if (joint.type == Joint::Type::hinge) {
            // With a's frame as the reference, the hinge angle is that of b relative to a.
            auto *hinge = new btHingeConstraint(a, b, frame_a, frame_b, true);
            if (joint.axial_limits)
                hinge->setLimit(low, high);
            return hinge;
        }
        if (!joint.swing_limit && !joint.axial_limits)
            return new btPoint2PointConstraint(a, b, frame_a.getOrigin(), frame_b.getOrigin());

        // The cone is about x and the twist limit is symmetric, so turn a's frame to mid-range.
        const btTransform x_onto_z(btQuaternion(btVector3(0, 1, 0), -SIMD_HALF_PI));
        const btTransform to_middle(btQuaternion(btVector3(0, 0, 1), (low + high) / 2));
        auto *cone =
            new btConeTwistConstraint(a, b, frame_a * to_middle * x_onto_z, frame_b * x_onto_z);
        const btScalar swing = joint.swing_limit.value_or(SIMD_PI);
        cone->setLimit(swing, swing, (high - low) / 2);
        return cone;
    }

    const Scene &scene_;
    bool opt_ins_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    PairFilter filter_;
    std::vector<Geometry> geometries_;
    std::vector<btRigidBody *> bodies_;
};

} // namespace

const char *const engine_name = "bullet";

std::unique_ptr<Engine> make_engine(const Scene &scene, const Options &options) {
    if (options.rollback)
        refuse("--rollback is not supported");
    if (options.threads != 1)
        refuse("this driver runs on one thread only");
    return std::make_unique<Bullet>(scene, options);
}

} // namespace peer
