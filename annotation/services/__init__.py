"""One function a use case. Each checks permission, owns its transaction and raises `annotation.core.errors`."""
