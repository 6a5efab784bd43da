"""What lies behind the Train workspace: pictures of a classifier, previews for its sliders, and lessons."""
