/* How many threads to use on a machine that may be busy. A thread that loses its core in the middle
 * of an item holds up all the others, which costs more than it had brought. So when that keeps
 * happening, as many threads as found no core sit out for a while. */
#ifndef ZOE_BASE_ATTENDANCE_H
#define ZOE_BASE_ATTENDANCE_H

#include "base/crew.h"
#include "base/vec.h"

/* A second of absence cancels this many of running well. Sharing a core shows as a half or more. */
#define ABSENCE_WEIGHT 3.0
/* Waking a thread may take this long (s) on an idle machine. */
#define WAKING_TIME 100e-6
/* A debt up to this (s) is let pass: an idle machine has hiccups of some milliseconds too. */
#define MOST_DEBT 0.04
/* A leave lasts this long (s), and twice as long each time until the debt is paid. */
#define SHORTEST_LEAVE 0.05
#define LONGEST_LEAVE 0.8

typedef struct attendance {
    double debt;
    double leave; /* The length of the latest. */
    double until; /* When it ends. */
    uint32_t on_leave;
} attendance;

/* Of `size` threads, at time `now`. */
static inline uint32_t attending(attendance *a, uint32_t size, double now) {
    if (now >= a->until)
        a->on_leave = 0;
    return size - min_u(a->on_leave, size - 1);
}

static inline void note_attendance(attendance *a, uint32_t size, crew_report report, double now) {
    double absence = report.absence - WAKING_TIME * (size - 1);
    a->debt += (absence > 0 ? ABSENCE_WEIGHT * absence : 0) - report.lasted;
    if (a->debt <= 0)
        a->debt = a->leave = 0;
    if (a->debt <= MOST_DEBT)
        return;
    a->debt = MOST_DEBT / 2;
    a->leave = a->leave == 0 ? SHORTEST_LEAVE : a->leave < LONGEST_LEAVE ? 2 * a->leave : a->leave;
    a->until = now + a->leave;
    a->on_leave += (uint32_t)(2 * report.absence / report.lasted) + 1;
}

#endif
