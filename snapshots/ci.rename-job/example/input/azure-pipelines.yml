jobs:
- job: build
  steps:
  - script: make build
- job: test
  dependsOn: build
  condition: eq(dependencies.build.result, 'Succeeded')
  steps:
  - script: make test
