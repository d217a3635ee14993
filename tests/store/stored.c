#include "stored.h"

#include <unistd.h>
#ifndef _WIN32
#include <signal.h>
#include <sys/resource.h>
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

blob copy_blob(const void *data, size_t size) {
    return (blob){memcpy(malloc(size + 1), data, size), size};
}

blob take_blob(zoe_bytes *bytes) {
    blob copy = copy_blob(zoe_bytes_data(bytes), zoe_bytes_size(bytes));
    zoe_bytes_destroy(bytes);
    return copy;
}

blob read_blob(const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", DATA, name);
    static unsigned char contents[1 << 15];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    blob copy = copy_blob(contents, fread(contents, 1, sizeof contents, file));
    assert_int_equal(fclose(file), 0);
    return copy;
}

blob save_blob(const playground *p, const zoe_save_desc *desc) {
    zoe_bytes *bytes = NULL;
    MUST(zoe_world_save(p->engine, p->world, desc, &bytes));
    return take_blob(bytes);
}

/* Of the head and the contents. */
static size_t summed_size(blob file, size_t chunk) {
    uint64_t size = 0;
    memcpy(&size, file.data + chunk + 4, sizeof size);
    return CHUNK_HEAD + (size_t)size;
}

size_t find_chunk(blob file, const char *tag, int skipped) {
    for (size_t at = HEADER_BYTES; at < file.size; at += summed_size(file, at) + CHUNK_TAIL)
        if (memcmp(file.data + at, tag, 4) == 0 && skipped-- == 0)
            return at + CHUNK_HEAD;
    fail_msg("there is no such chunk %s", tag);
    return 0;
}

static void seal(unsigned char *start, size_t size) {
    uint64_t sum = XXH3_64bits(start, size);
    memcpy(start + size, &sum, sizeof sum);
}

void forge(blob file, size_t offset, const void *bytes, size_t size) {
    memcpy(file.data + offset, bytes, size);
    seal(file.data, HEADER_BYTES - sizeof(uint64_t));
    for (size_t at = HEADER_BYTES; at < file.size; at += summed_size(file, at) + CHUNK_TAIL) {
        uint32_t head_sum = (uint32_t)XXH3_64bits(file.data + at, CHUNK_HEAD - 4);
        memcpy(file.data + at + CHUNK_HEAD - 4, &head_sum, sizeof head_sum);
        seal(file.data + at, summed_size(file, at));
    }
}

void forge_packet(blob packet, size_t offset, const void *bytes, size_t size) {
    memcpy(packet.data + offset, bytes, size);
    uint32_t sum = (uint32_t)XXH3_64bits(packet.data, packet.size - PACKET_TAIL);
    memcpy(packet.data + packet.size - PACKET_TAIL, &sum, sizeof sum);
}

void lengthen_record(blob *file, const char *tag, size_t offset, uint16_t more) {
    size_t start = find_chunk(*file, tag, 0);
    uint64_t size = summed_size(*file, start - CHUNK_HEAD) - CHUNK_HEAD + more;
    uint16_t length = 0;
    memcpy(&length, file->data + start + offset, sizeof length);
    size_t end = start + offset + sizeof length + length;
    blob longer = {malloc(file->size + more), file->size + more};
    memcpy(longer.data, file->data, end);
    memset(longer.data + end, 1, more);
    memcpy(longer.data + end + more, file->data + end, file->size - end);
    memcpy(longer.data + start - CHUNK_HEAD + 4, &size, sizeof size);
    forge(longer, start + offset, &(uint16_t){length + more}, sizeof length);
    free(file->data);
    *file = longer;
}

int set_up_playground(void **state) {
    static playground p;
    p = open_playground(NULL, 1);
    furnish_all(&p);
    spawn(&p, toy_at(&p, BALL, 20, 30, 0));
    run_ticks(&p, 90);
    *state = &p;
    return 0;
}

int tear_down_playground(void **state) {
    close_playground(*state);
    return 0;
}

scratch_file make_scratch_file(void) {
    scratch_file file;
#ifdef _WIN32
    static int made;
    (void)snprintf(file.folder, sizeof file.folder, "zoetrope-%d-%d", getpid(), made++);
    assert_int_equal(mkdir(file.folder), 0);
#else
    const char *root = getenv("TMPDIR");
    (void)snprintf(file.folder, sizeof file.folder, "%s/zoetrope-XXXXXX", root ? root : "/tmp");
    assert_non_null(mkdtemp(file.folder));
#endif
    (void)snprintf(file.path, sizeof file.path, "%s/stored", file.folder);
    return file;
}

void remove_scratch_file(const scratch_file *file) {
    assert_int_equal(unlink(file->path), 0);
    assert_int_equal(rmdir(file->folder), 0);
}

#ifndef _WIN32
void limit_file_size(size_t size) {
    struct rlimit limit;
    (void)signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = size > 0 ? size : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}
#endif
