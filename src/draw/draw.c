/* The walk over a world that draws it, and the marks on its bodies. */
#include "base/error.h"
#include "base/float_mode.h"
#include "draw/pen.h"
#include "world/vehicles/vehicle.h"

enum {
    FIRST_DESC_SIZE = 40
};

void zoe_draw_desc_init(zoe_draw_desc *desc, size_t size) {
    const zoe_draw_desc defaults = ZOE_DRAW_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

static uint32_t flags_of(const body *b, bool resting) {
    const uint32_t motion = b->traits->props.motion;
    return (motion == ZOE_MOTION_STATIC ? ZOE_LINE_STATIC
            : resting                   ? ZOE_LINE_ASLEEP
                                        : 0U) |
           (motion == ZOE_MOTION_KINEMATIC ? ZOE_LINE_KINEMATIC : 0U) |
           (b->traits->sensor ? ZOE_LINE_SENSOR : 0U);
}

/* A pair's contacts belong to one of its bodies, so each is drawn once. */
static void draw_contacts(pen *p, const zoe_world *world, const body *b) {
    for (uint32_t i = 0; i < b->contact_count; i++) {
        const contact *c = &b->contacts[i];
        for (uint32_t k = 0; c->flags & CONTACT_TOUCHING && k < c->count; k++)
            zoe__draw_line(p, c->points[k].arm,
                           v3_step(c->points[k].arm, c->normal, -p->desc.size));
    }
    for (uint32_t i = 0; i < b->particle_contact_count; i++) {
        const particle_contact *c = &b->particle_contacts[i];
        const body *partner = c->impulse > 0 ? zoe__world_find(world, c->partner, NULL) : NULL;
        if (!partner)
            continue;
        const vec3 normal = v3_unit_or(dv3_sub(partner->position, b->position), v3(1, 0, 0));
        const vec3 point = v3_scale(normal, b->traits->shape->radius);
        zoe__draw_line(p, point, v3_step(point, normal, -p->desc.size));
    }
}

static void draw_wheels(pen *p, const zoe_world *world, const body *b, const vehicle *of) {
    const vehicle_model *m = of->model;
    for (uint32_t i = 0; i < wheel_count(of); i++) {
        zoe_wheel_info wheel = ZOE_WHEEL_INFO_INIT;
        if (zoe_world_wheel_info(world, b->id, i, &wheel) != ZOE_OK)
            continue;
        const float radius = m->wheels[i].fitted.radius;
        const vec3 spoke = quat_rotate(wheel.pose.rotation, v3_scale(m->forward, radius));
        const vec3 across = quat_rotate(wheel.pose.rotation, v3_scale(m->up, radius));
        const vec3 hub = v3_all(0);
        p->origin = wheel.pose.position;
        take_up(p, ZOE_LINE_WHEEL);
        zoe__draw_arc(p, hub, spoke, across, WHOLE_TURN);
        zoe__draw_line(p, hub, spoke);
        zoe__draw_line(p, hub, quat_rotate(b->rotation, v3_scale(m->up, wheel.length)));
        p->origin = wheel.point;
        if (take_up(p, ZOE_LINE_CONTACT) && wheel.ground != ZOE_NO_ID)
            zoe__draw_line(p, v3_all(0), v3_scale(wheel.normal, p->desc.size));
    }
}

static void draw_body(pen *p, const zoe_world *world, const body *b, bool resting) {
    p->id = b->id;
    p->flags = flags_of(b, resting);
    p->origin = b->position;
    p->rotation = b->rotation;
    if (take_up(p, ZOE_LINE_SHAPE))
        zoe__draw_shape(p, b->traits->shape);
    p->origin = body_center(b);
    if (take_up(p, ZOE_LINE_CENTER) && b->traits->pushed)
        zoe__draw_cross(p, v3_all(0), p->desc.size);
    p->rotation = quat_identity();
    if (take_up(p, ZOE_LINE_CONTACT))
        draw_contacts(p, world, b);
    const vehicle *on_wheels = vehicle_in(world->vehicles, b->id);
    if (on_wheels && p->desc.kinds & (ZOE_LINE_WHEEL | ZOE_LINE_CONTACT))
        draw_wheels(p, world, b, on_wheels);
}

zoe_status zoe_world_draw(const zoe_world *world, const zoe_draw_desc *desc, zoe_line *lines,
                          size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(world);
    REQUIRE(count);
    REQUIRE_ARRAY(lines, capacity);
    pen p = {.desc = ZOE_DRAW_DESC_INIT, .lines = lines, .capacity = capacity};
    if (desc)
        TRY(zoe__read_desc("zoe_draw_desc", desc, FIRST_DESC_SIZE, &p.desc, sizeof p.desc));
    TRY(zoe__check_position("center", p.desc.center));
    if (!(p.desc.radius >= ZOE_UNLIMITED))
        TRY(zoe__check_range("radius", p.desc.radius, 0, ZOE_UNLIMITED));
    TRY(zoe__check_range("size", p.desc.size, 0, ZOE_MAX_SIZE));

    body_walk bodies;
    zoe__body_walk_start(&bodies, world);
    const resting_body *resting = NULL;
    for (const body *b; (b = zoe__body_walk_next(&bodies, &resting));)
        draw_body(&p, world, b, resting);
    tree_walk joints;
    walk_start(&joints,
               p.desc.kinds & (ZOE_LINE_JOINT | ZOE_LINE_LIMIT) ? world->joints.records : NULL);
    for (const tree_leaf *leaf; (leaf = walk_next(&joints, NULL));) {
        p.id = leaf->minor;
        p.flags = resting_joint_of(&world->joints, p.id) ? ZOE_LINE_ASLEEP : 0;
        zoe__draw_joint(&p, world, (const joint_record *)leaf);
    }
    *count = p.count;
    return ZOE_OK;
}
