#include "ordeals.h"

#include "lab.h"

static zoe_status send_world(zoe_engine *engine, const zoe_world *world, const zoe_world *base) {
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    zoe_status status = zoe_world_save(
        engine, world, &(zoe_save_desc){sizeof(zoe_save_desc), .base = base}, &bytes);
    if (status == ZOE_OK)
        status =
            zoe_world_load(engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes),
                           &(zoe_load_desc){sizeof(zoe_load_desc), .base = base}, &loaded, NULL);
    if (status == ZOE_OK)
        must_match(loaded, world);
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
    return status;
}

/* The edits go through a packet on the way. */
static void check_other_timeline(playground *p, const zoe_past_tick *past, const company *of,
                                 uint64_t sums[2]) {
    zoe_edits *edits = p->edits;
    zoe_bytes *bytes = NULL;
    zoe_edits *received = NULL;
    MUST(zoe_edits_create(p->engine, p->world, 1, &p->edits));
    MUST(zoe_edits_create(p->engine, NULL, 0, &received));
    MUST(of->stir(p, of->count));
    MUST(zoe_edits_save(p->engine, p->edits, NULL, &bytes));
    MUST(zoe_edits_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, received));
    zoe_world *whole = NULL;
    zoe_world *part = NULL;
    MUST(zoe_tick(p->engine, past->before, p->edits, &whole));
    MUST(zoe_tick_again(p->engine, past->before, received, past, &part));
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    MUST(zoe_engine_stats(p->engine, &stats));
    sums[0] += stats.bodies;
    sums[1] += zoe_world_awake_count(whole);
    must_match(whole, part);
    MUST(send_world(p->engine, part, past->after));
    zoe_world_release(whole);
    zoe_world_release(part);
    zoe_bytes_destroy(bytes);
    zoe_edits_destroy(received);
    zoe_edits_destroy(p->edits);
    p->edits = edits;
}

void check_timelines(const company *of) {
    uint64_t sums[2] = {0};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ledger book = {0};
        playground p = open_playground(&book, seed);
        furnish_all(&p);
        of->add(&p, of->count);
        for (int tick = 0; tick < 150; tick++) {
            if (tick % 50 > 20)
                MUST(of->stir(&p, of->count));
            write_edits(&p, tick % 10 == 9);
            zoe_world *after = NULL;
            const zoe_world *befores[] = {p.world, p.world};
            zoe_world *afters[2];
            MUST(zoe_tick(p.engine, p.world, p.edits, &after));
            check_other_timeline(&p, &(zoe_past_tick){p.world, p.edits, after}, of, sums);
            if (tick % 10 == 0) {
                MUST(send_world(p.engine, after, NULL));
                MUST(zoe_tick_many(p.engine, befores, (const zoe_edits *[]){NULL, p.edits}, 2,
                                   afters));
                must_match(after, afters[1]);
                zoe_world_release(afters[0]);
                zoe_world_release(afters[1]);
            }
            zoe_edits_clear(p.edits);
            zoe_world_release(p.world);
            p.world = after;
        }
        close_playground(&p);
        assert_int_equal(book.held, 0);
    }
    assert_true(2 * sums[0] < sums[1]);
}

void check_engines(const company *of) {
    uint64_t expected = 0;
    for (uint32_t simd = ZOE_SIMD_SCALAR; simd <= ZOE_SIMD_AVX512; simd++) {
        playground p = open_playground(NULL, 1);
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
        desc.simd = zoe_simd_supported(simd) ? simd : ZOE_SIMD_AUTO;
        desc.threads = simd;
        desc.pair_finder = simd % 2 ? ZOE_PAIRS_ALL : desc.pair_finder;
        zoe_engine *engine = make_crowded_engine(desc);
        furnish_all(&p);
        of->add(&p, of->count);
        for (int tick = 0; tick < 40; tick++) {
            for (int k = 0; k < 8; k++)
                MUST(of->stir(&p, of->count));
            MUST(zoe_advance(engine, &p.world, p.edits));
        }
        expected = expected ? expected : zoe_world_hash(p.world);
        assert_int_equal(zoe_world_hash(p.world), expected);
        zoe_engine_destroy(engine);
        close_playground(&p);
    }
}

static zoe_status tick_and_send(playground *p, uint64_t *hash) {
    zoe_world *after = NULL;
    zoe_world *again = NULL;
    zoe_status status = zoe_tick(p->engine, p->world, p->edits, &after);
    *hash = zoe_world_hash(after);
    if (status == ZOE_OK)
        status = zoe_tick_again(p->engine, p->world, NULL,
                                &(zoe_past_tick){p->world, p->edits, after}, &again);
    if (status == ZOE_OK)
        status = send_world(p->engine, after, p->world);
    if (status == ZOE_OK)
        status = send_world(p->engine, after, NULL);
    zoe_world_release(after);
    zoe_world_release(again);
    return status;
}

void check_refusals(playground *p, ledger *book) {
    uint64_t expected = 0;
    MUST(tick_and_send(p, &expected));
    size_t refusals = 0;
    for (size_t call = 1; book->refused_call <= book->calls; call++) {
        uint64_t hash = 0;
        MUST(zoe_engine_trim(p->engine));
        book->refused_call = book->calls + call;
        zoe_status status = tick_and_send(p, &hash);
        assert_true(status == ZOE_ERROR_MEMORY || status == ZOE_OK);
        assert_true(hash == expected || (hash == 0 && status != ZOE_OK));
        refusals += status != ZOE_OK;
    }
    assert_between(refusals, 50, 10000);
    close_playground(p);
    assert_int_equal(book->held, 0);
}
