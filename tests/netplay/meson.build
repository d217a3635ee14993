foreach group : ['Games', 'Failures']
  test(
    'netplay_' + group.to_lower(),
    find_program('python3'),
    args: ['-B', files('test_netplay.py'), group],
    env: {'NETPLAY': netplay.full_path()},
    depends: netplay,
    suite: ['netplay', 'threads'],
    timeout: 300,
  )
endforeach
