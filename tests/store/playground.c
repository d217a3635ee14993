#include "playground.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must(zoe_status status, const char *call, const char *file, int line) {
    if (status == ZOE_OK)
        return;
    (void)fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, zoe_last_error());
    abort();
}

#ifdef _WIN32
#define posix_memalign(memory, alignment, size) (!(*(memory) = _aligned_malloc(size, alignment)))
#define free_aligned _aligned_free
#else
#define free_aligned free
#endif

static void *allocate_garbage(void *context, size_t size, size_t alignment) {
    ledger *book = context;
    size_t call = ++book->calls;
    void *memory = NULL;
    if (call == book->refused_call || posix_memalign(&memory, alignment, size) != 0)
        return NULL;
    book->held += size;
    /* All ones are NaN as a float and out of range as an index. */
    return memset(memory, call % 2 ? 0xFF : (int)(call * 37 % 256), size);
}

static void free_garbage(void *context, void *memory, size_t size) {
    ((ledger *)context)->held -= size;
    free_aligned(memory);
}

zoe_status open_engine(ledger *book, uint32_t threads, zoe_engine **engine) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = threads;
    desc.allocate = book ? allocate_garbage : NULL;
    desc.free = book ? free_garbage : NULL;
    desc.allocator_context = book;
    return zoe_engine_create(&desc, engine);
}

zoe_status make_toy(zoe_engine *engine, toy which, zoe_shape **toys) {
    static const zoe_vec3 rock[] = {{-0.5F, -0.3F, -0.4F}, {0.6F, -0.3F, -0.3F},
                                    {0.4F, -0.3F, 0.5F},   {-0.4F, -0.3F, 0.4F},
                                    {0.1F, 0.5F, 0},       {-0.3F, 0.3F, 0.1F}};
    static const zoe_vec3 ramp[] = {{-2, 0, -2}, {2, 0, -2}, {2, 0, 2}, {-2, 0, 2}, {0, 0.8F, 0}};
    static const uint32_t faces[] = {0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0};
    static const float hills[] = {0.9F, 0.6F, 0.7F, 1,    0.5F, 0.1F,
                                  0.2F, 0.6F, 0.8F, 0.5F, 0.7F, 0.9F};
    zoe_shape_part parts[] = {ZOE_SHAPE_PART_INIT, ZOE_SHAPE_PART_INIT};
    zoe_shape **shape = &toys[which];
    switch (which) {
    case BALL:
        return zoe_shape_create_sphere(engine, 0.4F, shape);
    case CRATE:
        return zoe_shape_create_box(engine, (zoe_vec3){0.5F, 0.4F, 0.45F}, shape);
    case PILL:
        return zoe_shape_create_capsule(engine, 0.25F, 0.4F, shape);
    case DRUM:
        return zoe_shape_create_cylinder(engine, 0.45F, 0.3F, shape);
    case ROCK:
        return zoe_shape_create_hull(engine, rock, 6, shape);
    case MALLET:
        parts[0].shape = toys[PILL];
        parts[1] = (zoe_shape_part){toys[CRATE], {0, 0.8F, 0}, {0, 0.6F, 0, 0.8F}, 2, 0.9F, 0.2F};
        return zoe_shape_create_compound(engine, parts, 2, shape);
    case GROUND:
        return zoe_shape_create_plane(engine, shape);
    case RAMP:
        return zoe_shape_create_mesh(engine, ramp, 5, faces, 4, shape);
    default:
        return zoe_shape_create_heightfield(engine, hills, 4, 3, 1.5F, 2, shape);
    }
}

playground open_playground(ledger *book, uint64_t seed) {
    playground p = {.seed = seed};
    MUST(open_engine(book, 1, &p.engine));
    MUST(zoe_world_create(p.engine, NULL, &p.world));
    MUST(zoe_edits_create(p.engine, p.world, 0, &p.edits));
    for (toy which = 0; which < TOYS; which++)
        MUST(make_toy(p.engine, which, p.toys));
    return p;
}

void close_playground(playground *p) {
    zoe_engine_destroy(p->engine);
    zoe_world_release(p->world);
    zoe_edits_destroy(p->edits);
    for (toy which = 0; which < TOYS; which++)
        zoe_shape_release(p->toys[which]);
    for (level_shape which = 0; which < LEVEL_SHAPES; which++)
        zoe_shape_release(p->level[which]);
}

static uint32_t pick(playground *p, uint32_t choices) {
    p->seed = p->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(p->seed >> 33) % choices;
}

