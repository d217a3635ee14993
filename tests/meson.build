cmocka = dependency('cmocka')
subdir('motion')
subdir('store')
