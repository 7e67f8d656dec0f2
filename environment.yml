# From the checkout: conda env create -f environment.yml && conda activate foldlab && foldlab start
name: foldlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - jupyterlab
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0
  - scipy>=1.15
  - scikit-learn>=1.6
  - pandas>=2.2
  - matplotlib-base>=3.9
  # Not pip's torch, which loads the system's C++ library. That can be too old for conda's scipy.
  - pytorch>=2.6
  - pip
  - pip:
      - -e .[deep]
