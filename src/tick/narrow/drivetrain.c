#include "tick/narrow/drivetrain.h"

#include "tick/common/vehicle_constants.h"

/* The slowest of the driven wheels, so that one which spins in the air shifts nothing. */
static float road_spin(const vehicle *v) {
    float least = FLT_MAX;
    for (uint32_t k = 0; k < wheel_count(v); k++)
        if (v->model->wheels[k].fitted.drive > 0)
            least = min_f(least, max_f(v->wheels[k].spin, 0));
    return least < FLT_MAX ? least : 0;
}

static uint32_t choose_gear(const vehicle *v) {
    const vehicle_spec *spec = &v->model->spec;
    const zoe_vehicle_input *input = &v->drive.input;
    if (input->throttle < 0)
        return 0;
    if (input->gear > 0)
        return min_u(input->gear, spec->gear_count) - 1;
    uint32_t gear = min_u(v->drive.gear, spec->gear_count - 1);
    float share = road_spin(v) / spec->max_speed;
    while (gear + 1 < spec->gear_count && share * spec->gears[gear] > SHIFT_UP)
        gear++;
    while (gear > 0 && share * spec->gears[gear - 1] < SHIFT_DOWN)
        gear--;
    return gear;
}

static float on_curve(const float curve[4], float share) {
    float place = 3 * clamp_f(share, 0, 1);
    uint32_t below = min_u((uint32_t)place, 2);
    return curve[below] + (curve[below + 1] - curve[below]) * (place - (float)below);
}

static float or_fitted(float value, float fitted) {
    return value == ZOE_FITTED ? fitted : value;
}

/* The part of the engine's torque that a differential passes from this wheel to its mate. */
static float passed_across(const vehicle *v, uint32_t wheel, float way) {
    const model_wheel *wheels = v->model->wheels;
    uint32_t mate = wheels[wheel].mate;
    if (mate == NO_MATE)
        return 0;
    float own = v->wheels[wheel].spin;
    float other = v->wheels[mate].spin;
    float lead = way * (own - other) / (SLIP_BAND * (fabsf(own) + fabsf(other)) + LEAST_SLIP_BAND);
    return v->model->spec.limited_slip * clamp_f(lead, -1, 1) *
           min_f(wheels[wheel].fitted.drive, wheels[mate].fitted.drive);
}

void zoe__run_drivetrain(vehicle *v, float mass, wheel_torques torques[ZOE_MAX_WHEELS]) {
    const vehicle_model *m = v->model;
    drive_state *drive = &v->drive;
    drive->gear = choose_gear(v);
    float ratio = m->spec.gears[drive->gear];
    float way = drive->input.throttle < 0 ? -1 : 1;
    float mean = 0;
    for (uint32_t k = 0; k < wheel_count(v); k++)
        mean += m->wheels[k].fitted.drive * v->wheels[k].spin;
    drive->engine_speed = fabsf(mean) * ratio;
    float most = or_fitted(m->spec.max_torque,
                           FITTED_ACCELERATION * mass * m->drive_radius / m->spec.gears[0]);
    drive->engine_torque = fabsf(drive->input.throttle) * most *
                           on_curve(m->spec.torque_curve, way * mean * ratio / m->spec.max_speed);
    for (uint32_t k = 0; k < wheel_count(v); k++) {
        const wheel_spec *w = &m->wheels[k].fitted;
        float brake = FITTED_BRAKING * mass * w->radius / (float)wheel_count(v);
        torques[k] = (wheel_torques){
            way * drive->engine_torque * ratio * (w->drive - passed_across(v, k, way)),
            min_f(m->spec.max_speed / ratio, ZOE_MAX_SPEED),
            drive->input.brake * or_fitted(w->brake_torque, brake),
            drive->input.handbrake * or_fitted(w->handbrake_torque, brake)};
    }
}

float zoe__wheel_inertia(const wheel_spec *fitted, float mass) {
    return 0.5F * or_fitted(fitted->mass, FITTED_WHEEL_MASS * mass) * fitted->radius *
           fitted->radius;
}

float zoe__spin_aloft(const wheel_torques *torques, float inertia, float spin, float dt) {
    float way = torques->drive < 0 ? -1 : 1;
    float room = max_f(torques->top_spin - way * spin, 0);
    float lost = ((torques->brake + torques->handbrake) / inertia + BEARING_DRAG) * dt;
    float gained = min_f(fabsf(torques->drive) / inertia * dt, room + lost);
    spin += way * gained;
    spin -= clamp_f(spin, -lost, lost);
    return fabsf(spin) <= ZOE_MAX_SPEED ? spin : 0;
}
