/* Words as people type them: which ones count as the same, and what a wrong one may have meant. */
#ifndef ZOE_SCENE_SPELLING_H
#define ZOE_SCENE_SPELLING_H

#include "scene/refuse.h"

/* Not tolower, which follows the host's locale. */
static inline char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Letter case and the marks between words do not count: halfExtents is half_extents. */
bool zoe__scene_same_word(const char *a, const char *b);

/* Finds the member of an object whose key is the same word as `key`. */
bool zoe__scene_find_member(const node *object, const char *key, node *member);

/* The search for what a wrong word meant. Start it as {.wrong = word}. */
typedef struct guess {
    const char *wrong;
    const char *best; /* NULL while nothing is close. */
    size_t distance;
    size_t considered;
    char choices[600]; /* The first candidates, to list when none is close. */
} guess;

void zoe__scene_consider(guess *search, const char *candidate);

/* Sets the message to 'unknown WHAT "wrong"', with the best guess or the choices. */
void zoe__scene_explain_unknown(const node *at, const char *what, const guess *search);
#define REFUSE_UNKNOWN(at, what, search) \
    (zoe__scene_explain_unknown((at), (what), (search)), ZOE_ERROR_FORMAT)

#endif
