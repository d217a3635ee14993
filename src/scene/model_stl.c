#include <string.h>

#include "scene/model_formats.h"

enum {
    HEADER_BYTES = 84, /* The last four count the triangles. */
    TRIANGLE_BYTES = 50
};

/* Binary files too may start with "solid", so only the length tells. Some end with padding. */
bool zoe__scene_is_binary_stl(const char *bytes, size_t size) {
    return size >= HEADER_BYTES &&
           (size - HEADER_BYTES) / TRIANGLE_BYTES == little_endian_at(bytes + HEADER_BYTES - 4);
}

zoe_status zoe__scene_tidy_binary_stl(tidying *pass) {
    size_t size = (size_t)(pass->end - pass->in);
    size -= (size - HEADER_BYTES) % TRIANGLE_BYTES;
    memcpy(pass->out, pass->in, size);
    pass->out += size;
    return ZOE_OK;
}

/* From after the word "facet" to after "endfacet". */
static zoe_status copy_facet(tidying *pass, size_t number) {
    size_t corners = 0;
    zoe__scene_put(pass, "facet normal 0 0 0\n");
    while (zoe__scene_seek_word(pass) && !zoe__scene_word_is(pass, "endfacet")) {
        if (!zoe__scene_word_is(pass, "vertex"))
            continue;
        corners++;
        zoe__scene_put(pass, "vertex ");
        for (size_t k = 0; k < 3 && zoe__scene_seek_word(pass); k++)
            TRY(zoe__scene_put_number(pass, false, "facet", number));
    }
    if (pass->word[0] && corners != 3)
        return REFUSE(NULL, "facet %zu has %zu vertices, not 3", number, corners);
    return ZOE_OK;
}

zoe_status zoe__scene_tidy_ascii_stl(tidying *pass) {
    if (!zoe__scene_seek_word(pass) || strncmp(pass->word, "solid", strlen("solid")) != 0)
        return REFUSE(NULL, "it does not start with \"solid\", so it is not STL");
    zoe__scene_put(pass, "solid model\n");
    size_t facets = 0;
    bool ended = false;
    do {
        const bool facet = zoe__scene_word_is(pass, "facet");
        if (facet || strstr(pass->word, "solid") || zoe__scene_word_is(pass, "end"))
            ended = pass->word[0] == 'e';
        if (zoe__scene_word_is(pass, "vertex"))
            return REFUSE(NULL, "after facet %zu, a vertex is outside any facet", facets);
        if (facet)
            TRY(copy_facet(pass, ++facets));
        else
            zoe__scene_skip_line(pass);
    } while (zoe__scene_seek_word(pass));
    zoe__scene_put(pass, "endsolid model\n");
    return ended ? ZOE_OK : REFUSE(NULL, "it has no \"endsolid\", and may have been cut short");
}
