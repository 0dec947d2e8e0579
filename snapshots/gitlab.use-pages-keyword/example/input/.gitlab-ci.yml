pages:
  script: make site
  publish: site
  artifacts:
    paths: [site]
