/* The persistent tree, against a plain array. */
#include "base/hash.h"
#include "lab.h"
#include "world/tree.h"

enum {
    KEYS = 200,
    VERSIONS = 40
};

typedef struct version {
    const tree_node *root;
    bool has[KEYS];
} version;

typedef struct forest {
    pool *owner;
    tree_leaf *leaves[KEYS]; /* In the order of either kind of key. */
    version versions[VERSIONS];
} forest;

static void grow(fixture *f, tree_key key, forest *w) {
    *w = (forest){.owner = zoe__pool_create(NULL, NULL, NULL, 0)};
    for (uint64_t i = 0; i < KEYS; i++) {
        vec3 at = in_cube(f, 10);
        w->leaves[i] = zoe__block_take(w->owner, sizeof(tree_leaf));
        *w->leaves[i] = (tree_leaf){{aabb_grow((aabb){at, at}, between(f, 0, 3)), LEAF_BIT},
                                    .major = (i / 7) << 59 | i / 7 % 2,
                                    .minor = i < 50 ? i : i << 56 | mix_bits(i) >> 8};
    }
    for (version *v = w->versions + 1; v < w->versions + VERSIONS; v++) {
        *v = v[-1];
        zoe__block_retain(v->root);
        for (int change = 0; change < 12; change++) {
            int i = (int)between(f, 0, KEYS - 0.01F);
            assert_true(v->has[i] ? zoe__tree_remove(w->owner, &v->root, w->leaves[i])
                                  : zoe__tree_insert(w->owner, &v->root, key, w->leaves[i]));
            v->has[i] = !v->has[i];
        }
    }
}

static void fell(forest *w) {
    for (int v = 0; v < VERSIONS; v++)
        zoe__tree_release(w->versions[v].root);
    for (int i = 0; i < KEYS; i++) {
        assert_true(zoe__block_is_sole(w->leaves[i]));
        zoe__tree_release(&w->leaves[i]->node);
    }
    zoe__pool_close(w->owner);
}

static void every_version_finds_its_own_leaves_by_key_by_place_and_by_major(void **state) {
    fixture *f = ((lab *)*state)->f;
    forest w;
    grow(f, KEY_BOTH, &w);
    for (const version *v = w.versions; v < w.versions + VERSIONS; v++) {
        vec3 at = in_cube(f, 8);
        aabb box = aabb_grow((aabb){at, at}, 4);
        uint64_t major = w.leaves[(v - w.versions) * 5]->major;
        tree_walk all, near, kin;
        walk_start(&all, v->root);
        walk_start(&near, v->root);
        walk_start(&kin, zoe__tree_with_major(v->root, major));
        for (int i = 0; i < KEYS; i++) {
            const tree_leaf *leaf = w.leaves[i];
            assert_ptr_equal(zoe__tree_find(v->root, KEY_BOTH, leaf->major, leaf->minor),
                             v->has[i] ? leaf : NULL);
            if (v->has[i])
                assert_ptr_equal(walk_next(&all, NULL), leaf);
            if (v->has[i] && aabb_meets(&leaf->node.bounds, &box))
                assert_ptr_equal(walk_next(&near, &box), leaf);
            if (v->has[i] && leaf->major == major)
                assert_ptr_equal(walk_next(&kin, NULL), leaf);
        }
        assert_true(!walk_next(&all, NULL) && !walk_next(&near, &box) && !walk_next(&kin, NULL));
    }
    fell(&w);
}

static void check_unshared(fixture *f, tree_key key) {
    forest w;
    grow(f, key, &w);
    for (int pair = 0; pair < VERSIONS * VERSIONS; pair++) {
        const version *a = &w.versions[pair / VERSIONS];
        const version *b = &w.versions[pair % VERSIONS];
        unshared_walk walk;
        zoe__unshared_start(&walk, key, a->root, b->root);
        for (int i = 0; i < KEYS; i++) {
            if (a->has[i] == b->has[i])
                continue;
            assert_ptr_equal(walk.leaves[b->has[i]], w.leaves[i]);
            assert_null(walk.leaves[a->has[i]]);
            zoe__unshared_step(&walk);
        }
        assert_null(unshared_leaf(&walk));
    }
    fell(&w);
}

static void two_versions_differ_in_exactly_their_unshared_keys(void **state) {
    check_unshared(((lab *)*state)->f, KEY_MINOR);
    check_unshared(((lab *)*state)->f, KEY_BOTH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(every_version_finds_its_own_leaves_by_key_by_place_and_by_major),
        LAB_TEST(two_versions_differ_in_exactly_their_unshared_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
