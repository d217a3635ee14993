/* Contacts with rigid bodies: first those of the vertices, and then those that facets still need.
 */
#include "geometry/convex/simplex.h"
#include "geometry/materials.h"
#include "tick/soft/patch.h"

enum {
    VERTEX_CONTACTS = 3
};

/* A vertex may be so many edges behind a mesh, and still be put back in front. */
#define MESH_DEPTH 0.5F
/* A normal that leans less than this towards a cylinder's axis is on its side. */
#define SIDE_COSINE 0.1F

typedef struct corner_contact {
    touch made;
    quad point; /* On the piece. */
    float gap;
} corner_contact;

/* The contacts of a vertex that its tuft owns, nearest first. */
typedef struct corner {
    uint32_t slot, count;
    corner_contact contacts[VERTEX_CONTACTS + 1];
} corner;

typedef struct corner_set {
    uint32_t count;
    corner items[3 * TUFT_FACETS];
} corner_set;

/* The centre about which a piece is round at a point of it, with the radius as [3]. */
static quad core_of(const near_piece *piece, quad normal, vec3 point) {
    const convex *shape = &piece->shape;
    if (shape->kind == CORE_POINT)
        return quad_of(shape->origin, shape->radius);
    const bool on_side = shape->kind == CORE_CYLINDER &&
                         fabsf(v3_dot(shape->axes.y, quad_xyz(normal))) < SIDE_COSINE;
    const float radius = on_side ? shape->half.x : shape->radius;
    return quad_with(quad_of(point, 0) - normal * radius, radius);
}

bool zoe__touch_piece(const patch_search *s, const near_piece *piece, quad normal, vec3 point,
                      float gap, touch *made) {
    const proxy *p = piece->of;
    *made = (touch){.normal = normal,
                    .arm = quad_of(point, 0) + (s->middle - (p->center + p->shift)),
                    .friction = piece->friction,
                    .proxy = piece->proxy,
                    .members = {(uint32_t)(s->m - s->g->members)}};
    if (!p->body)
        return true;
    if (p->pushed)
        made->core = core_of(piece, normal, point) + (made->arm - quad_of(point, 0));
    const traits *kind = p->body->traits;
    if (!v3_is_zero(kind->props.surface_velocity))
        made->belt =
            quad_of(quat_rotate(p->placed.rotation, kind->props.surface_velocity), 0) * s->g->h;
    return !kind->one_way || (gap > -2 * s->m->radius - SOFT_SLACK * s->m->of->spacing &&
                              zoe__faces_solid_side(p->body, quad_xyz(normal)));
}

/* The rim of a piece that lies under the face of a nearer one would only trip what slides there. */
static bool is_hidden(const patch_search *s, const corner_contact *far,
                      const corner_contact *near) {
    const proxy *proxies = s->g->proxies;
    const bool together =
        far->made.proxy == near->made.proxy ||
        (proxies[far->made.proxy].index == NO_INDEX && proxies[near->made.proxy].index == NO_INDEX);
    return together &&
           quad_dot(far->point - near->point, near->made.normal) <
               FACET_TOLERANCE * s->m->of->spacing &&
           quad_dot(far->made.normal, near->made.normal) > 0;
}

static void offer_contact(const patch_search *s, const near_piece *piece, vec3 normal,
                          float distance, corner *c) {
    corner_contact added = {.point = s->places[c->slot] - s->middle - quad_of(normal, 0) * distance,
                            .gap = distance - s->m->radius};
    if (!(added.gap < s->reach) || s->g->holders[s->m->first + c->slot] == piece->proxy ||
        !zoe__touch_piece(s, piece, quad_of(normal, 0), quad_xyz(added.point), added.gap,
                          &added.made))
        return;
    uint32_t at = 0;
    for (; at < c->count && c->contacts[at].gap <= added.gap; at++)
        if (is_hidden(s, &added, &c->contacts[at]))
            return;
    uint32_t kept = at;
    for (uint32_t k = at; k < c->count; k++)
        if (!is_hidden(s, &c->contacts[k], &added))
            c->contacts[kept++] = c->contacts[k];
    memmove(&c->contacts[at + 1], &c->contacts[at], (kept - at) * sizeof added);
    c->contacts[at] = added;
    c->count = min_u(kept + 1, VERTEX_CONTACTS);
}

