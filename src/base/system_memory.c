#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): it declares madvise.

#include "base/system_memory.h"

#include <stdlib.h>
#ifdef _WIN32
#include <malloc.h>
#endif

#if defined(__linux__) && !defined(HAVE_ASAN)
#include <sys/mman.h>
/* The C library would keep a large block that has been outgrown resident, as a hole in its heap. */
#define MAPPED_BLOCK ((size_t)1 << 20)
/* A tick sweeps its arrays many times, and one of this size has more small pages than a processor
 * keeps the addresses of. A huge page is resident as a whole, which a smaller block cannot afford.
 */
#define HUGE_BLOCK ((size_t)8 << 20)
#endif

void *zoe__system_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
#ifdef MAPPED_BLOCK
    if (size >= MAPPED_BLOCK) {
        void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED)
            return NULL;
        if (size >= HUGE_BLOCK)
            (void)madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
#endif
}

void zoe__system_free(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
#ifdef MAPPED_BLOCK
    if (size >= MAPPED_BLOCK) {
        munmap(memory, size);
        return;
    }
#endif
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
