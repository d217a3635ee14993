query_deps = [zoetrope_private_dep, cmocka, dependency('threads')]
query_stage = static_library('query_stage', 'pitch.c', 'stage.c', dependencies: query_deps)
foreach name : ['brute_force', 'character', 'manual', 'players', 'queries', 'threads', 'treading']
  test(
    'query_' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: [query_stage, geometry_fixture],
      dependencies: [query_deps, name == 'manual' ? snippets_dep : []],
    ),
    suite: name == 'threads' ? ['query', 'threads'] : 'query',
    timeout: 120,
  )
endforeach
