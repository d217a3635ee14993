// Typed values out of JSON. Anything else is refused, by the name of its key.
#pragma once

#include <jansson.h>

#include <algorithm>
#include <string_view>

#include "harness.h"

namespace peer {

inline void read(json_t *value, const char *key, float &out) {
    if (!json_is_number(value))
        refuse(std::string(key) + ": expected a number");
    out = float(json_number_value(value));
}

inline void read(json_t *value, const char *key, int &out) {
    const json_int_t number = json_integer_value(value);
    if (!json_is_integer(value) || number < 0 || number > INT32_MAX)
        refuse(std::string(key) + ": expected a whole number");
    out = int(number);
}

inline void read(json_t *value, const char *key, uint32_t &out) {
    const json_int_t number = json_integer_value(value);
    if (!json_is_integer(value) || number < 0 || number > UINT32_MAX)
        refuse(std::string(key) + ": expected 32 bits");
    out = uint32_t(number);
}

inline void read(json_t *value, const char *key, bool &out) {
    if (!json_is_boolean(value))
        refuse(std::string(key) + ": expected true or false");
    out = json_is_true(value);
}

inline void read(json_t *value, const char *key, std::string &out) {
    if (!json_is_string(value))
        refuse(std::string(key) + ": expected a string");
    out = json_string_value(value);
}

inline void read(json_t *value, const char *, json_t *&out) {
    out = value;
}

template <class T, size_t N> void read(json_t *value, const char *key, std::array<T, N> &out) {
    if (json_array_size(value) != N)
        refuse(std::string(key) + ": expected " + std::to_string(N) + " numbers");
    for (size_t i = 0; i < N; ++i)
        read(json_array_get(value, i), key, out[i]);
}

template <class T> void read(json_t *value, const char *key, std::vector<T> &out) {
    if (!json_is_array(value))
        refuse(std::string(key) + ": expected a list");
    out.resize(json_array_size(value));
    for (size_t i = 0; i < out.size(); ++i)
        read(json_array_get(value, i), key, out[i]);
}

template <class T> void read(json_t *value, const char *key, std::optional<T> &out) {
    read(value, key, out.emplace());
}

// Reads one object and, on leaving scope, refuses any key that nobody asked for,
// so that a feature the drivers lack is never silently dropped.
class Fields {
  public:
    Fields(json_t *object, const char *what) : object_(object), what_(what) {
        if (!json_is_object(object))
            refuse(std::string(what) + ": expected an object");
    }

    ~Fields() {
        const char *key;
        json_t *value;
        json_object_foreach(object_, key, value) {
            if (std::find(asked_.begin(), asked_.end(), key) == asked_.end())
                refuse(std::string(what_) + ": unsupported key \"" + key + "\"");
        }
    }

    template <class T> bool maybe(const char *key, T &out) {
        json_t *value = json_object_get(object_, key);
        if (!value)
            return false;
        asked_.push_back(key);
        read(value, key, out);
        return true;
    }

    template <class T> T need(const char *key) {
        T out{};
        if (!maybe(key, out))
            refuse(std::string(what_) + ": missing key \"" + key + "\"");
        return out;
    }

  private:
    json_t *object_;
    const char *what_;
    std::vector<std::string_view> asked_;
};

} // namespace peer
