#include "random_worlds.h"

#include "../joints/rig.h"
#include "random_parts.h"

/* Things are numbered in the order of placing, and the pen's bodies come after them. */
typedef struct layout {
    float half_width;
    uint32_t count;
    thing things[MOST_THINGS];
} layout;

enum {
    LID = MOST_THINGS
};

static vec3 origin_of(const thing *one) {
    return d3_round(one->desc.position);
}

/* Unless it would be within 1 cm of another thing or of the pen. */
static bool try_to_place(layout *plan, thing one, vec3 at) {
    float room = plan->half_width - one.reach - 0.01F;
    if (fabsf(at.x) >= room || fabsf(at.z) >= room || at.y <= one.reach + 0.31F || at.y >= 9)
        return false;
    for (const thing *other = plan->things; other < plan->things + plan->count; other++)
        if (v3_length(v3_sub(at, origin_of(other))) <= one.reach + other->reach + 0.01F)
            return false;
    one.desc.position = d3(at);
    one.desc.id = plan->count;
    plan->things[plan->count++] = one;
    return true;
}

static random_world put_in_pen(lab *l, const layout *plan) {
    float half = plan->half_width;
    zoe_body_desc lid = fixed_at(make_box(l->f, half + 2, 1, half + 2), 0, PEN_HEIGHT + 1, 0);
    lid.id = LID;
    put(l, lid);
    put(l, any_floor(l->f, half));
    for (int side = -1; side <= 1; side += 2) {
        double out = side * ((double)half + 1);
        put(l, fixed_at(make_box(l->f, 1, 8, half + 2), out, 6, 0));
        put(l, fixed_at(make_box(l->f, half + 2, 8, 1), 0, 6, out));
    }
    random_world made = {.half_width = half, .count = plan->count};
    for (uint32_t i = 0; i < plan->count; i++)
        made.things[i] = put(l, plan->things[i].desc);
    return made;
}

static layout lay_out_pile(fixture *f, bool damped) {
    layout plan = {.half_width = between(f, 1, 2)};
    for (uint32_t left = whole_between(f, 5, MOST_THINGS); left > 0; left--) {
        thing one = any_thing(f, damped);
        one.desc.velocity = any_vector(f, 3);
        one.desc.spin = any_vector(f, 5);
        for (int attempt = 0; attempt < 400; attempt++) {
            vec3 at = in_cube(f, plan.half_width);
            at.y = between(f, 0, 1 + (float)attempt / 50);
            if (try_to_place(&plan, one, at))
                break;
        }
    }
    return plan;
}

random_world draw_pile(lab *l, bool damped) {
    const layout plan = lay_out_pile(l->f, damped);
    return put_in_pen(l, &plan);
}

static void make_special(fixture *f, thing *one) {
    zoe_body_desc *desc = &one->desc;
    zoe_shape_properties own = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(desc->shape, &own));
    desc->has_center_of_mass = with_odds(f, 0.6F);
    if (desc->has_center_of_mass)
        desc->center_of_mass = v3_add(one->center, any_vector(f, 0.2F * one->reach));
    if (with_odds(f, 0.5F)) {
        float moment = desc->mass * one->reach * one->reach / 3;
        desc->inertia = v3_add(v3_all(moment), any_vector(f, 0.3F * moment));
        desc->inertia_products = any_vector(f, 0.1F * moment);
    }
    desc->max_speed = with_odds(f, 0.2F) ? between(f, 2, 4) : ZOE_UNLIMITED;
    desc->max_spin = with_odds(f, 0.2F) ? between(f, 2, 6) : ZOE_UNLIMITED;
    desc->group = with_odds(f, 0.2F);
    desc->asleep = with_odds(f, 0.15F);
    if (desc->asleep)
        desc->velocity = desc->spin = v3_all(0);
}

random_world draw_special_pile(lab *l, bool damped) {
    layout plan = lay_out_pile(l->f, damped);
    for (uint32_t i = 0; i < plan.count; i++)
        make_special(l->f, &plan.things[i]);
    return put_in_pen(l, &plan);
}

