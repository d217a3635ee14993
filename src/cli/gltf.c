#include "cli/gltf.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <zoetrope/shape.h>

#include "cli/morph.h"

/* Metres of a plane that are drawn beyond the farthest body. */
#define PLANE_BORDER 3

enum {
    STATIC_PAINT,
    KINEMATIC_PAINT,
    SENSOR_PAINT,
    FIRST_MOVING_PAINT,
    FIRST_SOFT_PAINT = FIRST_MOVING_PAINT + 3
};

static const struct paint {
    const char *name;
    double red, green, blue, alpha;
} paints[] = {
    {"static", 0.35, 0.37, 0.4, 1},  {"kinematic", 0.1, 0.45, 0.25, 1},
    {"sensor", 0.9, 0.8, 0.2, 0.25}, {"red", 0.75, 0.16, 0.1, 1},
    {"amber", 0.9, 0.5, 0.1, 1},     {"blue", 0.1, 0.3, 0.7, 1},
    {"violet", 0.5, 0.2, 0.65, 1},   {"teal", 0.1, 0.6, 0.6, 1},
};
#define PAINT_COUNT (sizeof paints / sizeof *paints)

typedef struct exporter {
    stage set;
    json_t *made; /* The indices of the vertices, meshes and materials so far, by a name. */
    float reach;
} exporter;

static int recall(const exporter *job, const char *name) {
    const json_t *index = json_object_get(job->made, name);
    return index ? (int)json_integer_value(index) : -1;
}

static int remember(exporter *job, const char *name, int index) {
    job->set.file.failed |= json_object_set_new(job->made, name, json_integer(index)) != 0;
    return index;
}

static const struct paint *paint_of(const track *path) {
    if (path->sensor)
        return &paints[SENSOR_PAINT];
    if (path->motion == ZOE_MOTION_STATIC)
        return &paints[STATIC_PAINT];
    if (path->motion == ZOE_MOTION_KINEMATIC)
        return &paints[KINEMATIC_PAINT];
    return &paints[FIRST_MOVING_PAINT + path->body % (FIRST_SOFT_PAINT - FIRST_MOVING_PAINT)];
}

/* A shape's first material has the body's paint, and each of the others a mix of that and a tint.
 */
static int material_of(exporter *job, const struct paint *paint, uint32_t number) {
    char name[24];
    if (number > 0)
        snprintf(name, sizeof name, "%s %" PRIu32, paint->name, number);
    else
        snprintf(name, sizeof name, "%s", paint->name);
    int known = recall(job, name);
    if (known >= 0)
        return known;
    /* Steps that are prime to 256 give each number a tint of its own, far from the one before. */
    static const uint32_t steps[] = {209, 171, 41};
    double color[] = {paint->red, paint->green, paint->blue};
    for (size_t i = 0; number > 0 && i < 3; i++)
        color[i] = (color[i] + number * steps[i] % 256 / 255.0) / 2;
    json_t *material = json_pack("{ss ss s{s[ffff] sf sf}}", "name", name, "alphaMode",
                                 paint->alpha < 1 ? "BLEND" : "OPAQUE", "pbrMetallicRoughness",
                                 "baseColorFactor", color[0], color[1], color[2], paint->alpha,
                                 "metallicFactor", 0.0, "roughnessFactor", 0.7);
    if (paint >= &paints[FIRST_SOFT_PAINT])
        job->set.file.failed |= json_object_set_new(material, "doubleSided", json_true()) != 0;
    return remember(job, name,
                    append_item(&job->set.file, job->set.file.root, "materials", material));
}

/* Viewers frame all that there is, so a plane is cut down to where things happen. */
static void trim_plane(const exporter *job, const zoe_shape *shape, zoe_vec3 *corners,
                       size_t count) {
    zoe_shape_properties properties = ZOE_SHAPE_PROPERTIES_INIT;
    zoe_shape_get_properties(shape, &properties);
    bool endless = properties.bounds_min.x <= -1e12F;
    for (size_t i = 0; endless && i < count; i++) {
        corners[i].x = copysignf(job->reach, corners[i].x);
        corners[i].z = copysignf(job->reach, corners[i].z);
    }
}

typedef struct short_name {
    char text[48];
} short_name;

/* The name under which the vertices of one of a shape's materials are remembered. */
static short_name vertices_name(const zoe_shape *shape, uint32_t number) {
    short_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "/%" PRIu32, zoe_shape_hash(shape), number);
    return name;
}

/* Moves the triangles of one material to the front, and returns how many there are. */
static size_t bring_forward(zoe_vec3 *corners, uint32_t *numbers, size_t count, uint32_t number) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != number)
            continue;
        numbers[i] = numbers[found];
        numbers[found] = number;
        for (size_t k = 0; k < 3; k++) {
            zoe_vec3 moved = corners[3 * i + k];
            corners[3 * i + k] = corners[3 * found + k];
            corners[3 * found + k] = moved;
        }
        found++;
    }
    return found;
}

/* Adds an accessor for each material that is in use, and returns one more than the highest. There
 * are no normals, so viewers shade each face flat, which also shows a ball's spin. */
