/* What is kept of a file after it is loaded. */
#include <stdlib.h>
#include <string.h>

#include "scene/loader.h"

void *zoe__scene_push(list *to, size_t item_size) {
    if (to->count == to->capacity) {
        size_t capacity = 2 * to->capacity + 8;
        void *items = realloc(to->items, capacity * item_size);
        if (!items)
            return NULL;
        to->items = items;
        to->capacity = capacity;
    }
    return memset((char *)to->items + to->count++ * item_size, 0, item_size);
}

void zoe_scene_destroy(zoe_scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->names.count; i++)
        free(((body_name *)scene->names.items)[i].text);
    for (size_t i = 0; i < scene->cues.count; i++)
        zoe_edits_destroy(((cue *)scene->cues.items)[i].edits);
    for (size_t i = 0; i < scene->model_files.count; i++)
        free(((char **)scene->model_files.items)[i]);
    free(scene->model_files.items);
    free(scene->names.items);
    free(scene->cues.items);
    free(scene);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void zoe__scene_sort_names(zoe_scene *scene) {
    if (scene->names.count > 1)
        qsort(scene->names.items, scene->names.count, sizeof(body_name), compare_keys);
}

/* Both of a scene's lists are sorted by the integer that their items start with. */
static const void *find(const list *sorted, size_t item_size, uint64_t key) {
    return sorted->count ? bsearch(&key, sorted->items, sorted->count, item_size, compare_keys)
                         : NULL;
}

const zoe_edits *zoe_scene_edits(const zoe_scene *scene, uint64_t tick) {
    const cue *found = scene ? find(&scene->cues, sizeof *found, tick) : NULL;
    return found ? found->edits : NULL;
}

uint64_t zoe_scene_script_length(const zoe_scene *scene) {
    if (!scene || scene->cues.count == 0)
        return 0;
    return ((const cue *)scene->cues.items)[scene->cues.count - 1].tick + 1;
}

const char *zoe_scene_body_name(const zoe_scene *scene, zoe_body_id body) {
    const body_name *found = scene ? find(&scene->names, sizeof *found, body) : NULL;
    return found ? found->text : NULL;
}

zoe_body_id zoe_scene_find_body(const zoe_scene *scene, const char *name) {
    for (size_t i = 0; scene && name && i < scene->names.count; i++) {
        const body_name *entry = (const body_name *)scene->names.items + i;
        if (strcmp(entry->text, name) == 0)
            return entry->body;
    }
    return ZOE_NO_ID;
}

const char *zoe_scene_model_file(const zoe_scene *scene, size_t index) {
    if (!scene || index >= scene->model_files.count)
        return NULL;
    return ((char **)scene->model_files.items)[index];
}
