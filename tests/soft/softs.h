/* Soft bodies to experiment on, and what can be measured of them. */
#ifndef ZOE_TESTS_SOFTS_H
#define ZOE_TESTS_SOFTS_H

#include "lab.h"

enum {
    MOST_VERTICES = 4096
};

zoe_soft_desc cloth(void);
zoe_soft_desc skin(float pressure);
zoe_soft_desc jelly(float youngs_modulus);

/* These spawn one at a height over the origin. The world holds the only reference to its shape. */
zoe_body_id put_soft(lab *l, zoe_shape *shape, zoe_body_desc desc, float mass);
zoe_shape *make_sheet(lab *l, zoe_soft_desc material, float width, float depth, uint32_t columns,
                      uint32_t rows);
zoe_shape *make_skin(lab *l, zoe_soft_desc material, float radius, uint32_t divisions);
zoe_shape *make_jelly(lab *l, zoe_soft_desc material, vec3 half, uint32_t across, uint32_t layers);

/* At a place; and there with a sheet's first row on top. */
zoe_body_desc soft_at(double x, double y, double z);
zoe_body_desc upright_at(double x, double y, double z);

void pin_run(lab *l, zoe_body_id id, uint32_t first, uint32_t count, uint32_t stride);
/* Of a square sheet. */
void pin_corners(lab *l, zoe_body_id id, uint32_t side);

typedef struct vertices {
    uint32_t count;
    dvec3 at[MOST_VERTICES];
    vec3 velocity[MOST_VERTICES];
    dvec3 low, high;
} vertices;

/* Valid until the next call. It fails on a number that is not finite. */
const vertices *vertices_of(const lab *l, zoe_body_id id);
/* The mean height of some vertices. */
double height_of_run(const lab *l, zoe_body_id id, uint32_t first, uint32_t count);
/* That of the longest edge of its surface, as a share of its length at rest. */
double worst_stretch(const lab *l, zoe_body_id id);
double volume_of(const lab *l, zoe_body_id id);

/* Of any body. Angular momentum is about the origin; energy is that of motion and of height. */
dvec3 momentum_of(const lab *l, zoe_body_id id);
dvec3 angular_momentum_of(const lab *l, zoe_body_id id);
double plain_energy_of(const lab *l, zoe_body_id id);

void run_for(lab *l, double seconds);

#endif
