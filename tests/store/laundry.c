#include "laundry.h"

static zoe_status make_soft(playground *p, uint32_t kind, zoe_shape **shape) {
    zoe_soft_desc material = ZOE_SOFT_DESC_INIT;
    material.youngs_modulus = 2e4F;
    material.damping = 10;
    material.bend_stiffness = kind == 1 || kind == 4 ? 0.01F : 0;
    material.stretch_stiffness = kind == 1 || kind == 5 ? 150 : ZOE_UNLIMITED;
    material.pressure = kind == 2 || kind == 5 ? 100 : 0;
    if (kind == 3)
        return zoe_shape_create_soft_block(p->engine, &material, (zoe_vec3){0.2F, 0.15F, 0.2F}, 3,
                                           2, 3, shape);
    if (material.pressure > 0)
        return zoe_shape_create_soft_ball(p->engine, &material, 0.25F, 2, shape);
    return zoe_shape_create_soft_sheet(p->engine, &material, 1.2F, 1, 5, 4, shape);
}

void add_laundry(playground *p, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t heap = k / 2;
        zoe_shape *shape = NULL;
        MUST(make_soft(p, k % 6, &shape));
        zoe_body_desc desc = toy_at(p, BALL, 1 - 3.0 * heap + 0.1 * (double)roll(p),
                                    (heap ? 0.4 : 2.5) + 0.55 * (k % 2), 0);
        desc.id = FIRST_SOFT + k;
        desc.shape = shape;
        desc.mass = k % 6 == 3 ? 20 : 2;
        desc.quadratic_drag = k % 5 == 0 ? 0.5F : 0;
        desc.spin = roll_vec3(p, 1);
        spawn(p, desc);
        zoe_shape_release(shape);
        if (k % 12 == 0)
            MUST(zoe_pin_vertices(p->edits, desc.id, (uint32_t[]){0, 4, 15}, 3));
        if (k == 1)
            MUST(zoe_attach_vertices(p->edits, desc.id, (uint32_t[]){0, 1}, 2,
                                     1 + one_of(p, FURNITURE - 1)));
    }
}

static zoe_status reshape(playground *p, zoe_body_id id, uint32_t kind) {
    zoe_shape *shape = NULL;
    zoe_status status = make_soft(p, kind, &shape);
    if (status == ZOE_OK)
        status = zoe_set_shape(p->edits, id, shape);
    zoe_shape_release(shape);
    return status;
}

zoe_status stir_laundry(playground *p, uint32_t count) {
    const zoe_body_id id = FIRST_SOFT + one_of(p, count);
    const uint32_t choice = one_of(p, 40);
    const uint32_t first = one_of(p, 21);
    const uint32_t vertices[] = {first, one_of(p, 18)};
    const zoe_vec3 push = roll_vec3(p, 0.5F);
    zoe_position at = {0, 1, 0};
    (void)zoe_world_vertices(p->world, id, first, 1, &at, NULL, NULL);
    at.y += 0.1;
    if (choice == 0)
        return zoe_despawn(p->edits, id);
    if (choice < 3)
        return reshape(p, id, first % 6);
    if (choice < 5)
        return zoe_pin_vertices(p->edits, id, vertices, 1);
    if (choice < 7)
        return zoe_attach_vertices(p->edits, FIRST_SOFT + first % 2, vertices, 1,
                                   one_of(p, FURNITURE + 2));
    if (choice < 19)
        return zoe_release_vertices(p->edits, id, vertices, 2);
    if (choice < 23)
        return zoe_move_vertices(p->edits, id, vertices, 1, &at);
    if (choice < 25)
        return zoe_set_velocity(p->edits, id, roll_vec3(p, 4));
    if (choice < 27)
        return zoe_set_pose(p->edits, id, (zoe_pose){at, {push.x, push.y, push.z, 1}});
    return zoe_push_vertices(p->edits, id, vertices, 2, (zoe_vec3[]){push, {0, 0.2F, 0}});
}
