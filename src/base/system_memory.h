/* The allocator of an engine that is given none. */
#ifndef ZOE_BASE_SYSTEM_MEMORY_H
#define ZOE_BASE_SYSTEM_MEMORY_H

#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define HAVE_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAVE_ASAN
#endif
#endif

void *zoe__system_allocate(void *context, size_t size, size_t alignment);
void zoe__system_free(void *context, void *memory, size_t size);

#endif
