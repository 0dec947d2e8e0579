on: push
jobs:
  test:
    strategy:
      matrix:
        os: [ubuntu-20.04, macos-13, windows-2019]
    runs-on: ${{ matrix.os }}
    steps:
    - if: matrix.os == 'ubuntu-20.04'
      run: make lint
    - run: make test
  oldest:
    runs-on: ubuntu-20.04
    steps:
    - uses: actions/setup-python@v6
      with:
        python-version: '3.7'
