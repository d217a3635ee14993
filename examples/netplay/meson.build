netplay = executable(
  'netplay',
  files(
    'bot.c',
    'channel.c',
    'game.c',
    'main.c',
    'messages.c',
    'offline.c',
    'peer.c',
    'referee.c',
    'session.c',
    'udp.c',
    'weather.c',
  ),
  c_args: source_args,
  dependencies: zoetrope_dep,
)
