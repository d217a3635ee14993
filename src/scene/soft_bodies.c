/* The `soft_bodies` section. An entry gives both a soft shape and the one body that has it. */
#include <math.h>
#include <stdlib.h>

#include "scene/loader.h"
#include "scene/spelling.h"

typedef struct soft_keys {
    zoe_body_desc body;
    zoe_soft_desc soft;
    const char *name;
    node vertices, triangles, tetrahedra, sheet, ball, block, pinned, attach;
} soft_keys;

#define LATER(member) OPTIONAL(soft_keys, member, zoe__json_later)
#define OF_BODY(member, read) \
    { #member, read, offsetof(soft_keys, body.member), false }
#define OF_SHAPE(member, read) \
    { #member, read, offsetof(soft_keys, soft.member), false }

static const field soft_fields[] = {
    LATER(vertices),
    LATER(triangles),
    LATER(tetrahedra),
    LATER(sheet),
    LATER(ball),
    LATER(block),
    OPTIONAL(soft_keys, name, zoe__scene_read_name),
    OF_BODY(position, zoe__json_position),
    OF_BODY(rotation, zoe__json_quat),
    OF_BODY(velocity, zoe__json_vec3),
    OF_BODY(spin, zoe__json_vec3),
    OF_BODY(density, zoe__json_float),
    OF_BODY(mass, zoe__scene_read_mass),
    OF_BODY(friction, zoe__json_float),
    OF_BODY(drag, zoe__json_float),
    OF_BODY(gravity_scale, zoe__json_float),
    OF_BODY(category, zoe__json_uint32),
    OF_BODY(mask, zoe__json_uint32),
    OF_BODY(group, zoe__json_uint32),
    OF_SHAPE(thickness, zoe__json_float),
    OF_SHAPE(stretch_stiffness, zoe__json_float),
    OF_SHAPE(bend_stiffness, zoe__json_float),
    OF_SHAPE(pressure, zoe__json_float),
    OF_SHAPE(youngs_modulus, zoe__json_float),
    OF_SHAPE(poisson_ratio, zoe__json_float),
    OF_SHAPE(damping, zoe__json_float),
    OF_SHAPE(self_collision, zoe__json_switch),
    LATER(pinned),
    LATER(attach),
    {0},
};

/* Refuses the first of `keys`, which end with NULL, that the entry has. */
static zoe_status refuse_any(const node *at, const char *const *keys, const char *cause) {
    node member;
    for (; *keys; keys++)
        if (zoe__scene_find_member(at, *keys, &member))
            return REFUSE(&member, "%s", cause);
    return ZOE_OK;
}
#define REFUSE_ANY(at, cause, ...) refuse_any(at, (const char *const[]){__VA_ARGS__, NULL}, cause)

static zoe_status check_keys(const node *at, const soft_keys *keys) {
    const bool listed = keys->triangles.json || keys->tetrahedra.json;
    const node *sources[] = {&keys->triangles, &keys->tetrahedra, &keys->sheet, &keys->ball,
                             &keys->block};
    size_t given = 0;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        given += sources[i]->json != NULL;
    if (given != 1)
        return REFUSE(at, "a soft body has one of \"triangles\", \"tetrahedra\", \"sheet\", "
                          "\"ball\" and \"block\"");
    if (listed)
        TRY(REFUSE_ANY(at, "the vertices are in the world's frame already", "position",
                       "rotation"));
    else
        TRY(REFUSE_ANY(at, "these go only with \"triangles\" or \"tetrahedra\"", "vertices"));
    if (keys->tetrahedra.json || keys->block.json)
        return REFUSE_ANY(at, "this would have no effect on a solid", "stretch_stiffness",
                          "bend_stiffness", "pressure");
    return REFUSE_ANY(at, "this would have no effect on triangles", "youngs_modulus",
                      "poisson_ratio");
}

/* ---- Shapes */

static zoe_status read_coordinate(loader *load, const node *at, void *out) {
    TRY(zoe__json_double(load, at, out));
    if (fabs(*(double *)out) > ZOE_MAX_POSITION)
        return REFUSE(at, "must be between %g and %g, got %.9g", -ZOE_MAX_POSITION,
                      ZOE_MAX_POSITION, *(double *)out);
    return ZOE_OK;
}

static zoe_status read_vertex(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 3, read_coordinate, out, sizeof(double));
}

/* The body goes to the middle of its vertices, so that floats hold them far from the origin too. */
static zoe_status read_vertices(loader *load, const node *at, soft_keys *keys) {
    const void *read = NULL;
    TRY(zoe__scene_read_array(load, at, read_vertex, 3 * sizeof(double), &keys->soft.vertex_count,
                              &read));
    const double *given = read;
    const size_t count = 3 * (size_t)keys->soft.vertex_count;
    float *near = zoe__scene_borrow(load, count, sizeof *near);
    if (!near)
        return REFUSE_MEMORY();
    double middle[3] = {0};
    for (size_t axis = 0; axis < 3 && count > 0; axis++) {
        double low = given[axis];
        double high = low;
        for (size_t i = axis; i < count; i += 3) {
            low = given[i] < low ? given[i] : low;
            high = given[i] > high ? given[i] : high;
        }
        if (high - low > 2 * ZOE_MAX_SIZE)
            return REFUSE(at, "they may span at most %g m, got %g", 2 * (double)ZOE_MAX_SIZE,
                          high - low);
        middle[axis] = (low + high) / 2;
    }
    for (size_t i = 0; i < count; i++)
        near[i] = (float)(given[i] - middle[i % 3]);
    keys->soft.vertices = (const zoe_vec3 *)near;
    keys->body.position = (zoe_position){middle[0], middle[1], middle[2]};
    return ZOE_OK;
}

static zoe_status read_tetrahedron(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 4, zoe__json_uint32, out, sizeof(uint32_t));
}

