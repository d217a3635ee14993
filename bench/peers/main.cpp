// A driver's `run` command.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "harness.h"

namespace peer {
namespace {

// ---- The command line

[[noreturn]] void usage() {
    refuse("usage: run SCENE --ticks N [--threads T] [--csv FILE] [--every K] [--json] "
           "[--points FILE] [--rollback] [--opt-ins] [--servo-rate R] [--soft-iterations N]");
}

int whole_number(std::string_view text, int least) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || number < least)
        usage();
    return number;
}

Options parse_options(const std::vector<std::string_view> &words) {
    if (words.empty() || words[0] != "run")
        usage();
    Options options;
    for (size_t i = 1; i < words.size(); ++i) {
        const std::string_view word = words[i];
        const auto value = [&] {
            if (++i == words.size())
                usage();
            return words[i];
        };
        if (word == "--ticks")
            options.ticks = whole_number(value(), 0);
        else if (word == "--threads")
            options.threads = whole_number(value(), 1);
        else if (word == "--every")
            options.every = whole_number(value(), 1);
        else if (word == "--servo-rate")
            options.servo_rate = whole_number(value(), 0);
        else if (word == "--csv")
            options.csv_path = value();
        else if (word == "--points")
            options.points_path = value();
        else if (word == "--soft-iterations")
            options.soft_iterations = whole_number(value(), 1);
        else if (word == "--json")
            options.json = true;
        else if (word == "--rollback")
            options.rollback = true;
        else if (word == "--opt-ins")
            options.opt_ins = true;
        else if (word == "--simd") {
            if (value() != "auto")
                refuse("the SIMD level is fixed when the engine is built");
        } else if (word.substr(0, 2) != "--" && options.scene_path.empty())
            options.scene_path = word;
        else
            usage();
    }
    if (options.scene_path.empty() || options.ticks < 0)
        usage();
    return options;
}

// ---- The run

void write_rows(std::FILE *csv, const Engine &engine, size_t bodies, int tick) {
    for (size_t id = 0; id < bodies; ++id) {
        const State state = engine.state(id);
        std::fprintf(csv, "%d,%zu", tick, id);
        for (float x : state.pose.position)
            std::fprintf(csv, ",%.9g", x);
        for (float x : state.pose.rotation)
            std::fprintf(csv, ",%.9g", x);
        for (float x : state.velocity)
            std::fprintf(csv, ",%.9g", x);
        for (float x : state.spin)
            std::fprintf(csv, ",%.9g", x);
        std::fputc('\n', csv);
    }
}

void write_points(std::FILE *csv, const Engine &engine, size_t bodies, int tick) {
    for (size_t id = 0; id < bodies; ++id) {
        size_t number = 0;
        for (const auto &[x, y, z] : engine.vertices(id))
            std::fprintf(csv, "%d,%zu,%zu,%.9g,%.9g,%.9g\n", tick, id, number++, x, y, z);
    }
}

// Null for an empty path.
std::FILE *open_csv(const std::string &path, const char *header) {
    if (path.empty())
        return nullptr;
    std::FILE *csv = std::fopen(path.c_str(), "w");
    if (!csv)
        refuse("cannot write " + path);
    std::fputs(header, csv);
    return csv;
}

void close_csv(std::FILE *csv, const std::string &path) {
    if (csv && (std::ferror(csv) || std::fclose(csv) != 0))
        refuse("cannot write " + path);
}

// A process's peak memory counts the JSON parse tree, and even the program that launched it.
// A forked child starts a new count, so the run continues in one while the parent waits.
void restart_peak_rss() {
    const pid_t child = fork();
    if (child < 0)
        fail("cannot fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return;
    }
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        fail("lost track of the run");
    if (WIFSIGNALED(status))
        fail("the run died of signal " + std::to_string(WTERMSIG(status)));
    std::_Exit(WEXITSTATUS(status));
}

double peak_rss_mb() {
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    return double(used.ru_maxrss) / 1024;
}

void run(const Options &options) {
    const Scene scene = load_scene(options.scene_path);
    restart_peak_rss();
    // Never destroyed: taking a large world apart can cost more than the run.
    Engine &engine = *make_engine(scene, options).release();

    if (!scene.soft_bodies.empty())
        engine.vertices(0); // An engine that left them out refuses.

    std::FILE *csv = open_csv(options.csv_path, "tick,id,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n");
    std::FILE *points = open_csv(options.points_path, "tick,id,vertex,x,y,z\n");

    double seconds = 0;
    double worst = 0;
    auto edit = scene.script.begin();
    for (int tick = 0; tick <= options.ticks; ++tick) {
        if (tick > 0) {
            const double start = now_seconds();
            for (; edit != scene.script.end() && edit->tick < tick; ++edit)
                if (edit->kind == Edit::Kind::velocity)
                    engine.set_velocity(edit->subject, edit->velocity);
                else
                    engine.make(*edit);
            engine.tick();
            const double spent = now_seconds() - start;
            seconds += spent;
            worst = std::max(worst, spent);
        }
        const bool due = tick == options.ticks || (options.every > 0 && tick % options.every == 0);
        if (csv && due)
            write_rows(csv, engine, scene.bodies.size(), tick);
        if (points && due)
            write_points(points, engine, scene.soft_bodies.size(), tick);
    }
    close_csv(csv, options.csv_path);
    close_csv(points, options.points_path);

    Figures figures{{"bodies", double(scene.bodies.size())},
                    {"ticks", options.ticks},
                    {"threads", options.threads},
                    {"seconds", seconds},
                    {"worst_tick_seconds", worst},
                    {"awake", double(engine.awake())},
                    {"peak_rss_mb", peak_rss_mb()}};
    if (options.rollback)
        figures.merge(engine.measure_rollback());

    print_figures(figures, options.json);
}

} // namespace
} // namespace peer

int main(int argc, char **argv) {
    peer::run(peer::parse_options({argv + 1, argv + argc}));
    return 0;
}
