# What tools/elephant-bird installs into .env-records/. The compilers match the jars of pom.xml.
name: farrow-records
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libprotobuf=7.35.1
  - lzop
  - thrift-compiler=0.22
