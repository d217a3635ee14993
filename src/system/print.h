/* Text whose numbers have a decimal point, whatever locale the host program has set. It is all in
 * this header so that each library can have a copy. */
#ifndef ZOE_SYSTEM_PRINT_H
#define ZOE_SYSTEM_PRINT_H

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* To MinGW's gcc, plain `printf` means Microsoft's old one, which lacks %zu. */
#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(at, first) __attribute__((format(__MINGW_PRINTF_FORMAT, at, first)))
#else
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#endif

#ifdef _WIN32
/* How many bytes the first `length` of the format make. */
static inline size_t printed_length(const char *format, size_t length, va_list arguments) {
    char start[512];
    (void)snprintf(start, sizeof start, "%.*s", (int)length, format);
    va_list copy;
    va_copy(copy, arguments);
    int printed = vsnprintf(NULL, 0, start, copy);
    va_end(copy);
    return (size_t)printed;
}

/* MinGW's printf takes no locale, and its threads have none of their own. So the point is put back
 * into what each %e, %f and %g made. */
static inline void vformat_text(char *text, size_t size, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    (void)vsnprintf(text, size, format, copy);
    va_end(copy);
    char point = localeconv()->decimal_point[0];
    for (const char *at = format; point != '.' && (at = strchr(at, '%')); at++) {
        size_t first = (size_t)(at - format);
        at += 1 + strspn(at + 1, "+- #0123456789.*");
        if (!strchr("efg", *at))
            continue;
        size_t end = printed_length(format, (size_t)(at + 1 - format), arguments);
        for (size_t i = printed_length(format, first, arguments); i < end && i < size; i++)
            text[i] = text[i] == point ? '.' : text[i];
    }
}
#else
static inline void vformat_text(char *text, size_t size, const char *format, va_list arguments) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t hosts = uselocale(plain);
    (void)vsnprintf(text, size, format, arguments);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
}
#endif

PRINTF_LIKE(3, 4) static inline void format_text(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vformat_text(text, size, format, arguments);
    va_end(arguments);
}

#endif
