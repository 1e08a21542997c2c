# The man page and shell completion, which the command prints.
datadir = get_option('datadir')
foreach format, place : {
  'man': [get_option('mandir') / 'man1', 'farrow.1'],
  'bash': [datadir / 'bash-completion' / 'completions', 'farrow'],
  'fish': [datadir / 'fish' / 'vendor_completions.d', 'farrow.fish'],
}
  custom_target(
    output: place[1],
    command: [farrow, 'manual', format],
    capture: true,
    install: true,
    install_dir: place[0],
    install_tag: 'man',
  )
endforeach
