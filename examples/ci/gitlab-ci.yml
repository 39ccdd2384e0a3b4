# For .gitlab-ci.yml. Set the CI/CD variable FOGCHECK_GIT_URL to where you get fogcheck from.
# This tests the image's own Mesa. For your driver, build it in an earlier job and give --library and your own --baseline.
stages: [build, test, report]

default:
  image: debian:12

fogcheck-package:
  stage: build
  script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$FOGCHECK_GIT_URL" fogcheck && fogcheck/scripts/package dist
  artifacts:
    paths: [dist/*.deb]

fog:
  stage: test
  parallel: 4
  script:
    - apt-get update && apt-get install -y ./dist/*.deb
    - fogcheck run --baseline known --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*/results.json]

# It fails on anything new, and when a shard is absent.
fog-report:
  stage: report
  when: always
  script:
    - apt-get update && apt-get install -y ./dist/*.deb
    - fogcheck report shard-*/results.json --out fog-report
  artifacts:
    when: always
    paths: [fog-report]
    reports:
      junit: fog-report/junit.xml
