// As the scene format has it by default, every edge of a triangle is stiff and nothing resists
// bending. Jolt's soft bodies pass through each other and through themselves.
#include "jolt_soft.h"

#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

namespace peer {
namespace {

using Mesh = JPH::SoftBodySharedSettings;

// Spreads the mass by area.
void add_vertices(const SoftBody &soft, JPH::Vec3 middle, Mesh &mesh) {
    std::vector<float> shares(soft.vertices.size());
    float total = 0;
    for (const auto &[a, b, c] : soft.triangles) {
        const JPH::Vec3 corner = native(soft.vertices[a]);
        const float area =
            (native(soft.vertices[b]) - corner).Cross(native(soft.vertices[c]) - corner).Length();
        for (uint32_t vertex : {a, b, c})
            shares[vertex] += area;
        total += 3 * area;
    }
    for (size_t i = 0; i < shares.size(); ++i) {
        Mesh::Vertex &vertex = mesh.mVertices.emplace_back();
        (native(soft.vertices[i]) - middle).StoreFloat3(&vertex.mPosition);
        vertex.mInvMass = total / (shares[i] * soft.mass);
    }
    for (uint32_t vertex : soft.pinned)
        mesh.mVertices[vertex].mInvMass = 0;
}

float volume_of(const Mesh &mesh) {
    float volume = 0;
    for (const Mesh::Face &face : mesh.mFaces) {
        const auto corner = [&](size_t k) {
            return JPH::Vec3(mesh.mVertices[face.mVertex[k]].mPosition);
        };
        volume += corner(0).Dot(corner(1).Cross(corner(2))) / 6;
    }
    return volume;
}

} // namespace

JPH::Body &create_soft_body(JPH::PhysicsSystem &system, const SoftBody &soft,
                            JPH::ObjectLayer layer, const Options &options) {
    JPH::AABox bounds;
    for (const Vec3 &vertex : soft.vertices)
        bounds.Encapsulate(native(vertex));
    const JPH::Ref<Mesh> mesh = new Mesh;
    add_vertices(soft, bounds.GetCenter(), *mesh);
    for (const auto &[a, b, c] : soft.triangles)
        mesh->AddFace({a, b, c});
    Mesh::VertexAttributes stiff;
    if (options.opt_ins)
        stiff.mLRAType = Mesh::ELRAType::GeodesicDistance;
    // With no tolerance, no pair of triangles counts as a square, to be given a second diagonal.
    mesh->CreateConstraints(&stiff, 1, Mesh::EBendType::None, 0);
    mesh->Optimize();

    JPH::SoftBodyCreationSettings settings(mesh, bounds.GetCenter(), JPH::Quat::sIdentity(), layer);
    if (options.soft_iterations > 0)
        settings.mNumIterations = uint32_t(options.soft_iterations);
    settings.mFriction = soft.friction;
    settings.mLinearDamping = soft.drag;
    settings.mVertexRadius = soft.thickness / 2;
    settings.mPressure = soft.pressure * volume_of(*mesh);
    JPH::Body *created = system.GetBodyInterface().CreateSoftBody(settings);
    if (!created)
        fail("out of bodies");
    return *created;
}

std::vector<Vec3> vertices_of(const JPH::Body &body) {
    // Jolt is built without RTTI.
    const auto *motion =
        static_cast<const JPH::SoftBodyMotionProperties *>(body.GetMotionProperties());
    const JPH::RMat44 frame = body.GetCenterOfMassTransform();
    std::vector<Vec3> vertices;
    for (const JPH::SoftBodyVertex &vertex : motion->GetVertices())
        vertices.push_back(plain(frame * vertex.mPosition));
    return vertices;
}

} // namespace peer
