# The conda package holds the archive's files, so both are one build. `scripts/package conda` runs this.
context:
  version: ${{ env.get("CLBENCH_VERSION") }}

package:
  name: clbench
  version: ${{ version }}

source:
  path: ../../build-package/clbench-${{ version }}-linux-x86_64.tar.gz

build:
  number: 0
  script: cp -R bin lib share "$PREFIX"
  # A search path to the environment's lib would lend its libraries to the system's drivers.
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28

tests:
  - script:
      - bench --version
      - bench fuzz --driver oclgrind --kernels 1 --seed 1

about:
  summary: Says whose fault an OpenCL failure is, and benchmarks and tests OpenCL drivers
  # These are the licences of clbench, Oclgrind, LLVM and elfutils. The files below have every one.
  license: MIT AND BSD-3-Clause AND Apache-2.0 WITH LLVM-exception AND LGPL-3.0-or-later
  license_file:
    - share/doc/clbench/LICENSE
    - share/doc/clbench/licences/
