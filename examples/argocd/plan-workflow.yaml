# For .github/workflows/ in the repository that has base/ and production/. It needs no database and no cluster.
# If a Pipeline has a source, keep source.json there too, and renew it with each migration:
# schemahold discover URL > source.json. A declared schema needs none.
# Set the variable SCHEMAHOLD_IMAGE to where you pushed the image.
name: Schemahold plan
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: after
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: before
      - name: Plan
        env:
          IMAGE: ${{ vars.SCHEMAHOLD_IMAGE }}
        run: |
          kubectl kustomize before/production > before.yaml
          kubectl kustomize after/production > after.yaml
          snapshots=()
          if [ -f after/source.json ]; then
            snapshots+=(--against after/source.json)
            if [ -f before/source.json ]; then snapshots+=(--baseline before/source.json); fi
          fi
          # Exit 3 means that a hold would open, which is for the reviewer to weigh.
          docker run --rm --network none --volume "$PWD:/repository:ro" --workdir /repository "$IMAGE" plan --output markdown \
            --filename after.yaml --baseline-manifests before.yaml "${snapshots[@]}" > plan.md || [ $? -eq 3 ]
      - name: Comment
        if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file plan.md --edit-last --create-if-none
