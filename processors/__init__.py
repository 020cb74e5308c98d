"""The pipeline's steps as plain code that knows no Faust and no HTTP."""
