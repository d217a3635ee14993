#include "scene/names.h"

#include <stdlib.h>
#include <string.h>

#include "scene/spelling.h"

static char *lowered_copy(const char *name) {
    char *copy = strdup(name);
    for (char *letter = copy; letter && *letter; letter++)
        *letter = lower(*letter);
    return copy;
}

static bool insert(json_t **table, const char *name, size_t index) {
    if (!*table)
        *table = json_object();
    json_t *entry = json_object_get(*table, name) ? json_null() : json_integer((json_int_t)index);
    return json_object_set_new(*table, name, entry) == 0;
}

zoe_status zoe__scene_add_name(name_index *names, const char *name, size_t index) {
    char *lowered = lowered_copy(name);
    bool added =
        lowered && insert(&names->exact, name, index) && insert(&names->lowered, lowered, index);
    free(lowered);
    return added ? ZOE_OK : REFUSE_MEMORY();
}

static zoe_status refuse_unknown(const name_index *names, const node *at, const char *what) {
    guess search = {.wrong = json_string_value(at->json)};
    const char *known = NULL;
    json_t *entry = NULL;
    json_object_foreach(names->exact, known, entry) {
        zoe__scene_consider(&search, known);
    }
    return REFUSE_UNKNOWN(at, what, &search);
}

zoe_status zoe__scene_look_up(const name_index *names, const node *at, const char *what,
                              size_t *index) {
    const char *name = json_string_value(at->json);
    const json_t *entry = json_object_get(names->exact, name);
    if (!entry) {
        char *lowered = lowered_copy(name);
        if (!lowered)
            return REFUSE_MEMORY();
        entry = json_object_get(names->lowered, lowered);
        free(lowered);
    }
    if (!entry)
        return refuse_unknown(names, at, what);
    if (json_is_null(entry))
        return REFUSE(at, "more than one %s is named \"%.60s\"", what, name);
    *index = (size_t)json_integer_value(entry);
    return ZOE_OK;
}

void zoe__scene_forget_names(name_index *names) {
    json_decref(names->exact);
    json_decref(names->lowered);
}
