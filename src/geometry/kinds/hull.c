/* Convex hulls. Making one is a job of its own: see make/hull_faces.c. */
#include "geometry/kinds/kinds.h"
#include "geometry/make/quickhull.h"

static void hull_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    const hull *solid = shape->solid;
    const quad_matrix m = quad_matrix_of(quad_of_quat(rotation));
    quad least[3] = {quad_all(FLT_MAX), quad_all(FLT_MAX), quad_all(FLT_MAX)};
    quad most[3] = {-least[0], -least[0], -least[0]};
    for (uint32_t i = 0; 4 * i < solid->vertex_count; i++) {
        UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            quad along = quad3_dot(&solid->groups[i], v3(m.x[axis], m.y[axis], m.z[axis]));
            least[axis] = quad_min(least[axis], along);
            most[axis] = quad_max(most[axis], along);
        }
    }
    *found = (quad_bounds){
        -(quad){quad_peak(-least[0])[0], quad_peak(-least[1])[0], quad_peak(-least[2])[0], 0},
        {quad_peak(most[0])[0], quad_peak(most[1])[0], quad_peak(most[2])[0], 0}};
}

static ray_span span_in_hull(const ray *r, const zoe_shape *shape) {
    ray_span span = WHOLE_LINE;
    for (uint32_t i = 0; i < shape->solid->face_count && span.enter <= span.leave; i++) {
        const hull_face *face = &shape->solid->faces[i];
        trim_to_plane(r, d3(face->normal), (double)face->offset, &span);
    }
    return span;
}

static void draw_hull(canvas *out, const zoe_shape *shape) {
    const hull *solid = shape->solid;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const uint8_t *corners = solid->corners + solid->faces[i].first;
        for (uint32_t k = 2; k < solid->faces[i].count; k++)
            zoe__draw_triangle(out, solid->vertices[corners[0]], solid->vertices[corners[k - 1]],
                               solid->vertices[corners[k]]);
    }
}

const shape_class zoe__hull_class = {
    .form = FORM_CONVEX,
    .core = CORE_HULL,
    .motions = SOLID_MOTIONS,
    .build = zoe__build_hull,
    .bounds = hull_bounds,
    .span = span_in_hull,
    .draw = draw_hull,
};
