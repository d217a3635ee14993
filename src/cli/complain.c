#include "cli/complain.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/progress.h"

void notify(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    erase_progress();
    fprintf(stderr, "zoetrope: %s\n", line);
}
