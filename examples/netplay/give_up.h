#ifndef NETPLAY_GIVE_UP_H
#define NETPLAY_GIVE_UP_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends the process with a message. A game would go back to its menu. */
__attribute__((format(printf, 1, 2))) static inline _Noreturn void give_up(const char *format,
                                                                           ...) {
    char message[256];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fprintf(stderr, "netplay: %s\n", message);
    exit(EXIT_FAILURE);
}

#endif
