# Everything that the build and the tests need, without root:
#   conda env create -f environment.yml && conda activate hubble && scripts/run
name: hubble
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - libhwy
  - cli11
  - fmt
  - glm
  - freetype
  - font-ttf-dejavu-sans-mono  # In spite of its name, it holds DejaVu Sans.
  - libpng
  - zlib
  - nlohmann_json
  - pugixml
  # Optional. On a cluster, drop openmpi and load the site's MPI module.
  - openmpi
  - freeglut
  - glew
  - libgl-devel
  - libopengl-devel
  - xorg-libx11
  - xorg-xorgproto
  - hdf5
  - cfitsio
  - cairo
  - expat
  - libboost-devel
  - libjpeg-turbo
  - ffmpeg
  # The Python module and the tests.
  - doctest
  - python >=3.10
  - pip
  - pip:
      - -r tests/requirements.txt
