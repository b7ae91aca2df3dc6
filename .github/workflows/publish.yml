# checks.yml calls this once main has passed.
# Turn it on under Settings > Pages > Source > GitHub Actions.
name: Publish the book

on:
  workflow_call:

permissions:
  contents: read
  pages: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install ".[pdf]"
      - id: pages
        uses: actions/configure-pages@v6
      - run: course-tools book --out _build/site --url "$SITE"
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
      - run: course-tools pdf --out _build/site/matrix-games.pdf
      - if: failure()
        run: cat ~/.cache/course-tools/build.log
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
