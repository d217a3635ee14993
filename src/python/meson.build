python = import('python').find_installation(pure: false, modules: ['cffi'])

public_headers = run_command(python, files('headers.py'), check: true).stdout().strip().split('\n')
generator = [python, '-B', files('generate.py'), '@OUTPUT@']
generator_inputs = files('headers.py', 'classes.py', 'each.h', public_headers)

python.extension_module(
  '_native',
  custom_target(output: '_native.c', command: generator, depend_files: generator_inputs),
  link_with: static_library(
    'each',
    'each.c',
    c_args: source_args,
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: private_include,
  dependencies: [python.dependency(), zoetrope_scene_static_dep],
  # Another copy of the library in the process must not answer this one's calls.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  subdir: 'zoetrope',
  install: true,
)

foreach name : ['_native.pyi', 'constants.py', 'enums.py', 'exact_math.py', 'motion.py', 'records.py']
  custom_target(
    output: name,
    command: generator,
    depend_files: generator_inputs,
    install: true,
    install_dir: python.get_install_dir() / 'zoetrope',
  )
endforeach

python.install_sources(
  'zoetrope/__init__.py',
  'zoetrope/_arrays.py',
  'zoetrope/_fields.py',
  'zoetrope/_handles.py',
  'zoetrope/bulk_edits.py',
  'zoetrope/edits.py',
  'zoetrope/engine.py',
  'zoetrope/errors.py',
  'zoetrope/history.py',
  'zoetrope/many.py',
  'zoetrope/py.typed',
  'zoetrope/queries.py',
  'zoetrope/reading.py',
  'zoetrope/record.py',
  'zoetrope/replay.py',
  'zoetrope/scene.py',
  'zoetrope/shape.py',
  'zoetrope/soft.py',
  'zoetrope/storage.py',
  'zoetrope/vectors.py',
  'zoetrope/world.py',
  subdir: 'zoetrope',
)