/* What weighs little more or less than water takes minutes to come to rest in it. */
static void make_decided(thing *one) {
    float density = one->desc.mass / one->desc.shape->volume;
    if (density > 700 && density < 1500)
        one->desc.mass *= 2.2F;
    one->desc.rolling_resistance = 0.3F;
}

random_world draw_flooded_pile(lab *l, bool damped) {
    layout plan = lay_out_pile(l->f, damped);
    for (uint32_t i = 0; damped && i < plan.count; i++)
        make_decided(&plan.things[i]);
    random_world made = put_in_pen(l, &plan);
    zoe_body_desc water = fixed_at(make_plane(l->f), 0, WATER_LEVEL, 0);
    water.fluid_density = 1000;
    water.fluid_drag = damped ? 2 : 0;
    put(l, water);
    for (const thing *one = plan.things; one < plan.things + plan.count; one++) {
        double depth = WATER_LEVEL - one->desc.position.y + (double)one->reach;
        made.lift_energy +=
            (double)(water.fluid_density * one->desc.shape->volume) * G * greater(depth, 0);
    }
    return made;
}

/* Its wheels start still, with their springs at full length. */
static void give_wheels(lab *l, const thing *cart, bool damped) {
    zoe_wheel_desc wheels[6];
    zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
    desc.wheels = wheels;
    desc.wheel_count = whole_between(l->f, 3, COUNT_OF(wheels));
    desc.flags = whole_between(l->f, 0, ZOE_VEHICLE_ALL_AIDS);
    for (uint32_t k = 0; k < desc.wheel_count; k++) {
        quat round =
            turn_about(v3(0, 1, 0), 2 * PI_F * ((float)k + 0.5F) / (float)desc.wheel_count);
        wheels[k] = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
        wheels[k].position = quat_rotate(round, v3(0.6F * cart->reach, 0, 0));
        wheels[k].radius = 0.25F * cart->reach;
        wheels[k].friction = between(l->f, 0.2F, 1.5F);
        wheels[k].rolling_resistance = damped ? 0.3F : 0;
    }
    assert_ok(zoe_set_vehicle(l->edits, cart->desc.id, &desc));
    zoe_vehicle_input input = {.steer = between(l->f, -1, 1)};
    input.handbrake = with_odds(l->f, 0.5F) ? 1 : 0;
    assert_ok(zoe_set_vehicle_input(l->edits, cart->desc.id, input));
}

random_world draw_carts(lab *l, bool damped) {
    fixture *f = l->f;
    layout plan = {.half_width = 3};
    uint32_t carts = whole_between(f, 2, 6);
    while (plan.count < carts + 6) {
        thing one = any_thing(f, damped);
        if (plan.count < carts) {
            float size = between(f, 0.3F, 0.8F);
            one.desc.shape = make_box(f, 0.6F * size, 0.1F * size, 0.4F * size);
            one.desc.rotation = turn_about(even_direction(f), 0.4F);
            one.desc.mass = 60 * size;
            one.reach = size;
        }
        one.desc.rolling_resistance = damped ? 0.3F : 0;
        for (vec3 at = {0}; !try_to_place(&plan, one, at); at.y = between(f, 0, 4))
            at = in_cube(f, plan.half_width);
    }
    random_world made = put_in_pen(l, &plan);
    for (uint32_t i = 0; i < carts; i++)
        give_wheels(l, &plan.things[i], damped);
    return made;
}

typedef enum machine_form {
    CHAIN,
    TREE,
    LOOP
} machine_form;

/* At one of 20 spots just clear of its parent: the free one nearest the first thing, if `homing`.
 */
static bool try_to_attach(fixture *f, layout *plan, thing one, const thing *parent, bool homing) {
    vec3 spots[20];
    for (uint32_t i = 0; i < COUNT_OF(spots); i++) {
        float distance = parent->reach + one.reach + between(f, 0.02F, 0.1F);
        spots[i] = v3_step(origin_of(parent), even_direction(f), distance);
    }
    vec3 home = origin_of(plan->things);
    for (uint32_t left = COUNT_OF(spots); left > 0; left--) {
        uint32_t best = 0;
        for (uint32_t i = 1; homing && i < left; i++)
            if (v3_length(v3_sub(spots[i], home)) < v3_length(v3_sub(spots[best], home)))
                best = i;
        if (try_to_place(plan, one, spots[best]))
            return true;
        spots[best] = spots[left - 1];
    }
    return false;
}

