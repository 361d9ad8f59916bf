"""The bundled handwriting, and generated digits."""
