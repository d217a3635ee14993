#include "world/traits.h"

#include "base/error.h"
#include "base/invariant.h"

zoe_status zoe__find_property(uint32_t property, const field **found) {
    uint32_t count = 0;
    for (const field *f = zoe__props_fields; f < zoe__props_fields + PROP_COUNT; f++) {
        if (f->property == 0)
            continue;
        ASSERT(f->type == FIELD_FLOAT);
        count++;
        *found = f;
        if (f->property - 1U == property)
            return ZOE_OK;
    }
    return FAIL(ZOE_ERROR_ARGUMENT, "property must be between 0 and %u, got %u", count - 1,
                property);
}

static bool is_pushed(const body_props *props) {
    return props->motion == ZOE_MOTION_DYNAMIC || props->motion == ZOE_MOTION_PARTICLE;
}

static double mass_of(const body_props *props, const zoe_shape *shape) {
    return props->mass > 0 ? (double)props->mass : (double)props->density * (double)shape->volume;
}

static bool has_given_inertia(const body_props *props) {
    return !v3_is_zero(props->inertia) || !v3_is_zero(props->inertia_products);
}

static principal_inertia inertia_of(const body_props *props, const zoe_shape *shape) {
    return props->motion == ZOE_MOTION_DYNAMIC && has_given_inertia(props)
               ? zoe__principal_inertia(props->inertia, props->inertia_products,
                                        mass_of(props, shape))
               : (principal_inertia){shape->inertia, shape->axes};
}

zoe_status zoe__check_mass_props(const body_props *props) {
    if (!props->has_center_of_mass && !v3_is_zero(props->center_of_mass))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "center_of_mass must be zero unless has_center_of_mass is 1");
    if (has_given_inertia(props) &&
        !zoe__is_positive_definite(props->inertia, props->inertia_products))
        return FAIL(ZOE_ERROR_ARGUMENT, "inertia must have a positive moment about every axis");
    return ZOE_OK;
}

static zoe_status check_moments(const body_props *props, const zoe_shape *shape) {
    static const char name[] = "inertia for each kg";
    TRY(zoe__check_range(name, (double)v3_largest(props->inertia) / mass_of(props, shape),
                         LEAST_MOMENT, GREATEST_MOMENT));
    return zoe__check_range(name, (double)-v3_largest(v3_neg(inertia_of(props, shape).moments)),
                            LEAST_MOMENT, GREATEST_MOMENT);
}

