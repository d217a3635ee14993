/* Many jobs in one parallel region, and how many threads a busy machine is given. */
#include "base/engine.h"
#include "lab.h"

enum {
    JOBS = 3000,
    MOST_ITEMS = 200
};

/* Plain counters: each job must see all that the one before it wrote. */
typedef struct relay {
    workers *team;
    uint32_t job;
    uint32_t latest[MOST_ITEMS];
    atomic_uint faults;
} relay;

static void pass_on(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    relay *r = job;
    for (uint32_t i = first; i < end; i++)
        if (++r->latest[i] != r->job || worker >= r->team->running)
            r->faults++;
}

static void run_relay(void *context) {
    relay *r = context;
    for (r->job = 1; r->job <= JOBS; r->job++) {
        uint32_t count = r->job * 37 % MOST_ITEMS;
        zoe__pmap(r->team, count, 1 + r->job % 5, pass_on, r);
        for (uint32_t i = 0; i < MOST_ITEMS; i++) {
            r->faults += r->latest[i] != r->job - (i >= count);
            r->latest[i] = r->job;
        }
    }
}

/* With more threads than cores, some are always late. */
static void jobs_that_share_a_region_run_each_item_once_and_in_turn(void **state) {
    (void)state;
    share shares[8];
    for (uint32_t size = 1; size <= COUNT_OF(shares); size *= 2) {
        workers team = {.count = size, .most_running = size, .running = size, .shares = shares};
        relay r = {.team = &team};
        zoe__with_workers(&team, run_relay, &r);
        assert_int_equal(r.job, JOBS + 1);
        assert_int_equal(r.faults, 0);
    }
}

/* The mean number of threads over 10 s of ticks of 2 ms, on a made-up clock. In every `period`-th
 * tick, each thread beyond `cores` is absent for half of it. */
static double mean_attending(attendance *a, double start, uint32_t size, uint32_t cores,
                             int period) {
    double sum = 0;
    for (int tick = 0; tick < 5000; tick++) {
        double now = start + 0.002 * tick;
        uint32_t running = attending(a, size, now);
        double absence = tick % period == 0 && running > cores ? 0.001 * (running - cores) : 0;
        if (running > 1)
            note_attendance(a, running, (crew_report){0.002, absence, running}, now + 0.002);
        sum += running;
    }
    return sum / 5000;
}

static void threads_sit_out_only_while_they_find_no_core(void **state) {
    (void)state;
    attendance a = {0};
    assert_between(mean_attending(&a, 0, 2, 2, 1), 2, 2);
    assert_between(mean_attending(&a, 10, 2, 1, 10), 2, 2);
    assert_between(mean_attending(&a, 20, 2, 1, 1), 1, 1.2);
    assert_between(mean_attending(&a, 30, 2, 2, 1), 1.9, 2);
    assert_between(mean_attending(&a, 40, 16, 12, 1), 10, 13.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_that_share_a_region_run_each_item_once_and_in_turn),
        cmocka_unit_test(threads_sit_out_only_while_they_find_no_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
