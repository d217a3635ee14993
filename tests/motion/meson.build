quadmath = windows ? cc.find_library('quadmath') : []
foreach name : ['exact_math', 'motion']
  test(
    name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      dependencies: [zoetrope_dep, cmocka, cc.find_library('m', required: false), quadmath],
    ),
  )
endforeach
