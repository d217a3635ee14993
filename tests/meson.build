cmocka = dependency('cmocka')
subdir('motion')
subdir('store')
if jansson.found()
  subdir('scene')
  subdir('cli')
endif
