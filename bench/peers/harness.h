// What every peer's driver shares. A driver takes the command line of `zoetrope run` and writes the
// same CSV, so one judge and one benchmark serve them all.
#pragma once

#include <map>
#include <memory>

#include "scene.h"

namespace peer {

struct Options {
    std::string scene_path;
    std::string csv_path;
    std::string points_path;
    int ticks = -1;
    int threads = 1;
    int every = 0;
    int servo_rate = 0; // a position motor's speed over its error, 1/s; 0 is all of it in a step
    int soft_iterations = 0; // 0 is the engine's default
    bool json = false;
    bool rollback = false; // also time saving and restoring the whole world
    bool opt_ins = false;  // turn on the quality features that the engine ships turned off
};

using Figures = std::map<std::string, double>;

class Engine {
  public:
    virtual ~Engine() = default;
    virtual void tick() = 0;
    virtual void set_velocity(size_t body, const Vec3 &velocity) = 0;
    // The other kinds of edit. It refuses them unless it is overridden.
    virtual void make(const Edit &edit);
    virtual State state(size_t body) const = 0;
    // Of a soft body, by its place in the scene. It refuses unless it is overridden.
    virtual std::vector<Vec3> vertices(size_t soft) const;
    virtual size_t awake() const = 0;
    virtual Figures measure_rollback() {
        return {};
    }
};

// Each driver defines these two. The scene outlives the engine.
extern const char *const engine_name;
std::unique_ptr<Engine> make_engine(const Scene &scene, const Options &options);

// Prints the reason and exits with status 2 (bad or unsupported input) or 1 (the engine gave up).
[[noreturn]] void refuse(const std::string &reason);
[[noreturn]] void fail(const std::string &reason);

double now_seconds();

// Prints one JSON object, or else a line for each figure.
void print_figures(const Figures &figures, bool json);

} // namespace peer
