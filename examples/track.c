/* A car laps an oval mesh with kerbs along both edges and a jump on one straight. Its driver aims
 * at a point further along the middle line, and slows for the bends. */
#include "check.h"

#include <math.h>

#define PI 3.14159265358979
#define STRAIGHT 120.0
#define BEND_RADIUS 30.0
#define LAP (2 * STRAIGHT + 2 * PI * BEND_RADIUS)

enum {
    ROWS = 430, /* About a metre apart. */
    COLUMNS = 6,
    MOST_TICKS = 90 * 60
};

/* The point so far round, and so far to the left of the middle line. The first straight runs along
 * x, and the bends turn left. */
static zoe_vec3 on_track(double distance, double left) {
    double round = fmod(distance, LAP);
    double side = round < LAP / 2 ? 1 : -1;
    double along = fmod(round, LAP / 2);
    double angle = fmax(along - STRAIGHT, 0) / BEND_RADIUS;
    double radius = BEND_RADIUS - left;
    return (zoe_vec3){
        (float)(side * (fmin(along, STRAIGHT) - STRAIGHT / 2 + radius * zoe_sin(angle))), 0,
        (float)(side * radius * zoe_cos(angle))};
}

static zoe_shape *make_track(zoe_engine *engine) {
    static const double lefts[COLUMNS] = {-7, -5.3, -5, 5, 5.3, 7};
    static zoe_vec3 points[ROWS * COLUMNS];
    static uint32_t triangles[ROWS * (COLUMNS - 1) * 6];
    uint32_t *next = triangles;
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t column = 0; column < COLUMNS; column++) {
            uint32_t here = row * COLUMNS + column;
            uint32_t ahead = (row + 1) % ROWS * COLUMNS + column;
            float ramp = row > 40 && row <= 50 ? 0.08F * (float)(row - 40) : 0;
            points[here] = on_track(LAP * row / ROWS, lefts[column]);
            points[here].y = ramp + (fabs(lefts[column]) > 5 ? 0.08F : 0);
            const uint32_t corners[6] = {here, ahead, ahead + 1, here, ahead + 1, here + 1};
            for (int k = 0; k < 6 && column + 1 < COLUMNS; k++)
                *next++ = corners[k];
        }
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    desc.type = ZOE_SHAPE_MESH;
    desc.points = points;
    desc.point_count = ROWS * COLUMNS;
    desc.triangles = triangles;
    desc.triangle_count = ROWS * (COLUMNS - 1) * 2;
    zoe_shape *track = NULL;
    check(zoe_shape_create(engine, &desc, &track));
    return track;
}

static zoe_body_id build(zoe_engine *engine, zoe_edits *edits) {
    zoe_shape *track = make_track(engine);
    zoe_body_desc body = ZOE_BODY_DESC_INIT;
    body.motion = ZOE_MOTION_STATIC;
    body.shape = track;
    body.friction = 1;
    check(zoe_spawn(edits, &body, NULL));

    zoe_shape *shell = NULL;
    zoe_body_id id = ZOE_NO_ID;
    check(zoe_shape_create_box(engine, (zoe_vec3){2, 0.3F, 0.9F}, &shell));
    body = (zoe_body_desc)ZOE_BODY_DESC_INIT;
    body.shape = shell;
    body.mass = 1200;
    body.position = (zoe_position){-STRAIGHT / 2, 0.8, BEND_RADIUS};
    check(zoe_spawn(edits, &body, &id));
    zoe_shape_release(track);
    zoe_shape_release(shell);

    zoe_wheel_desc wheels[4];
    for (int i = 0; i < 4; i++) {
        wheels[i] = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
        wheels[i].position = (zoe_vec3){i < 2 ? 1.3F : -1.3F, -0.1F, i % 2 ? 0.85F : -0.85F};
    }
    zoe_vehicle_desc car = ZOE_VEHICLE_DESC_INIT;
    car.wheel_count = 4;
    car.wheels = wheels;
    check(zoe_set_vehicle(edits, id, &car));
    return id;
}

static float within_one(double x) {
    return (float)fmax(-1, fmin(x, 1));
}

/* `aim` is how far round the driver looks. It keeps 10 m ahead, and cuts the bends by the kerb. */
static zoe_vehicle_input steer(const zoe_body_state *now, float speed, double *aim) {
    double x = 0;
    double z = 0;
    for (;;) {
        zoe_vec3 target = on_track(*aim, fmod(*aim, LAP / 2) > STRAIGHT ? 5 : 2);
        x = target.x - now->position.x;
        z = target.z - now->position.z;
        if (x * x + z * z > 10 * 10)
            break;
        *aim += 0.1;
    }
    const zoe_quat q = now->rotation;
    double forward_x = 1 - 2 * (q.y * q.y + q.z * q.z);
    double forward_z = 2 * (q.x * q.z - q.w * q.y);
    double to_the_left = zoe_atan2(forward_z * x - forward_x * z, forward_x * x + forward_z * z);
    double wanted = fmod(*aim, LAP / 2) < STRAIGHT - 30 ? 24 : 13;
    float pedal = within_one(wanted - speed);
    return (zoe_vehicle_input){fmaxf(pedal, 0), fmaxf(-pedal, 0), within_one(1.5 * to_the_left), 0,
                               0};
}

int main(void) {
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    check(zoe_engine_create(NULL, &engine));
    check(zoe_world_create(engine, NULL, &world));
    check(zoe_edits_create(engine, world, 0, &edits));
    zoe_body_id car = build(engine, edits);

    double aim = 0;
    int ticks = 0;
    int aloft = 0;
    int on_kerb = 0;
    for (; aim < 2 * LAP && ticks < MOST_TICKS; ticks++) {
        check(zoe_advance(engine, &world, edits));
        zoe_body_state now;
        zoe_vehicle_info dashboard = ZOE_VEHICLE_INFO_INIT;
        check(zoe_world_body_state(world, car, &now));
        check(zoe_world_vehicle_info(world, car, &dashboard));
        check(zoe_set_vehicle_input(edits, car, steer(&now, dashboard.speed, &aim)));
        int touching = 0;
        int raised = 0;
        for (uint32_t i = 0; i < 4; i++) {
            zoe_wheel_info wheel = ZOE_WHEEL_INFO_INIT;
            check(zoe_world_wheel_info(world, car, i, &wheel));
            touching += wheel.ground != ZOE_NO_ID;
            raised += fabs(wheel.point.y - 0.08) < 0.001;
        }
        aloft += touching == 0;
        on_kerb += raised > 0;
        if (ticks % 240 == 0)
            printf("%2d s: %3.0f m, %4.1f m/s in gear %d\n", ticks / 60, aim, dashboard.speed,
                   dashboard.gear);
    }
    printf("two laps in %.1f s: %.1f s in the air, and %.1f s on a kerb\n", ticks / 60.0,
           aloft / 60.0, on_kerb / 60.0);

    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return ticks < MOST_TICKS && aloft > 30 && on_kerb > 60 ? 0 : 1;
}
