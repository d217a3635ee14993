/* A world to experiment on, through the public API, with the shapes and dice of `fixture`. */
#ifndef ZOE_TESTS_LAB_H
#define ZOE_TESTS_LAB_H

#include "../geometry/fixture.h"

#include <string.h>

#define G 9.81

enum {
    EVENT_KINDS = 32
};

typedef struct lab {
    fixture *f;
    zoe_world *world;
    zoe_edits *edits;
    size_t seen[EVENT_KINDS];     /* Events of each kind since the world was started. */
    const zoe_shape *ball, *cube; /* 1 m across. */
} lab;

/* The world starts empty, with the default settings. */
int open_lab(void **state);
int close_lab(void **state);
#define LAB_TEST(name) cmocka_unit_test_setup_teardown(name, open_lab, close_lab)

/* An engine that runs all the threads asked for, however few the processors. */
zoe_engine *make_crowded_engine(zoe_engine_desc desc);

/* The default settings; and those with neither gravity nor sleep. */
zoe_settings on_earth(void);
zoe_settings in_space(void);
/* Begins again with an empty world. */
void start(lab *l, zoe_settings settings);

zoe_body_desc body_at(const zoe_shape *shape, double x, double y, double z);
zoe_body_desc fixed_at(const zoe_shape *shape, double x, double y, double z);
zoe_body_desc particle_at(const zoe_shape *shape, double x, double y, double z);
zoe_body_desc kinematic_at(const zoe_shape *shape, double x, double y, double z);
zoe_body_desc moving(zoe_body_desc desc, vec3 velocity);
zoe_body_id put(lab *l, zoe_body_desc desc);
zoe_body_id put_sensor(lab *l, zoe_body_desc desc);
/* A plane at y = 0. */
zoe_body_id put_ground(lab *l);
/* A column of cubes standing on y = 0, whose ids count up from the one returned. */
zoe_body_id put_column(lab *l, double x, int cubes);

void run(lab *l, int ticks);
void commit(lab *l);
/* Fails if anything is still awake after ten seconds. */
void run_until_asleep(lab *l);
/* The copy goes on in place of the world. */
void save_and_load(lab *l);

/* These fail on a number that is not finite, so that no running extreme can hide one. */
zoe_body_state state_of(const lab *l, zoe_body_id id);
zoe_body_info info_of(const lab *l, zoe_body_id id);
zoe_body_desc desc_of(const lab *l, zoe_body_id id);
uint64_t bits_of(const lab *l, zoe_body_id id);
vec3 place_of(const lab *l, zoe_body_id id);
vec3 velocity_of(const lab *l, zoe_body_id id);
vec3 spin_of(const lab *l, zoe_body_id id);
float speed_of(const lab *l, zoe_body_id id);
bool is_awake(const lab *l, zoe_body_id id);
/* About the body's own centre of mass. */
vec3 spin_momentum_of(const lab *l, zoe_body_id id);

/* In joules: of its motion; and with that of its height above y = 0 under the Earth's gravity. */
double kinetic_energy_of(const lab *l, zoe_body_id id);
double energy_of(const lab *l, zoe_body_id id);

/* Of the bodies whose ids count up from `first`. */
double energy_of_all(const lab *l, zoe_body_id first, uint32_t count);
float top_speed(const lab *l, zoe_body_id first, uint32_t count);
float least_distance(const lab *l, zoe_body_id first, uint32_t count);

/* Of the latest tick. */
zoe_tick_stats stats_of(const lab *l);

/* Among the events of the present world, or NULL. */
const zoe_event *find_event(const lab *l, zoe_event_kind kind, uint64_t a, uint64_t b);

/* The call fails with that status, and its message holds those words. */
#define assert_fails(call, status, words) check_failure(call, status, words, #call, __LINE__)
#define assert_refused(call, field) assert_fails(call, ZOE_ERROR_ARGUMENT, field)
void check_failure(zoe_status got, zoe_status status, const char *words, const char *call,
                   int line);

#endif
