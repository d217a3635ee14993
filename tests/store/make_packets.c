/* Usage: make_packets tests/data
 * Writes the pinned edit list and delta of a new packet version. The delta's base is a pinned
 * snapshot, so reading it takes no tick. */
#include "sampler.h"

#include <stdio.h>
#include <stdlib.h>

static void write_packet(const char *folder, const char *extension, zoe_bytes *bytes) {
    const unsigned char *data = zoe_bytes_data(bytes);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/packet-%d.%s", folder, data[3], extension);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, zoe_bytes_size(bytes), 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
    zoe_bytes_destroy(bytes);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    playground p = open_playground(NULL, 1);
    zoe_bytes *bytes = NULL;
    for (uint32_t step = 0; write_sample_step(&p, step); step++)
        continue;
    const uint64_t part = zoe_shape_hash(p.toys[CRATE]);
    zoe_save_desc desc = {sizeof desc, .omit_count = 1, .omit = &part};
    MUST(zoe_edits_save(p.engine, p.edits, &desc, &bytes));
    write_packet(argv[1], "edits", bytes);
    zoe_edits_clear(p.edits);

    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", argv[1], SAMPLE_BASE);
    zoe_world_release(p.world);
    MUST(zoe_world_load_file(p.engine, path, NULL, &p.world, NULL));
    zoe_world *base = zoe_world_retain(p.world);
    zoe_body_desc sensor = toy_at(&p, GROUND, 0, 1, 3);
    zoe_shape *new_shape = NULL;
    MUST(zoe_shape_create_sphere(p.engine, 1.5F, &new_shape));
    sensor.shape = new_shape;
    sensor.flags = ZOE_BODY_SENSOR;
    MUST(zoe_edits_set_counter(p.edits, 10));
    spawn(&p, sensor);
    spawn(&p, toy_at(&p, ROCK, 9, 9, 9));
    MUST(zoe_despawn(p.edits, 5));
    MUST(zoe_remove_joint(p.edits, 0));
    MUST(zoe_set_joint_collide(p.edits, 2, true));
    (void)write_sample_step(&p, 0);
    run_ticks(&p, 1);
    desc.base = base;
    MUST(zoe_world_save(p.engine, p.world, &desc, &bytes));
    write_packet(argv[1], "delta", bytes);
    printf("The delta's digest is 0x%016llx.\n", (unsigned long long)digest_of(p.world));
    zoe_shape_release(new_shape);
    zoe_world_release(base);
    close_playground(&p);
    return 0;
}
