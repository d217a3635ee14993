#include "scene/model_words.h"

#include <stdlib.h>
#include <string.h>

#include "scene/spelling.h"

#define SPACES " \t\f\v\x1A" /* DOS ended a file with the last. */

bool zoe__scene_next_word(tidying *pass) {
    pass->in += strspn(pass->in, SPACES);
    while (pass->in[0] == '\\' && strspn(pass->in + 1, "\r\n") > 0)
        pass->in += 1 + strspn(pass->in + 1, SPACES "\r\n");
    size_t length = 0;
    for (; !strchr(SPACES "\r\n", *pass->in); pass->in++) {
        /* MSVC prints infinity as 1.#INF, which is not 1 and a comment. */
        if (*pass->in == '#' && (length == 0 || pass->in[-1] != '.'))
            break;
        if (*pass->in == '\\' && strspn(pass->in + 1, "\r\n") > 0)
            break;
        if (length + 1 < sizeof pass->word)
            pass->word[length++] = lower(*pass->in);
    }
    pass->word[length] = '\0';
    return length > 0;
}

void zoe__scene_skip_line(tidying *pass) {
    pass->in += strcspn(pass->in, "\r\n");
}

bool zoe__scene_seek_word(tidying *pass) {
    while (!zoe__scene_next_word(pass)) {
        zoe__scene_skip_line(pass);
        if (!*pass->in)
            return false;
        pass->in++;
    }
    return true;
}

bool zoe__scene_word_is(const tidying *pass, const char *word) {
    return strcmp(pass->word, word) == 0;
}

void zoe__scene_put(tidying *pass, const char *text) {
    while (*text)
        *pass->out++ = *text++;
}

zoe_status zoe__scene_put_number(tidying *pass, bool whole, const char *row, size_t number) {
    /* A comma follows a number, or is its decimal mark. */
    char *comma = strchr(pass->word, ',');
    if (comma)
        *comma = comma[1] ? '.' : '\0';
    char *end = NULL;
    (void)strtod(pass->word, &end);
    const size_t length = strspn(pass->word, whole ? "+-0123456789" : "+-0123456789.e");
    if (length == 0 || *end || pass->word[length] || (whole && length > 9))
        return REFUSE(NULL, "%s %zu has \"%s\" where %s should be", row, number, pass->word,
                      whole ? "an index" : "a number");
    if (pass->word[0] == '.')
        zoe__scene_put(pass, "0");
    zoe__scene_put(pass, pass->word);
    zoe__scene_put(pass, " ");
    return ZOE_OK;
}
