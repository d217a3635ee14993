// A scene in Jolt, for programs that time more than its ticks.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>

#include <cstring>

#include "harness.h"

namespace peer {

inline JPH::Vec3 native(const Vec3 &v) {
    return {v[0], v[1], v[2]};
}
inline JPH::Quat native(const Quat &q) {
    return {q[0], q[1], q[2], q[3]};
}
inline Vec3 plain(JPH::Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

// A reusable flat buffer, as a game would use; the stock recorder would time a string stream.
class Snapshot final : public JPH::StateRecorder {
  public:
    void start_writing() {
        size_ = 0;
    }
    void start_reading() {
        cursor_ = 0;
    }
    size_t size() const {
        return size_;
    }

    void WriteBytes(const void *data, size_t count) override {
        if (size_ + count > bytes_.size())
            bytes_.resize(2 * (size_ + count));
        std::memcpy(bytes_.data() + size_, data, count);
        size_ += count;
    }

    void ReadBytes(void *data, size_t count) override {
        if (cursor_ + count > size_)
            fail("RestoreState read past the end of the snapshot");
        std::memcpy(data, bytes_.data() + cursor_, count);
        cursor_ += count;
    }

    bool IsEOF() const override {
        return false;
    }
    bool IsFailed() const override {
        return false;
    }

  private:
    std::vector<char> bytes_;
    size_t size_ = 0;
    size_t cursor_ = 0;
};

class JoltEngine : public Engine {
  public:
    virtual JPH::PhysicsSystem &system() = 0;
    virtual JPH::Body &body(size_t id) = 0;
};

// The scene outlives the engine.
std::unique_ptr<JoltEngine> make_jolt(const Scene &scene, const Options &options);

} // namespace peer
