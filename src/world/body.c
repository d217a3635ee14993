#include "world/body.h"

#include "base/hash.h"
#include "geometry/cast.h"
#include "geometry/wide.h"

#include <string.h>

/* A one-way body is solid where the cosine from its surface's normal to its side is over this,
 * about 75 degrees. The edges of a platform then stop nothing, even what is a little tilted. */
#define SOLID_COSINE 0.25

bool zoe__bodies_are_near(const body *a, const body *b, float reach) {
    const placed_shape shapes[] = {body_placed(a), body_placed(b)};
    shape_gap gap;
    return zoe__find_gap(&shapes[0], &shapes[1], reach, &gap);
}

bool zoe__faces_solid_side(const body *b, vec3 normal) {
    const vec3 side = b->traits->props.one_way;
    return d3_dot(d3(quat_unrotate(b->rotation, normal)), d3(side)) >
           SOLID_COSINE * v3_great_length(side);
}

static mat3 principal_axes(const body *b) {
    return mat3_from_quat(quat_mul(b->rotation, b->traits->inertia.axes));
}

/* The inertia about the free axes is L transpose(L), by Cholesky's method, and M is L's inverse. */
static mat3 locked_spin_root(const body *b, uint32_t free_x, uint32_t free_y, uint32_t free_z) {
    mat3 axes = principal_axes(b);
    vec3 moments = b->traits->inertia.moments;
    vec3 x = v3(axes.x.x, axes.y.x, axes.z.x);
    vec3 y = v3(axes.x.y, axes.y.y, axes.z.y);
    vec3 z = v3(axes.x.z, axes.y.z, axes.z.z);
    float least = min_f(moments.x, min_f(moments.y, moments.z));

    float xx = free_x ? 1 / sqrtf(v3_dot(v3_mul(x, moments), x)) : 0;
    float yx = v3_dot(v3_mul(y, moments), x) * xx;
    float zx = v3_dot(v3_mul(z, moments), x) * xx;
    float yy = free_y ? 1 / sqrtf(max_f(v3_dot(v3_mul(y, moments), y) - yx * yx, least)) : 0;
    float zy = (v3_dot(v3_mul(z, moments), y) - zx * yx) * yy;
    float zz =
        free_z ? 1 / sqrtf(max_f(v3_dot(v3_mul(z, moments), z) - zx * zx - zy * zy, least)) : 0;

    mat3 m;
    m.x = v3(xx, 0, 0);
    m.y = v3_scale(v3_step(v3(0, 1, 0), m.x, -yx), yy);
    m.z = v3_scale(v3_step(v3_step(v3(0, 0, 1), m.x, -zx), m.y, -zy), zz);
    float root = sqrtf(b->traits->inverse_mass);
    return (mat3){v3_scale(m.x, root), v3_scale(m.y, root), v3_scale(m.z, root)};
}

mat3 zoe__body_spin_root(const body *b, uint32_t locks) {
    vec3 gain = b->traits->inverse_inertia_root;
    if (b->traits->isotropic || gain.x == 0) {
        gain = without_locked(gain, locks >> 3);
        return (mat3){{gain.x, 0, 0}, {0, gain.y, 0}, {0, 0, gain.z}};
    }
    if (locks & SPIN_LOCKS)
        return locked_spin_root(b, ~locks & ZOE_LOCK_SPIN_X, ~locks & ZOE_LOCK_SPIN_Y,
                                ~locks & ZOE_LOCK_SPIN_Z);
    mat3 axes = principal_axes(b);
    return (mat3){v3_scale(axes.x, gain.x), v3_scale(axes.y, gain.y), v3_scale(axes.z, gain.z)};
}

static float ratio_or_zero(float above, float below) {
    return below != 0 ? above / below : 0;
}

vec3 zoe__body_scaled_spin(const body *b, uint32_t locks, const mat3 *root) {
    vec3 gain = b->traits->inverse_inertia_root;
    if (gain.x == 0)
        return v3_all(0);
    if (b->traits->isotropic)
        return without_locked(v3_scale(b->spin, 1 / gain.x), locks >> 3);
    if (locks & SPIN_LOCKS) { /* M is lower triangular. */
        float z = ratio_or_zero(b->spin.z, root->z.z);
        float y = ratio_or_zero(b->spin.y - root->z.y * z, root->y.y);
        return v3(ratio_or_zero(b->spin.x - root->y.x * y - root->z.x * z, root->x.x), y, z);
    }
    vec3 s = mat3_unapply(root, b->spin);
    return v3(s.x / gain.x / gain.x, s.y / gain.y / gain.y, s.z / gain.z / gain.z);
}

uint64_t zoe__body_hash(const body *b) {
    uint64_t hash = hash_record(&zoe__body_layout, b, 0) ^ b->traits->hash;
    for (uint32_t i = 0; i < b->contact_count; i++) {
        const contact *c = &b->contacts[i];
        /* Its points follow its own fields, so one run holds both. */
        hash = zoe__hash_bytes(c, offsetof(contact, points) + c->count * sizeof *c->points, hash);
        if (c->flags & CONTACT_KEPT)
            hash = hash_record(&zoe__manifold_cache_layout, &c->cache, hash);
    }
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        hash = hash_record(&zoe__particle_contact_layout, &b->particle_contacts[i], hash);
    return mix_bits(hash);
}
