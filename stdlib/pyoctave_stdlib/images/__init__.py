"""Image files, and conversions between kinds of image."""
