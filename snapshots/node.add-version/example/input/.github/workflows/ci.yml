on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        v: [20.x, 22.x]
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.v }}
