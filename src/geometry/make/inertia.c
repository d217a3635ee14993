/* Principal axes by Jacobi's rotations, which need nothing but square roots. */
#include "geometry/inertia.h"

#include "geometry/make/build.h"

void zoe__add_spread(spread *total, dvec3 v, double weight) {
    const double c[3] = {v.x, v.y, v.z};
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            total->at[i][j] += weight * (c[i] * c[j]);
}

/* Turns the frame about `axis` until the other two are uncoupled. Returns the turn. */
static quat uncouple(spread *s, uint32_t axis) {
    uint32_t p = (axis + 1) % 3;
    uint32_t q = (axis + 2) % 3;
    double coupling = s->at[p][q];
    double ratio = (s->at[p][p] - s->at[q][q]) / (2 * coupling);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    double with_p = s->at[axis][p];
    double with_q = s->at[axis][q];
    s->at[p][p] += tangent * coupling;
    s->at[q][q] -= tangent * coupling;
    s->at[p][q] = s->at[q][p] = 0;
    s->at[axis][p] = s->at[p][axis] = cosine * with_p + sine * with_q;
    s->at[axis][q] = s->at[q][axis] = cosine * with_q - sine * with_p;
    float half = (float)(sine / (1 + cosine));
    return quat_unit((quat){axis == 0 ? half : 0, axis == 1 ? half : 0, axis == 2 ? half : 0, 1});
}

static principal_inertia inertia_of(spread s) {
    double trace = s.at[0][0] + s.at[1][1] + s.at[2][2];
    quat axes = quat_identity();
    for (uint32_t step = 0; step < 30; step++) {
        uint32_t p = (step + 1) % 3;
        uint32_t q = (step + 2) % 3;
        if (fabs(s.at[p][q]) > 1e-7 * sqrt(fabs(s.at[p][p] * s.at[q][q])))
            axes = quat_mul(axes, uncouple(&s, step % 3));
    }
    dvec3 moments = {s.at[1][1] + s.at[2][2], s.at[0][0] + s.at[2][2], s.at[0][0] + s.at[1][1]};
    const principal_inertia found = {v3_max(d3_round(moments), v3_all((float)(1e-14 * trace))),
                                     quat_unit(axes)};
    /* A body that is isotropic but for rounding should spin as one. */
    float mean = (float)(2 * trace / 3);
    return v3_largest(v3_abs(v3_sub(found.moments, v3_all(mean)))) < 2e-6F * mean
               ? (principal_inertia){v3_all(mean), quat_identity()}
               : found;
}

void zoe__set_inertia(zoe_shape *shape, spread s) {
    const principal_inertia found = inertia_of(s);
    shape->inertia = found.moments;
    shape->axes = found.axes;
}

/* By Sylvester's criterion. */
bool zoe__is_positive_definite(vec3 diagonal, vec3 products) {
    const dvec3 x = d3(v3(diagonal.x, products.x, products.y));
    const dvec3 y = d3(v3(products.x, diagonal.y, products.z));
    const dvec3 z = d3(v3(products.y, products.z, diagonal.z));
    const dvec3 minors = d3_cross(x, y);
    return x.x > 0 && minors.z > 0 && d3_dot(minors, z) > 0;
}

principal_inertia zoe__principal_inertia(vec3 diagonal, vec3 products, double mass) {
    const dvec3 d = d3_scale(d3(diagonal), 1 / mass);
    const dvec3 p = d3_scale(d3(products), -1 / mass);
    double half = (d.x + d.y + d.z) / 2;
    return inertia_of(
        (spread){{{half - d.x, p.x, p.y}, {p.x, half - d.y, p.z}, {p.y, p.z, half - d.z}}});
}
