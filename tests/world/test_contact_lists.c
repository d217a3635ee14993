/* A body's contacts, as the index finds them, against a scan of the whole world. */
#include "lab.h"
#include "world/world.h"

enum {
    ROOM = 512
};

/* The partners of a body's contacts, in order. */
static size_t scan_partners(const zoe_world *world, zoe_body_id id, zoe_body_id *partners) {
    size_t count = 0;
    body_walk walk;
    zoe__body_walk_start(&walk, world);
    for (const body *b; (b = zoe__body_walk_next(&walk, NULL));) {
        for (uint32_t i = 0; i < b->contact_count + b->particle_contact_count; i++) {
            bool rigid = i < b->contact_count;
            uint32_t k = i - b->contact_count;
            zoe_body_id partner = rigid ? b->contacts[i].partner : b->particle_contacts[k].partner;
            bool touching = rigid ? b->contacts[i].flags & CONTACT_TOUCHING
                                  : b->particle_contacts[k].impulse > 0;
            if (!touching || (b->id != id && partner != id))
                continue;
            zoe_body_id other = b->id == id ? partner : b->id;
            size_t at = count++;
            for (; at > 0 && partners[at - 1] > other; at--)
                partners[at] = partners[at - 1];
            partners[at] = other;
        }
    }
    return count;
}

static void check_body(const lab *l, zoe_body_id id) {
    static zoe_contact indexed[ROOM];
    static zoe_contact scanned[ROOM];
    zoe_body_id partners[ROOM] = {0};
    size_t expected = scan_partners(l->world, id, partners);
    size_t count = 0;
    assert_ok(zoe_world_contacts(l->world, id, indexed, ROOM, &count));
    assert_int_equal(count, expected);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(indexed[i].other, partners[i]);

    /* A world that has never been asked has no index. */
    zoe_world *copy = reloaded_world(l->f, l->world);
    size_t room = id % 2 ? count / 2 : ROOM;
    assert_ok(zoe_world_contacts(copy, id, scanned, room, &count));
    assert_int_equal(count, expected);
    assert_null(copy->contact_index);
    assert_memory_equal(scanned, indexed, (room < count ? room : count) * sizeof *scanned);
    zoe_world_release(copy);
}

static void the_index_lists_what_a_scan_does_in_the_same_order(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    const zoe_shape_part feet[] = {part_at(l->ball, v3(0.6F, 0, 0)),
                                   part_at(l->cube, v3(-0.6F, 0, 0))};
    const zoe_shape *sled = make_compound(l->f, feet, 2);
    zoe_body_id last = ground;
    for (int i = 0; i < 90; i++) {
        double x = 3 * (i * 37 % 90);
        zoe_body_desc desc = body_at(i % 5 ? l->cube : sled, x, 0.5, 0);
        desc.flags = i % 3 == 0 ? ZOE_BODY_NEVER_SLEEP : 0;
        put(l, desc);
        if (i % 4 == 1)
            put(l, body_at(l->cube, x, 1.5, 0));
        last = put(l, particle_at(l->ball, 3 * (i % 45), i < 45 ? 0.5 : 1.5, 9));
    }
    run(l, 60);
    assert_in_range(zoe_world_awake_count(l->world), 32, 160);
    for (zoe_body_id id = last + 1; id-- > ground;)
        check_body(l, id);
    assert_non_null(l->world->contact_index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(the_index_lists_what_a_scan_does_in_the_same_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
