trigger: [main]
jobs:
- job: test
  strategy:
    matrix:
      linux: {image: ubuntu-20.04}
      mac: {image: macOS-13}
  pool:
    vmImage: $(image)
  steps:
  - script: make test
- job: installer
  pool:
    vmImage: windows-2019
  steps:
  - script: cmake -G "Visual Studio 16 2019" .
