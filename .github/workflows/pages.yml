# Publishes the book. In the repository's Settings > Pages, set Source to "GitHub Actions".
# To leave the solutions out, set the repository variable NO_SOLUTIONS to true.
# Each run replaces the branch built-notebooks, from which Colab and Binder open the pages.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: requirements.txt
      - id: pages
        uses: actions/configure-pages@v5
      - run: pip install --constraint requirements.txt .
      - run: clinreg book --pdf --url "$SITE_URL" --repository "$GITHUB_REPOSITORY" ${{ vars.NO_SOLUTIONS == 'true' && '--no-solutions' || '' }}
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html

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
        uses: actions/deploy-pages@v4

  notebooks:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: github-pages
          path: ${{ runner.temp }}
      - run: |
          git switch --orphan built-notebooks
          tar --extract --file "$RUNNER_TEMP/artifact.tar" --wildcards '*.ipynb' '*binder/requirements.txt'
          git add --all
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Publish the notebooks of $GITHUB_SHA"
          git push --force origin built-notebooks
