#include "lab.h"

#include "base/engine.h"

#include <stdlib.h>

int open_lab(void **state) {
    void *shared = NULL;
    lab *l = set_up(&shared) == 0 ? calloc(1, sizeof *l) : NULL;
    *state = l;
    if (!l)
        return -1;
    l->f = shared;
    l->ball = make_ball(l->f, 0.5F);
    l->cube = make_box(l->f, 0.5F, 0.5F, 0.5F);
    start(l, on_earth());
    return 0;
}

int close_lab(void **state) {
    lab *l = *state;
    void *shared = l->f;
    zoe_edits_destroy(l->edits);
    zoe_world_release(l->world);
    free(l);
    return tear_down(&shared);
}

zoe_engine *make_crowded_engine(zoe_engine_desc desc) {
    zoe_engine *engine = NULL;
    assert_ok(zoe_engine_create(&desc, &engine));
    engine->team.running = engine->team.count;
    return engine;
}

zoe_settings on_earth(void) {
    return (zoe_settings)ZOE_SETTINGS_INIT;
}

zoe_settings in_space(void) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.gravity = v3_all(0);
    settings.sleep = 0;
    return settings;
}

void start(lab *l, zoe_settings settings) {
    zoe_edits_destroy(l->edits);
    zoe_world_release(l->world);
    assert_ok(zoe_world_create(l->f->engine, &settings, &l->world));
    assert_ok(zoe_edits_create(l->f->engine, l->world, 0, &l->edits));
    memset(l->seen, 0, sizeof l->seen);
}

static zoe_body_desc described(zoe_motion motion, const zoe_shape *shape, dvec3 position) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.motion = motion;
    desc.shape = shape;
    desc.position = position;
    return desc;
}

zoe_body_desc body_at(const zoe_shape *shape, double x, double y, double z) {
    return described(ZOE_MOTION_DYNAMIC, shape, (dvec3){x, y, z});
}

zoe_body_desc fixed_at(const zoe_shape *shape, double x, double y, double z) {
    return described(ZOE_MOTION_STATIC, shape, (dvec3){x, y, z});
}

zoe_body_desc particle_at(const zoe_shape *shape, double x, double y, double z) {
    return described(ZOE_MOTION_PARTICLE, shape, (dvec3){x, y, z});
}

zoe_body_desc kinematic_at(const zoe_shape *shape, double x, double y, double z) {
    return described(ZOE_MOTION_KINEMATIC, shape, (dvec3){x, y, z});
}

zoe_body_desc moving(zoe_body_desc desc, vec3 velocity) {
    desc.velocity = velocity;
    return desc;
}

zoe_body_id put(lab *l, zoe_body_desc desc) {
    zoe_body_id id = ZOE_NO_ID;
    if (zoe_spawn(l->edits, &desc, &id) != ZOE_OK)
        fail_msg("%s", zoe_last_error());
    return id;
}

zoe_body_id put_sensor(lab *l, zoe_body_desc desc) {
    desc.flags = ZOE_BODY_SENSOR;
    return put(l, desc);
}

zoe_body_id put_ground(lab *l) {
    return put(l, fixed_at(make_plane(l->f), 0, 0, 0));
}

zoe_body_id put_column(lab *l, double x, int cubes) {
    zoe_body_id first = put(l, body_at(l->cube, x, 0.5, 0));
    for (int i = 1; i < cubes; i++)
        put(l, body_at(l->cube, x, 0.5 + i, 0));
    return first;
}

static void count_events(lab *l, zoe_status status) {
    if (status != ZOE_OK)
        fail_msg("%s", zoe_last_error());
    size_t count = 0;
    const zoe_event *events = zoe_world_events(l->world, &count);
    for (size_t i = 0; i < count; i++)
        l->seen[events[i].kind % EVENT_KINDS]++;
}

void run(lab *l, int ticks) {
    for (int i = 0; i < ticks; i++)
        count_events(l, zoe_advance(l->f->engine, &l->world, l->edits));
}

void commit(lab *l) {
    count_events(l, zoe_commit(l->f->engine, &l->world, l->edits));
}

void run_until_asleep(lab *l) {
    run(l, 1);
    for (int i = 0; i < 600 && zoe_world_awake_count(l->world) > 0; i++)
        run(l, 1);
    assert_int_equal(zoe_world_awake_count(l->world), 0);
}

