#include "harness/horde_trial.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define FRAME_SECONDS (1 / 60.0)
#define MOST_OVERLAP 0.05
#define PITCH (2.02 * HORDE_UNIT_RADIUS)

enum {
    PRESSING_TICKS = 75,
    TIMED_TICKS = 30,
    FIRST_UNITS = 1000,
    MOST_TRIALS = 10
};

static double packed_radius(uint32_t units) {
    return PITCH * (sqrt(units * sqrt(3) / 2 / 3.141592653589793) + 3);
}

static int order_of(double a, double b) {
    return (a > b) - (a < b);
}

static int by_x(const void *first, const void *second) {
    const zoe_position *a = first;
    const zoe_position *b = second;
    return a->x != b->x ? order_of(a->x, b->x) : order_of(a->y, b->y);
}

static int by_distance(const void *first, const void *second) {
    const zoe_position *a = first;
    const zoe_position *b = second;
    int order = order_of(a->x * a->x + a->y * a->y, b->x * b->x + b->y * b->y);
    return order ? order : by_x(a, b);
}

/* A honeycomb round the player, from the inside out. That is the order in which a horde arrives,
 * so units that follow each other in memory are not neighbours on the ground. */
static zoe_position *pack(uint32_t units) {
    int reach = (int)(1.2 * packed_radius(units) / PITCH) + 1;
    zoe_position *places = calloc(4 * (size_t)reach * (size_t)reach, sizeof *places);
    size_t count = 0;
    for (int row = -reach; places && row < reach; row++) {
        for (int column = -reach; column < reach; column++) {
            double jitter = 0.004 * zoe_sin(row * 12.9 + column * column * 78.2);
            zoe_position at = {(column + (row & 1) * 0.5) * PITCH + jitter,
                               row * PITCH * sqrt(3) / 2 - jitter, 0};
            if (hypot(at.x, at.y) > HORDE_PLAYER_RADIUS + HORDE_UNIT_RADIUS)
                places[count++] = at;
        }
    }
    if (places)
        qsort(places, count, sizeof *places, by_distance);
    return places;
}

static double mean_overlap(zoe_position *places, uint32_t count) {
    const double apart = 2 * HORDE_UNIT_RADIUS;
    qsort(places, count, sizeof *places, by_x);
    double sum = 0;
    double pairs = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = i + 1; k < count && places[k].x - places[i].x < apart; k++) {
            double x = places[k].x - places[i].x;
            double y = places[k].y - places[i].y;
            if (x * x + y * y < apart * apart) {
                sum += apart - sqrt(x * x + y * y);
                pairs++;
            }
        }
    }
    return pairs > 0 ? sum / pairs / HORDE_UNIT_RADIUS : 0;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool horde_try(const horde_player *player, uint32_t units, horde_result *result) {
    zoe_position *places = pack(units);
    if (!places)
        return false;
    horde_rules rules = {units, 1, (float)(packed_radius(units) + HORDE_ROAM), ZOE_MOTION_DYNAMIC};
    bool played = player->open(player->context, rules, places);
    double start = 0;
    for (uint64_t tick = 1; played && tick <= PRESSING_TICKS + TIMED_TICKS; tick++) {
        played = player->step(player->context, horde_stroll(tick));
        if (tick == PRESSING_TICKS)
            start = seconds_now();
    }
    double seconds = (seconds_now() - start) / TIMED_TICKS;
    player->close(player->context, places);
    *result = (horde_result){units, seconds, mean_overlap(places, units)};
    free(places);
    return played;
}

/* Under 1 for a horde that fits. Overlap grows with the depth of the crowd, so its square, like
 * time, follows the number of units. */
static double load_of(const horde_result *trial) {
    return fmax(trial->seconds / FRAME_SECONDS, pow(trial->overlap / MOST_OVERLAP, 2));
}

static uint32_t next_guess(const horde_result *most, const horde_result *beyond) {
    if (beyond->units == 0)
        return (uint32_t)(most->units * fmin(fmax(1 / load_of(most), 1.1), 6));
    if (most->units == 0)
        return (uint32_t)(beyond->units * fmin(fmax(1 / load_of(beyond), 0.2), 0.7)) + 1;
    double share = -log(load_of(most)) / log(load_of(beyond) / load_of(most));
    return (uint32_t)(most->units *
                      pow((double)beyond->units / most->units, fmin(fmax(share, 0.15), 0.85)));
}

bool horde_search(const horde_player *player, bool quick, horde_result *most,
                  horde_result *beyond) {
    *most = *beyond = (horde_result){0};
    uint32_t units = quick ? FIRST_UNITS / 10 : FIRST_UNITS;
    for (int trial = 0; trial < (quick ? 2 : MOST_TRIALS); trial++) {
        horde_result result;
        if (!horde_try(player, units, &result))
            return false;
        *(load_of(&result) < 1 ? most : beyond) = result;
        if (beyond->units > 0 && beyond->units < 1.03 * most->units)
            break;
        units = next_guess(most, beyond);
    }
    return true;
}
