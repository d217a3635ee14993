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

zoe_status zoe__check_props_suit(const body_props *props, const zoe_shape *shape) {
    static const char *const motions[] = {"dynamic", "static", "kinematic", "particle"};
    ASSERT(shape && zoe__check_fields(&zoe__props_layout, props) == ZOE_OK);
    if (props->motion == ZOE_MOTION_PARTICLE && !is_sphere(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must be a sphere when motion is particle");
    if (!allows_motion(shape, props->motion))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "motion cannot be %s with this kind of shape: make the body static",
                    motions[props->motion]);
    if (!is_pushed(props))
        return ZOE_OK;
    return zoe__check_range(props->mass > 0 ? "mass" : "density times volume",
                            mass_of(props, shape), LEAST_MASS, GREATEST_MASS * 1.001);
}

uint64_t zoe__traits_hash(const body_props *props, const zoe_shape *shape) {
    return hash_record(&zoe__props_layout, props, shape->hash);
}

const traits *zoe__traits_create(pool *owner, const body_props *props, const zoe_shape *shape) {
    traits *made = zoe__block_take(owner, sizeof *made);
    if (!made)
        return NULL;
    vec3 moments = shape->inertia;
    *made = (traits){
        .props = *props,
        .shape = zoe_shape_retain(shape),
        .hash = zoe__traits_hash(props, shape),
        /* A thin body gets a thin margin, or each in a stack of slabs would touch several. */
        .margin = clamp_f(0.25F * shape->thickness, 0.001F, 0.01F),
        .radius = shape->radius,
        .thickness = shape->thickness,
        .sphere = is_sphere(shape),
        .pushed = is_pushed(props),
        .sensor = (props->flags & ZOE_BODY_SENSOR) != 0,
        .is_ball = is_sphere(shape) && props->locks == 0,
        .isotropic = moments.x == moments.y && moments.y == moments.z,
        .off_center = !v3_is_zero(shape->center),
        .in_medium = props->quadratic_drag > 0 || props->fall_multiplier != 1,
        .dragged = props->drag > 0 || props->spin_drag > 0,
        .needs_full_rows = !v3_is_zero(props->surface_velocity) || props->rolling_resistance > 0,
    };
    vec3 wheels = v3_max(v3_abs(props->wheels_low), v3_abs(props->wheels_high));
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
