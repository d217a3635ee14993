#include "tick/finish/running_vehicles.h"

static bool is_running(const step_laws *laws, const vehicle_link *of) {
    const vehicle *v = of->moved;
    bool running = of->conveyed || (v->drive.engine_torque > 0 && v->model->drive_radius > 0);
    for (uint32_t k = 0; k < wheel_count(v) && !running; k++)
        running = fabsf(v->wheels[k].spin) * v->model->wheels[k].fitted.radius >
                  laws->settings->sleep_speed;
    return running;
}

void zoe__keep_vehicles_awake(const wheel_links *wheels, const body_mover *mover) {
    for (uint32_t k = 0; k < wheels->vehicle_count; k++) {
        const vehicle_link *of = &wheels->vehicles[k];
        uint32_t root = island_of(&mover->islands, of->index);
        if (!(notes_at(mover->moved->notes, root) & MOVED_RESTLESS) && is_running(&mover->laws, of))
            add_notes(mover->moved->notes, root, MOVED_RESTLESS);
    }
}
