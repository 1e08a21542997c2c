executable('function_reference', 'function_reference.c', dependencies: toolkit)
