#include "cli/csv.h"

#include <inttypes.h>

bool open_csv(output *csv, const char *path) {
    if (!open_output(csv, path))
        return false;
    fputs("tick,id,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n", csv->stream);
    return true;
}

bool write_csv_rows(const output *csv, uint64_t tick, const census *bodies) {
    for (size_t i = 0; i < bodies->count && !ferror(csv->stream); i++) {
        const zoe_body_state *body = &bodies->states[i];
        fprintf(csv->stream,
                "%" PRIu64 ",%" PRIu64 ",%.17g,%.17g,%.17g"
                ",%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g\n",
                tick, bodies->ids[i], body->position.x, body->position.y, body->position.z,
                body->rotation.x, body->rotation.y, body->rotation.z, body->rotation.w,
                body->velocity.x, body->velocity.y, body->velocity.z, body->spin.x, body->spin.y,
                body->spin.z);
    }
    return output_is_sound(csv);
}
