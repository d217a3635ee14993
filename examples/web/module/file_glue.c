/* What the library reports of the files that the page opens. */
#include <locale.h>

#include "glue.h"

/* wasi-libc's iconv, which reads scenes in UTF-16, can write UTF-8 only under such a locale. */
__attribute__((constructor)) static void choose_locale(void) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

ZOE_API zoe_status web_load_snapshot(zoe_engine *engine, const void *data, size_t size,
                                     double *row) {
    zoe_world *world = NULL;
    zoe_load_info info = ZOE_LOAD_INFO_INIT;
    zoe_status status = zoe_world_load(engine, data, size, NULL, &world, &info);
    PUT(row, (double)(uintptr_t)world, info.physics_revision);
    return status;
}

ZOE_API zoe_status web_replay_report(const zoe_replay *replay, double *row) {
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    zoe_status status = zoe_replay_get_report(replay, &report);
    PUT(row, report.comparable, report.physics_revision, report.cut_off, report.diverged,
        (double)report.diverged_tick, (double)report.first_tick, (double)report.tick,
        (double)report.last_tick);
    return status;
}
