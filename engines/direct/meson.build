direct_sources = files('machine.c', 'operations.c', 'reading.c')
