#include "harness.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace peer {

void refuse(const std::string &reason) {
    std::fprintf(stderr, "%s: %s\n", engine_name, reason.c_str());
    std::_Exit(2);
}

void fail(const std::string &reason) {
    std::fprintf(stderr, "%s: %s\n", engine_name, reason.c_str());
    std::_Exit(1);
}

void Engine::make(const Edit & /*edit*/) {
    refuse("the script may only set velocities");
}

std::vector<Vec3> Engine::vertices(size_t /*soft*/) const {
    refuse("soft bodies are unsupported");
}

double now_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void print_figures(const Figures &figures, bool json) {
    if (json) {
        std::printf("{\"engine\": \"%s\"", engine_name);
        for (const auto &[key, value] : figures)
            std::printf(", \"%s\": %.9g", key.c_str(), value);
        std::puts("}");
    } else {
        for (const auto &[key, value] : figures)
            std::printf("%s %.9g\n", key.c_str(), value);
    }
}

} // namespace peer
