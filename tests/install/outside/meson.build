project('outside', 'c')
executable('fall', 'fall.c', dependencies: dependency('zoetrope'))
executable('fall-static', 'fall.c', dependencies: dependency('zoetrope', static: true))
executable('fall-shared', 'fall.c', dependencies: dependency('zoetrope', static: false))

scene = dependency('zoetrope-scene', required: false, allow_fallback: false)
if scene.found()
  executable('play', 'play.c', dependencies: scene)
endif
