trigger: [main]
steps:
- task: NodeTool@0
  inputs:
    versionSpec: 22.x
- script: npm test
- task: PublishCodeCoverageResults@1
  inputs:
    codeCoverageTool: Cobertura
    summaryFileLocation: coverage.xml
