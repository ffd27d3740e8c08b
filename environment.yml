# Binder's environment. The packages and their bounds are pyproject.toml's, and a test keeps them equal.
name: actlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The newest that Binder's builder, repo2docker, has a base for. A range would choose an old one.
  - python=3.14
  - pip
  - pip:
      - jupyterlab>=4.7
      - ipywidgets>=8.1
      - numpy>=2.6
      - matplotlib>=3.11,<3.12
      - nbgrader>=0.9.6
      - nbval>=0.11
      - jupytext>=1.19
      - typer>=0.37.1
      - beautifulsoup4>=4.15
      - sqlalchemy>=2.1
      - rich>=15.0
      - jinja2>=3.1
      - scikit-learn>=1.10
      - scipy>=1.18
      - threadpoolctl>=3.8
      - psutil>=7.2
      - alembic>=1.21
      - anywidget>=0.11
      - filelock>=4.7
      - ipython>=9.19
      - jupyter-core>=5.9
      - lazy-loader>=0.6
      - markdown-it-py>=4.4
      - markupsafe>=3.0
      - math-core>=0.9
      - mdit-py-plugins>=0.8
      - msgspec>=0.23
      - nbclient>=0.11
      - nbformat>=5.11
      - openpyxl>=3.1
      - pillow>=13.1
      - pygments>=2.21
      - sympy>=1.14
      - traitlets>=5.16
      - py-landlock>=0.1.1
      - pyseccomp>=0.1.2
      - jupyterlab-language-pack-pl-PL>=4.5
