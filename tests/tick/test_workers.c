/* How a tick's work is shared out: the waves of passes over open tiles, and the slabs. */
#include "lab.h"
#include "tick/narrow/slab.h"
#include "tick/solve/waves.h"

enum {
    TILES = 300,
    PASSES = 45,
    WORKERS = 3,
    OWNERS = 2000
};

typedef struct rehearsal {
    solver_context context; /* First, so that a pass can find the rest. */
    tile tiles[TILES + 1];
    route_summary summaries[TILES];
    atomic_uint taken[TILES];
    atomic_uint faults;
} rehearsal;

/* Each tile that it reads must have taken the pass before, and none the pass after. */
static void check_pass(const solver_context *s, const tile *of, uint32_t pass) {
    rehearsal *r = (rehearsal *)s;
    uint32_t own = (uint32_t)(of - r->tiles);
    r->faults += r->taken[own] != pass;
    for (uint32_t k = 0; k < TILES; k++) {
        bool read = pass % 2 ? k > own && k <= of->highest_partner
                             : k < own && own <= r->tiles[k].highest_partner;
        r->faults += read && (r->taken[k] < pass || r->taken[k] > pass + 1);
    }
    r->taken[own]++;
}

static void link_tiles(fixture *f, float reach, tile *tiles, route_summary *summaries) {
    for (uint32_t k = 0; k < TILES; k++) {
        float far = between(f, 0, 50) < 1 ? TILES : reach;
        tiles[k].highest_partner = min_u(k + (uint32_t)between(f, 0, far), TILES - 1);
        summaries[k].lowest_owner = 0;
        while (tiles[summaries[k].lowest_owner].highest_partner < k)
            summaries[k].lowest_owner++;
    }
    tiles[TILES].first_row = (size_t)exp2f(between(f, 20, 26));
}

static void every_tile_takes_every_pass_in_step_with_the_tiles_that_it_reads(void **state) {
    fixture *f = ((lab *)*state)->f;
    for (uint32_t trial = 0; trial < 20; trial++) {
        zoe_engine *engine = make_crowded_engine(
            (zoe_engine_desc){sizeof(zoe_engine_desc), .threads = 1 + trial % 4});
        const workspace work = zoe__open_workspace(engine);
        rehearsal r = {0};
        const solver_plan plan = {.tiling.open_count = TILES, .tiles = r.tiles};
        r.context = (solver_context){.plan = &plan, .summaries = r.summaries};
        link_tiles(f, exp2f(between(f, 0, 4)), r.tiles, r.summaries);
        assert_true(zoe__run_waves(&work, &r.context, check_pass, PASSES));
        assert_int_equal(r.faults, 0);
        for (uint32_t k = 0; k < TILES; k++)
            assert_int_equal(r.taken[k], PASSES);
        zoe_engine_destroy(engine);
    }
}

/* One worker does most of the work, so it outgrows its own region. */
static void each_owner_gets_an_unbroken_range_until_the_array_is_full(void **state) {
    fixture *f = ((lab *)*state)->f;
    static uint32_t items[16 * OWNERS], links[16 * OWNERS];
    for (uint32_t room = 2 * OWNERS; room <= COUNT_OF(items); room *= 8) {
        slab_region regions[WORKERS + 1];
        slab_source source = {.regions = regions,
                              .workers = WORKERS,
                              .room = room,
                              .items = (char *)items,
                              .item_size = sizeof *items,
                              .links = (char *)links,
                              .link_size = sizeof *links};
        zoe__open_slabs(&source, 2 * OWNERS);
        slab slabs[WORKERS];
        for (uint32_t k = 0; k < WORKERS; k++)
            slabs[k] = (slab){.source = &source, .worker = k};
        slab ranges[OWNERS];
        uint64_t missing = 0;
        for (uint32_t owner = 0; owner < OWNERS; owner++) {
            slab *s = &slabs[min_u(owner % 10, WORKERS - 1)];
            uint32_t wanted = owner == 77 ? 1000 : (uint32_t)between(f, 0, 8);
            s->first = s->next;
            for (uint32_t k = 0; k < wanted; k++) {
                uint32_t at = slab_add(s);
                if (at != NO_INDEX)
                    items[at] = links[at] = owner;
            }
            ranges[owner] = *s;
            missing += wanted - (s->next - s->first);
        }
        for (uint32_t owner = 0; owner < OWNERS; owner++)
            for (uint32_t at = ranges[owner].first; at < ranges[owner].next; at++)
                assert_true(at < room && items[at] == owner && links[at] == owner);
        assert_int_equal(missing, slabs[0].refused + slabs[1].refused + slabs[2].refused);
        assert_int_equal(missing > 0, room < COUNT_OF(items));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(every_tile_takes_every_pass_in_step_with_the_tiles_that_it_reads),
        LAB_TEST(each_owner_gets_an_unbroken_range_until_the_array_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
