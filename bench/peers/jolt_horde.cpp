// Usage: jolt_horde THREADS QUICK. The horde example, with Jolt's rigid bodies.
// Where the two differ, Jolt has the easier game: a unit that is struck down is moved to the
// entrance rather than replaced, and there is no limit to keep inside.
#include "jolt.h"

#include <cstdlib>

#include "harness/horde_trial.h"

namespace peer {
namespace {

JPH::Vec3 in_jolt(zoe_position p) {
    return {float(p.x), float(p.y), float(p.z)};
}

struct Match {
    Options options;
    horde_rules rules{};
    uint64_t spawned = 0;
    Scene scene;
    std::unique_ptr<JoltEngine> engine;

    zoe_position place_of(size_t unit) const {
        const JPH::RVec3 p = engine->body(unit).GetCenterOfMassPosition();
        return {p.GetX(), p.GetY(), p.GetZ()};
    }
};

bool open_game(void *context, horde_rules rules, const zoe_position *places) {
    Match &m = *static_cast<Match *>(context);
    m.rules = rules;
    m.spawned = rules.units;
    m.scene = {};
    m.scene.gravity = {};
    m.scene.planar = true;
    m.scene.sleep = false;
    m.scene.shapes.resize(2);
    m.scene.shapes[0].radius = HORDE_UNIT_RADIUS;
    m.scene.shapes[1].radius = HORDE_PLAYER_RADIUS;
    Body unit;
    unit.mass = HORDE_UNIT_MASS;
    unit.drag = HORDE_UNIT_DRAG;
    unit.friction = 0;
    m.scene.bodies.assign(rules.units + 1, unit);
    for (uint32_t i = 0; i < rules.units; ++i)
        m.scene.bodies[i].start.pose.position = plain(in_jolt(places[i]));
    m.scene.bodies.back().shape = 1;
    m.engine = make_jolt(m.scene, m.options);

    // By default Jolt leaves 2 cm of every overlap alone, which is most of what a trial allows.
    JPH::PhysicsSystem &system = m.engine->system();
    JPH::PhysicsSettings settings = system.GetPhysicsSettings();
    settings.mPenetrationSlop = 0.001f;
    system.SetPhysicsSettings(settings);
    system.GetBodyInterface().SetMotionType(m.engine->body(rules.units).GetID(),
                                            JPH::EMotionType::Kinematic,
                                            JPH::EActivation::Activate);
    return true;
}

bool step_game(void *context, zoe_position player) {
    Match &m = *static_cast<Match *>(context);
    JPH::BodyInterface &bodies = m.engine->system().GetBodyInterfaceNoLock();
    bodies.MoveKinematic(m.engine->body(m.rules.units).GetID(), in_jolt(player),
                         JPH::Quat::sIdentity(), m.scene.tick_seconds);
    bool struck = false;
    for (uint32_t i = 0; i < m.rules.units; ++i) {
        JPH::Body &unit = m.engine->body(i);
        if (!struck && horde_in_reach(m.place_of(i), player)) {
            struck = true;
            bodies.SetPositionRotationAndVelocity(
                unit.GetID(), in_jolt(horde_entrance(m.rules, player, m.spawned++)),
                JPH::Quat::sIdentity(), JPH::Vec3::sZero(), JPH::Vec3::sZero());
            continue;
        }
        const zoe_vec3 force = horde_chase(m.place_of(i), player);
        unit.AddForce({force.x, force.y, force.z});
    }
    m.engine->tick();
    return true;
}

void close_game(void *context, zoe_position *places) {
    Match &m = *static_cast<Match *>(context);
    for (uint32_t i = 0; i < m.rules.units; ++i)
        places[i] = m.place_of(i);
    m.engine.reset();
}

} // namespace
} // namespace peer

int main(int argc, char **argv) {
    if (argc != 3)
        peer::refuse("usage: jolt_horde THREADS QUICK");
    peer::Match match;
    match.options.threads = std::atoi(argv[1]);
    const horde_player player{&match, peer::open_game, peer::step_game, peer::close_game};
    horde_result most{};
    horde_result beyond{};
    if (!horde_search(&player, std::atoi(argv[2]) != 0, &most, &beyond))
        peer::fail("out of memory");
    peer::print_figures({{"seconds", most.seconds},
                         {"units", most.units},
                         {"overlap", most.overlap},
                         {"too_many", beyond.units},
                         {"too_many_overlap", beyond.overlap}},
                        true);
    return 0;
}