/* A mesh is one-sided. */
static void meet_triangle(const patch_search *s, const near_piece *piece, vec3 at, corner *c) {
    const mat3 *p = &piece->shape.axes;
    const vec3 face = quad_xyz(piece->plane);
    const float height = v3_dot(face, v3_sub(at, p->x));
    if (height > s->reach + s->m->radius || height < -MESH_DEPTH * s->m->of->spacing - s->m->radius)
        return;
    const nearest_point nearest =
        zoe__nearest_on_triangle(d3(v3_sub(p->x, at)), d3(v3_sub(p->y, at)), d3(v3_sub(p->z, at)));
    const vec3 out = v3_neg(d3_round(nearest.at));
    const float distance = v3_length(out);
    if (distance <= fabsf(height) + 1e-3F * s->m->of->spacing)
        offer_contact(s, piece, face, height, c);
    else if (height > 0)
        offer_contact(s, piece, v3_scale(out, 1 / distance), distance, c);
}

static void meet_corner(const patch_search *s, const near_piece *piece, corner *c) {
    const vec3 at = corner_in_tuft(s, c->slot);
    const convex *shape = &piece->shape;
    separation apart;
    if (piece->flat) {
        const vec3 normal = quad_xyz(piece->plane);
        offer_contact(s, piece, normal, v3_dot(normal, at) + piece->plane[3], c);
    } else if (shape->kind == CORE_TRIANGLE) {
        meet_triangle(s, piece, at, c);
    } else if (shape->kind == CORE_POINT) {
        const vec3 out = v3_sub(at, shape->origin);
        offer_contact(s, piece, v3_unit_or(out, v3(0, 1, 0)), v3_length(out) - shape->radius, c);
    } else if (zoe__separate(
                   shape,
                   &(convex){.kind = CORE_POINT, .thickness = s->m->of->spacing, .origin = at},
                   s->reach + s->m->radius, 0, &apart)) {
        offer_contact(s, piece, apart.normal, apart.gap, c);
    }
}

static void meet_boundary(const patch_search *s, const near_piece *piece, corner *c) {
    const step_laws *laws = s->g->tick->laws;
    const vec3 in = quad_xyz(free_part(piece->of->center - s->places[c->slot], laws->locks));
    offer_contact(s, piece, v3_unit_or(in, v3(0, 1, 0)),
                  laws->settings->limit_radius - v3_length(in), c);
}

static void set_plane(const patch_search *s, uint32_t slot, const corner_contact *c,
                      float closing) {
    member *m = s->m;
    plane_block *block = &m->planes[slot / SOFT_BLOCK];
    const uint32_t lane = slot % SOFT_BLOCK;
    const quad normal = c->made.normal;
    const quad belt = c->made.belt - normal * quad_dot(c->made.belt, normal);
    set_column(block->normal, slot, normal);
    set_column(block->slide, slot,
               proxy_step_at(&s->g->proxies[c->made.proxy], c->made.arm) + belt);
    block->offset[lane] = c->gap - quad_dot(normal, m->moved[slot]);
    block->debt[lane] = max_f(-c->gap, 0);
    block->friction[lane] = c->made.friction;
    block->closing[lane] = closing;
    block->proxy[lane] = c->made.proxy;
    atomic_store_explicit(&m->has_planes[slot / SOFT_BLOCK], true, memory_order_relaxed);
}

static void keep_contacts(patch_search *s, corner *c) {
    const group *g = s->g;
    const uint32_t slot = s->m->first + c->slot;
    bool has_plane = false;
    for (corner_contact *one = c->contacts; one < c->contacts + c->count; one++) {
        const proxy *p = &g->proxies[one->made.proxy];
        const quad normal = one->made.normal;
        const float closing = quad_dot(
            normal, proxy_step_at(p, one->made.arm) * (float)g->round_substeps - g->ways[slot]);
        s->jolt = max_f(s->jolt, closing - max_f(one->gap, 0));
        if (one == c->contacts)
            g->nearest[slot] = quad_with(normal, quad_dot(normal, one->point + s->middle));
        if (!p->pushed && !has_plane) {
            set_plane(s, c->slot, one, closing);
            has_plane = true;
            continue;
        }
        one->made.weights = (quad){1, 0, 0, 0};
        for (uint32_t k = 0; k < 4; k++)
            one->made.slots[k] = slot;
        zoe__add_touch(g, &one->made, one->gap, s->scratch, s->found);
    }
}

