# Programs that time Jolt at something other than plain ticks: NAME.cpp has its own main, builds a
# scene with jolt.h, and ends with print_figures. A case in bench/cases runs it by bench_run_peer.
jolt_programs = ['jolt_rays', 'jolt_rollback']

fs = import('fs')
peer_programs = []
peer_settings = {'override_options': cpp_options + ['b_ndebug=true']}
peer_harness = static_library('peer_harness', 'harness.cpp', 'scene.cpp', dependencies: jansson, kwargs: peer_settings)
peer_main = static_library('peer_main', 'main.cpp', kwargs: peer_settings)

bullet = dependency('bullet', required: false, include_type: 'system')
if bullet.found()
  executable('bullet', 'bullet.cpp', link_with: [peer_main, peer_harness], dependencies: bullet, kwargs: peer_settings)
  peer_programs += 'bullet'
endif

jolt_prefix = ''
foreach prefix : get_option('jolt_prefix') == '' ? ['/usr', '/usr/local'] : [get_option('jolt_prefix')]
  if fs.is_file(prefix / 'lib/cmake/Jolt/JoltConfig.cmake')
    jolt_prefix = prefix
  endif
endforeach
if jolt_prefix == ''
  assert(get_option('jolt_prefix') == '', 'jolt_prefix has no lib/cmake/Jolt/JoltConfig.cmake')
  subdir_done()
endif

# Jolt's headers must see the definitions that its library was built with. Those of its debugging
# builds are in generator expressions, which are left out.
jolt_args = ['-ffp-contract=off', '-fno-rtti', '-isystem', jolt_prefix / 'include']
foreach line : fs.read(jolt_prefix / 'lib/cmake/Jolt/JoltConfig.cmake').split('\n')
  if line.contains('INTERFACE_COMPILE_')
    foreach word : line.split('"')[1].split(';')
      if not word.contains('>')
        jolt_args += word.startswith('-') ? word : '-D' + word
      endif
    endforeach
  endif
endforeach
jolt = declare_dependency(
  compile_args: jolt_args,
  dependencies: [
    meson.get_compiler('cpp').find_library('Jolt', dirs: jolt_prefix / 'lib'),
    dependency('threads'),
  ],
)
jolt_engine = static_library('jolt_engine', 'jolt.cpp', 'jolt_joints.cpp', 'jolt_soft.cpp', 'jolt_vehicles.cpp', dependencies: jolt, kwargs: peer_settings)

executable('jolt', link_whole: peer_main, link_with: [jolt_engine, peer_harness], dependencies: jolt, kwargs: peer_settings)
foreach name : jolt_programs
  executable(name, name + '.cpp', link_with: [jolt_engine, peer_harness], dependencies: jolt, kwargs: peer_settings)
endforeach
peer_programs += ['jolt'] + jolt_programs

executable('jolt_horde', 'jolt_horde.cpp', link_with: [jolt_engine, peer_harness], dependencies: [jolt, horde_trial_dep], kwargs: peer_settings)
peer_programs += 'jolt_horde'
