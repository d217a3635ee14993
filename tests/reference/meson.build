# The quick reference scenes, held against their targets. CI runs all of them, at full size.
check = files('../../bench/scenes/check.py')
seeds_by_scene = {
  'bounce': [1],
  'bullets': [1, 2, 3],
  'chain': [1],
  'clump': [1, 2, 3],
  'cradle': [1],
  'heavy_top': [1],
  'heavy_top_1000': [1],
  'seams': [1],
  'slope': [1],
  'stack': [1, 2, 3],
  'tumbler': [1],
}
# A scene with one seed has nothing random in it.
foreach scene, seeds : seeds_by_scene
  foreach seed : seeds
    test(
      '@0@, seed @1@'.format(scene, seed),
      python,
      args: ['-B', check, zoetrope_command, scene, '--seed', seed.to_string()],
      suite: 'reference',
      timeout: 120,
    )
  endforeach
endforeach
