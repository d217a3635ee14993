/* The core's refusals, in the file's words. The core's messages start with the path of a member of
 * a descriptor, such as "wheels[1]: length must be". That path is followed through the JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zoetrope/zoetrope.h>

#include "scene/spelling.h"

enum {
    WORD_SIZE = 32,
    MOST_STEPS = 8
};

/* Members whose keys have other names. The first that the object has is meant. */
static const struct {
    const char *member;
    const char *path;
} keys_of_members[] = {
    {"anchor", "anchor_a"},
    {"axis", "axis_a"},
    {"drive", "driven"},
    {"fluid_density", "fluid.density"},
    {"fluid_drag", "fluid.drag"},
    {"fluid_flow", "fluid.flow"},
    {"high", "limits[1]"},
    {"high", "twist_limits[1]"},
    {"limit_center", "limit.center"},
    {"limit_radius", "limit.radius"},
    {"limits", "twist_limits"},
    {"low", "limits[0]"},
    {"low", "twist_limits[0]"},
    {"max_force", "max_torque"},
    {"point", "at"},
    {"points", "vertices"},
    {"spacing_x", "spacing[0]"},
    {"spacing_z", "spacing[1]"},
};

/* What the core calls the lengths of lists. */
static const struct {
    const char *member;
    const char *key;
    const char *words;
} lists_of_counts[] = {
    {"columns", "heights", "the number of columns"},
    {"material_count", "materials", "the number of materials"},
    {"part_count", "parts", "the number of parts"},
    {"point_count", "points", "the number of points"},
    {"point_count", "vertices", "the number of vertices"},
    {"point_count", "file", "the number of vertices"},
    {"rows", "heights", "the number of rows"},
    {"tetrahedron_count", "tetrahedra", "the number of tetrahedra"},
    {"vertex_count", "vertices", "the number of vertices"},
    {"triangle_count", "triangles", "the number of triangles"},
};

/* A way down from a node. Each step is the parent of the next. */
typedef struct trail {
    node steps[MOST_STEPS];
    size_t depth;
} trail;

static bool step_to(trail *way, node next) {
    if (!next.json || way->depth + 1 == MOST_STEPS)
        return false;
    way->steps[++way->depth] = next;
    return true;
}

static bool step_by_key(trail *way, const char *key) {
    node member;
    return zoe__scene_find_member(&way->steps[way->depth], key, &member) && step_to(way, member);
}

static bool step_by_index(trail *way, size_t index) {
    const node *list = &way->steps[way->depth];
    return step_to(way, (node){json_array_get(list->json, index), list, NULL, index});
}

/* A scene gathers some members of one descriptor in an object, such as "suspension". */
static bool step_into_group(trail *way, const char *word) {
    const size_t depth = way->depth;
    const char *key = NULL;
    json_t *group = NULL;
    json_object_foreach(way->steps[depth].json, key, group) {
        if (step_to(way, (node){group, &way->steps[depth], key, 0}) && step_by_key(way, word))
            return true;
        way->depth = depth;
    }
    return false;
}

static const char *follow(trail *way, const char *path, bool renamed);

static bool step_by_word(trail *way, const char *word, bool renamed) {
    const char *axis = strlen(word) == 1 ? strstr("xyzw", word) : NULL;
    if (json_is_array(way->steps[way->depth].json)) /* As in "points[3]: point.x". */
        return axis ? step_by_index(way, 4 - strlen(axis)) : strcmp(word, "point") == 0;
    /* One number may stand for all three of a scale. */
    if ((axis && json_is_number(way->steps[way->depth].json)) || step_by_key(way, word))
        return true;
    const size_t depth = way->depth;
    for (size_t i = 0; renamed && i < COUNT_OF(keys_of_members); i++) {
        if (strcmp(word, keys_of_members[i].member) == 0 &&
            !*follow(way, keys_of_members[i].path, false))
            return true;
        way->depth = depth;
    }
    return renamed && step_into_group(way, word);
}

/* Goes as far along `path` as the JSON allows, and returns the rest. */
static const char *follow(trail *way, const char *path, bool renamed) {
    for (;;) {
        const char *start = path + (*path == '.') + 2 * (size_t)(strncmp(path, ": ", 2) == 0);
        const size_t length = *start == '[' ? strcspn(start, "]") + 1 : strcspn(start, " .[:");
        char word[WORD_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)length, start);
        bool stepped = *word == '[' ? step_by_index(way, strtoul(word + 1, NULL, 10))
                                    : *word && step_by_word(way, word, renamed);
        if (!stepped)
            return path;
        path = start + length;
    }
}

static bool blame_count(const node *at, const char *cause) {
    for (size_t i = 0; i < COUNT_OF(lists_of_counts); i++) {
        const size_t length = strlen(lists_of_counts[i].member);
        node list;
        if (strncmp(cause, lists_of_counts[i].member, length) == 0 && cause[length] == ' ' &&
            zoe__scene_find_member(at, lists_of_counts[i].key, &list)) {
            zoe__scene_explain(&list, "%s%s", lists_of_counts[i].words, cause + length);
            return true;
        }
    }
    return false;
}

void zoe__scene_blame(const node *at) {
    const char *cause = zoe_last_error();
    if (at && blame_count(at, cause))
        return;
    trail way = {.steps = {at ? *at : (node){0}}};
    /* "a" is also a word, as in "a ball joint's". */
    const char *rest = strncmp(cause, "a ", 2) == 0 ? cause : follow(&way, cause, true);
    const node *place = &way.steps[way.depth];
    if (way.depth == 0)
        zoe__scene_explain(at, "%s", cause);
    else if (place->key && *rest == ' ')
        zoe__scene_explain(place, "%.60s%s", place->key, rest);
    else
        zoe__scene_explain(place, "%s", rest + strspn(rest, " .:"));
}