void save_and_load(lab *l) {
    zoe_world *copy = reloaded_world(l->f, l->world);
    zoe_world_release(l->world);
    l->world = copy;
}

zoe_body_state state_of(const lab *l, zoe_body_id id) {
    zoe_body_state state;
    assert_ok(zoe_world_body_state(l->world, id, &state));
    assert_finite(SUM_OF_PARTS(state.position) + SUM_OF_PARTS(state.velocity));
    assert_finite(SUM_OF_PARTS(state.rotation) + (double)state.rotation.w +
                  SUM_OF_PARTS(state.spin));
    return state;
}

zoe_body_info info_of(const lab *l, zoe_body_id id) {
    zoe_body_info info = ZOE_BODY_INFO_INIT;
    assert_ok(zoe_world_body_info(l->world, id, &info));
    assert_finite(SUM_OF_PARTS(info.center_of_mass) + SUM_OF_PARTS(info.inertia_axes));
    return info;
}

zoe_body_desc desc_of(const lab *l, zoe_body_id id) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    assert_ok(zoe_world_body_desc(l->world, id, &desc));
    return desc;
}

uint64_t bits_of(const lab *l, zoe_body_id id) {
    uint64_t hash = 0;
    assert_ok(zoe_world_body_hash(l->world, id, &hash));
    return hash;
}

vec3 place_of(const lab *l, zoe_body_id id) {
    return d3_round(state_of(l, id).position);
}

vec3 velocity_of(const lab *l, zoe_body_id id) {
    return state_of(l, id).velocity;
}

vec3 spin_of(const lab *l, zoe_body_id id) {
    return state_of(l, id).spin;
}

float speed_of(const lab *l, zoe_body_id id) {
    return v3_length(velocity_of(l, id));
}

bool is_awake(const lab *l, zoe_body_id id) {
    return info_of(l, id).awake;
}

vec3 spin_momentum_of(const lab *l, zoe_body_id id) {
    zoe_body_info info = info_of(l, id);
    vec3 own = quat_unrotate(info.inertia_axes, spin_of(l, id));
    return quat_rotate(info.inertia_axes, v3_mul(info.inertia, own));
}

double kinetic_energy_of(const lab *l, zoe_body_id id) {
    zoe_body_state state = state_of(l, id);
    zoe_body_info info = info_of(l, id);
    vec3 own = quat_unrotate(info.inertia_axes, state.spin);
    double moving = (double)v3_dot(state.velocity, state.velocity) / 2;
    double turning = (double)v3_dot(own, v3_mul(info.inertia, own)) / 2;
    return (double)info.mass * moving + turning;
}

double energy_of(const lab *l, zoe_body_id id) {
    zoe_body_info info = info_of(l, id);
    return (double)info.mass * G * info.center_of_mass.y + kinetic_energy_of(l, id);
}

double energy_of_all(const lab *l, zoe_body_id first, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += energy_of(l, first + i);
    return sum;
}

float top_speed(const lab *l, zoe_body_id first, uint32_t count) {
    float top = 0;
    for (uint32_t i = 0; i < count; i++)
        top = max_f(top, speed_of(l, first + i));
    return top;
}

float least_distance(const lab *l, zoe_body_id first, uint32_t count) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        vec3 here = place_of(l, first + i);
        for (uint32_t k = 0; k < i; k++)
            least = min_f(least, v3_length(v3_sub(here, place_of(l, first + k))));
    }
    return least;
}

zoe_tick_stats stats_of(const lab *l) {
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    assert_ok(zoe_engine_stats(l->f->engine, &stats));
    return stats;
}

const zoe_event *find_event(const lab *l, zoe_event_kind kind, uint64_t a, uint64_t b) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(l->world, &count);
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == (uint32_t)kind && events[i].a == a && events[i].b == b)
            return &events[i];
    return NULL;
}

void check_failure(zoe_status got, zoe_status status, const char *words, const char *call,
                   int line) {
    if (got != status || !strstr(zoe_last_error(), words))
        fail_msg("line %d: %s gave \"%s\" and \"%s\", not \"%s\" about \"%s\"", line, call,
                 zoe_status_name(got), zoe_last_error(), zoe_status_name(status), words);
}
