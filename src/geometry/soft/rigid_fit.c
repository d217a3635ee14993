#include "geometry/soft/soft_shape.h"

spread zoe__fitted_spread(const fit_sums *sums, float radius) {
    const dvec3 c = d3_scale(sums->point, 1 / sums->weight);
    const dvec3 d = d3_scale(sums->squares, 1 / sums->weight);
    const dvec3 p = d3_sub(d3_scale(sums->products, 1 / sums->weight),
                           (dvec3){c.y * c.z, c.z * c.x, c.x * c.y});
    /* The second term is more than the rounding of the sums. */
    const double own = (double)radius * (double)radius / 5 + 1e-12 * (d.x + d.y + d.z);
    return (spread){{{d.x - c.x * c.x + own, p.z, p.y},
                     {p.z, d.y - c.y * c.y + own, p.x},
                     {p.y, p.x, d.z - c.z * c.z + own}}};
}

rigid_motion zoe__fit_motion(const fit_sums *sums) {
    const dvec3 center = d3_scale(sums->point, 1 / sums->weight);
    const dvec3 velocity = d3_scale(sums->velocity, 1 / sums->weight);
    const dvec3 moment =
        d3_sub(d3_scale(sums->moment, 1 / sums->weight), d3_cross(center, velocity));
    const spread s = zoe__fitted_spread(sums, ZOE_MIN_SIZE / 100);
    const dvec3 x = {s.at[1][1] + s.at[2][2], -s.at[0][1], -s.at[0][2]};
    const dvec3 y = {-s.at[0][1], s.at[0][0] + s.at[2][2], -s.at[1][2]};
    const dvec3 z = {-s.at[0][2], -s.at[1][2], s.at[0][0] + s.at[1][1]};
    const dvec3 minors = {d3_dot(moment, d3_cross(y, z)), d3_dot(moment, d3_cross(z, x)),
                          d3_dot(moment, d3_cross(x, y))};
    const vec3 spin = d3_round(d3_scale(minors, 1 / d3_dot(x, d3_cross(y, z))));
    return (rigid_motion){d3_round(center), d3_round(velocity),
                          v3_great_length(spin) <= (double)ZOE_MAX_SPEED ? spin : v3_all(0)};
}

rigid_motion zoe__split_motion(const blank_pose *pose) {
    const fabric *of = pose->made->fabric;
    fit_sums sums = {0};
    for (uint32_t i = 0; i < of->desc.vertex_count; i++)
        add_to_fit(&sums, pose->points[i], pose->velocities[i], of->shares[i]);
    const rigid_motion whole = zoe__fit_motion(&sums);
    for (uint32_t i = 0; i < of->desc.vertex_count; i++) {
        const vec3 own = v3_sub(pose->velocities[i], fitted_velocity(&whole, pose->points[i]));
        pose->velocities[i] = v3_min(v3_max(own, v3_all(-ZOE_MAX_SPEED)), v3_all(ZOE_MAX_SPEED));
    }
    return whole;
}