float roll(playground *p) {
    return (float)pick(p, 1 << 16) / (1 << 15) - 1;
}

zoe_vec3 roll_vec3(playground *p, float size) {
    float x = roll(p) * size;
    float y = roll(p) * size;
    return (zoe_vec3){x, y, roll(p) * size};
}

zoe_body_desc toy_at(const playground *p, toy which, double x, double y, double z) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = p->toys[which];
    desc.motion = which < FIXED_SHAPES ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC;
    desc.position = (zoe_position){x, y, z};
    return desc;
}

zoe_body_id spawn(playground *p, zoe_body_desc desc) {
    zoe_body_id id = ZOE_NO_ID;
    MUST(zoe_spawn(p->edits, &desc, &id));
    return id;
}

void run_ticks(playground *p, int ticks) {
    for (int i = 0; i < ticks; i++)
        MUST(zoe_advance(p->engine, &p->world, p->edits));
}

zoe_status furnish(playground *p, uint32_t number) {
    static const struct {
        toy shape;
        zoe_motion motion;
        uint32_t flags;
        zoe_position position;
    } pieces[FURNITURE] = {
        {GROUND, ZOE_MOTION_STATIC, 0, {0, 0, 0}},
        {CRATE, ZOE_MOTION_DYNAMIC, 0, {0, 0.4, 0}},
        {CRATE, ZOE_MOTION_DYNAMIC, 0, {0.1, 1.2, 0}},
        {CRATE, ZOE_MOTION_DYNAMIC, 0, {0, 2, 0.1}},
        {BALL, ZOE_MOTION_DYNAMIC, ZOE_BODY_NEVER_SLEEP, {2, 1, 2}},
        {BALL, ZOE_MOTION_STATIC, ZOE_BODY_SENSOR, {2, 0.5, 2.3}},
        {BALL, ZOE_MOTION_PARTICLE, 0, {-2, 0.4, 2}},
        {BALL, ZOE_MOTION_PARTICLE, 0, {-2.7, 0.4, 2}},
        {BALL, ZOE_MOTION_PARTICLE, 0, {-2.3, 0.4, 2.6}},
        {CRATE, ZOE_MOTION_KINEMATIC, 0, {2, 0.4, -2}},
        {DRUM, ZOE_MOTION_DYNAMIC, 0, {2, 1.1, -2}},
        {CRATE, ZOE_MOTION_STATIC, 0, {-2, 0.4, -2}},
        {ROCK, ZOE_MOTION_DYNAMIC, 0, {-2, 1.1, -2}},
        {RAMP, ZOE_MOTION_STATIC, 0, {6, 0.1, 0}},
        {PILL, ZOE_MOTION_DYNAMIC, 0, {6.5, 1.5, 0.2}},
        {CRATE, ZOE_MOTION_DYNAMIC, 0, {5, 1.2, -0.3}},
        {HILLS, ZOE_MOTION_STATIC, 0, {-9, 0, -2}},
        {MALLET, ZOE_MOTION_DYNAMIC, 0, {-7.5, 1.3, -0.5}},
        {BALL, ZOE_MOTION_DYNAMIC, 0, {-8.5, 1.3, -1.5}},
        {PILL, ZOE_MOTION_KINEMATIC, ZOE_BODY_SENSOR, {0.5, 1, 0}},
        {MALLET, ZOE_MOTION_DYNAMIC, 0, {0, 0.7, 3}},
    };
    zoe_position at = pieces[number].position;
    zoe_body_desc desc = toy_at(p, pieces[number].shape, at.x, at.y, at.z);
    desc.id = number;
    desc.motion = pieces[number].motion;
    desc.flags = pieces[number].flags;
    return zoe_spawn(p->edits, &desc, NULL);
}

void furnish_all(playground *p) {
    for (uint32_t number = 0; number < FURNITURE; number++)
        MUST(furnish(p, number));
}

