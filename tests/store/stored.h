/* What the cmocka tests of stored data share. Their reading of the container is their own, from
 * docs/formats.md, so they also hold the library to that page. */
#ifndef ZOE_TESTS_STORED_H
#define ZOE_TESTS_STORED_H

#include "playground.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    HEADER_BYTES = 24,
    VERSION_AT = 8,
    REVISION_AT = 12,
    CHUNK_HEAD = 16,
    CHUNK_TAIL = 8,
    PACKET_VERSION_AT = 3,
    PACKET_REVISION_AT = 4,
    PACKET_HEAD = 6,
    PACKET_TAIL = 4
};

/* A copy that a test may change, and frees. */
typedef struct blob {
    unsigned char *data;
    size_t size;
} blob;

blob copy_blob(const void *data, size_t size);
/* Destroys the bytes. */
blob take_blob(zoe_bytes *bytes);
/* A file of tests/data. */
blob read_blob(const char *name);
blob save_blob(const playground *p, const zoe_save_desc *desc);

/* The offset of the contents of the chunk with this tag that has `skipped` such before it. */
size_t find_chunk(blob file, const char *tag, int skipped);

/* Overwrites bytes and puts the checksums right, as a faulty or dishonest writer would. */
void forge(blob file, size_t offset, const void *bytes, size_t size);

/* The same for an edit list or a delta. */
void forge_packet(blob packet, size_t offset, const void *bytes, size_t size);

/* Adds bytes to the record whose length is at `offset` in the first chunk with this tag. */
void lengthen_record(blob *file, const char *tag, size_t offset, uint16_t more);

/* A furnished playground after a second, when some bodies sleep and some do not, as `*state`. */
int set_up_playground(void **state);
int tear_down_playground(void **state);
#define playground_test(name) \
    cmocka_unit_test_setup_teardown(name, set_up_playground, tear_down_playground)

/* A path in a new, empty folder. Removing it checks that nothing else was left there. */
typedef struct scratch_file {
    char folder[256], path[272];
} scratch_file;

scratch_file make_scratch_file(void);
void remove_scratch_file(const scratch_file *file);

/* Makes writes past `size` bytes fail, as on a full disk; 0 lifts that. Windows cannot. */
void limit_file_size(size_t size);

#define assert_refused(call, status, words)                           \
    do {                                                              \
        assert_int_equal(call, status);                               \
        if (!strstr(zoe_last_error(), words))                         \
            fail_msg("\"%s\" lacks \"%s\"", zoe_last_error(), words); \
    } while (0)

#endif
