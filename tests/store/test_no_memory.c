/* One story that uses every part of the library is told again and again, each time with another
 * allocation refused. The call that fails is simply made again, so if it changed anything or left
 * anything behind, the story ends differently or leaks. */
#include "specials.h"
#include "stored.h"

typedef struct story {
    ledger book;
    playground p;
    uint64_t seed; /* The playground's, before the call in hand. */
    uint64_t hash; /* Its world's, likewise. */
    int failures;
    uint64_t ending; /* A digest of all that came out. */
} story;

static void begin_call(story *s) {
    s->seed = s->p.seed;
    s->hash = zoe_world_hash(s->p.world);
}

static bool failed(story *s, zoe_status status) {
    if (status == ZOE_OK)
        return false;
    assert_refused(status, ZOE_ERROR_MEMORY, "memory");
    assert_int_equal(zoe_world_hash(s->p.world), s->hash);
    assert_int_equal(++s->failures, 1);
    s->p.seed = s->seed;
    return true;
}

#define PERSIST(call)  \
    do                 \
        begin_call(s); \
    while (failed(s, (call)))

static void note(story *s, uint64_t value) {
    s->ending = s->ending * 1000003 + value;
}

static void build(story *s) {
    playground *p = &s->p;
    PERSIST(open_engine(&s->book, 1, &p->engine));
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.tick_rate = 20;
    PERSIST(zoe_world_create(p->engine, &settings, &p->world));
    PERSIST(zoe_edits_create(p->engine, p->world, 0, &p->edits));
    for (toy which = 0; which < TOYS; which++)
        PERSIST(make_toy(p->engine, which, p->toys));
    for (uint32_t number = 0; number < FURNITURE; number++)
        PERSIST(furnish(p, number));
    PERSIST(zoe_commit(p->engine, &p->world, p->edits));
    zoe_body_info stack = ZOE_BODY_INFO_INIT;
    do {
        assert_true(zoe_world_tick_count(p->world) < 100);
        PERSIST(zoe_advance(p->engine, &p->world, p->edits));
        MUST(zoe_world_body_info(p->world, 1, &stack));
    } while (stack.awake);
}

/* Spare blocks would hide most requests from the allocator, so they are trimmed between calls. */
static void save_and_load(story *s) {
    playground *p = &s->p;
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    size_t count = 0;
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_world_shapes(p->world, NULL, 0, &count));
    PERSIST(zoe_world_save(p->engine, p->world, NULL, &bytes));
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_world_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, &loaded,
                           NULL));
    must_match(loaded, p->world);
    const void *data = zoe_bytes_data(bytes);
    const size_t size = zoe_bytes_size(bytes);
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_snapshot_diff(p->engine, data, size, data, size, NULL, 0, &count, NULL, NULL));
    assert_int_equal(count, 0);
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
}

static void send_world(story *s, const zoe_world *world, const zoe_world *base) {
    zoe_engine *engine = s->p.engine;
    const zoe_save_desc save = {sizeof save, .base = base};
    const zoe_load_desc load = {sizeof load, .base = base};
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    MUST(zoe_engine_trim(engine));
    PERSIST(zoe_world_save(engine, world, &save, &bytes));
    note(s, zoe_bytes_size(bytes));
    MUST(zoe_engine_trim(engine));
    PERSIST(
        zoe_world_load(engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &load, &loaded, NULL));
    must_match(loaded, world);
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
}

static void send_edits_and_deltas(story *s) {
    playground *p = &s->p;
    zoe_shape *small = NULL;
    PERSIST(zoe_shape_create_sphere(p->engine, 0.1F, &small));
    zoe_body_desc mallet = toy_at(p, MALLET, 0, 9, 0);
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.a = 0;
    joint.b = 1;
    PERSIST(zoe_spawn(p->edits, &mallet, NULL));
    PERSIST(zoe_set_shape(p->edits, 18, small));
    PERSIST(zoe_despawn(p->edits, 4));
    PERSIST(zoe_add_joint(p->edits, &joint, NULL));
    const uint64_t part = zoe_shape_hash(p->toys[CRATE]);
    const zoe_save_desc save = {sizeof save, .omit_count = 1, .omit = &part};
    const zoe_load_desc load = {sizeof load, 1,
                                .shapes = (const zoe_shape *const *)&p->toys[CRATE]};
    zoe_bytes *bytes = NULL;
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_edits_save(p->engine, p->edits, &save, &bytes));
    zoe_edits_clear(p->edits);
    zoe_edits *received = NULL;
    PERSIST(zoe_edits_create(p->engine, NULL, 0, &received));
    MUST(zoe_engine_trim(p->engine));
    PERSIST(
        zoe_edits_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &load, received));
    assert_int_equal(zoe_edits_count(received), 4);
    zoe_world *later = NULL;
    PERSIST(zoe_apply(p->engine, p->world, received, &later));
    send_world(s, later, p->world);
    send_world(s, p->world, later);
    zoe_world_release(later);
    zoe_edits_destroy(received);
    zoe_bytes_destroy(bytes);
    zoe_shape_release(small);
}

