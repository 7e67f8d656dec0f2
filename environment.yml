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
  - pytest
  - pip
  - pip:
      # PyTorch's own builds cover CUDA, Apple's MPS and plain CPUs.
      - torch==2.13.0
      - transformers>=5
      - -e .[deep]
