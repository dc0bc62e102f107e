# From the checkout: conda env create -f environment.yml && conda activate subspace-lab
name: subspace-lab
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
