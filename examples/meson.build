executable(
  'follow-rerank',
  'follow/rerank.c',
  include_directories: root,
  link_with: libfarrow,
  dependencies: cc.find_library('m'),
)

executable('c_sentiment', 'c/sentiment.c', link_with: libfarrow, include_directories: root)
shared_module('initials', 'c/plugin.c', name_prefix: '', include_directories: root)
