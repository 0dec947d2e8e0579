.release:
  only:
    - tags

test:
  script: make check
  except:
    - schedules

notes:
  extends: .release
  script: make notes

ship:
  extends: .release
  script: make ship
  when: manual
  # Candidates are not shipped.
  except:
    - /-rc\d+$/
