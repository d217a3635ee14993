#include "softs.h"

#include "geometry/soft/soft_shape.h"

zoe_soft_desc cloth(void) {
    return (zoe_soft_desc)ZOE_SOFT_DESC_INIT;
}

zoe_soft_desc skin(float pressure) {
    zoe_soft_desc desc = cloth();
    desc.pressure = pressure;
    return desc;
}

zoe_soft_desc jelly(float youngs_modulus) {
    zoe_soft_desc desc = cloth();
    desc.youngs_modulus = youngs_modulus;
    return desc;
}

zoe_body_id put_soft(lab *l, zoe_shape *shape, zoe_body_desc desc, float mass) {
    desc.shape = shape;
    desc.mass = mass;
    const zoe_body_id id = put(l, desc);
    zoe_shape_release(shape);
    return id;
}

zoe_shape *make_sheet(lab *l, zoe_soft_desc material, float width, float depth, uint32_t columns,
                      uint32_t rows) {
    zoe_shape *shape = NULL;
    assert_ok(
        zoe_shape_create_soft_sheet(l->f->engine, &material, width, depth, columns, rows, &shape));
    return shape;
}

zoe_shape *make_skin(lab *l, zoe_soft_desc material, float radius, uint32_t divisions) {
    zoe_shape *shape = NULL;
    assert_ok(zoe_shape_create_soft_ball(l->f->engine, &material, radius, divisions, &shape));
    return shape;
}

zoe_shape *make_jelly(lab *l, zoe_soft_desc material, vec3 half, uint32_t across, uint32_t layers) {
    zoe_shape *shape = NULL;
    assert_ok(
        zoe_shape_create_soft_block(l->f->engine, &material, half, across, layers, across, &shape));
    return shape;
}

zoe_body_desc soft_at(double x, double y, double z) {
    return body_at(NULL, x, y, z);
}

zoe_body_desc upright_at(double x, double y, double z) {
    zoe_body_desc desc = soft_at(x, y, z);
    desc.rotation = (quat){1, 0, 0, 1};
    return desc;
}

void pin_run(lab *l, zoe_body_id id, uint32_t first, uint32_t count, uint32_t stride) {
    for (uint32_t k = 0; k < count; k++)
        assert_ok(zoe_pin_vertices(l->edits, id, &(uint32_t){first + k * stride}, 1));
}

void pin_corners(lab *l, zoe_body_id id, uint32_t side) {
    pin_run(l, id, 0, 2, side - 1);
    pin_run(l, id, side * (side - 1), 2, side - 1);
}

const vertices *vertices_of(const lab *l, zoe_body_id id) {
    static vertices read;
    read.count = zoe_world_vertex_count(l->world, id);
    assert_between(read.count, 3, MOST_VERTICES);
    assert_ok(zoe_world_vertices(l->world, id, 0, read.count, read.at, read.velocity, NULL));
    read.low = read.high = read.at[0];
    for (uint32_t i = 0; i < read.count; i++) {
        const dvec3 p = read.at[i];
        if (!isfinite(SUM_OF_PARTS(p) + SUM_OF_PARTS(read.velocity[i])))
            fail_msg("vertex %u is not finite", i);
        read.low = (dvec3){fmin(read.low.x, p.x), fmin(read.low.y, p.y), fmin(read.low.z, p.z)};
        read.high = (dvec3){fmax(read.high.x, p.x), fmax(read.high.y, p.y), fmax(read.high.z, p.z)};
    }
    return &read;
}

double height_of_run(const lab *l, zoe_body_id id, uint32_t first, uint32_t count) {
    const vertices *all = vertices_of(l, id);
    double sum = 0;
    for (uint32_t i = first; i < first + count; i++)
        sum += all->at[i].y;
    return sum / count;
}

static const fabric *fabric_of(const lab *l, zoe_body_id id) {
    return soft_of(desc_of(l, id).shape)->fabric;
}

double worst_stretch(const lab *l, zoe_body_id id) {
    const vertices *all = vertices_of(l, id);
    const fabric *of = fabric_of(l, id);
    double worst = 0;
    for (uint32_t corner = 0; corner < 3 * of->facet_count; corner++) {
        const uint32_t a = of->surface[corner];
        const uint32_t b = of->surface[next_corner(corner)];
        worst =
            greater(worst, v3_great_length(dv3_sub(all->at[a], all->at[b])) /
                               v3_great_length(v3_sub(of->desc.vertices[a], of->desc.vertices[b])));
    }
    return worst - 1;
}

double volume_of(const lab *l, zoe_body_id id) {
    const vertices *all = vertices_of(l, id);
    const fabric *of = fabric_of(l, id);
    double volume = 0;
    for (const uint32_t *at = of->surface; at < of->surface + 3 * (size_t)of->facet_count; at += 3)
        volume += d3_dot(d3_sub(all->at[at[0]], all->at[0]),
                         d3_area(all->at[at[0]], all->at[at[1]], all->at[at[2]])) /
                  6;
    return volume;
}

dvec3 momentum_of(const lab *l, zoe_body_id id) {
    return d3_scale(d3(velocity_of(l, id)), (double)info_of(l, id).mass);
}

dvec3 angular_momentum_of(const lab *l, zoe_body_id id) {
    return d3_add(d3(spin_momentum_of(l, id)),
                  d3_cross(info_of(l, id).center_of_mass, momentum_of(l, id)));
}

double plain_energy_of(const lab *l, zoe_body_id id) {
    if (zoe_world_vertex_count(l->world, id) == 0)
        return energy_of(l, id);
    const vertices *all = vertices_of(l, id);
    const float *shares = fabric_of(l, id)->shares;
    double sum = 0;
    for (uint32_t i = 0; i < all->count; i++)
        sum += (double)shares[i] *
               (G * all->at[i].y + (double)v3_dot(all->velocity[i], all->velocity[i]) / 2);
    return sum * (double)info_of(l, id).mass;
}

void run_for(lab *l, double seconds) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    assert_ok(zoe_world_settings(l->world, &settings));
    run(l, (int)(seconds * settings.tick_rate + 0.5));
}
