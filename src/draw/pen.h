/* What the parts of a world are drawn with. */
#ifndef ZOE_DRAW_PEN_H
#define ZOE_DRAW_PEN_H

#include "world/world.h"

#include <zoetrope/draw.h>

/* Takes lines in the frame at `origin` and `rotation`, and counts those that it has no room for. */
typedef struct pen {
    zoe_draw_desc desc;
    zoe_line *lines;
    size_t capacity, count;
    uint64_t id;
    uint32_t kind, flags;
    dvec3 origin;
    quat rotation;
} pen;

/* Whether lines of that kind are wanted. */
static inline bool take_up(pen *p, zoe_line_kind kind) {
    p->kind = kind;
    return p->desc.kinds & kind;
}

/* The middle of the view, in the pen's frame. */
static inline vec3 view_center(const pen *p) {
    return quat_unrotate(p->rotation, dv3_sub(p->desc.center, p->origin));
}

void zoe__draw_line(pen *p, vec3 from, vec3 to);
/* From `middle` + `first`, turning by `angle` towards `middle` + `second`. */
void zoe__draw_arc(pen *p, vec3 middle, vec3 first, vec3 second, double angle);
/* Three lines of that length, along the frame's axes. */
void zoe__draw_cross(pen *p, vec3 middle, float length);

/* shapes.c */
void zoe__draw_shape(pen *p, const zoe_shape *shape);
/* joints.c. It places the pen itself. */
void zoe__draw_joint(pen *p, const zoe_world *world, const joint_record *record);

#endif
