"""Signals: Fourier transforms, filters, convolution, windows and spectra."""