zoe_status make_level_shape(playground *p, level_shape which) {
    static const zoe_material materials[] = {{0.02F, -1}, {-1, 0.7F}, {1.5F, 0.1F}};
    static const uint8_t indices[] = {0, 1, 2, 2, 1, 0, 0, 2, 2, 1, 0, 1};
    static const float crater[] = {0.9F, 0.6F, 0.5F, 0.6F, 1,    0.5F, 0.1F, 0.1F, 0.1F,     0.5F,
                                   0.5F, 0.1F, 0.1F, 0.1F, 0.4F, 0.8F, 0.5F, 0.4F, ZOE_HOLE, 0.9F};
    const zoe_shape *sources[] = {p->level[STRIPES], p->level[CRATER], p->toys[ROCK],
                                  p->toys[MALLET]};
    const zoe_vec3 scales[] = {
        {1.3F, 0.4F, 0.9F}, {1.1F, 0.7F, 1.2F}, {1.9F, 0.8F, 1}, {0.7F, 0.7F, 0.7F}};
    if (which >= WIDE_RAMP)
        return zoe_shape_create_scaled(p->engine, sources[which - WIDE_RAMP],
                                       scales[which - WIDE_RAMP], &p->level[which]);
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    MUST(zoe_shape_describe(p->toys[which == STRIPES ? RAMP : HILLS], &desc));
    desc.heights = crater;
    desc.columns = 5;
    desc.rows = 4;
    desc.materials = materials;
    desc.material_count = 3;
    desc.material_indices = indices;
    return zoe_shape_create(p->engine, &desc, &p->level[which]);
}

zoe_body_desc level_at(const playground *p, level_shape which, double x, double y, double z) {
    zoe_body_desc desc = toy_at(p, which < LONG_ROCK ? GROUND : BALL, x, y, z);
    desc.shape = p->level[which];
    return desc;
}

/* Any body but the ground; now and then an id that may be absent. */
static zoe_body_id pick_body(playground *p) {
    zoe_body_id ids[256];
    size_t count = 0;
    MUST(zoe_world_bodies(p->world, ids, 256, &count));
    if (count < 2 || pick(p, 8) == 0)
        return 1 + pick(p, FURNITURE + 3);
    return ids[1 + pick(p, (uint32_t)(count < 256 ? count : 256) - 1)];
}

static zoe_status change_settings(playground *p) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.substeps = 4 + pick(p, 9);
    settings.tick_rate = 30 << pick(p, 3);
    settings.wind = roll_vec3(p, 3);
    settings.hit_speed = 1 + roll(p);
    settings.limit_radius = pick(p, 3) ? 0 : 9;
    settings.planar = pick(p, 5) == 0;
    settings.sleep = pick(p, 6) > 0;
    return zoe_set_settings(p->edits, &settings);
}

static zoe_status spawn_any(playground *p, zoe_body_id id, zoe_pose pose) {
    zoe_body_desc desc =
        toy_at(p, pick(p, FIXED_SHAPES), pose.position.x, pose.position.y, pose.position.z);
    desc.rotation = pose.rotation;
    desc.id = pick(p, 3) ? ZOE_NO_ID : id;
    desc.velocity = roll_vec3(p, pick(p, 5) ? 3 : 80);
    desc.restitution = (float)pick(p, 3) / 2;
    if (desc.shape == p->toys[BALL] && pick(p, 2))
        desc.motion = ZOE_MOTION_PARTICLE;
    zoe_status status = id != ZOE_NO_ID && pick(p, 2) ? zoe_despawn(p->edits, id) : ZOE_OK;
    return status == ZOE_OK ? zoe_spawn(p->edits, &desc, NULL) : status;
}

static zoe_status join_any(playground *p, zoe_body_id id, zoe_position near, zoe_vec3 v) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.type = pick(p, 5);
    desc.id = pick(p, 2) ? ZOE_NO_ID : pick(p, 4);
    desc.a = id;
    desc.b = pick_body(p);
    desc.b = desc.b == id ? 0 : desc.b;
    desc.anchor = desc.anchor_b = near;
    desc.anchor_b.y += 1;
    desc.axis = (zoe_vec3){v.x, v.y, 4};
    desc.frame_a.position.x = v.z;
    desc.flags = pick(p, 2) | (pick(p, 8) ? 0 : ZOE_JOINT_LOCAL);
    desc.break_force = pick(p, 3) ? ZOE_UNLIMITED : 3000;
    return zoe_add_joint(p->edits, &desc, NULL);
}

