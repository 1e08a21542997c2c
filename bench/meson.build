executable('stopwatch', 'stopwatch.c')
executable('one_row', 'one_row.c', link_with: libfarrow, include_directories: root)
