#include "car.h"

car saloon_at(lab *l, double x, double z) {
    car c = {.body = body_at(make_box(l->f, 2, 0.3F, 0.9F), x, RIDE_HEIGHT, z),
             .desc = ZOE_VEHICLE_DESC_INIT};
    c.body.mass = (float)CAR_MASS;
    c.desc.wheel_count = 4;
    for (uint32_t k = 0; k < ZOE_MAX_WHEELS; k++) {
        c.wheels[k] = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
        c.wheels[k].position = v3(k < 2 ? 1.3F : -1.3F, -0.1F, k % 2 ? 0.8F : -0.8F);
    }
    return c;
}

zoe_body_id put_car(lab *l, car c) {
    zoe_body_id id = put(l, c.body);
    c.desc.wheels = c.wheels;
    assert_ok(zoe_set_vehicle(l->edits, id, &c.desc));
    return id;
}

zoe_body_id put_road(lab *l, float slope, float friction) {
    zoe_body_desc road = fixed_at(make_plane(l->f), 0, 0, 0);
    road.rotation = turn_about(v3(0, 0, 1), slope);
    road.friction = friction;
    return put(l, road);
}

void drive(lab *l, zoe_body_id id, zoe_vehicle_input input, int ticks) {
    assert_ok(zoe_set_vehicle_input(l->edits, id, input));
    run(l, ticks);
}

zoe_vehicle_info dashboard(const lab *l, zoe_body_id id) {
    zoe_vehicle_info info = ZOE_VEHICLE_INFO_INIT;
    assert_ok(zoe_world_vehicle_info(l->world, id, &info));
    assert_finite(info.speed + info.engine_speed);
    return info;
}

zoe_wheel_info wheel_of(const lab *l, zoe_body_id id, uint32_t wheel) {
    zoe_wheel_info info = ZOE_WHEEL_INFO_INIT;
    assert_ok(zoe_world_wheel_info(l->world, id, wheel, &info));
    assert_finite(info.length + info.spin + info.load);
    return info;
}

float uprightness(const lab *l, zoe_body_id id) {
    return quat_rotate(state_of(l, id).rotation, v3(0, 1, 0)).y;
}
