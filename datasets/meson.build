toolkit_sources += files(
  'criteo.c',
  'dense.c',
  'drawing.c',
  'generator.c',
  'network.c',
  'rcv1.c',
  'tweets.c',
)