static zoe_status make_listed(loader *load, const node *at, soft_keys *keys, zoe_shape **shape) {
    zoe_soft_desc *soft = &keys->soft;
    const void *elements = NULL;
    TRY(zoe__json_member(at, "vertices", &keys->vertices));
    TRY(read_vertices(load, &keys->vertices, keys));
    if (keys->triangles.json) {
        TRY(zoe__scene_read_array(load, &keys->triangles, zoe__json_triple, 3 * sizeof(uint32_t),
                                  &soft->triangle_count, &elements));
        soft->triangles = elements;
    } else {
        TRY(zoe__scene_read_array(load, &keys->tetrahedra, read_tetrahedron, 4 * sizeof(uint32_t),
                                  &soft->tetrahedron_count, &elements));
        soft->tetrahedra = elements;
    }
    if (soft->triangle_count + soft->tetrahedron_count == 0)
        return REFUSE(keys->triangles.json ? &keys->triangles : &keys->tetrahedra,
                      "must not be empty");
    return relay(at, zoe_shape_create_soft(load->engine, soft, shape));
}

typedef struct form {
    float width, depth, radius;
    zoe_vec3 half_extents;
    uint32_t columns, layers, rows, divisions;
} form;

static zoe_status read_extent(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_between(at, ZOE_MIN_SIZE, ZOE_MAX_SIZE, out);
}

static zoe_status read_extents(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 3, read_extent, out, sizeof(float));
}

#define LENGTH(member) REQUIRED(form, member, zoe__json_float)
#define COUNT(member) REQUIRED(form, member, zoe__json_uint32)

static zoe_status make_shape(loader *load, const node *at, soft_keys *keys, zoe_shape **shape) {
    static const field sheet[] = {LENGTH(width), LENGTH(depth), COUNT(columns), COUNT(rows), {0}};
    static const field ball[] = {LENGTH(radius), COUNT(divisions), {0}};
    static const field block[] = {REQUIRED(form, half_extents, read_extents),
                                  COUNT(columns),
                                  COUNT(layers),
                                  COUNT(rows),
                                  {0}};
    form f = {0};
    if (keys->sheet.json) {
        TRY(zoe__json_object(load, &keys->sheet, sheet, &f));
        return relay(at, zoe_shape_create_soft_sheet(load->engine, &keys->soft, f.width, f.depth,
                                                     f.columns, f.rows, shape));
    }
    if (keys->ball.json) {
        TRY(zoe__json_object(load, &keys->ball, ball, &f));
        return relay(at, zoe_shape_create_soft_ball(load->engine, &keys->soft, f.radius,
                                                    f.divisions, shape));
    }
    if (keys->block.json) {
        TRY(zoe__json_object(load, &keys->block, block, &f));
        return relay(at, zoe_shape_create_soft_block(load->engine, &keys->soft, f.half_extents,
                                                     f.columns, f.layers, f.rows, shape));
    }
    return make_listed(load, at, keys, shape);
}