static zoe_status change_any_joint(playground *p, zoe_vec3 v) {
    zoe_joint_id ids[16] = {0};
    size_t count = 0;
    MUST(zoe_world_joints(p->world, ids, 16, &count));
    zoe_joint_id id = ids[pick(p, count < 16 ? (uint32_t)count + 1 : 16)];
    switch (pick(p, 7)) {
    case 0:
        return zoe_remove_joint(p->edits, id);
    case 1:
        return zoe_set_joint_limits(p->edits, id, v.x < v.y ? v.x : v.y, v.y);
    case 2:
        return zoe_set_joint_swing_limit(p->edits, id, v.x + 3);
    case 3:
        return zoe_set_joint_motor(p->edits, id, (zoe_motor){pick(p, 3), v.x + 3, v.y, 2000});
    case 4:
        return zoe_set_joint_spring(p->edits, id, (zoe_spring){v.x + 3, v.y + 3, v.z});
    case 5:
        return zoe_set_joint_breaking(p->edits, id, ZOE_UNLIMITED, 500 * (v.x + 3));
    default:
        return zoe_set_joint_collide(p->edits, id, v.x > 0);
    }
}

zoe_status write_edit(playground *p, uint32_t kind) {
    zoe_edits *e = p->edits;
    zoe_body_id id = pick_body(p);
    zoe_vec3 v = roll_vec3(p, 3);
    zoe_vec3 push = roll_vec3(p, 1500);
    zoe_pose pose = {{v.z, 1.5 + roll(p), v.x}, {v.x, v.y, v.z, 2}};
    zoe_body_state state = {pose.position, pose.rotation, v, v};
    uint32_t word = pick(p, 60);
    if (word % 2 == 0)
        (void)zoe_world_body_state(p->world, id, &state);
    zoe_position near = {state.position.x + 0.1, state.position.y + 0.05, state.position.z};
    switch (kind) {
    case 0:
        return change_settings(p);
    case 1:
        return spawn_any(p, id, pose);
    case 2:
        return zoe_despawn(e, id);
    case 3:
        return zoe_wake(e, id);
    case 4:
        return zoe_set_position(e, id, near);
    case 5:
        return zoe_set_rotation(e, id, pose.rotation);
    case 6:
        return zoe_set_pose(e, id, pose);
    case 7:
        return zoe_move_to(e, word % 3 ? 9 : id, (zoe_pose){near, state.rotation});
    case 8:
        return zoe_correct(e, id, &state);
    case 9:
        return zoe_set_velocities(e, &id, 1, &v);
    case 10:
        return zoe_set_spin(e, id, v);
    case 11:
        return zoe_set_force(e, id, push);
    case 12:
        return zoe_set_torque(e, id, v);
    case 13:
        return zoe_add_force(e, id, push);
    case 14:
        return zoe_add_force_at(e, id, push, near);
    case 15:
        return zoe_add_torque(e, id, push);
    case 16:
        return zoe_add_impulse(e, id, push);
    case 17:
        return zoe_add_impulse_at(e, id, push, near);
    case 18:
        return zoe_add_spin_impulse(e, id, v);
    case 19:
        return zoe_set_motion(e, id, word % 4);
    case 20:
        if (p->level[LEVEL_SHAPES - 1] && word < 30)
            return zoe_set_shape(e, id, p->level[word % LEVEL_SHAPES]);
        return zoe_set_shape(e, id, p->toys[word % TOYS]);
    case 21:
        return zoe_set_property(e, id, word % 10,
                                (0.55F + 0.4F * roll(p)) * (word % 10 < 2 ? 500.0F : 1));
    case 22:
        return zoe_set_surface_velocity(e, id, v);
    case 23:
        return zoe_set_filter(e, id, 1 + word % 3, 1 + 2 * (word % 2));
    case 24:
        return zoe_set_locks(e, id, word);
    case 25:
        return zoe_set_flags(e, id, word % 4);
    default:
        return kind < 28 ? join_any(p, id, near, v) : change_any_joint(p, v);
    }
}

static zoe_joint_axis any_axis(playground *p) {
    const zoe_vec3 v = roll_vec3(p, 1);
    const uint32_t word = pick(p, 36);
    zoe_joint_axis axis = {0};
    if (word % 3 > 0) {
        axis.low = word % 3 == 1 ? -ZOE_UNLIMITED : -0.5F + 0.4F * v.x;
        axis.high = -axis.low;
        axis.motor = (zoe_motor){word / 3 % 3, 1 + v.y, v.z, 2000};
        axis.spring = (zoe_spring){word < 18 ? 0 : 3 + v.x, 0.5F, word % 2 ? v.y : ZOE_AS_PLACED};
    }
    return axis;
}

static zoe_drive any_drive(playground *p) {
    const zoe_vec3 v = roll_vec3(p, 1);
    return (zoe_drive){
        {v.x, v.y, v.z, 1}, 5 * (float)pick(p, 4), 1 + v.x, v.y > 0 ? 900 : ZOE_UNLIMITED};
}

