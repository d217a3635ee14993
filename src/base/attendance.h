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
/* The most credit (s) that running well earns. It covers a machine's ordinary hiccups. */
#define MOST_CREDIT 0.05
/* Threads sit out for this many times a debt, so that trying again costs little; but not for longer
 * than this (s). */
#define LEAVE_FACTOR 20.0
#define LONGEST_LEAVE 0.5

typedef struct attendance {
    double credit;
    double until; /* When those on leave come back. */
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
    double credit = a->credit + report.lasted - (absence > 0 ? ABSENCE_WEIGHT * absence : 0);
    a->credit = credit < 0 ? 0 : credit < MOST_CREDIT ? credit : MOST_CREDIT;
    if (credit >= 0)
        return;
    double leave = -credit * LEAVE_FACTOR;
    a->until = now + (leave < LONGEST_LEAVE ? leave : LONGEST_LEAVE);
    a->on_leave += (uint32_t)(2 * absence / report.lasted) + 1;
}

#endif
