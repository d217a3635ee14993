/* From a vehicle as it is described to its model: checks, and the values that are fitted. */
#include "world/vehicles/vehicle.h"

#include "base/error.h"
#include "base/exact_math.h"

#include <stdio.h>

/* Those of a saloon car, whose wheels have a radius of 0.35 m. Others are scaled so that they sag
 * by the same share of their travel. */
#define CAR_LENGTH 0.4F
#define CAR_RADIUS 0.35F
#define CAR_HERTZ 1.5F
#define CAR_STEER 0.5F

/* Steered tyres give more, so that a car runs straight at any speed. */
#define STEERED_STIFFNESS 14.0F
#define FIXED_STIFFNESS 20.0F

static zoe_status check_or_fitted(const char *name, float value, float low, float high) {
    return value == ZOE_FITTED ? ZOE_OK : zoe__check_range(name, value, low, high);
}

zoe_status zoe__check_wheel(const wheel_spec *spec) {
    TRY(check_or_fitted("mass", spec->mass, 1e-9F, 1e12F));
    TRY(check_or_fitted("length", spec->length, 0, 1e3F));
    TRY(check_or_fitted("hertz", spec->hertz, 1e-3F, 1e3F));
    TRY(check_or_fitted("max_steer", spec->max_steer, -PI_F / 2, PI_F / 2));
    TRY(check_or_fitted("drive", spec->drive, 0, 1e6F));
    TRY(check_or_fitted("brake_torque", spec->brake_torque, 0, 1e18F));
    TRY(check_or_fitted("handbrake_torque", spec->handbrake_torque, 0, 1e18F));
    return check_or_fitted("tyre_stiffness", spec->tyre_stiffness, 0.1F, 1e6F);
}

static zoe_status check_gears(const vehicle_spec *spec) {
    for (uint32_t k = 0; k < ZOE_MAX_GEARS; k++) {
        char name[16];
        (void)snprintf(name, sizeof name, "gears[%u]", k);
        bool used = k < spec->gear_count;
        TRY(zoe__check_range(name, spec->gears[k], used ? 1e-3F : 0, used ? 1e4F : 0));
        if (used && k > 0 && spec->gears[k] >= spec->gears[k - 1])
            return FAIL(ZOE_ERROR_ARGUMENT, "%s must be less than the gear before it", name);
    }
    return ZOE_OK;
}

zoe_status zoe__check_vehicle(const vehicle_spec *spec) {
    const vec3 none = v3_all(0);
    vec3 forward = v3_unit_or(spec->forward, none);
    vec3 up = v3_unit_or(spec->up, none);
    if (v3_is_zero(forward) || v3_is_zero(up))
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must not be zero", v3_is_zero(up) ? "up" : "forward");
    if (v3_length(v3_cross(up, forward)) < 0.01F)
        return FAIL(ZOE_ERROR_ARGUMENT, "forward must not lie along up");
    TRY(check_or_fitted("max_torque", spec->max_torque, 0, 1e18F));
    return check_gears(spec);
}

static void fit(float *value, float fitted) {
    *value = *value == ZOE_FITTED ? fitted : *value;
}

static float ahead_of(const vehicle_model *m, uint32_t wheel) {
    return v3_dot(m->wheels[wheel].given.position, m->forward);
}

static float aside_of(const vehicle_model *m, uint32_t wheel) {
    return v3_dot(m->wheels[wheel].given.position, m->left);
}

/* Where the wheels are, taken together. */
typedef struct footprint {
    float front, back, middle_line;
    bool any_steered, any_driven; /* As they were given. */
} footprint;

static footprint footprint_of(const vehicle_model *m) {
    footprint all = {.front = -FLT_MAX, .back = FLT_MAX};
    for (uint32_t k = 0; k < m->spec.wheel_count; k++) {
        const wheel_spec *given = &m->wheels[k].given;
        all.front = max_f(all.front, ahead_of(m, k));
        all.back = min_f(all.back, ahead_of(m, k));
        all.middle_line += aside_of(m, k) / (float)m->spec.wheel_count;
        all.any_steered |= given->max_steer != ZOE_FITTED && given->max_steer != 0;
        all.any_driven |= given->drive > 0;
    }
    return all;
}

