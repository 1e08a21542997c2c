executable('stopwatch', 'stopwatch.c')
executable('c_calls', 'c_calls.c', link_with: libfarrow, include_directories: root)
