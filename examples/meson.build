horde_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library('horde', 'horde.c', c_args: source_args, include_directories: public_include),
  dependencies: [zoetrope_static_dep, libm, openmp],
)
test('horde_example', executable('horde', 'horde_main.c', dependencies: horde_dep), suite: 'threads')
test('platformer_example', executable('platformer', 'platformer.c', dependencies: [zoetrope_dep, libm]), suite: 'threads')

foreach name : ['first', 'job_system', 'replay_test', 'rollback']
  program = executable(name, name + '.c', c_args: exact_args, dependencies: [zoetrope_dep, dependency('threads')])
  test(name + '_example', program, suite: 'threads', timeout: 120)
endforeach

cart_pole = executable('cart_pole', 'cart_pole.c', c_args: exact_args, dependencies: [zoetrope_dep, libm])
test('cart_pole_example', cart_pole, args: ['20', '60'], suite: 'threads')

foreach name : ['cart', 'hammock', 'ragdoll', 'track']
  test(name + '_example', executable(name, name + '.c', dependencies: [zoetrope_dep, libm]), suite: 'threads')
endforeach

with_netplay = (
  not host_machine.cpu_family().startswith('wasm')
  and cc.has_function('socket', prefix: '#include <sys/socket.h>')
  and cc.has_function('fork', prefix: '#include <unistd.h>')
)
if with_netplay
  subdir('netplay')
endif