static void fit_wheel(const footprint *all, float ahead, wheel_spec *w) {
    float wheelbase = all->front - all->back;
    float place = wheelbase > w->radius ? (ahead - all->back) / wheelbase : 0;
    fit(&w->length, w->radius * (CAR_LENGTH / CAR_RADIUS));
    fit(&w->hertz, CAR_HERTZ * sqrtf(CAR_LENGTH / max_f(w->length, 1e-3F)));
    fit(&w->max_steer, !all->any_steered && place > 0.75F ? CAR_STEER * place : 0);
    fit(&w->drive, all->any_driven ? 0 : 1);
    fit(&w->tyre_stiffness, w->max_steer != 0 ? STEERED_STIFFNESS : FIXED_STIFFNESS);
    if (place > 0.5F)
        fit(&w->handbrake_torque, 0);
}

/* A vehicle turns about a point in line with the wheels that do not steer. */
static void fit_steering(const footprint *all, vehicle_model *m) {
    float sum = 0;
    float count = 0;
    for (uint32_t k = 0; k < m->spec.wheel_count; k++)
        if (m->wheels[k].fitted.max_steer == 0) {
            sum += ahead_of(m, k);
            count++;
        }
    float pivot = count > 0 ? sum / count : 0.5F * (all->front + all->back);
    for (uint32_t k = 0; k < m->spec.wheel_count; k++) {
        float ahead = ahead_of(m, k) - pivot;
        float aside = aside_of(m, k) - all->middle_line;
        m->wheels[k].skew = fabsf(ahead) > fabsf(aside) ? aside / ahead : 0;
    }
}

/* Two wheels are mates if each is within half a radius of the other's mirror image. */
static void find_mates(const footprint *all, vehicle_model *m) {
    for (uint32_t k = 0; k < m->spec.wheel_count; k++)
        for (uint32_t j = 0; j < k && m->wheels[k].mate == NO_MATE; j++) {
            float near = 0.5F * min_f(m->wheels[k].given.radius, m->wheels[j].given.radius);
            if (m->wheels[j].mate == NO_MATE && fabsf(ahead_of(m, k) - ahead_of(m, j)) < near &&
                fabsf(aside_of(m, k) + aside_of(m, j) - 2 * all->middle_line) < near) {
                m->wheels[k].mate = j;
                m->wheels[j].mate = k;
            }
        }
}

static void share_drive(vehicle_model *m) {
    float total = 0;
    for (uint32_t k = 0; k < m->spec.wheel_count; k++)
        total += m->wheels[k].fitted.drive;
    for (uint32_t k = 0; k < m->spec.wheel_count && total > 0; k++) {
        wheel_spec *w = &m->wheels[k].fitted;
        w->drive /= total;
        m->drive_radius += w->drive * w->radius;
    }
}

const vehicle_model *zoe__make_model(pool *owner, const vehicle_spec *spec,
                                     const wheel_spec *wheels) {
    vehicle_model *m = zoe__block_take(owner, sizeof *m + spec->wheel_count * sizeof *m->wheels);
    if (!m)
        return NULL;
    vec3 up = v3_unit_or(spec->up, spec->up);
    vec3 left = v3_unit_or(v3_cross(up, v3_unit_or(spec->forward, up)), up);
    *m = (vehicle_model){.hash = hash_record(&zoe__vehicle_layout, spec, 0),
                         .spec = *spec,
                         .forward = v3_cross(left, up),
                         .up = up,
                         .left = left,
                         .reach = aabb_empty()};
    for (uint32_t k = 0; k < spec->wheel_count; k++) {
        m->wheels[k] = (model_wheel){wheels[k], wheels[k], 0, NO_MATE};
        m->hash = hash_record(&zoe__wheel_layout, &wheels[k], m->hash);
    }
    const footprint all = footprint_of(m);
    for (uint32_t k = 0; k < spec->wheel_count; k++) {
        wheel_spec *w = &m->wheels[k].fitted;
        fit_wheel(&all, ahead_of(m, k), w);
        vec3 lowest = v3_step(w->position, up, -w->length);
        const aabb path = {v3_min(w->position, lowest), v3_max(w->position, lowest)};
        m->reach = aabb_union(m->reach, aabb_grow(path, w->radius));
    }
    fit_steering(&all, m);
    find_mates(&all, m);
    share_drive(m);
    return m;
}

vec3 zoe__wheel_heading(const vehicle *of, uint32_t wheel) {
    const vehicle_model *m = of->model;
    double angle = (double)(of->drive.input.steer * m->wheels[wheel].fitted.max_steer);
    if (angle == 0)
        return m->forward;
    float sine = (float)zoe__sin(angle);
    float cosine = (float)zoe__cos(angle) - m->wheels[wheel].skew * sine;
    return v3_unit_or(v3_step(v3_scale(m->forward, cosine), m->left, sine), m->forward);
}
