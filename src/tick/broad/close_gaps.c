#include "tick/broad/close_gaps.h"

/* A gap is left no wider than the boxes on either side of it, nor than this, m. */
#define WIDEST_GAP_LEFT 1000.0F

typedef struct box_side {
    double at;
    float size;      /* Of its box, along the axis. */
    uint32_t number; /* Twice its body's index, and 1 more for the high side. */
} box_side;

static bool is_lower(const void *a, const void *b) {
    return ((const box_side *)a)->at < ((const box_side *)b)->at;
}

/* They are widened by what extents_meet can lose to rounding. */
static void list_sides(const body_set *bodies, const swept_bounds *swept, uint32_t axis,
                       box_side *sides) {
    for (uint32_t i = 0; i < bodies->count; i++) {
        const dvec3 p = bodies->awake[i].position;
        const double origin[] = {p.x, p.y, p.z};
        const quad_bounds box = bounds_moved(swept[i].extent, quad_all(0));
        float size = min_f(box.high[axis] - box.low[axis], WIDEST_GAP_LEFT);
        *sides++ = (box_side){origin[axis] + (double)box.low[axis], size, 2 * i};
        *sides++ = (box_side){origin[axis] + (double)box.high[axis], size, 2 * i + 1};
    }
}

static void shorten_gaps(box_side *sides, size_t count) {
    double previous = sides[0].at;
    sides[0].at = 0;
    for (size_t i = 1; i < count; i++) {
        double gap = sides[i].at - previous;
        double widest = (double)min_f(sides[i - 1].size, sides[i].size);
        previous = sides[i].at;
        sides[i].at = sides[i - 1].at + (gap < widest ? gap : widest);
    }
}

bool zoe__close_gaps(const workspace *work, const body_set *bodies, const swept_bounds *swept,
                     quad_bounds *boxes) {
    size_t count = 2 * (size_t)bodies->count;
    box_side *sides = ARENA_TAKE(work->passing, box_side, 2 * count);
    if (!sides)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        list_sides(bodies, swept, axis, sides);
        zoe__sort(sides, sides + count, count, sizeof *sides, is_lower);
        shorten_gaps(sides, count);
        for (size_t i = 0; i < count; i++) {
            quad_bounds *box = &boxes[sides[i].number / 2];
            quad *corner = sides[i].number % 2 ? &box->high : &box->low;
            (*corner)[axis] = (float)(sides[i].at - sides[count / 2].at);
        }
    }
    for (uint32_t i = 0; i < bodies->count; i++) /* The hash counts on this slack. */
        boxes[i] = bounds_moved(boxes[i], quad_all(0));
    return true;
}
