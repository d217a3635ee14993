/* Compounds. Nesting is undone when one is made, so nothing later recurses, and parts are counted
 * before any is copied, so a compound of compounds that multiplies out is refused at once. */
#include "geometry/kinds/kinds.h"

static zoe_status check_part(zoe_shape_part *part) {
    const zoe_shape *shape = part->shape;
    REQUIRE(shape);
    if (is_soft(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must not be soft");
    if (!is_solid(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must not be a plane, a mesh or a height field");
    TRY(zoe__check_vec3("position", part->position, ZOE_MAX_SIZE));
    TRY(zoe__check_rotation("rotation", &part->rotation));
    TRY(zoe__check_range("relative_density", (double)part->relative_density, (double)1e-6F, 1e6));
    TRY(zoe__admit_surface(&part->friction, &part->restitution));
    quat q = part->rotation;
    part->position = v3_fold_zero(part->position);
    part->rotation = (quat){fold_zero(q.x), fold_zero(q.y), fold_zero(q.z), fold_zero(q.w)};
    return ZOE_OK;
}

static zoe_shape_part nested_part(const zoe_shape_part *outer, zoe_shape_part inner) {
    inner.position =
        d3_round(dv3_add(d3_rotate(outer->rotation, d3(inner.position)), outer->position));
    inner.rotation = quat_mul(outer->rotation, inner.rotation);
    inner.relative_density *= outer->relative_density;
    inner.friction = inner.friction < 0 ? outer->friction : inner.friction;
    inner.restitution = inner.restitution < 0 ? outer->restitution : inner.restitution;
    return inner;
}

static zoe_status add_part(zoe_shape_part part, zoe_shape_part *parts, uint32_t *count) {
    TRY(check_part(&part));
    if (!is_compound(part.shape)) {
        parts[(*count)++] = part;
        return ZOE_OK;
    }
    for (uint32_t i = 0; i < part.shape->desc.part_count; i++)
        TRY(add_part(nested_part(&part, part.shape->desc.parts[i]), parts, count));
    return ZOE_OK;
}

static zoe_status flatten(const zoe_shape_desc *desc, zoe_shape_part *parts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < desc->part_count; i++) {
        zoe_status status = add_part(desc->parts[i], parts, &count);
        if (status != ZOE_OK)
            return FAIL(status, "parts[%u]: %s", i, zoe_last_error());
    }
    return ZOE_OK;
}

static dvec3 part_center(const zoe_shape_part *part) {
    return dv3_add(d3_rotate(part->rotation, d3(part->shape->center)), part->position);
}

static double part_mass(const zoe_shape_part *part) {
    return (double)part->shape->volume * (double)part->relative_density;
}

static void add_own_spread(const zoe_shape_part *part, double weight, spread *total) {
    dvec3 moments = d3(part->shape->inertia);
    double sum = (moments.x + moments.y + moments.z) / 2;
    quat axes = quat_mul(part->rotation, part->shape->axes);
    zoe__add_spread(total, d3_rotate(axes, (dvec3){1, 0, 0}), weight * (sum - moments.x));
    zoe__add_spread(total, d3_rotate(axes, (dvec3){0, 1, 0}), weight * (sum - moments.y));
    zoe__add_spread(total, d3_rotate(axes, (dvec3){0, 0, 1}), weight * (sum - moments.z));
}

static void weigh(zoe_shape *shape) {
    const zoe_shape_part *parts = shape->desc.parts;
    double mass = 0;
    dvec3 center = {0, 0, 0};
    for (uint32_t i = 0; i < shape->desc.part_count; i++) {
        mass += part_mass(&parts[i]);
        center = d3_step(center, part_center(&parts[i]), part_mass(&parts[i]));
    }
    center = d3_scale(center, 1 / mass);
    spread total = {0};
    shape->thickness = FLT_MAX;
    for (uint32_t i = 0; i < shape->desc.part_count; i++) {
        const zoe_shape *own = parts[i].shape;
        dvec3 offset = d3_sub(part_center(&parts[i]), center);
        zoe__add_spread(&total, offset, part_mass(&parts[i]) / mass);
        add_own_spread(&parts[i], part_mass(&parts[i]) / mass, &total);
        shape->bounding_radius =
            max_f(shape->bounding_radius, v3_length(d3_round(offset)) + own->bounding_radius);
        shape->extent = max_f(shape->extent, v3_length(parts[i].position) + own->extent);
        shape->thickness = min_f(shape->thickness, own->thickness);
    }
    shape->sweep = shape->bounding_radius;
    shape->volume = (float)mass;
    shape->center = d3_round(center);
    zoe__set_inertia(shape, total);
}

static zoe_status plant_tree(pool *owner, zoe_shape *shape) {
    uint32_t count = shape->desc.part_count;
    bvh_item *items = zoe__block_allocate(owner, count * sizeof(bvh_item));
    if (!items)
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const zoe_shape_part *part = &shape->desc.parts[i];
        aabb own = zoe__shape_bounds(part->shape, part->rotation);
        items[i] = (bvh_item){aabb_at(d3(part->position), own), i};
    }
    shape->tree = zoe__build_bvh(owner, items, count, 1);
    zoe__block_release(items);
    if (!shape->tree)
        return FAIL_MEMORY();
    shape->bounds = shape->tree->bounds;
    return ZOE_OK;
}

static zoe_status build_compound(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(zoe__check_count("part_count", desc->part_count, 1, ZOE_MAX_COMPOUND_PARTS));
    const zoe_shape_part *parts = desc->parts;
    REQUIRE(parts);
    uint64_t total = 0;
    for (uint32_t i = 0; i < desc->part_count; i++)
        total += parts[i].shape ? max_u(parts[i].shape->desc.part_count, 1) : 1;
    TRY(zoe__check_count("part_count with nested parts", total, 1, ZOE_MAX_COMPOUND_PARTS));
    char *next;
    zoe_shape *made =
        zoe__blank_shape(owner, ZOE_SHAPE_COMPOUND, (size_t)total * sizeof(zoe_shape_part), &next);
    if (!made)
        return FAIL_MEMORY();
    zoe_shape_part *flat = (void *)next;
    made->desc.parts = flat;
    made->desc.part_count = (uint32_t)total;
    zoe_status status = flatten(desc, flat);
    if (status == ZOE_OK)
        status = plant_tree(owner, made);
    if (status != ZOE_OK) {
        zoe__block_release(made);
        return status;
    }
    weigh(made);
    for (uint32_t i = 0; i < total; i++)
        zoe_shape_retain(flat[i].shape);
    *shape = made;
    return ZOE_OK;
}

static void cast_at_compound(ray_cast *cast, const placed_shape *target) {
    ray r = ray_in(target, cast);
    triangle_walk walk;
    double skipped = start_ray_walk(&r, cast->path.most, target->shape, &walk);
    for (const uint32_t *ids; bvh_next(&walk.boxes, &ids);) {
        piece part = compound_piece(target, ids[0]);
        zoe__cast_ray_at_convex(cast, &part.placed, part.index);
        walk.boxes.probe.most = float_above(cast->path.most - skipped);
    }
}

static void draw_compound(canvas *out, const zoe_shape *shape) {
    for (uint32_t i = 0; i < shape->desc.part_count; i++) {
        const zoe_shape_part *part = &shape->desc.parts[i];
        out->position = part->position;
        out->rotation = part->rotation;
        out->part = i;
        part->shape->kind->draw(out, part->shape);
    }
}

const shape_class zoe__compound_class = {
    .form = FORM_PARTS,
    .motions = SOLID_MOTIONS,
    .build = build_compound,
    .bounds = zoe__loose_bounds,
    .cast_ray = cast_at_compound,
    .draw = draw_compound,
};
