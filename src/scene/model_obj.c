#include <string.h>

#include "scene/model_formats.h"

static zoe_status copy_vertex(tidying *pass, size_t number) {
    zoe__scene_put(pass, "v ");
    for (size_t k = 0; k < 3; k++) {
        if (!zoe__scene_next_word(pass))
            return REFUSE(NULL, "vertex %zu has %zu numbers, not 3", number, k);
        TRY(zoe__scene_put_number(pass, false, "vertex", number));
    }
    zoe__scene_put(pass, "\n");
    return ZOE_OK;
}

/* Of a face, a line or some points. */
static zoe_status copy_indices(tidying *pass, const char *row, size_t number, size_t least) {
    zoe__scene_put(pass, pass->word);
    zoe__scene_put(pass, " ");
    size_t count = 0;
    for (; zoe__scene_next_word(pass); count++) {
        pass->word[strcspn(pass->word, "/")] = '\0';
        TRY(zoe__scene_put_number(pass, true, row, number));
    }
    /* Exporters write faces with no area, but not as the last words of a file. */
    if (count < (*pass->in ? 1 : least))
        return REFUSE(NULL, "%s %zu has %zu vertices; the file may have been cut short", row,
                      number, count);
    zoe__scene_put(pass, "\n");
    return ZOE_OK;
}

zoe_status zoe__scene_tidy_obj(tidying *pass) {
    size_t vertices = 0;
    size_t faces = 0;
    size_t lines = 0;
    /* Without a first line, a tiny file is too small for assimp. */
    zoe__scene_put(pass, "# Positions and faces\n");
    for (; zoe__scene_seek_word(pass); zoe__scene_skip_line(pass)) {
        if (zoe__scene_word_is(pass, "v"))
            TRY(copy_vertex(pass, ++vertices));
        else if (zoe__scene_word_is(pass, "f"))
            TRY(copy_indices(pass, "face", ++faces, 3));
        else if (zoe__scene_word_is(pass, "l") || zoe__scene_word_is(pass, "p"))
            TRY(copy_indices(pass, "line or point", ++lines, 1));
        else if (zoe__scene_word_is(pass, "surf"))
            return REFUSE(NULL, "it has curved surfaces; export them as polygons");
    }
    return vertices ? ZOE_OK : REFUSE(NULL, "it has no vertices, and may not be OBJ");
}
