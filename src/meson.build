private_include = include_directories('.')
openmp = dependency('openmp', required: get_option('openmp'))
libm = cc.find_library('m', required: false)
core_deps = [
  libm,
  dependency('libxxhash', version: '>=0.8').partial_dependency(compile_args: true, includes: true),
  openmp,
]

# Fusing a multiply with an add would change the bits from one machine to the next.
exact_args = ['-ffp-contract=off', '-fno-math-errno']
# This analysis in gcc 12 overlooks the store in `p->a = p->b` where the members are structs.
exact_args += cc.get_supported_arguments('-fno-ipa-modref')
source_args = exact_args + ['-Wconversion', '-D_POSIX_C_SOURCE=200809L']
if host_machine.system() == 'darwin'
  source_args += '-D_DARWIN_C_SOURCE'
endif

windows = host_machine.system() == 'windows'
carry_runtime = []
if windows and cc.get_id() == 'gcc'
  # Here gcc keeps AVX vectors on a stack that it does not align for them.
  if host_machine.cpu_family() == 'x86_64'
    source_args += '-Wa,-muse-unaligned-vector-move'
  endif
  # gcc 12 takes an array at the start of a struct for its first number alone.
  source_args += '-Wno-stringop-overread'
  # Windows comes with none of gcc's DLLs.
  carry_runtime = ['-static']
endif
core_args = source_args + ['-Wno-psabi', '-DZOE_VERSION="@0@"'.format(meson.project_version())]

if get_option('asserts') or get_option('b_sanitize') != 'none'
  config_args = ['-DWITH_ASSERTS']
else
  config_args = []
endif

# Each kernel has one source, compiled once for each width.
width_flags = {'1': [], '4': []}
if host_machine.cpu_family() == 'x86_64'
  width_flags += {'8': ['-mavx2'], '16': ['-mavx512f', '-mavx512vl', '-mavx512dq']}
endif
widths = {}
foreach lanes, flags : width_flags
  if lanes in get_option('simd_widths')
    widths += {lanes: flags}
    config_args += '-DWITH_LANES_' + lanes
  endif
endforeach
assert(widths != {}, 'simd_widths names no width that this kind of processor has')
core_args += config_args

core_sources = []
kernel_sources = []
subdir('system')
subdir('base')
subdir('geometry')
subdir('world')
subdir('tick')
subdir('query')
subdir('store')
subdir('draw')

kernel_args = []
if get_option('b_sanitize') != 'none'
  kernel_args += '-DSANITIZED_KERNEL'
  if cc.get_id() == 'clang'
    # Without inlining, some loops that ask to be unrolled cannot be.
    kernel_args += '-Wno-pass-failed'
    # In a frame of varying size, clang 14 misaligns 64-byte vectors that are passed by value.
    kernel_args += ['-mllvm', '-asan-stack-dynamic-alloca=0']
    # It also takes such vectors, in plain loops, to be out of scope.
    if get_option('b_sanitize').contains('address')
      kernel_args += '-fno-sanitize-address-use-after-scope'
    endif
  endif
endif
kernels = []
if kernel_sources.length() > 0
  foreach lanes, flags : widths
    kernels += static_library(
      'kernels' + lanes,
      kernel_sources,
      c_args: core_args + kernel_args + flags + ['-DLANES=' + lanes],
      include_directories: [public_include, private_include],
      gnu_symbol_visibility: 'hidden',
      pic: true,
    ).extract_all_objects(recursive: false)
  endforeach
endif

# Both kinds are made of the same objects. The command and some tests need the static one, so only
# the shared one can be left out.
static_only = get_option('default_library') == 'static'
shared_settings = {}
foreach name, header : {'zoetrope': 'zoetrope.h', 'zoetrope-scene': 'scene.h'}
  settings = {
    'version': meson.project_version(),
    'build_by_default': not static_only,
    'link_args': carry_runtime,
  }
  if static_only
    settings += {'install': false}
  endif
  # With marks in the headers, a program that links the static library would export it too.
  if windows
    settings += {
      'vs_module_defs': custom_target(
        input: '../include/zoetrope' / header,
        output: name + '.def',
        depfile: name + '.def.d',
        command: [find_program('package/exports.py'), '@INPUT@', 'lib' + name + '-0.dll', '@OUTPUT@', '@DEPFILE@'],
        install: standalone and not static_only and (name == 'zoetrope' or jansson.found()),
        install_dir: get_option('libdir'),
      ),
    }
  endif
  shared_settings += {name: settings}
endforeach

core_settings = {
  'dependencies': core_deps,
  'install': not get_option('python'),
}
libzoetrope = shared_library(
  'zoetrope',
  core_sources,
  objects: kernels,
  c_args: core_args,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  kwargs: core_settings + shared_settings['zoetrope'],
)
libzoetrope_static = static_library(
  'zoetrope',
  objects: [libzoetrope.extract_all_objects(recursive: false), kernels],
  pic: true,
  kwargs: core_settings,
)
# The core exports none of this, so the shared scene library has its own copy.
shared_settings += {
  'zoetrope-scene': shared_settings['zoetrope-scene'] + {'objects': libzoetrope.extract_objects(system_files)},
}

zoetrope_static_dep = declare_dependency(
  include_directories: public_include,
  link_with: libzoetrope_static,
)
zoetrope_shared_dep = declare_dependency(include_directories: public_include, link_with: libzoetrope)
zoetrope_dep = static_only ? zoetrope_static_dep : zoetrope_shared_dep

# For tests of single phases, which need the private headers and symbols.
zoetrope_private_dep = declare_dependency(
  include_directories: [public_include, private_include],
  compile_args: exact_args + config_args + ['-D_POSIX_C_SOURCE=200809L'],
  link_with: libzoetrope_static,
  dependencies: core_deps,
)

if jansson.found()
  subdir('scene')
  if standalone
    subdir('cli')
  endif
endif
subdir('package')