zoe_joint_desc any_machine_joint(playground *p, uint32_t kind, zoe_body_id a, zoe_body_id b,
                                 zoe_position anchor) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    const zoe_vec3 v = roll_vec3(p, 1);
    desc.type = kind == 0 ? ZOE_JOINT_SIX_AXIS : kind == 1 ? ZOE_JOINT_GEAR : pick(p, 6) % 4 % 3;
    desc.a = a;
    desc.b = b;
    desc.anchor = anchor;
    desc.axis = (zoe_vec3){v.x, v.y, 1};
    desc.axis_b = (zoe_vec3){1, v.z, v.x};
    desc.rotation = (zoe_quat){v.x, v.y, v.z, 1};
    desc.friction = kind == 1 ? 0 : 300 * (float)pick(p, 3);
    desc.ratio = kind == 1 ? 3 * v.y : 1;
    if (desc.type == ZOE_JOINT_BALL) {
        desc.drive = any_drive(p);
        desc.swing_limit = v.z > 0 ? 0.6F : ZOE_UNLIMITED;
    }
    for (uint32_t i = kind == 0 ? 3 * pick(p, 2) : ZOE_AXIS_COUNT; i < ZOE_AXIS_COUNT; i++)
        desc.axes[i] = any_axis(p);
    return desc;
}

/* One of that type, if there is any. */
static zoe_joint_id pick_joint(playground *p, zoe_joint_type type) {
    zoe_joint_id ids[64] = {0};
    size_t count = 0;
    MUST(zoe_world_joints(p->world, ids, 64, &count));
    const uint32_t first = pick(p, 64);
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    for (uint32_t i = first; i < first + 64; i++)
        if (i % 64 < count && zoe_world_joint_desc(p->world, ids[i % 64], &desc) == ZOE_OK &&
            desc.type == type)
            return desc.id;
    return ids[0];
}

zoe_status write_machine_edit(playground *p, uint32_t kind) {
    if (kind < 3) {
        const zoe_body_id a = pick_body(p);
        const zoe_body_id b = pick_body(p);
        zoe_body_state state = {.position = {0, 1, 0}};
        (void)zoe_world_body_state(p->world, a, &state);
        const zoe_joint_desc desc = any_machine_joint(p, kind, a, a == b ? 0 : b, state.position);
        return zoe_add_joint(p->edits, &desc, NULL);
    }
    const uint32_t word = pick(p, 6);
    const zoe_joint_type types[] = {word, ZOE_JOINT_BALL, ZOE_JOINT_SIX_AXIS, ZOE_JOINT_GEAR};
    const zoe_joint_id id = pick_joint(p, types[kind - 3]);
    if (kind == 3)
        return zoe_set_joint_friction(p->edits, id, 200 * (float)pick(p, 3));
    if (kind == 4)
        return zoe_set_joint_drive(p->edits, id, any_drive(p));
    return kind == 5 ? zoe_set_joint_axis(p->edits, id, word, any_axis(p))
                     : zoe_set_joint_ratio(p->edits, id, 4 * roll(p));
}

void write_edits(playground *p, uint32_t most) {
    for (uint32_t left = pick(p, most + 1); left > 0; left--) {
        if (p->machines && pick(p, 2)) {
            MUST(write_machine_edit(p, pick(p, MACHINE_EDITS)));
            continue;
        }
        /* Spawns get a double share, and settings, which wake every body, a small one. */
        uint32_t kind = pick(p, ANY_EDITS);
        MUST(write_edit(p, kind == 0 && pick(p, 4) ? 1 : kind));
    }
}

void must_match(const zoe_world *a, const zoe_world *b) {
    zoe_difference first = {.field = "hash or events"};
    size_t differences = 0;
    MUST(zoe_world_diff(a, b, &first, 1, &differences));
    size_t counts[2];
    const zoe_event *events[] = {zoe_world_events(a, &counts[0]), zoe_world_events(b, &counts[1])};
    if (differences == 0 && zoe_world_hash(a) == zoe_world_hash(b) && counts[0] == counts[1] &&
        (counts[0] == 0 || memcmp((const void *)events[0], (const void *)events[1],
                                  counts[0] * sizeof(zoe_event)) == 0))
        return;
    (void)fprintf(stderr, "tick %" PRIu64 ": %s %" PRIu64 ": %s: %s against %s\n",
                  zoe_world_tick_count(a), zoe_subject_name(first.subject), first.id, first.field,
                  first.a, first.b);
    abort();
}
