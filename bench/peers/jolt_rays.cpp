// Usage: jolt_rays SCENE THREADS TICKS RAYS SLANT
// Jolt's quickest closest-hit query: it takes no locks and finds no normal. Its broad phase is
// rebuilt before the clock starts.
#include "jolt.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "../cases/ray_set.h"

namespace {

using Rays = std::vector<JPH::RRayCast>;
using Hits = std::vector<JPH::RayCastResult>;

void cast_all(const JPH::NarrowPhaseQuery &query, const Rays &rays, int threads, Hits &hits) {
    constexpr size_t grain = 128;
    std::atomic<size_t> next{0};
    const auto work = [&] {
        for (size_t first = next.fetch_add(grain); first < rays.size();
             first = next.fetch_add(grain))
            for (size_t i = first; i < std::min(first + grain, rays.size()); ++i)
                query.CastRay(rays[i], hits[i]);
    };
    std::vector<std::thread> workers;
    for (int i = 1; i < threads; ++i)
        workers.emplace_back(work);
    work();
    for (std::thread &worker : workers)
        worker.join();
}

} // namespace

int main(int argc, char **argv) {
    using namespace peer;
    if (argc != 6)
        refuse("usage: jolt_rays SCENE THREADS TICKS RAYS SLANT");
    Options options;
    options.threads = std::atoi(argv[2]);
    const Scene scene = load_scene(argv[1]);
    const std::unique_ptr<JoltEngine> jolt = make_jolt(scene, options);
    for (int ticks = std::atoi(argv[3]); ticks > 0; --ticks)
        jolt->tick();
    jolt->system().OptimizeBroadPhase();

    const float half = jolt->body(0).GetShape()->GetLocalBounds().mMax.GetX();
    const float slant = std::strtof(argv[5], nullptr);
    Rays rays(size_t(std::atoi(argv[4])));
    uint64_t dice = 0;
    for (JPH::RRayCast &ray : rays) {
        const auto [origin, travel] = next_ray(&dice, half, slant);
        ray = {JPH::RVec3(origin[0], origin[1], origin[2]), {travel[0], travel[1], travel[2]}};
    }
    Hits hits(rays.size());

    const double start = now_seconds();
    cast_all(jolt->system().GetNarrowPhaseQueryNoLock(), rays, options.threads, hits);
    const double seconds = now_seconds() - start;

    double count = 0;
    double distance = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
        if (hits[i].mBodyID.IsInvalid())
            continue;
        count += 1;
        distance += hits[i].mFraction * rays[i].mDirection.Length();
    }
    print_figures({{"seconds", seconds},
                   {"rays", double(rays.size())},
                   {"hits", count},
                   {"mean_distance", distance / count},
                   {"awake", double(jolt->awake())}},
                  true);
}
