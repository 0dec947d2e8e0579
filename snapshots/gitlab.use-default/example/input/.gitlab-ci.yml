image: node:22  # LTS
before_script:
  - npm ci

test:
  script: npm test
