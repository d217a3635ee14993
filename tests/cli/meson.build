python = find_program('python3')
foreach name : ['files', 'gltf', 'run', 'soft', 'store']
  test(
    'command_' + name,
    python,
    args: ['-B', files('test_' + name + '.py')],
    env: command_env,
    depends: zoetrope_command,
    suite: ['command', 'threads'],
    timeout: 120,
  )
endforeach
