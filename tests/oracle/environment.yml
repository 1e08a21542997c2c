# What tools/apache-pig installs into .env-pig/. Pig 0.17 fails on some plans under later Javas.
name: farrow-pig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=8
