#include "trial.h"

#include <stdio.h>

static char scene[128];
static int misses;

uint32_t chosen(const char *variable, uint32_t otherwise) {
    const char *text = getenv(variable);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

void run_trial(void **state) {
    const trial *self = *state;
    void *l = NULL;
    assert_int_equal(open_lab(&l), 0);
    misses = 0;
    self->play(l);
    close_lab(&l);
    if (misses > 0)
        fail_msg("figures that missed: %d", misses);
}

zoe_settings weightless(void) {
    zoe_settings settings = on_earth();
    settings.gravity = v3_all(0);
    return settings;
}

void begin(lab *l, zoe_settings settings, const char *format, ...) {
    va_list words;
    va_start(words, format);
    (void)vsnprintf(scene, sizeof scene, format, words);
    va_end(words);
    settings.substeps = chosen("ZOE_TEST_SUBSTEPS", settings.substeps);
    start(l, settings);
}

void note_figure(const char *what, double value, double low, double high) {
    if (is_between(value, low, high)) {
        if (chosen("ZOE_TEST_FIGURES", 0))
            print_message("  %s: %s %.4g\n", scene, what, value);
        return;
    }
    misses++;
    if (low == -DBL_MAX)
        print_message("! %s: %s %.4g, not at most %.4g\n", scene, what, value, high);
    else
        print_message("! %s: %s %.4g, not %.4g to %.4g\n", scene, what, value, low, high);
}

void play(lab *l, int ticks) {
    run(l, ticks);
    assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 0);
    if (l->seen[ZOE_EVENT_OUT_OF_RANGE] > 0)
        fail_msg("%s: a body was despawned", scene);
}

void expect_rest(lab *l, double seconds) {
    int ticks = 0;
    do
        play(l, 1);
    while (++ticks < 60 * (seconds + 2) && zoe_world_awake_count(l->world) > 0);
    expect_at_most("awake until, s", ticks / 60.0, seconds);

    size_t count = zoe_world_body_count(l->world);
    zoe_body_id *ids = test_calloc(count, sizeof *ids);
    assert_ok(zoe_world_bodies(l->world, ids, count, &count));
    float left = 0;
    for (size_t i = 0; i < count; i++)
        left = max_f(left, speed_of(l, ids[i]) + v3_length(spin_of(l, ids[i])));
    test_free(ids);
    expect_at_most("speed and spin left", left, 0);
}

static double widest_gap(const lab *l) {
    zoe_joint_id ids[64];
    size_t count = 0;
    assert_ok(zoe_world_joints(l->world, ids, COUNT_OF(ids), &count));
    assert_true(count <= COUNT_OF(ids));
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
        assert_ok(zoe_world_joint_desc(l->world, ids[i], &desc));
        if (desc.type != ZOE_JOINT_SLIDER && desc.type != ZOE_JOINT_DISTANCE)
            widest = greater(widest, (double)gap_of(l, ids[i]));
    }
    return widest;
}

peaks peaks_now(const lab *l, zoe_body_id first, uint32_t count) {
    double mass = 0;
    for (uint32_t i = 0; i < count; i++)
        mass += (double)info_of(l, first + i).mass;
    return (peaks){energy_of_all(l, first, count) / (mass * G), (double)top_speed(l, first, count),
                   widest_gap(l)};
}

peaks peaks_over(lab *l, int ticks, zoe_body_id first, uint32_t count) {
    peaks most = {-DBL_MAX, 0, 0};
    for (int tick = 0; tick < ticks; tick++) {
        play(l, 1);
        peaks now = peaks_now(l, first, count);
        most = (peaks){greater(most.energy, now.energy), greater(most.speed, now.speed),
                       greater(most.gap, now.gap)};
    }
    return most;
}

double distance_from(const lab *l, zoe_body_id id, vec3 place) {
    return (double)v3_length(v3_sub(place_of(l, id), place));
}

vec3 heading_of(const lab *l, zoe_body_id id, vec3 own) {
    return quat_rotate(state_of(l, id).rotation, own);
}

double degrees_between(vec3 a, vec3 b) {
    return atan2((double)v3_length(v3_cross(a, b)), (double)v3_dot(a, b)) * 360 / TURN;
}
