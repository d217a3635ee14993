/* The state of one load, and the readers of a scene's sections. Readers return at the first fault
 * and clean nothing up: whatever they make belongs to the loader, which frees it in one place. */
#ifndef ZOE_SCENE_LOADER_H
#define ZOE_SCENE_LOADER_H

#include <zoetrope/zoetrope.h>

#include "scene/names.h"
#include "scene/values.h"

typedef struct list {
    void *items;
    size_t count;
    size_t capacity;
} list;

/* Adds a zeroed item and returns it; NULL if memory ran out. Earlier items may move. */
void *zoe__scene_push(list *to, size_t item_size);

typedef struct body_name {
    zoe_body_id body;
    char *text;
} body_name;

typedef struct cue {
    uint64_t tick;
    zoe_edits *edits;
} cue;

struct zoe_scene {
    list names;       /* Of body_name, by rising id. */
    list cues;        /* Of cue, by rising tick. */
    list model_files; /* Of char *. */
};

/* Soft bodies are named before the spawns of the script, but have higher ids. */
void zoe__scene_sort_names(zoe_scene *scene);

/* What joints and the script need to know of a body. */
typedef struct body_record {
    zoe_quat rotation; /* At the start, and of any length. */
    uint8_t motion;
    bool despawned, wheeled;
} body_record;

typedef struct named_shape named_shape;

struct loader {
    zoe_engine *engine;
    const char *path; /* Of the scene file, or "". */
    zoe_scene *scene;
    zoe_world *world;
    zoe_edits *edits; /* Where the readers write: the first world's list, then each tick's. */
    list bodies;      /* Of body_record, by id. */
    list soft_bodies; /* The same, from ZOE_SCENE_FIRST_SOFT_ID on. */
    list vehicles;    /* Of the ids of their bodies. */
    list shapes;      /* Of zoe_shape *: all that were made. */
    list arrays;      /* Of void *: points, triangles and the like. */
    name_index body_names;
    name_index shape_names;
    named_shape *named_shapes;
    size_t shape_depth;
    size_t nested_parts;
    uint32_t material_count; /* Of the shape whose indices of materials are being read. */
};

/* Zeroed memory that lasts until the load ends, or NULL. */
void *zoe__scene_borrow(loader *load, size_t count, size_t item_size);

/* The path of what `file` calls `name`, in such memory, or NULL. */
const char *zoe__scene_path_beside(loader *load, const char *file, const char *name);

/* Reads a list into such memory. */
zoe_status zoe__scene_read_array(loader *load, const node *at, reader *read, size_t item_size,
                                 uint32_t *count, const void **array);

static inline body_record *record_of(const loader *load, zoe_body_id body) {
    if (body >= ZOE_SCENE_FIRST_SOFT_ID)
        return (body_record *)load->soft_bodies.items + (body - ZOE_SCENE_FIRST_SOFT_ID);
    return (body_record *)load->bodies.items + body;
}

/* `desc` has the next id of its list. `name` may be NULL. */
zoe_status zoe__scene_spawn(loader *load, const node *at, const zoe_body_desc *desc,
                            const char *name);

/* What a vector does to a body. */
typedef enum effect {
    MOVES = 1,
    TURNS = 2,
    PUSHES = 4,
    TWISTS = 8
} effect;

/* Refuses the member `key` of `at` if it is not zero and a body of this motion would ignore it. */
zoe_status zoe__scene_check_effect(const node *at, const char *key, zoe_vec3 value, uint32_t motion,
                                   effect kind);

reader zoe__scene_read_settings;  /* Into a zoe_settings that holds the defaults. */
reader zoe__scene_read_shapes;    /* The `shapes` section. */
reader zoe__scene_read_shape;     /* An object or a name, into a const zoe_shape *. */
reader zoe__scene_read_body;      /* Spawns it with the next id. */
reader zoe__scene_read_body_id;   /* The id or name of a living body, into a zoe_body_id. */
reader zoe__scene_read_name;      /* Text or null, into a const char *. */
reader zoe__scene_read_mass;      /* Into a float. Refuses it beside a density. */
reader zoe__scene_read_soft_body; /* Its id follows from its place in the list. */
reader zoe__scene_read_joint;     /* Its id is its place in the list. */
reader zoe__scene_read_vehicle;   /* So is the number by which the script names it. */
reader zoe__scene_read_script;    /* The `script` section. */

zoe_status zoe__scene_read_input(loader *load, const node *vehicle, const node *at);

#endif