static void record_and_replay(story *s) {
    playground *p = &s->p;
    zoe_recorder *recorder = NULL;
    zoe_world *empty = NULL;
    PERSIST(zoe_world_create(p->engine, NULL, &empty));
    PERSIST(zoe_recorder_create(
        p->engine, empty, &(zoe_recorder_desc){sizeof(zoe_recorder_desc), 2, NULL}, &recorder));
    for (uint32_t number = FURNITURE - 3; number < FURNITURE; number++) {
        PERSIST(furnish(p, number));
        PERSIST(zoe_recorder_advance(recorder, p->engine, &empty, p->edits));
    }
    PERSIST(zoe_recorder_finish(recorder));
    size_t size = 0;
    const void *data = zoe_recorder_data(recorder, &size);
    note(s, size);
    zoe_replay *replay = NULL;
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_replay_open(p->engine, data, size, &replay));
    PERSIST(zoe_replay_step(replay, p->engine));
    PERSIST(zoe_replay_seek(replay, p->engine, 3));
    must_match(zoe_replay_world(replay), empty);
    PERSIST(zoe_replay_verify(p->engine, data, size, NULL));
    zoe_replay_destroy(replay);
    zoe_recorder_destroy(recorder);
    zoe_world_release(empty);
}

static void edit_and_roll_back(story *s) {
    playground *p = &s->p;
    zoe_history *history = NULL;
    PERSIST(zoe_history_create(p->engine, p->world, 2, &history));
    zoe_body_desc dropped = toy_at(p, BALL, 0, 2.8, 0);
    PERSIST(zoe_spawn(p->edits, &dropped, NULL));
    PERSIST(zoe_despawn(p->edits, 11));
    for (uint32_t kind = ANY_EDITS + 1; kind-- > 2;) {
        if (kind % 13 == 0) {
            MUST(zoe_engine_trim(p->engine));
            PERSIST(zoe_history_advance(history, p->engine, p->edits));
        }
        PERSIST(write_edit(p, kind == 2 ? 0 : kind - 1));
    }
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_history_correct(history, p->engine, zoe_history_oldest_tick(history), p->edits));
    size_t events = 0;
    zoe_world_events(zoe_history_newest(history), &events);
    note(s, zoe_world_hash(zoe_history_newest(history)) + events);
    zoe_history_destroy(history);
}

static void open_story(story *s) {
    playground *p = &s->p;
    PERSIST(open_engine(&s->book, 1, &p->engine));
    PERSIST(zoe_world_create(p->engine, NULL, &p->world));
    PERSIST(zoe_edits_create(p->engine, p->world, 0, &p->edits));
    for (toy which = 0; which < TOYS; which++)
        PERSIST(make_toy(p->engine, which, p->toys));
}

static void end_story(story *s) {
    save_and_load(s);
    note(s, zoe_world_hash(s->p.world));
    close_playground(&s->p);
    assert_int_equal(s->book.held, 0);
}

/* These are short stories of their own, since the time that one takes grows as the square of its
 * length. */
static void tell_of_levels(story *s) {
    playground *p = &s->p;
    open_story(s);
    for (level_shape which = 0; which < LEVEL_SHAPES; which++) {
        PERSIST(make_level_shape(p, which));
        const zoe_body_desc desc = level_at(p, which, 0, 0.2 * which, 0);
        zoe_world *later = NULL;
        PERSIST(zoe_spawn(p->edits, &desc, NULL));
        PERSIST(zoe_tick(p->engine, p->world, p->edits, &later));
        zoe_edits_clear(p->edits);
        send_world(s, later, p->world);
        zoe_world_release(p->world);
        p->world = later;
    }
    end_story(s);
}