/* ---- The pieces near a tuft */

/* Whether all of the tuft is over one face of a box. */
static bool is_over_face(const patch_search *s, near_piece *near) {
    const convex *box = &near->shape;
    const vec3 local = mat3_unapply(&box->axes, v3_neg(box->origin));
    const vec3 out = v3_sub(v3_abs(local), box->half);
    const uint32_t axis = largest_axis(out);
    const float inset = -max_f(v3_at(out, (axis + 1) % 3), v3_at(out, (axis + 2) % 3));
    near->plane =
        quad_of(v3_scale(mat3_column(&box->axes, axis), signed_like(1, v3_at(local, axis))),
                v3_at(out, axis));
    return inset > s->radius + max_f(-near->plane[3], 0);
}

/* False if it is out of reach. */
static bool place_piece(const patch_search *s, const piece *part, dvec3 middle, near_piece *near) {
    const float range = s->radius + s->reach + s->m->radius;
    const placed_shape *placed = &part->placed;
    near->flat = placed->shape->kind->half_space;
    if (near->flat) {
        const dvec3 up = d3_rotate(placed->rotation, (dvec3){0, 1, 0});
        near->plane = quad_of(d3_round(up), (float)d3_dot(up, d3_sub(middle, placed->position)));
    } else if (part->face) {
        vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = d3_round(d3_add(d3_sub(placed->position, middle),
                                         d3_rotate(placed->rotation, d3(part->face->corners[k]))));
        near->shape = convex_triangle(corners);
        const vec3 face = v3_unit_or(
            d3_round(d3_area(d3(corners[0]), d3(corners[1]), d3(corners[2]))), v3(0, 1, 0));
        near->plane = quad_of(face, -v3_dot(face, corners[0]));
        return fabsf(near->plane[3]) < range + MESH_DEPTH * s->m->of->spacing;
    } else {
        zoe__place_convex(placed, middle, range, &near->shape);
        near->flat = near->shape.kind == CORE_BOX && is_over_face(s, near);
        if (near->shape.kind == CORE_POINT)
            return v3_length(near->shape.origin) < near->shape.radius + range;
    }
    return !near->flat || near->plane[3] < range;
}

static void meet_piece(patch_search *s, const near_piece *near, corner_set *corners) {
    for (uint32_t k = 0; corners && k < corners->count; k++)
        meet_corner(s, near, &corners->items[k]);
    for (uint32_t k = 0; !corners && !near->flat && k < s->facet_count; k++)
        zoe__touch_facet(s, near, &s->facets[k]);
}

/* For the tuft's corners; or, if there are none given, for its facets. */
static void meet_proxy(patch_search *s, uint32_t number, corner_set *corners) {
    const proxy *p = &s->g->proxies[number];
    const float own = s->m->old->traits->props.friction;
    near_piece near = {.of = p, .proxy = number};
    for (uint32_t k = 0; !p->body && corners && k < corners->count; k++)
        meet_boundary(s, &near, &corners->items[k]);
    if (!p->body || (!corners && p->placed.shape->kind->half_space))
        return;
    const dvec3 middle = dv3_add(s->g->origin, quad_xyz(s->middle));
    piece_walk walk;
    if (p->placed.shape->tree) {
        const zoe_shape ball = zoe__bare_capsule(s->radius, 0, 0);
        zoe__start_pieces(&walk, &p->placed, &(placed_shape){&ball, middle, quat_identity()},
                          v3_all(0), s->reach + s->m->radius);
    } else {
        zoe__start_pieces(&walk, &p->placed, NULL, v3_all(0), 0);
    }
    for (piece part; zoe__next_piece(&walk, &part);) {
        if (!place_piece(s, &part, middle, &near))
            continue;
        const float friction = material_at(p->placed.shape, part.index).surface.friction;
        near.friction = sqrtf(own * (friction < 0 ? p->body->traits->props.friction : friction));
        meet_piece(s, &near, corners);
    }
}

