toolkit_sources += files(
  'cell.c',
  'census.c',
  'characters.c',
  'date.c',
  'emitter.c',
  'featurise.c',
  'featuriser.c',
  'field.c',
  'libsvm_line.c',
  'nested.c',
  'normalise.c',
  'plan.c',
  'scalar.c',
  'slot_set.c',
  'survey.c',
  'vectors.c',
)
tiered_sources += files('ngrams.c', 'sparse.c', 'text.c', 'words.c')
