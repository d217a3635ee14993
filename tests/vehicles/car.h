/* A saloon car in a lab. It faces x, and all that is not given here is the library's default. */
#ifndef ZOE_TESTS_CAR_H
#define ZOE_TESTS_CAR_H

#include "lab.h"

#define CAR_MASS 1500.0
#define WHEELBASE 2.6
#define RADIUS 0.35
#define HERTZ 1.5
#define FULL_LENGTH 0.4
/* Of its centre over level ground, by its springs. */
#define SAG (G / (4 * (double)PI_F * (double)PI_F * HERTZ * HERTZ))
#define RIDE_HEIGHT (0.1 + FULL_LENGTH - SAG + RADIUS)

typedef struct car {
    zoe_body_desc body;
    zoe_vehicle_desc desc;
    zoe_wheel_desc wheels[ZOE_MAX_WHEELS]; /* The front two come first. */
} car;

/* Standing on y = 0. */
car saloon_at(lab *l, double x, double z);
zoe_body_id put_car(lab *l, car c);

/* A plane through the origin that rises along x, with this friction. */
zoe_body_id put_road(lab *l, float slope, float friction);

void drive(lab *l, zoe_body_id id, zoe_vehicle_input input, int ticks);
zoe_vehicle_info dashboard(const lab *l, zoe_body_id id);
zoe_wheel_info wheel_of(const lab *l, zoe_body_id id, uint32_t wheel);
/* How far its `up` is from the world's, as a cosine. */
float uprightness(const lab *l, zoe_body_id id);

#endif