static quad_bounds facet_bounds(const quad *places, const facet *first, const facet *end) {
    quad_bounds all = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (const facet *f = first; f < end; f++)
        UNROLL for (uint32_t k = 0; k < 3; k++) all =
            bounds_around(all, (quad_bounds){places[f->slots[k]], places[f->slots[k]]});
    return all;
}

static void search_tuft(patch_search *s, const uint32_t *near, uint32_t count, bool by_corner) {
    const quad_bounds box = facet_bounds(s->places, s->facets, s->facets + s->facet_count);
    const quad_bounds range = grown_by(box, s->reach + s->m->radius);
    s->middle = (box.low + box.high) * 0.5F;
    s->radius = quad_length(box.high - s->middle);
    corner_set corners;
    corners.count = 0;
    for (const facet *f = s->facets; by_corner && f < s->facets + s->facet_count; f++) {
        for (uint32_t bits = f->own_corners; bits; bits &= bits - 1) {
            corners.items[corners.count].slot = f->slots[__builtin_ctz(bits)];
            corners.items[corners.count++].count = 0;
        }
    }
    for (uint32_t k = 0; k < count && (corners.count > 0 || !by_corner); k++)
        if (bounds_meet(s->g->proxies[near[k]].box, range))
            meet_proxy(s, near[k], by_corner ? &corners : NULL);
    for (uint32_t k = 0; k < corners.count; k++)
        keep_contacts(s, &corners.items[k]);
}

typedef struct patch_job {
    const group *g;
    list *found; /* By patch, as are the next two. */
    list *near;  /* Of the proxies near it. */
    float *jolts;
    bool by_corner;
} patch_job;

static void list_near(const patch_search *s, const stretch *patch, list *near) {
    const facet *facets = s->m->of->facets;
    const quad_bounds range =
        grown_by(facet_bounds(s->places, facets + patch->first, facets + patch->end),
                 s->reach + s->m->radius);
    *near = (list){0};
    for (uint32_t k = 0; k < s->g->proxy_count; k++) {
        const proxy *p = &s->g->proxies[k];
        if (bounds_meet(p->box, range) &&
            (!p->body ||
             (filters_meet(s->m->old->traits, p->body->traits) && !p->body->traits->sensor)))
            list_add(s->scratch, near, &k, sizeof k);
    }
}

static void search_patches(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const patch_job *j = job;
    const group *g = j->g;
    for (uint32_t k = first; k < end; k++) {
        const stretch *patch = &g->patches[k];
        member *m = patch->of;
        list found = {0};
        patch_search s = {.g = g,
                          .m = m,
                          .scratch = g->arenas[worker],
                          .found = &found,
                          .places = g->places + m->first,
                          .reach = SOFT_SLACK * m->of->spacing + round_travel(g)};
        if (j->by_corner)
            list_near(&s, patch, &j->near[k]);
        for (uint32_t at = patch->first; j->near[k].count > 0 && at < patch->end;
             at += TUFT_FACETS) {
            s.facets = m->of->facets + at;
            s.facet_count = min_u(patch->end - at, TUFT_FACETS);
            search_tuft(&s, j->near[k].items, j->near[k].count, j->by_corner);
        }
        j->found[k] = found;
        j->jolts[k] = j->by_corner ? s.jolt : max_f(j->jolts[k], s.jolt);
    }
}

void zoe__find_rigid_touches(group *g) {
    patch_job job = {g, g->touches, GROUP_TAKE(g, list, g->patch_count),
                     GROUP_TAKE(g, float, g->patch_count), true};
    if (g->proxy_count == 0 || group_failed(g))
        return;
    zoe__pmap(g->team, g->patch_count, 2, search_patches, &job);
    job.found += g->patch_count;
    job.by_corner = false;
    zoe__pmap(g->team, g->patch_count, 2, search_patches, &job);
    g->touch_lists = 2 * g->patch_count;
    for (uint32_t k = 0; k < g->patch_count; k++) {
        member *m = g->patches[k].of;
        m->jolt = max_f(g->patches[k].first > 0 ? m->jolt : 0, job.jolts[k]);
    }
}