static int add_vertices(exporter *job, const zoe_shape *shape) {
    size_t count = 0;
    zoe_shape_triangulate(shape, NULL, 0, &count);
    zoe_vec3 *corners = count ? calloc(3 * count, sizeof *corners) : NULL;
    uint32_t *numbers = count ? calloc(count, sizeof *numbers) : NULL;
    uint32_t number = 0;
    if (corners && numbers) {
        zoe_shape_triangulate(shape, corners, count, &count);
        zoe_shape_triangle_parts(shape, numbers, count, &count);
        trim_plane(job, shape, corners, 3 * count);
        for (size_t i = 0; i < count; i++)
            zoe_shape_get_material(shape, numbers[i], &numbers[i], NULL);
        for (size_t done = 0; done < count; number++) {
            size_t found = bring_forward(corners + 3 * done, numbers + done, count - done, number);
            float_column column = {corners + 3 * done, 3 * found, 3, sizeof *corners};
            if (found > 0)
                remember(job, vertices_name(shape, number).text,
                         add_accessor(&job->set.file, column, true));
            done += found;
        }
    }
    job->set.file.failed |= number == 0;
    free(corners);
    free(numbers);
    return (int)number;
}

static int mesh_of(exporter *job, const track *path) {
    const struct paint *paint = paint_of(path);
    char shape_name[24];
    char name[48];
    snprintf(shape_name, sizeof shape_name, "%016" PRIx64, zoe_shape_hash(path->shape));
    snprintf(name, sizeof name, "%s %s", shape_name, paint->name);
    int known = recall(job, name);
    if (known >= 0)
        return known;
    int materials = recall(job, shape_name);
    if (materials < 0)
        materials = remember(job, shape_name, add_vertices(job, path->shape));
    json_t *mesh = json_object();
    for (uint32_t number = 0; number < (uint32_t)materials; number++) {
        int vertices = recall(job, vertices_name(path->shape, number).text);
        if (vertices >= 0)
            append_item(&job->set.file, mesh, "primitives",
                        json_pack("{s{si} si}", "attributes", "POSITION", vertices, "material",
                                  material_of(job, paint, number)));
    }
    return remember(job, name, append_item(&job->set.file, job->set.file.root, "meshes", mesh));
}

static void animate_pose(exporter *job, int node, const track *path) {
    const keyframe *keys = path->keys;
    size_t count = path->count;
    int times =
        add_accessor(&job->set.file, (float_column){&keys->seconds, count, 1, sizeof *keys}, false);
    add_channel(&job->set, node, "translation", times,
                (float_column){&keys->position, count, 3, sizeof *keys}, "LINEAR");
    add_channel(&job->set, node, "rotation", times,
                (float_column){&keys->rotation, count, 4, sizeof *keys}, "LINEAR");
}

static void add_body(exporter *job, const track *path, const char *name) {
    char number[32];
    snprintf(number, sizeof number, "body %" PRIu64, path->body);
    zoe_vec3 at = path->keys->position;
    zoe_quat turn = path->keys->rotation;
    json_t *body = json_pack("{ss si s[fff] s[ffff]}", "name", name ? name : number, "mesh",
                             mesh_of(job, path), "translation", at.x, at.y, at.z, "rotation",
                             turn.x, turn.y, turn.z, turn.w);
    int node = add_node(&job->set, body);
    if (path->count > 1)
        animate_pose(job, node, path);
    animate_presence(&job->set, node, path->keys->seconds, path->vanished);
}

static void add_soft(exporter *job, const soft_track *path, const char *name) {
    char number[32];
    snprintf(number, sizeof number, "soft body %" PRIu64, soft_number(path->body));
    const struct paint *paint =
        &paints[FIRST_SOFT_PAINT + path->body % (PAINT_COUNT - FIRST_SOFT_PAINT)];
    add_morphing_body(&job->set, path, name ? name : number, material_of(job, paint, 0));
}

static float farther(float reach, zoe_vec3 at) {
    return fmaxf(fmaxf(reach, fabsf(at.x)), fmaxf(fabsf(at.y), fabsf(at.z)));
}

static float reach_of(const film *reel) {
    float reach = 0;
    for (const track *path = reel->tracks; path < reel->tracks + reel->count; path++)
        for (size_t i = 0; i < path->count; i++)
            reach = farther(reach, path->keys[i].position);
    for (size_t body = 0; body < reel->soft.count; body++) {
        const soft_track *path = &reel->soft.tracks[body];
        for (size_t k = 0; k < path->count; k++)
            for (size_t i = 0; i < path->vertex_count; i++)
                reach = farther(reach, path->poses[k].vertices[i]);
    }
    return reach + PLANE_BORDER;
}

bool write_gltf(const output *out, const film *reel, const zoe_scene *scene) {
    exporter job = {.reach = reel->count ? reach_of(reel) : 0};
    if (!start_stage(&job.set))
        return false;
    job.made = json_object();
    for (size_t i = 0; i < reel->count; i++)
        add_body(&job, &reel->tracks[i], zoe_scene_body_name(scene, reel->tracks[i].body));
    for (size_t i = 0; i < reel->soft.count; i++)
        add_soft(&job, &reel->soft.tracks[i],
                 zoe_scene_body_name(scene, reel->soft.tracks[i].body));
    json_decref(job.made);
    return write_stage(&job.set, out);
}
