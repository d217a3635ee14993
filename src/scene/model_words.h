/* Copying the words of a model file that matter into a tidy one. */
#ifndef ZOE_SCENE_MODEL_WORDS_H
#define ZOE_SCENE_MODEL_WORDS_H

#include "scene/refuse.h"

typedef struct tidying {
    const char *in, *end; /* A NUL is at `end`. */
    char *out;
    char word[128]; /* The latest, in lower case. A longer one is cut. */
} tidying;

/* Reads the next word, if the line has one before its comment. A backslash carries a line on. */
bool zoe__scene_next_word(tidying *pass);

/* Goes to the end of the line, before its break. */
void zoe__scene_skip_line(tidying *pass);

/* Reads the next word, on whichever line it is. */
bool zoe__scene_seek_word(tidying *pass);

bool zoe__scene_word_is(const tidying *pass, const char *word);

void zoe__scene_put(tidying *pass, const char *text);

/* Writes the latest word and a space, if it is a number. `row` and `number` say where it is. */
zoe_status zoe__scene_put_number(tidying *pass, bool whole, const char *row, size_t number);

#endif
