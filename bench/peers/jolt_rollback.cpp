// Usage: jolt_rollback SCENE THREADS SETTLING_TICKS ROUNDS DEPTH
// After the scene has settled, each round restores it and then steps and saves DEPTH times. With a
// depth of 0, a round is the plain cost of keeping history: one step and one save.
#include "jolt.h"

#include <algorithm>
#include <string>

int main(int argc, char **argv) {
    using namespace peer;
    if (argc != 6)
        refuse("usage: jolt_rollback SCENE THREADS SETTLING_TICKS ROUNDS DEPTH");
    Options options;
    options.threads = std::atoi(argv[2]);
    const int settling = std::atoi(argv[3]);
    const int rounds = std::atoi(argv[4]);
    const int depth = std::atoi(argv[5]);
    const Scene scene = load_scene(argv[1]);
    const std::unique_ptr<JoltEngine> jolt = make_jolt(scene, options);
    for (int tick = 0; tick < settling; ++tick)
        jolt->tick();

    // Saving to each buffer first grows it.
    Snapshot start;
    std::vector<Snapshot> kept(size_t(std::max(depth, 1)));
    jolt->system().SaveState(start);
    for (Snapshot &snapshot : kept)
        jolt->system().SaveState(snapshot);

    const double began = now_seconds();
    for (int round = 0; round < rounds; ++round) {
        start.start_reading();
        if (depth > 0 && !jolt->system().RestoreState(start))
            fail("RestoreState failed");
        for (Snapshot &snapshot : kept) {
            jolt->tick();
            snapshot.start_writing();
            jolt->system().SaveState(snapshot);
        }
    }
    print_figures({{"seconds", now_seconds() - began},
                   {"awake", double(jolt->awake())},
                   {"state_bytes", double(kept.back().size())}},
                  true);
}
