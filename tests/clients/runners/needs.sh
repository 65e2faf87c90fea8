# shellcheck shell=bash
need_packages python3-django golang-go cargo default-jdk-headless maven junit4 junit5 \
    libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java
need_conda_program gradle=9.3.1
PATH=/usr/bin:$PATH # A version manager's programs do not work in the tests' private home.
need_conda_program nodejs=22.22.3 node
need_npm_library jest@30.5.2
need_npm_library mocha@11.8.0
need_npm_library vitest@5.1.2