static zoe_joint_desc any_joint_between(fixture *f, draw_joint_fn *draw, const thing *a,
                                        const thing *b) {
    vec3 way = v3_unit_or(v3_sub(origin_of(b), origin_of(a)), v3(0, 1, 0));
    return draw(f, a->desc.id, b->desc.id, v3_step(origin_of(a), way, a->reach),
                v3_step(origin_of(b), way, -b->reach));
}

static void throw_as_one(fixture *f, layout *plan) {
    vec3 velocity = any_vector(f, 3);
    vec3 spin = any_vector(f, 2);
    for (thing *one = plan->things; one < plan->things + plan->count; one++) {
        vec3 center = v3_add(origin_of(one), quat_rotate(one->desc.rotation, one->center));
        vec3 arm = v3_sub(center, origin_of(plan->things));
        one->desc.velocity = v3_add(velocity, v3_cross(spin, arm));
        one->desc.spin = spin;
    }
}

static void lock_one(fixture *f, layout *plan) {
    static const uint32_t locks[] = {ZOE_LOCK_X, ZOE_LOCK_Y, ZOE_LOCK_Z,
                                     ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Z,
                                     ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y | ZOE_LOCK_SPIN_Z};
    thing *one = &plan->things[whole_between(f, 0, plan->count - 1)];
    one->desc.locks = locks[whole_between(f, 0, COUNT_OF(locks) - 1)];
}

static random_world draw_joined(lab *l, bool damped, draw_joint_fn *draw) {
    fixture *f = l->f;
    layout plan = {.half_width = 4};
    zoe_joint_desc joints[MOST_THINGS];
    uint32_t joined = 0;
    uint32_t form = whole_between(f, CHAIN, LOOP);
    uint32_t wanted = whole_between(f, 2, 12);
    thing first = any_thing(f, damped);
    assert_true(try_to_place(&plan, first, v3(0, between(f, 1.5F, 3), 0)));
    for (int attempt = 0; attempt < 1000 && plan.count < wanted; attempt++) {
        uint32_t last = plan.count - 1;
        const thing *parent = &plan.things[form == TREE ? whole_between(f, 0, last) : last];
        bool homing = form == LOOP && 2 * plan.count > wanted;
        if (try_to_attach(f, &plan, any_thing(f, damped), parent, homing))
            joints[joined++] = any_joint_between(f, draw, parent, &plan.things[last + 1]);
    }
    if (form == LOOP && plan.count > 2)
        joints[joined++] = any_joint_between(f, draw, &plan.things[plan.count - 1], plan.things);

    bool hung = with_odds(f, 0.4F);
    bool locked = with_odds(f, 0.15F);
    if (hung) {
        vec3 top = v3_add(origin_of(plan.things), v3(0, first.reach, 0));
        vec3 hook = v3_add(top, v3(0, between(f, 0.02F, 0.2F), 0));
        joints[joined++] = draw(f, LID, 0, hook, top);
    }
    if (locked)
        lock_one(f, &plan);
    if (!hung && !locked)
        throw_as_one(f, &plan);
    random_world made = put_in_pen(l, &plan);
    for (uint32_t i = 0; i < joined; i++)
        join(l, joints[i]);
    return made;
}

random_world draw_machine(lab *l, bool damped) {
    return draw_joined(l, damped, any_joint);
}

random_world draw_rich_machine(lab *l, bool damped) {
    const random_world made = draw_joined(l, damped, any_rich_joint);
    if (made.count < 2 || with_odds(l->f, 0.5F))
        return made;
    zoe_joint_desc gear =
        joint_at(ZOE_JOINT_GEAR, made.things[0], made.things[made.count - 1], 0, 0, 0);
    gear.axis = even_direction(l->f);
    gear.axis_b = even_direction(l->f);
    gear.ratio = spread_between(l->f, 0.2F, 5);
    join(l, gear);
    return made;
}
