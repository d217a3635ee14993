project('outside', 'c')
executable('fall', 'fall.c', dependencies: dependency('zoetrope'))
