#include "traffic.h"

static zoe_wheel_desc any_wheel(playground *p, uint32_t number, uint32_t count) {
    zoe_wheel_desc wheel = ZOE_WHEEL_DESC_INIT;
    uint32_t axle = number / 2;
    uint32_t last = (count - 1) / 2;
    wheel.position = (zoe_vec3){last > 0 ? 0.8F - 1.6F * (float)axle / (float)last : 0, -0.25F,
                                number % 2 ? 0.7F : -0.7F};
    wheel.radius = 0.25F + 0.02F * roll(p);
    wheel.damping_ratio = 0.5F + 0.3F * roll(p);
    return wheel;
}

zoe_status give_wheels(playground *p, zoe_body_id id, uint32_t count) {
    zoe_wheel_desc wheels[ZOE_MAX_WHEELS];
    for (uint32_t k = 0; k < count; k++)
        wheels[k] = any_wheel(p, k, count);
    zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
    desc.wheel_count = count;
    desc.wheels = wheels;
    desc.flags = one_of(p, 8);
    desc.anti_roll = 1 + roll(p);
    return zoe_set_vehicle(p->edits, id, &desc);
}

void add_buggies(playground *p, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        uint32_t row = k / 8;
        zoe_body_desc desc =
            toy_at(p, k % 5 == 4 ? MALLET : CRATE, -8 - 4.0 * row, 0.9, 2.2 * (k % 8) - 5);
        desc.id = FIRST_BUGGY + k;
        desc.velocity.x = row == 0 ? 6 + 30 * (float)(k % 4 == 0) : 0;
        spawn(p, desc);
        MUST(give_wheels(p, desc.id, k % 3 ? 4 : 2 + one_of(p, ZOE_MAX_WHEELS - 1)));
    }
}

zoe_status stir_traffic(playground *p, uint32_t count) {
    zoe_body_id id = FIRST_BUGGY + one_of(p, count);
    uint32_t choice = one_of(p, 40);
    if (choice == 0)
        return zoe_remove_vehicle(p->edits, id);
    if (choice == 1)
        return zoe_despawn(p->edits, id);
    if (choice < 5)
        return give_wheels(p, choice == 2 ? one_of(p, FURNITURE) : id, 2 + one_of(p, 5));
    if (choice < 7) {
        const zoe_wheel_desc wheel = any_wheel(p, choice, 8);
        return zoe_set_wheel(p->edits, id, one_of(p, 5), &wheel);
    }
    if (choice < 9)
        return zoe_set_velocity(p->edits, id, roll_vec3(p, 12));
    zoe_vehicle_input input = {.brake = (float)(choice % 3 == 0),
                               .handbrake = (float)(choice % 7 == 0)};
    input.throttle = choice % 3 == 0 ? 0 : roll(p);
    input.steer = roll(p);
    input.gear = choice % 5;
    return zoe_set_vehicle_input(p->edits, id, input);
}