/* ---- Holds */

typedef struct holding {
    zoe_body_id soft_body;
    uint32_t vertex_count;
    zoe_body_id *holders; /* By vertex: 0 while it is free, 1 for a pin, or its holder's id + 2. */
} holding;

/* `body` is ZOE_NO_ID for a pin. To give the same hold twice does no harm. */
static zoe_status hold(loader *load, const node *at, const holding *all, zoe_body_id body) {
    uint32_t vertex = 0;
    TRY(zoe__json_uint32(load, at, &vertex));
    if (vertex >= all->vertex_count)
        return REFUSE(at, "there is no vertex %u: there are %u, counted from 0", vertex,
                      all->vertex_count);
    const zoe_body_id mark = body == ZOE_NO_ID ? 1 : body + 2;
    if (all->holders[vertex] != 0 && all->holders[vertex] != mark)
        return REFUSE(at, "vertex %u is pinned or attached already", vertex);
    all->holders[vertex] = mark;
    return relay(at, body == ZOE_NO_ID
                         ? zoe_pin_vertices(load->edits, all->soft_body, &vertex, 1)
                         : zoe_attach_vertices(load->edits, all->soft_body, &vertex, 1, body));
}

static zoe_status read_pin(loader *load, const node *at, void *all) {
    return hold(load, at, all, ZOE_NO_ID);
}

static zoe_status read_attachment(loader *load, const node *at, void *all) {
    typedef struct attachment {
        node vertex;
        zoe_body_id body;
    } attachment;
    static const field fields[] = {
        REQUIRED(attachment, vertex, zoe__json_later),
        REQUIRED(attachment, body, zoe__scene_read_body_id),
        {0},
    };
    attachment keys = {0};
    TRY(zoe__json_object(load, at, fields, &keys));
    if (keys.body >= ZOE_SCENE_FIRST_SOFT_ID)
        return REFUSE(at, "a vertex cannot be attached to a soft body");
    return hold(load, &keys.vertex, all, keys.body);
}

static zoe_status read_holds(loader *load, const node *at, const soft_keys *keys) {
    zoe_soft_desc made = ZOE_SOFT_DESC_INIT;
    TRY(relay(at, zoe_shape_describe_soft(keys->body.shape, &made)));
    holding all = {keys->body.id, made.vertex_count,
                   calloc(made.vertex_count, sizeof(zoe_body_id))};
    zoe_status status = all.holders ? ZOE_OK : REFUSE_MEMORY();
    if (status == ZOE_OK && keys->pinned.json)
        status = zoe__json_each(load, &keys->pinned, read_pin, &all, 0);
    if (status == ZOE_OK && keys->attach.json)
        status = zoe__json_each(load, &keys->attach, read_attachment, &all, 0);
    free(all.holders);
    return status;
}

zoe_status zoe__scene_read_soft_body(loader *load, const node *at, UNUSED void *out) {
    soft_keys keys = {.body = ZOE_BODY_DESC_INIT, .soft = ZOE_SOFT_DESC_INIT};
    TRY(zoe__json_object(load, at, soft_fields, &keys));
    TRY(check_keys(at, &keys));
    zoe_shape **shape = zoe__scene_push(&load->shapes, sizeof(zoe_shape *));
    if (!shape)
        return REFUSE_MEMORY();
    TRY(make_shape(load, at, &keys, shape));
    keys.body.shape = *shape;
    keys.body.id = ZOE_SCENE_FIRST_SOFT_ID + at->index;
    TRY(zoe__scene_spawn(load, at, &keys.body, keys.name));
    return read_holds(load, at, &keys);
}
