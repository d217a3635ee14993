#include "scene/spelling.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 40,
    MOST_CHOICES = 40
};

static const char *skip_marks(const char *word) {
    while (*word == '_' || *word == '-' || *word == ' ')
        word++;
    return word;
}

bool zoe__scene_same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_marks(a);
        b = skip_marks(b);
        if (lower(*a) != lower(*b))
            return false;
        if (!*a)
            return true;
    }
}

bool zoe__scene_find_member(const node *object, const char *key, node *member) {
    const char *given = NULL;
    json_t *value = NULL;
    json_object_foreach(object->json, given, value) {
        if (zoe__scene_same_word(given, key)) {
            *member = (node){.json = value, .parent = object, .key = given};
            return true;
        }
    }
    return false;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Letters to add, drop, change or swap with their neighbour (Damerau). */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (size_t)(lower(a[i - 1]) != lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

void zoe__scene_consider(guess *search, const char *candidate) {
    size_t used = strlen(search->choices);
    if (search->considered++ < MOST_CHOICES)
        snprintf(search->choices + used, sizeof search->choices - used, "%s%.40s", used ? ", " : "",
                 candidate);

    size_t typed = strnlen(search->wrong, LONGEST_WORD);
    size_t distance =
        edit_distance(search->wrong, typed, candidate, strnlen(candidate, LONGEST_WORD));
    bool shortened = typed >= 3 && strstr(candidate, search->wrong) != NULL;
    if ((distance <= 1 + typed / 4 || shortened) &&
        (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}

void zoe__scene_explain_unknown(const node *at, const char *what, const guess *search) {
    if (search->best)
        zoe__scene_explain(at, "unknown %s \"%.60s\"; did you mean \"%.60s\"?", what, search->wrong,
                           search->best);
    else if (search->considered > 0 && search->considered <= MOST_CHOICES)
        zoe__scene_explain(at, "unknown %s \"%.60s\"; the choices are %s", what, search->wrong,
                           search->choices);
    else
        zoe__scene_explain(at, "unknown %s \"%.60s\"", what, search->wrong);
}
