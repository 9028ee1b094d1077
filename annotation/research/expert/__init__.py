"""What experts do: edit trees, settle questions, label blind and promote to gold."""
