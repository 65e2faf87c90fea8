# shellcheck shell=bash
need_packages chromium chromium-driver python3-selenium graphviz
need_npm_library mermaid@11.12.0
