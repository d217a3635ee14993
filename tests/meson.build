cmocka = dependency('cmocka')
subdir('motion')
