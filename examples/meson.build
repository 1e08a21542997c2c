executable(
  'follow-rerank',
  'follow/rerank.c',
  include_directories: root,
  link_with: libfarrow,
  dependencies: cc.find_library('m'),
)
