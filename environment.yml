# In the checkout: conda env create -f environment.yml && conda activate subspace-lab
name: subspace-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11.2,<3.15
  - cloudpickle
  - filelock
  - ipykernel
  - joblib>=1.5
  - jupyterlab
  - jupytext
  - matplotlib-base>=3.9
  - nbconvert
  - nbval=0.11.0
  - numba
  - numpy>=2
  - pandas>=2.2
  - papermill
  - pillow
  - platformdirs
  - pyarrow
  - pydantic>=2
  - pymatreader>=1.3.2
  - python-xxhash
  - pyyaml
  - requests
  - scikit-learn>=1.6
  - scipy
  - threadpoolctl
  - tqdm
  - typer
  - urllib3>=2.6.3
  - pip
  - pip: # the project, and with it four small packages: chardet, clevercsv, pylatexenc and python-calamine
      - --editable .
