on: push
jobs:
  build:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-24.04, windows-2025]
    steps:
      - uses: actions/checkout@v2
      - uses: actions/setup-java@v1.4.3
        with:
          java-version: 11
      - run: mvn package
      - uses: actions/upload-artifact@v2
        with:
          name: jars
          path: target/*.jar
  report:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v2
        with:
          name: jars
      - uses: actions/github-script@v3
        with:
          script: |
            await github.repos.createCommitComment({...context.repo, commit_sha: context.sha, body: 'Built.'})