static zoe_status check_later_props(const body_props *props, const zoe_shape *shape) {
    TRY(zoe__check_mass_props(props));
    bool particle = props->motion == ZOE_MOTION_PARTICLE;
    if (particle && !v3_is_zero(props->center_of_mass))
        return FAIL(ZOE_ERROR_ARGUMENT, "center_of_mass must be zero for a particle");
    if (particle && !v3_is_zero(props->one_way))
        return FAIL(ZOE_ERROR_ARGUMENT, "one_way must be zero for a particle");
    if (props->fluid_density > 0 && is_pushed(props))
        return FAIL(ZOE_ERROR_ARGUMENT, "motion must be static or kinematic for a fluid");
    if (props->fluid_density > 0 && is_made_of_triangles(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must not be a mesh or a height field for a fluid");
    return ZOE_OK;
}

static zoe_status check_soft_props(const body_props *props) {
    const char *refused = props->motion != ZOE_MOTION_DYNAMIC ? "motion must be dynamic"
                          : props->flags & ZOE_BODY_SENSOR    ? "flags must not make it a sensor"
                          : props->has_center_of_mass         ? "center_of_mass must not be given"
                          : has_given_inertia(props)          ? "inertia must not be given"
                          : !v3_is_zero(props->one_way)       ? "one_way must be zero"
                          : !v3_is_zero(props->surface_velocity) ? "surface_velocity must be zero"
                                                                 : NULL;
    return refused ? FAIL(ZOE_ERROR_ARGUMENT, "%s for a soft body", refused) : ZOE_OK;
}

zoe_status zoe__check_props_suit(const body_props *props, const zoe_shape *shape) {
    static const char *const motions[] = {"dynamic", "static", "kinematic", "particle"};
    ASSERT(shape && zoe__check_fields(&zoe__props_layout, props) == ZOE_OK);
    if (props->motion == ZOE_MOTION_PARTICLE && !is_sphere(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must be a sphere when motion is particle");
    if (is_soft(shape))
        TRY(check_soft_props(props));
    else if (!allows_motion(shape, props->motion))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "motion cannot be %s with this kind of shape: make the body static",
                    motions[props->motion]);
    TRY(check_later_props(props, shape));
    if (!is_pushed(props))
        return ZOE_OK;
    TRY(zoe__check_range(props->mass > 0 ? "mass" : "density times volume", mass_of(props, shape),
                         LEAST_MASS, GREATEST_MASS * 1.001));
    return props->motion == ZOE_MOTION_DYNAMIC && has_given_inertia(props)
               ? check_moments(props, shape)
               : ZOE_OK;
}

uint64_t zoe__traits_hash(const body_props *props, const zoe_shape *shape) {
    return hash_record(&zoe__props_layout, props, shape->hash);
}

static bool has_curves(const zoe_shape *shape) {
    for (uint32_t i = 0; i < shape->desc.part_count; i++)
        if (has_curves(shape->desc.parts[i].shape))
            return true;
    return shape->radius > 0;
}

const traits *zoe__traits_create(pool *owner, const body_props *props, const zoe_shape *shape) {
    traits *made = zoe__block_take(owner, sizeof *made);
    if (!made)
        return NULL;
    const principal_inertia inertia = inertia_of(props, shape);
    const vec3 moments = inertia.moments;
    const vec3 center = props->has_center_of_mass ? props->center_of_mass : shape->center;
    bool isotropic = moments.x == moments.y && moments.y == moments.z;
    bool sphere = is_sphere(shape) && v3_is_zero(center) && v3_is_zero(props->one_way);
    *made = (traits){
        .center = center,
        .inertia = inertia,
        .eccentricity = v3_length(v3_sub(center, shape->center)),
        .props = *props,
        .shape = zoe_shape_retain(shape),
        .hash = zoe__traits_hash(props, shape),
        /* A thin body gets a thin margin, or each in a stack of slabs would touch several. */
        .margin = clamp_f(0.25F * shape->thickness, 0.001F, 0.01F),
        .radius = shape->radius,
        .thickness = shape->thickness,
        .sphere = sphere,
        .pushed = is_pushed(props),
        .sensor = (props->flags & ZOE_BODY_SENSOR) != 0 || props->fluid_density > 0,
        .fluid = props->fluid_density > 0,
        .one_way = !v3_is_zero(props->one_way),
        .capped = is_pushed(props) && min_f(props->max_speed, props->max_spin) < ZOE_UNLIMITED,
        .is_ball = sphere && isotropic && props->locks == 0,
        .isotropic = isotropic,
        .off_center = !v3_is_zero(center),
        .in_medium = props->quadratic_drag > 0 || props->fall_multiplier != 1,
        .dragged = props->drag > 0 || props->spin_drag > 0,
        .needs_full_rows = !v3_is_zero(props->surface_velocity) || props->rolling_resistance > 0,
    };
    vec3 wheels = v3_max(v3_abs(props->wheels_low), v3_abs(props->wheels_high));
    made->soft = is_soft(shape);
    made->aloof = made->sensor || made->soft;
    made->wheeled = !v3_is_zero(wheels);
    made->extent = max_f(shape->extent, v3_length(wheels));
    if (made->pushed) {
        made->mass = (float)mass_of(props, shape);
        made->inverse_mass = 1 / made->mass;
        made->gravity_factor = props->gravity_scale;
    }
    if (props->motion == ZOE_MOTION_DYNAMIC) {
        float root = sqrtf(made->inverse_mass);
        made->inverse_inertia_root =
            v3(root / sqrtf(moments.x), root / sqrtf(moments.y), root / sqrtf(moments.z));
        made->lopsided = made->eccentricity > 0 && has_curves(shape);
        made->inertia_root = made->isotropic ? 1 / made->inverse_inertia_root.x : 0;
    }
    return made;
}

void zoe__traits_release(const traits *released) {
    if (zoe__block_drop(released)) {
        zoe_shape_release((zoe_shape *)released->shape);
        zoe__block_recycle(released);
    }
}