static void tell_of_special_bodies(story *s) {
    playground *p = &s->p;
    open_story(s);
    for (uint32_t number = 0; number < 4; number++)
        PERSIST(furnish(p, number));
    PERSIST(zoe_commit(p->engine, &p->world, p->edits));
    for (uint32_t kind = 0; kind < SPECIAL_EDITS; kind++)
        PERSIST(write_special_edit(p, kind));
    zoe_body_desc hanging = toy_at(p, BALL, 0, 7, 0);
    hanging.asleep = 1;
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.a = 0;
    PERSIST(zoe_spawn(p->edits, &hanging, &joint.b));
    PERSIST(zoe_add_joint(p->edits, &joint, NULL));
    for (int tick = 0; tick < 2; tick++) {
        MUST(zoe_engine_trim(p->engine));
        PERSIST(zoe_advance(p->engine, &p->world, p->edits));
    }
    end_story(s);
}

/* `padding` decides at which of the move's edits the list has to grow. */
static void move_player(story *s, const zoe_world *world, const zoe_character_desc *desc,
                        zoe_character *hero, int padding) {
    const zoe_character_input input = {sizeof input, {1, 0, 0}, 0};
    zoe_edits *edits = NULL;
    PERSIST(zoe_edits_create(s->p.engine, world, 0, &edits));
    for (int i = 0; i < padding; i++)
        PERSIST(zoe_wake(edits, hero->body));
    MUST(zoe_engine_trim(s->p.engine));
    zoe_character moved = *hero;
    PERSIST(zoe_character_move(world, desc, NULL, &input, &moved, edits));
    note(s, zoe_edits_count(edits) + (uint64_t)(1e6F * moved.velocity.x));
    zoe_edits_destroy(edits);
}

/* It changes its shape on a light board, which has more contacts than fit on the stack. */
static void give_a_player_a_body(story *s) {
    playground *p = &s->p;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *board = NULL;
    PERSIST(zoe_world_create(p->engine, NULL, &world));
    PERSIST(zoe_edits_create(p->engine, world, 0, &edits));
    zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    zoe_character hero = ZOE_CHARACTER_INIT;
    PERSIST(zoe_character_spawn(edits, &desc, ZOE_NO_ID, &hero));
    PERSIST(zoe_shape_create_box(p->engine, (zoe_vec3){1, 0.05F, 1}, &board));
    for (int i = 0; i < 18; i++) {
        zoe_body_desc layer = ZOE_BODY_DESC_INIT;
        layer.shape = board;
        layer.mass = 5;
        layer.motion = i == 0 ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC;
        layer.position.y = i == 0 ? -0.05 : -0.15;
        PERSIST(zoe_spawn(edits, &layer, NULL));
    }
    PERSIST(zoe_advance(p->engine, &world, edits));
    desc.height = 1;
    desc.mass = 60;
    for (int padding = 0; padding < 16; padding += 3)
        move_player(s, world, &desc, &hero, padding);
    MUST(zoe_engine_trim(p->engine));
    PERSIST(zoe_character_despawn(edits, &hero));
    zoe_shape_release(board);
    zoe_edits_destroy(edits);
    zoe_world_release(world);
}

static void make_machines(story *s) {
    playground *p = &s->p;
    zoe_world *before = zoe_world_retain(p->world);
    for (uint32_t kind = 0; kind < MACHINE_EDITS; kind++) {
        PERSIST(write_machine_edit(p, kind));
        if (kind % 4 == 2) {
            MUST(zoe_engine_trim(p->engine));
            PERSIST(zoe_advance(p->engine, &p->world, p->edits));
        }
    }
    send_world(s, p->world, before);
    note(s, zoe_world_hash(p->world));
    zoe_world_release(before);
}

static void tell(story *s) {
    build(s);
    save_and_load(s);
    send_edits_and_deltas(s);
    record_and_replay(s);
    edit_and_roll_back(s);
    give_a_player_a_body(s);
    make_machines(s);
    close_playground(&s->p);
    assert_int_equal(s->book.held, 0);
}

static void refuse_each_allocation(void (*told)(story *s)) {
    story plain = {0};
    told(&plain);
    size_t errors = 0;
    for (size_t call = 1; call <= plain.book.calls; call++) {
        story s = {.book.refused_call = call};
        told(&s);
        assert_int_equal(s.ending, plain.ending);
        errors += (size_t)s.failures;
    }
    /* The few others are the engine's attempts to merge its scratch, which it can do without. */
    assert_in_range(errors, plain.book.calls * 9 / 10, plain.book.calls);
}

static void each_refused_allocation_is_an_error_that_changes_and_leaks_nothing(void **state) {
    (void)state;
    refuse_each_allocation(tell);
    refuse_each_allocation(tell_of_levels);
    refuse_each_allocation(tell_of_special_bodies);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refused_allocation_is_an_error_that_changes_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
